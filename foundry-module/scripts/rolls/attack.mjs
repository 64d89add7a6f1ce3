/** Cover on an attack roll: each target's AC is raised for this roll alone, in its row and in the roll's target. */

import { rulesOn } from "../cover/questions.mjs";
import { bonusForMidi, isMidisProvider, tokensIn } from "../dnd5e/midi.mjs";
import { hasMidi, midiRemovesStatus, needsEveryAttackRolled } from "../dnd5e/neighbours.mjs";
import { armorOf, findRows, isRowOf, OUT_OF_REACH, rowsFor } from "../dnd5e/rows.mjs";
import { actorOf, targetedTokens, tokenOf } from "../dnd5e/tokens.mjs";
import { Check } from "./check.mjs";
import { whileTargeted } from "./refusals.mjs";
import { acWith } from "./scoring.mjs";

/** @import { Armor } from "../dnd5e/rows.mjs" */
/** @import { Activity, D20Roll, MessageConfig, RollProcess, Row } from "../dnd5e/types.mjs" */
/** @import { Action } from "../portable/terms.mjs" */
/** @import { CoveredRoll } from "./process.mjs" */

/**
 * @param {Activity} activity
 * @param {TokenDocument[]} targets
 * @param {Action} action
 * @returns {Check[]} None if there is nothing to measure from, or Oslona is off.
 */
export function checksFor(activity, targets, action) {
  const attacker = tokenOf(activity.actor);
  if (!attacker || !rulesOn(attacker.parent)) return [];
  return targets
    .filter(target => target !== attacker && target.parent === attacker.parent)
    .map(target => new Check(attacker, target, activity, action));
}

/**
 * @param {RollProcess} config
 * @param {MessageConfig} message
 * @returns {CoveredRoll | undefined}
 */
export function coverAttack(config, message) {
  const activity = /** @type {Activity | undefined} */ (config.subject);
  const found = findRows(message.data);
  if (!config.hookNames?.includes("attack") || !activity?.item || !found) return undefined;
  // midi-qol scores the targets of its workflow, while dnd5e may have listed the user's.
  const workflow = hasMidi() ? config.workflow : undefined;
  const meant = workflow ? tokensIn(workflow.targets) : targetedTokens();
  const rows = workflow ? rowsFor(meant, found) : found.rows;
  const actionOf = (/** @type {string | undefined} */ mode) => /** @type {Action} */ (activity.getActionType(mode));
  // 5.x gives two tokens of one actor a single row, named after the last of them.
  const targets = rows.flatMap(row => meant.findLast(token => isRowOf(row, token)) ?? tokensIn([row.token]));
  const checks = checksFor(activity, targets, actionOf(config.attackMode));
  if (!checks.length) return undefined;
  found.rows.splice(0, Infinity, ...rows);
  const retry = () => activity.rollAttack({ event: config.event, workflow });

  /** @type {Map<Check, {row: Row, before: Row["ac"], armor: Armor | null}>} */
  const slots = new Map();
  const slotOf = (/** @type {Check} */ check) => {
    const row = rows.find(candidate => isRowOf(candidate, check.target));
    if (row && !slots.has(check)) slots.set(check, { row, before: row.ac, armor: armorOf(row, actorOf(check.target)) });
    return slots.get(check);
  };

  return {
    checks,
    retry: workflow ? retry : whileTargeted(retry),
    isRefused: () => !needsEveryAttackRolled() && checks.length === rows.length && checks.every(check => check.blocked),
    follow(roll) {
      for (const check of checks) check.action = actionOf(roll.options.attackMode ?? config.attackMode);
    },
    prepare() {},
    apply(roll) {
      return checks.map(check => {
        const slot = slotOf(check);
        if (!slot?.armor) return check.note({ armor: null });
        const { row, before, armor } = slot;
        const bonus = check.applies ? check.bonus : armor.included;
        const ac = check.blocked ? OUT_OF_REACH : acWith(armor, bonus);
        // midi-qol starts from the actor's AC, counts some cover itself, and adds what the row differs from that AC by.
        const provided = isMidisProvider(workflow) ? bonusForMidi(bonus) : 0;
        const counted = midiRemovesStatus(activity, check.action, check.target)
          ? 0
          : Math.max(armor.included, provided);
        row.ac = !check.applies ? before : check.blocked ? ac : ac + armor.included - counted;
        // A target number of the caller's own is not an AC.
        if (rows.length === 1 && (workflow || (config.target ?? null) === before))
          setTarget(roll, check.applies || workflow ? ac : before);
        return check.note({ armor, bonus });
      });
    },
    finish() {
      // midi-qol would score a target without a row as if it had no cover.
      if (hasMidi()) return;
      for (const [check, { row }] of slots) if (check.blocked) rows.splice(rows.indexOf(row), 1);
    },
  };
}

/**
 * @param {D20Roll} roll
 * @param {number | null} ac
 */
function setTarget(roll, ac) {
  roll.options.target = roll.d20.options.target = ac ?? undefined;
}
