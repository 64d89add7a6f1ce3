/** "Allow anyway": the GM's leave for one refused roll, held by the tab that was refused. */

import { sourceOf } from "../shared/documents.mjs";
import { notify } from "../shared/words.mjs";
import { notesOf } from "./notes.mjs";

/** @import { Check } from "./check.mjs" */
/** @import { Note } from "./notes.mjs" */

/** @type {Map<string, {check: Check, retry?: () => unknown}>} By decision. */
const refusals = new Map();
/** @type {Map<string, Note>} The refusals that this tab saw a GM allow, by decision. */
const grants = new Map();
/** @type {Map<string, string>} Unspent grants by `placeOf`, so that they lapse when either token moves. */
const passes = new Map();

/**
 * @param {TokenDocument | undefined} attacker
 * @param {TokenDocument} target
 */
function placeOf(attacker, target) {
  const sources = [attacker, target].map(token => token && sourceOf(token));
  return JSON.stringify(sources.map(source => source && [source._id, source.x, source.y, source.elevation]));
}

/**
 * @param {Check} check
 * @param {() => unknown} [retry]  Tries the roll again, or gives false if the user has moved on.
 */
export function rememberRefusal(check, retry) {
  refusals.set(check.id, { check, retry });
}

/**
 * @param {string} decision
 * @returns The refusal, in the tab that was refused.
 */
export function refusalOf(decision) {
  return refusals.get(decision);
}

/**
 * @param {TokenDocument | undefined} attacker
 * @param {TokenDocument} target
 */
export function passFor(attacker, target) {
  return passes.get(placeOf(attacker, target));
}

/**
 * @param {string | undefined} pass
 * @param {TokenDocument} target
 */
export function grantedChange(pass, target) {
  const note = grants.get(pass ?? "");
  return note?.target === target.id ? note.change : undefined;
}

/** @param {Check} check */
export function spendPass({ attacker, target }) {
  passes.delete(placeOf(attacker, target));
}

/**
 * A player may edit their own message, so only a GM's edit counts.
 * @param {ChatMessage} message
 * @param {unknown} _changed
 * @param {unknown} _options
 * @param {string} userId
 */
export async function onMessageUpdated(message, _changed, _options, userId) {
  if (!game.users.get(userId)?.isGM) return;
  for (const note of notesOf(message).filter(({ change }) => change?.allowed)) {
    grants.set(note.id, note);
    const refusal = refusals.get(note.id);
    if (!refusal) continue;
    refusals.delete(note.id);
    passes.set(placeOf(refusal.check.attacker, refusal.check.target), note.id);
    if (!refusal.retry || (await refusal.retry()) === false) notify("info", "Notice.allowed");
  }
}
