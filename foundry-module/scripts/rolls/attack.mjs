/** Cover on an attack roll: each target's AC is raised for this roll alone, in its row and in the roll's target. */

import { rulesOn } from "../cover/questions.mjs";
import { hasMidi, midiRemovesStatus, needsEveryAttackRolled } from "../dnd5e/neighbours.mjs";
import { armorOf, findRows, isRowOf, OUT_OF_REACH } from "../dnd5e/rows.mjs";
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
  const rows = findRows(message.data)?.rows;
  if (!config.hookNames?.includes("attack") || !activity?.item || !rows) return undefined;
  const actionOf = (/** @type {string | undefined} */ mode) => /** @type {Action} */ (activity.getActionType(mode));
  // 5.x gives two tokens of one actor a single row, named after the last of them.
  const targets = rows.flatMap(row => targetedTokens().findLast(token => isRowOf(row, token)) ?? []);
  const checks = checksFor(activity, targets, actionOf(config.attackMode));
  if (!checks.length) return undefined;

  /** @type {Map<Check, {row: Row, before: Row["ac"], armor: Armor | null}>} */
  const slots = new Map();
  const slotOf = (/** @type {Check} */ check) => {
    const row = rows.find(candidate => isRowOf(candidate, check.target));
    if (row && !slots.has(check)) slots.set(check, { row, before: row.ac, armor: armorOf(row, actorOf(check.target)) });
    return slots.get(check);
  };

  return {
    checks,
    retry: whileTargeted(() => activity.rollAttack({ event: config.event })),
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
        const leftToMidi = midiRemovesStatus(activity, check.action, check.target) ? armor.included : 0;
        row.ac = !check.applies ? before : check.blocked ? OUT_OF_REACH : acWith(armor, bonus) + leftToMidi;
        // A target number of the caller's own is not an AC.
        if (rows.length === 1 && (config.target ?? null) === before) setTarget(roll, row.ac);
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
