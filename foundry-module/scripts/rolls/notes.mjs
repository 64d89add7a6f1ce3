/**
 * What a chat message keeps of a decision. Notes ride in the roll's options, which survive modules that move a roll
 * to another message. A refusal has no roll, so its notes are in the message's flags. A note is written once, and what
 * the GM says of it later is in the ledger.
 */

import { DEGREES } from "../portable/palette.mjs";
import { ledger } from "../shared/ledger.mjs";

/** @import { Armor } from "../dnd5e/rows.mjs" */
/** @import { D20Roll } from "../dnd5e/types.mjs" */
/** @import { Decision, Outcome, Question } from "../shared/protocol.mjs" */
/** @import { Action, Degree } from "../portable/terms.mjs" */

/**
 * The GM's word on one roll.
 * @typedef {object} Change
 * @property {Degree} degree
 * @property {boolean} [allowed]  The roll had been refused, or its target dropped.
 * @property {boolean} [leftOut]  The area that a save was rolled against does not reach the target.
 * @property {string} [passId]  The id of the pass that let this roll through.
 * @property {string} [reason]
 * @property {boolean} [keep]  Whether the pair keeps the degree. If it is left out, that stays as it is.
 */

/**
 * @typedef {object} Note  It holds no names: each client shows those that its user may know.
 * @property {string} id  The decision's.
 * @property {Decision["status"]} status
 * @property {Action} action
 * @property {string} scene
 * @property {string | null} attacker
 * @property {string | null} [from]  The token that it was measured from, if that is not the attacker.
 * @property {string} target
 * @property {string} [actor]  The uuid of the target's actor, by which its row is known once the token is gone.
 * @property {Outcome | null} outcome
 * @property {Degree} [kept]  The GM's degree for the pair, if it stood in for a ruling that did not come.
 * @property {Question} [asked]  On a refusal, the question by which to tell whether its cover is still there.
 * @property {boolean} [isDropped]  On a refusal, that the use went ahead against other targets.
 * @property {Change} [change]
 * @property {"no_area" | "no_origin"} [cause]  Why it is unchecked, if not for want of an answer.
 * @property {boolean} blocked  The target is out of this roll.
 * @property {number} bonus  From cover, as the roll is scored now.
 * @property {number | null} [hitPoints]  The target's, when the roll was made.
 * @property {boolean} [amended]  The GM changed it afterwards.
 * @property {boolean} [damaged]  The GM changed it after damage may have been applied.
 * @property {Armor | null} [armor]  Of an attack's target.
 * @property {{dc: number | null, rolled: number}} [save]  `rolled` is the cover that is inside the total.
 */

/**
 * The GM's reason is for the log. Every client can read a chat message.
 * @param {Change} change
 * @returns {Change}
 */
export function publicPart({ degree, allowed = false, leftOut = false, passId }) {
  return { degree, allowed, leftOut, passId };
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
 * Returns the notes as the message holds them. Version 0.1.0 wrote a changed copy of a roll's note into the flags.
 * @param {ChatMessage} message
 * @returns {Note[]}
 */
export function writtenNotes(message) {
  const rolled = Object.fromEntries(
    rollsOf(message)
      .flatMap(notesIn)
      .map(note => [note.id, note]),
  );
  return Object.values({ ...rolled, ...message.getFlag("oslona", "notes") });
}

/**
 * Returns a message's notes as they stand after the GM's last word. A player can edit their own message, so a change
 * that is written there counts only if the ledger bears it out.
 * @param {ChatMessage} message
 * @returns {Note[]}
 */
export function notesOf(message) {
  const { format, entries } = ledger();
  return writtenNotes(message).map(note => {
    const entry = entries[note.id];
    if (entry) return { ...withChange(note, entry), amended: true, damaged: entry.damaged };
    const granted = entries[note.change?.passId ?? ""];
    const isGranted = granted?.pass?.pair.target === note.target && granted.degree === note.change?.degree;
    return !format || message.author?.isGM || isGranted ? note : { ...note, change: undefined };
  });
}

/**
 * Returns a note as it is scored with the GM's degree. A save in total cover still counts, unless it is left out.
 * @param {Note} note
 * @param {Change} change
 * @returns {Note}
 */
export function withChange(note, change) {
  const blocked = change.degree === "total" && (!note.save || !!change.leftOut);
  return { ...note, change: publicPart(change), blocked, bonus: DEGREES[change.degree].bonus };
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 */
export function rollOf(message, note) {
  return rollsOf(message).find(roll => notesIn(roll).some(({ id }) => id === note.id));
}

/**
 * @param {Pick<Note, "outcome" | "change" | "kept">} note
 * @returns {Degree | undefined}
 */
export function degreeOf({ outcome, change, kept }) {
  return change?.degree ?? kept ?? outcome?.degree;
}

/**
 * What the ruling gives, whether or not it is applied.
 * @param {Pick<Note, "outcome" | "change" | "kept">} note
 */
export function bonusOf({ outcome, change, kept }) {
  const degree = change?.degree ?? kept;
  return degree ? DEGREES[degree].bonus : (outcome?.bonus ?? 0);
}

/**
 * Whether the roll was made with a degree that the GM had kept.
 * @param {Note} note
 */
export function wasKept({ outcome, kept }) {
  return !!kept || !!outcome?.steps.some(({ kind }) => kind === "override");
}
