/** Finished rolls and the GM's changes, on their way to the bridge's log. */

import { post } from "../client/outbox.mjs";
import { idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { nextTime } from "../shared/ledger.mjs";
import { worldSettings } from "../shared/settings.mjs";
import { bonusOf, degreeOf } from "./notes.mjs";
import { rememberReason } from "./private-reasons.mjs";
import { bonusThatCounts, scoreOf } from "./scoring.mjs";

/** @import { D20Roll } from "../dnd5e/types.mjs" */
/** @import { Party } from "../shared/protocol.mjs" */
/** @import { Check } from "./check.mjs" */
/** @import { Change, Note } from "./notes.mjs" */

/**
 * @param {Check} check
 * @param {Note} note
 * @param {{roll?: D20Roll, message?: ChatMessage}} result
 */
export function logDecision(check, note, { roll, message }) {
  const {
    attacker,
    target,
    activity: { item },
  } = check;
  const combat = game.combat?.started ? game.combat : null;
  post("log.decision", {
    id: note.id,
    time: Date.now(),
    status: note.status,
    action: note.action,
    scene: { id: note.scene, name: sceneOf(target).name },
    attacker: attacker ? party(attacker) : {},
    target: party(target),
    item: { id: item.id, name: item.name },
    combat: combat?.id,
    round: combat?.round,
    message: message?.id,
    settings: worldSettings(),
    ...check.ruling,
    // A dropped target's roll is sent too, because the GM may put the target back.
    roll: roll ? scoreOf(note, roll) : null,
    allowed_by: note.change?.passId,
  });
  // A player cannot override. The serving tab logs their pass, as it finds it in the ledger.
  if (check.change && game.user.isGM) logChange(note, check.change);
  if (check.change?.reason) logReason(note.id, check.change.reason);
  const { blocked, action, status } = note;
  const degree = degreeOf(note) ?? null;
  Hooks.callAll(/** @type {any} */ ("oslona.decision"), {
    attacker: attacker ?? null,
    target,
    item,
    action,
    status,
    degree,
    bonus: bonusOf(note),
    blocked,
  });
}

/**
 * @param {Note} note
 * @param {Change} change
 * @param {number} [order]  Its time in the ledger. A change that was made with the roll comes before all that are there.
 */
export function logChange(note, { degree, allowed, leftOut }, order) {
  const decision = note.id;
  const bonus = bonusThatCounts(note, DEGREES[degree].bonus);
  const id = foundry.utils.randomID();
  post("log.override", { id, decision, time: Date.now(), order, degree, bonus, allowed, left_out: leftOut });
}

/**
 * A reason changes no ruling. An empty one takes the earlier one back.
 * @param {string} decision
 * @param {string} reason
 */
export function logReason(decision, reason) {
  post("log.reason", { id: foundry.utils.randomID(), decision, time: Date.now(), order: nextTime(), reason });
  return rememberReason(decision, reason);
}

/**
 * @param {TokenDocument} token
 * @returns {Party}
 */
function party(token) {
  const player = token.disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY || !!token.actor?.hasPlayerOwner;
  return { id: idOf(token), name: token.name, player };
}
