/**
 * The ledger holds all that a GM has said about cover: changes to rolls, passes for refused ones, and kept degrees.
 * It is a world setting, so only a GM can write it and it outlasts any reload. Every browser can read it, so it holds
 * no reasons and no names.
 */

import { sourceOf } from "./documents.mjs";
import { Signal } from "./signal.mjs";
import { WorldSetting } from "./world-setting.mjs";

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
 * @property {string | null} places  Where the pair stood when the GM allowed it. It is null once it has lapsed.
 * @property {boolean} [isOutdated]  It has lapsed because the cover that it answered has changed.
 * @property {boolean} spent
 */

/**
 * The GM's last word on one decision.
 * @typedef {object} Entry
 * @property {Degree} degree
 * @property {boolean} [allowed]  The roll had been refused, or its target dropped.
 * @property {boolean} [leftOut]  The area that a save was rolled against does not reach the target.
 * @property {boolean} [damaged]  The target had lost hit points since the roll.
 * @property {number} time  As `nextTime` gave it. Of two words on one decision, the later holds.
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

const setting = new WorldSetting("ledger", /** @type {Ledger} */ ({ entries: {}, kept: [] }));

let lastTime = 0;
/** @type {typeof setting.stored | undefined} As it was after the last write that this tab saw. */
let lastSeen;
/** @type {Ledger["entries"]} What that write has wiped out. It counts until its GM has written it again. */
let wipedOut = {};

export const registerLedger = () => setting.register(onWritten);

export function ledger() {
  const now = setting.stored;
  return { ...now, entries: { ...now.entries, ...wipedOut } };
}

function onWritten() {
  const now = setting.stored;
  const hasCrossed = lastSeen?.edits.slice(-1).some(id => !now.edits.includes(id));
  const earlier = Object.entries((hasCrossed && lastSeen?.entries) || {});
  wipedOut = Object.fromEntries(earlier.filter(([id, { time }]) => time > (now.entries[id]?.time ?? 0)));
  lastSeen = ledger();
  ledgerChanged.send();
}

/**
 * Stores an edit, if it changes anything.
 * @param {(copy: Ledger) => void} edit  It is run again if another GM's write wipes it out.
 */
export function editLedger(edit) {
  return setting.edit(copy => {
    Object.assign(copy.entries, structuredClone(wipedOut));
    edit(copy);
  });
}

/** Returns the time by this clock, but later than every entry's. Its random fraction settles a tie between two GMs. */
export function nextTime() {
  const latest = Object.values(ledger().entries).reduce((most, { time }) => Math.max(most, time || 0), lastTime);
  return (lastTime = Math.max(Date.now(), Math.floor(latest) + 1) + Math.random());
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
