/** The degrees that a GM keeps for a pair until one of them moves. They go to the bridge with each question. */

import { editLedger, isSamePair, ledger, pairOf, placesOf } from "../shared/ledger.mjs";

/** @import { Kept, Pair } from "../shared/ledger.mjs" */
/** @import { Question } from "../shared/protocol.mjs" */
/** @import { Action, Degree } from "../portable/terms.mjs" */

/** @param {Kept} kept */
export const stillHolds = ({ pair, places }) => places === placesOf(pair);

/** @param {Pair} pair */
export function keptFor(pair) {
  return ledger().kept.find(kept => isSamePair(kept.pair, pair) && stillHolds(kept));
}

/**
 * Returns a question with the degree that is kept for it, if there is one. A degree that was kept on a save holds for
 * saves alone. One that was kept on an attack holds for all that goes from the attacker to the target, but no area.
 * @param {Question} question
 * @param {Action} [action]
 * @returns {Question}
 */
export function withKept(question, action) {
  const forSave = action === "save" ? keptFor(pairOf(question, action)) : undefined;
  const kept = forSave ?? (question.area ? undefined : keptFor(pairOf(question, undefined)));
  return { ...question, kept: kept?.degree };
}

/**
 * @param {Pair} pair
 * @param {Degree} degree
 * @param {string} decision
 */
export function keepDegree(pair, degree, decision) {
  return replaceKept(pair, [{ pair, degree, decision, places: placesOf(pair) }]);
}

/** @param {Pair} pair */
export const releaseDegree = pair => replaceKept(pair, []);

/**
 * @param {Pair} pair
 * @param {Kept[]} added
 */
function replaceKept(pair, added) {
  return editLedger(copy => {
    copy.kept = [...copy.kept.filter(kept => !isSamePair(kept.pair, pair)), ...added];
  });
}
