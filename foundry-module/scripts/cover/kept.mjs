/** The degrees that a GM keeps for a pair until one of them moves. They go to the bridge with each question. */

import { editLedger, isSamePair, ledger, pairOf, placesOf } from "../shared/ledger.mjs";

/** @import { Kept, Ledger, Pair } from "../shared/ledger.mjs" */
/** @import { Question } from "../shared/protocol.mjs" */
/** @import { Action, Degree } from "../portable/terms.mjs" */

/** @param {Kept} kept */
export const stillHolds = ({ pair, places }) => places === placesOf(pair);

/** @param {Pair} pair */
export function keptFor(pair) {
  return ledger().kept.find(kept => isSamePair(kept.pair, pair) && stillHolds(kept));
}

/**
 * Returns what is kept for a shot. A degree that was kept on a save holds for saves alone. One that was kept on an
 * attack holds for all that goes from the attacker to the target, but no area.
 * @param {{scene: string, attacker?: string | null, target: string, area?: unknown}} shot
 * @param {Action} [action]
 */
export function keptOver(shot, action) {
  const forSave = action === "save" ? keptFor(pairOf(shot, action)) : undefined;
  return forSave ?? (shot.area ? undefined : keptFor(pairOf(shot, undefined)));
}

/**
 * Returns a question with the degree that is kept for it, if there is one.
 * @param {Question} question
 * @param {Action} [action]
 * @returns {Question}
 */
export function withKept(question, action) {
  return { ...question, kept: keptOver(question, action)?.degree };
}

/**
 * @param {Pair} pair
 * @param {Degree} degree
 * @param {string} decision
 */
export function keepDegree(pair, degree, decision) {
  const kept = { pair, degree, decision, places: placesOf(pair) };
  return editLedger(copy => replaceKept(copy, pair, kept));
}

/** @param {Pair} pair */
export const releaseDegree = pair => editLedger(copy => replaceKept(copy, pair));

/**
 * @param {Ledger} copy
 * @param {Pair} pair
 * @param {...Kept} added
 */
export function replaceKept(copy, pair, ...added) {
  copy.kept = [...copy.kept.filter(kept => !isSamePair(kept.pair, pair)), ...added];
}
