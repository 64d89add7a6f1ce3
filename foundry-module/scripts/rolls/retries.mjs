/** A refused roll starts again by itself once the GM has allowed it. After a reload, its roller starts it again. */

import { isSamePair, ledger } from "../shared/ledger.mjs";
import { notify } from "../shared/notices.mjs";
import { notesOf } from "./notes.mjs";
import { stateOfPass } from "./passes.mjs";

/** @import { Pair } from "../shared/ledger.mjs" */
/** @import { Check } from "./check.mjs" */

/** @type {Map<string, {check: Check, retry?: () => unknown}>} The rolls that were refused in this tab, by decision. */
const refusals = new Map();
/** @type {Map<string, () => unknown>} What targets again each creature that a use in this tab went ahead without. */
const drops = new Map();
/** @type {Set<string>} The passes that this tab has acted on. */
const noticed = new Set();

/**
 * @param {Check} check
 * @param {() => unknown} [retry]  Tries the roll again, or gives false if the user has moved on.
 */
export function rememberRefusal(check, retry) {
  forgetRefusals(check.pair);
  refusals.set(check.id, { check, retry });
}

/**
 * The user has tried again by hand, so an earlier try must not start as well.
 * @param {Pair} pair
 */
export function forgetRefusals(pair) {
  for (const [id, { check }] of refusals) if (isSamePair(check.pair, pair)) refusals.delete(id);
}

/**
 * @param {string} decision
 * @param {() => unknown} targetAgain
 */
export function rememberDrop(decision, targetAgain) {
  drops.set(decision, targetAgain);
}

/** @param {string} decision  Its use was given up, so there is nothing to join. */
export function forgetDrop(decision) {
  drops.delete(decision);
}

/** @param {string} decision */
export function refusalOf(decision) {
  return refusals.get(decision);
}

/** Acts on the passes that this user has just been given. */
export async function resumeAllowed() {
  for (const [id, entry] of Object.entries(ledger().entries)) {
    const card = game.messages.get(entry.pass?.card ?? "");
    if (!card?.author?.isSelf || noticed.has(id)) continue;
    const [state, targetAgain] = [stateOfPass(id, entry), drops.get(id)];
    if (state !== "open" && !(state === "joined" && targetAgain)) continue;
    noticed.add(id);
    if (targetAgain) {
      targetAgain();
      notify("info", "Notice.joined");
    } else await resume(card);
  }
}

/**
 * One use spends one slot, so it waits until all of its targets are allowed.
 * @param {ChatMessage} card
 */
async function resume(card) {
  const ids = notesOf(card).map(note => note.id);
  if (ids.some(id => stateOfPass(id) !== "open")) return notify("info", "Notice.allowedSome");
  const retry = ids.every(id => refusals.has(id)) ? refusals.get(ids[0])?.retry : undefined;
  for (const id of ids) {
    noticed.add(id);
    refusals.delete(id);
  }
  if (!retry || (await retry()) === false) notify("info", "Notice.allowed");
}
