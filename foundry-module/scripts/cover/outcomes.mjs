/** @import { Answer, Decision, Outcome } from "../bridge/protocol.mjs" */
/** @typedef {Outcome["degree"]} Degree */
/** @typedef {Decision["action"]} Action */

/** What a degree is worth when the GM sets it, which must work without the bridge too. */
export const BONUS = { none: 0, half: 2, three_quarters: 5, total: 5 };

export const ACTIONS = ["mwak", "rwak", "msak", "rsak", "save"];

export const DEGREES = /** @type {Degree[]} */ (Object.keys(BONUS));

/**
 * @param {Answer} answer
 * @param {Action} action
 * @param {string | undefined} itemId
 * @returns {Outcome}
 */
export function outcomeFor(answer, action, itemId) {
  const special = answer.specials.find(({ actions, item }) => actions.includes(action) && (!item || item === itemId));
  return special?.outcome ?? answer.outcome;
}
