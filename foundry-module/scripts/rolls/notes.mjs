/**
 * What a chat message keeps of a decision. Notes ride in the roll's options, which survive modules that move a roll
 * to another message; the GM's later changes and refusals, which have no roll, are in the message's flags.
 */

import { DEGREES } from "../shared/palette.mjs";

/** @import { Armor } from "../dnd5e/rows.mjs" */
/** @import { D20Roll } from "../dnd5e/types.mjs" */
/** @import { Decision, Outcome } from "../shared/protocol.mjs" */
/** @import { Action, Degree } from "../shared/terms.mjs" */

/**
 * The GM's word on one roll. With `leftOut`, the area that a save was rolled against does not reach the target.
 * @typedef {{degree: Degree, allowed?: boolean, leftOut?: boolean, reason?: string, keep?: boolean}} Change
 */

/**
 * @typedef {object} Note  It holds no names: each client shows those that its user may know.
 * @property {string} id  The decision's.
 * @property {Decision["status"]} status
 * @property {Action} action
 * @property {string} scene
 * @property {string | null} attacker
 * @property {string} target
 * @property {Outcome | null} outcome
 * @property {Change} [change]
 * @property {"no_area" | "no_origin"} [cause]  Why it is unchecked, if not for want of an answer.
 * @property {boolean} blocked  The target is out of this roll.
 * @property {number} bonus  From cover, as the roll is scored now.
 * @property {boolean} [damaged]  The GM changed it after damage may have been applied.
 * @property {Armor | null} [armor]  Of an attack's target.
 * @property {{dc: number | null, rolled: number}} [save]  `rolled` is the cover that is inside the total.
 */

/**
 * The GM's reason is for the log. Every client can read a chat message.
 * @param {Change} change
 * @returns {Change}
 */
export function publicPart({ degree, allowed = false, leftOut = false }) {
  return { degree, allowed, leftOut };
}

/** @param {ChatMessage} message */
export function rollsOf(message) {
  return /** @type {D20Roll[]} */ (/** @type {unknown} */ (message.rolls));
}

/**
 * @param {D20Roll} roll
 * @returns {Note[]}
 */
export function notesIn(roll) {
  return roll.options?.oslona ?? [];
}

/**
 * @param {ChatMessage} message
 * @returns {Note[]}
 */
export function notesOf(message) {
  const rolled = Object.fromEntries(
    rollsOf(message)
      .flatMap(notesIn)
      .map(note => [note.id, note]),
  );
  return Object.values({ ...rolled, ...message.getFlag("oslona", "notes") });
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 */
export function rollOf(message, note) {
  return rollsOf(message).find(roll => notesIn(roll).some(({ id }) => id === note.id));
}

/**
 * @param {Pick<Note, "outcome" | "change">} note
 * @returns {Degree | undefined}
 */
export function degreeOf({ outcome, change }) {
  return change?.degree ?? outcome?.degree;
}

/**
 * What the ruling gives, whether or not it is applied.
 * @param {Pick<Note, "outcome" | "change">} note
 */
export function bonusOf({ outcome, change }) {
  return change ? DEGREES[change.degree].bonus : (outcome?.bonus ?? 0);
}
