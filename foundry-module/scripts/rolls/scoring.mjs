/**
 * How cover counts towards a hit or a save. The roll, its card and its line in the log all take their numbers from
 * here, and the bridge scores the log from those numbers alone.
 */

/** @import { Armor } from "../dnd5e/rows.mjs" */
/** @import { D20Roll } from "../dnd5e/types.mjs" */
/** @import { Roll as Score } from "../shared/protocol.mjs" */
/** @import { Note } from "./notes.mjs" */

/**
 * Returns a target's AC with a bonus from cover.
 * @param {Armor} armor
 * @param {number} bonus
 */
export function acWith({ bare, floor }, bonus) {
  return Math.max(floor, bare + bonus);
}

/**
 * Returns the DC that scores a finished save as if it had been rolled with this bonus from cover. The dice stay as
 * they fell, so the DC moves in place of the total. A save that had no DC gets none.
 * @param {NonNullable<Note["save"]>} save
 * @param {number} bonus
 */
export function dcWith({ dc, rolled }, bonus) {
  return dc === null ? null : dc + rolled - bonus;
}

/**
 * Returns how much of a bonus counts. A floor under the AC may swallow it: with AC 12 and Barkskin's floor of 17,
 * half cover adds nothing.
 * @param {Pick<Note, "armor">} note
 * @param {number} bonus
 */
export function bonusThatCounts({ armor }, bonus) {
  return armor ? acWith(armor, bonus) - acWith(armor, 0) : bonus;
}

/**
 * Returns a roll with its cover taken apart: `total` and `against` hold no cover, and `bonus` is all of it.
 * @param {Note} note
 * @param {D20Roll} roll
 * @returns {Score & {bonus: number}}
 */
export function scoreOf(note, roll) {
  const { armor, save } = note;
  const bonus = bonusThatCounts(note, note.bonus);
  if (save) return { total: roll.total - save.rolled, against: save.dc, bonus };
  const against = armor ? acWith(armor, 0) : null;
  return { total: roll.total, against, bonus, critical: !!roll.isCritical, fumble: !!roll.isFumble };
}

/**
 * Returns whether the bonus from cover turned a hit into a miss, or a failed save into a success. It is false if the
 * roll had no AC or DC to reach.
 * @param {Note} note
 * @param {D20Roll} roll
 */
export function coverTurned(note, roll) {
  return succeeds(note, roll) !== succeeds({ ...note, bonus: 0 }, roll);
}

/**
 * Returns whether the attack hits or the save is made, or nothing if the roll had no AC or DC to reach.
 * @param {Note} note
 * @param {D20Roll} roll
 */
export function succeeds(note, roll) {
  const { total, against, bonus, critical, fumble } = scoreOf(note, roll);
  if (typeof against !== "number") return undefined;
  return note.save ? total + bonus >= against : critical || (!fumble && total >= against + bonus);
}
