/**
 * What sendings and lessons have changed in scenes, so that it can be taken back after any reload. It is a world
 * setting, which only a GM can write. It holds nothing that a browser cannot read in the scenes themselves.
 */

import { t } from "../portable/words.mjs";
import { Signal } from "../shared/signal.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { CoverChange } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */

/**
 * Why a scene was changed: a preparation with this baseline was sent, or the GM gave a decision this degree.
 * @typedef {{baseline?: string, decision?: string, degree?: Degree}} Occasion
 */

/**
 * @typedef {object} Written
 * @property {string} id
 * @property {string} scene
 * @property {number} time
 * @property {CoverChange[]} steps
 * @property {Source[]} deleted  The whole source of each document that the steps deleted.
 * @typedef {Occasion & Written} HistoryEntry
 */

const FORMAT = 1;
/** The setting goes to every browser whole, so the oldest entries make way. */
const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 1_000_000;

export const historyChanged = new Signal();

export function registerHistory() {
  game.settings.register("oslona", "history", {
    scope: "world",
    config: false,
    type: /** @type {any} */ (Object),
    default: {},
    onChange: () => historyChanged.send(),
  });
}

const stored = () =>
  /** @type {{format?: number, entries?: HistoryEntry[]}} */ (game.settings.get("oslona", "history"));

/** Returns the entries, the oldest first. Those of a newer format are not read. */
export function history() {
  const { format, entries = [] } = stored();
  return format === FORMAT ? entries : [];
}

/** @param {HistoryEntry} entry */
export function remember(entry) {
  const entries = [...history().filter(it => game.scenes.has(it.scene)), entry].slice(-MOST_ENTRIES);
  while (entries.length > 1 && JSON.stringify(entries).length > MOST_CHARACTERS) entries.shift();
  return store(entries);
}

/** @param {HistoryEntry} entry */
export function forget({ id }) {
  return store(history().filter(it => it.id !== id));
}

/** @param {HistoryEntry[]} entries */
async function store(entries) {
  if ((stored().format ?? FORMAT) > FORMAT) throw new Error(t("Changes.newerHistory"));
  await game.settings.set("oslona", "history", { format: FORMAT, entries });
}
