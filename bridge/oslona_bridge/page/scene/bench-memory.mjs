/** What this browser tab had open on the Scene tab, so that a reload or a restart of the bridge comes back to it. */

/** @import {SceneOrigin, StoreyName} from "../protocol.mjs" */
/**
 * @typedef {object} Remembered  The work itself is in the bridge's draft.
 * @property {SceneOrigin} origin
 * @property {string} draft  Its key.
 * @property {StoreyName} storey
 * @property {number[]} [view]  The part of the map that was shown, if the GM had chosen it.
 * @property {string} mode
 * @property {string} attacker
 * @property {string} target
 */

const STORED = "oslona.bench";

/** @param {Remembered} place */
export function remember(place) {
  sessionStorage.setItem(STORED, JSON.stringify(place));
}

/** @returns {Remembered | null} */
export function remembered() {
  return JSON.parse(sessionStorage.getItem(STORED) ?? "null");
}
