/**
 * What has been changed in scenes, so that it can be taken back. Undo reaches all that this tab has done since it was
 * loaded. Lessons, sendings and the deeds of a fight are also kept in a world setting, which only a GM can write, so
 * they outlast a reload.
 */

import { t } from "../portable/words.mjs";
import { Signal } from "../shared/signal.mjs";
import { WorldSetting } from "../shared/world-setting.mjs";

/** @import { Change } from "../editor/changes.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/**
 * @typedef {object} Deed  What was done to one prop at the table.
 * @property {"destroyed" | "restored" | "tipped" | "moved"} kind
 * @property {string} prop  Its key.
 * @property {string} name
 * @property {string} [preset]  With `name`, what the prop was called.
 * @property {string | null} [combat]  The id of the combat that was under way.
 * @property {number} [round]
 */

/**
 * Why a scene was changed: the draft with this baseline was sent, the GM gave a decision this degree, or this deed was
 * done. An edit by hand has none of those, and may have changed proposals too. The sendings of a whole adventure share
 * their `batch`.
 * @typedef {{
 *   baseline?: string, batch?: string, decision?: string, degree?: Degree, deed?: Deed, proposals?: Change[],
 * }} Occasion
 */

/**
 * @typedef {object} Written
 * @property {string} id
 * @property {string} scene
 * @property {number} time
 * @property {Change[]} steps
 * @property {Source[]} deleted  The whole source of each document that the steps deleted.
 * @typedef {Occasion & Written} HistoryEntry
 */

/** Format 1 differs only in that its steps have regions for obstacles, which old-regions.mjs reads. */
const FORMAT = 2;
/**
 * The setting goes to every browser whole, so the oldest entries make way. Deeds are counted by themselves, and the
 * sendings of one batch count as one.
 */
const MOST_ENTRIES = 100;
const MOST_CHARACTERS = 3_000_000;

const setting = new WorldSetting("history", { format: FORMAT, entries: /** @type {HistoryEntry[]} */ ([]) });

/** @type {HistoryEntry[]} What this tab has done, the latest last. */
let done = [];
/** @type {HistoryEntry[]} What its Undo has taken back, the latest last. */
let undone = [];

export const historyChanged = new Signal();
/** The lessons and sendings have changed, here or in another tab. */
export const keptHistoryChanged = new Signal();

export function registerHistory() {
  setting.register(() => [keptHistoryChanged, historyChanged].forEach(signal => signal.send()));
}

const isKept = (/** @type {Occasion} */ entry) => !!(entry.baseline || entry.decision || entry.deed);

/** Returns the lessons, sendings and deeds, the oldest first. Those of a newer format are not read. */
export function history() {
  const { format, entries } = setting.stored;
  return format <= FORMAT ? entries : [];
}

/**
 * Returns what Undo would take back. Another tab may have taken back a lesson or a sending of this one.
 * @param {Scene} scene
 */
export function lastDone(scene) {
  const asItIs = (/** @type {HistoryEntry} */ it) => (isKept(it) ? history().find(({ id }) => id === it.id) : it);
  const last = done.findLast(it => it.scene === scene.id && asItIs(it));
  return last && asItIs(last);
}

/** @param {Scene} scene */
export const lastUndone = scene => undone.findLast(it => it.scene === scene.id);
/** @param {Scene} scene */
export const canUndo = scene => !!lastDone(scene);
/** @param {Scene} scene */
export const canRedo = scene => !!lastUndone(scene);

/**
 * Returns all that was done to an entry's scene after it, the oldest first.
 * @param {HistoryEntry} entry
 */
export function laterThan({ id, scene, time }) {
  const later = [...history(), ...done.filter(it => !isKept(it))].filter(it => it.id !== id && it.time >= time);
  return later.filter(it => it.scene === scene).sort((one, other) => one.time - other.time);
}

/**
 * Returns a document as it was when a lesson or a sending deleted it.
 * @param {Scene} scene
 * @param {string} id
 */
export function deletedSource(scene, id) {
  return history()
    .flatMap(entry => (entry.scene === scene.id ? entry.deleted : []))
    .findLast(source => source._id === id);
}

/**
 * @param {Omit<HistoryEntry, "id" | "time">} written
 * @param {HistoryEntry} [redone]  What it makes again. Anything else leaves its scene with nothing to redo.
 */
export async function remember(written, redone) {
  // Entries are put in order by their times, so the clock must not seem to run backwards.
  const time = Math.max(Date.now(), ...[history().at(-1), done.at(-1)].map(it => (it?.time ?? 0) + 1));
  const entry = { ...written, id: foundry.utils.randomID(), time };
  if (isKept(entry)) await editEntries(entries => withRoomFor(entry, entries));
  done = [...done, entry].slice(-MOST_ENTRIES);
  undone = undone.filter(it => (redone ? it !== redone : it.scene !== entry.scene));
  historyChanged.send();
  return entry;
}

/**
 * @param {HistoryEntry} entry
 * @param {{amended?: HistoryEntry[], isRedoable?: boolean}} [options]  Amended entries replace those of their ids.
 */
export async function forget(entry, { amended = [], isRedoable = false } = {}) {
  const without = (/** @type {HistoryEntry[]} */ entries) =>
    entries.filter(({ id }) => id !== entry.id).map(it => amended.find(({ id }) => id === it.id) ?? it);
  if ([entry, ...amended].some(isKept)) await editEntries(without);
  done = without(done);
  if (isRedoable) undone = [...undone, entry];
  historyChanged.send();
}

/**
 * Returns the entries with one more at their end, and without those that must make way.
 * @param {HistoryEntry} entry
 * @param {HistoryEntry[]} entries
 */
function withRoomFor(entry, entries) {
  const all = [...entries.filter(it => game.scenes.has(it.scene)), entry];
  const alike = all.filter(it => !it.deed === !entry.deed);
  const surplus = [...Map.groupBy(alike, it => it.batch ?? it.id).values()].slice(0, -MOST_ENTRIES).flat();
  const kept = all.filter(it => !surplus.includes(it));
  while (kept.length > 1 && JSON.stringify(kept).length > MOST_CHARACTERS) kept.shift();
  return kept;
}

/** @param {(entries: HistoryEntry[]) => HistoryEntry[]} edited */
function editEntries(edited) {
  return setting.edit(copy => {
    if (copy.format > FORMAT) throw new Error(t("Changes.newerHistory"));
    Object.assign(copy, { format: FORMAT, entries: edited(copy.entries) });
  });
}
