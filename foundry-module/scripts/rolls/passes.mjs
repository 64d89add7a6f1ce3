/** "Allow anyway": the GM's leave for one refused roll, held by the tab that was refused. */

import { sourceOf } from "../bridge/documents.mjs";
import { notify } from "../ui/wording.mjs";
import { notesOf } from "./notes.mjs";

/** @import { Check } from "./check.mjs" */
/** @import { Change } from "./notes.mjs" */

/** @type {Map<string, {check: Check, retry?: () => unknown}>} By decision. */
const refusals = new Map();
/** @type {Map<string, Change>} By `placeOf`, so that a pass lapses when either token moves. */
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
 * @param {TokenDocument | undefined} attacker
 * @param {TokenDocument} target
 */
export function passFor(attacker, target) {
  return passes.get(placeOf(attacker, target));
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
  for (const { id, change } of notesOf(message)) {
    const refusal = refusals.get(id);
    if (!refusal || !change?.allowed) continue;
    refusals.delete(id);
    passes.set(placeOf(refusal.check.attacker, refusal.check.target), change);
    if (!refusal.retry || (await refusal.retry()) === false) notify("info", "Notice.allowed");
  }
}
