/**
 * The ledger holds all that a GM has said about cover: changes to rolls, passes for refused ones, and kept degrees.
 * It is a world setting, so only a GM can write it and it outlasts any reload. Every browser can read it, so it holds
 * no reasons and no names.
 */

import { sourceOf } from "./documents.mjs";
import { Signal } from "./signal.mjs";

/** @import { Degree } from "../portable/terms.mjs" */

/**
 * Two tokens, and the kind of roll between them.
 * @typedef {{scene: string, attacker: string | null, target: string, isSave: boolean}} Pair
 */

/**
 * The GM's leave for one more try of a refused roll.
 * @typedef {object} Pass
 * @property {Pair} pair
 * @property {string} card  The id of the message that told of the refusal.
 * @property {string | null} places  Where the pair stood when the GM allowed it. It is null once either has moved.
 * @property {boolean} spent
 */

/**
 * The GM's last word on one decision.
 * @typedef {object} Entry
 * @property {Degree} degree
 * @property {boolean} [allowed]  The roll had been refused, or its target dropped.
 * @property {boolean} [leftOut]  The area that a save was rolled against does not reach the target.
 * @property {boolean} [damaged]  The target had lost hit points since the roll.
 * @property {number} time  By the GM's clock, but always later than that of every earlier entry.
 * @property {Pass} [pass]
 */

/**
 * A degree that holds for a pair while both stand at `places`. `decision` is the one on which the GM chose it.
 * @typedef {{pair: Pair, degree: Degree, places: string, decision: string}} Kept
 */

/**
 * @typedef {object} Ledger
 * @property {number} [format]  It is missing until a GM has taken over the changes on the cards of version 0.1.0.
 * @property {Record<string, Entry>} entries  By decision.
 * @property {Kept[]} kept
 */

export const ledgerChanged = new Signal();

/** @type {Promise<unknown>} */
let lastEdit = Promise.resolve();

export function registerLedger() {
  game.settings.register("oslona", "ledger", {
    scope: "world",
    config: false,
    type: /** @type {any} */ (Object),
    default: {},
    onChange: () => ledgerChanged.send(),
  });
}

/** @returns {Ledger} */
export function ledger() {
  return { entries: {}, kept: [], ...game.settings.get("oslona", "ledger") };
}

/**
 * Stores an edit, if it changes anything. A setting is written whole, so each edit waits for the one before it.
 * @param {(copy: Ledger) => void} edit
 */
export function editLedger(edit) {
  const write = async () => {
    const copy = structuredClone(ledger());
    edit(copy);
    if (JSON.stringify(copy) !== JSON.stringify(ledger())) await game.settings.set("oslona", "ledger", copy);
  };
  return (lastEdit = lastEdit.then(write, write));
}

/**
 * @param {{scene: string, attacker?: string | null, target: string}} tokens  A question or a note.
 * @param {string | undefined} action
 * @returns {Pair}
 */
export function pairOf({ scene, attacker, target }, action) {
  return { scene, attacker: attacker ?? null, target, isSave: action === "save" };
}

/**
 * @param {Pair} one
 * @param {Pair} other
 */
export function isSamePair(one, other) {
  const { scene, attacker, target, isSave } = one;
  return scene === other.scene && attacker === other.attacker && target === other.target && isSave === other.isSave;
}

/**
 * Returns a text that changes when either token moves or is deleted.
 * @param {Pair} pair
 */
export function placesOf({ scene, attacker, target }) {
  const tokens = [attacker, target].map(id => game.scenes.get(scene)?.tokens.get(id ?? ""));
  const sources = tokens.map(token => token && sourceOf(token));
  return sources.map(source => source && [source.x, source.y, source.elevation, source.level].join()).join(" ");
}
