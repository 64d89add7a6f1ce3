/** Writes changes of cover into a scene, and takes them back. */

import { REGION_COLOUR } from "../finding/obstacles.mjs";
import { presetName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { Draft, inverse } from "./drafts.mjs";
import { orDefault } from "./fields.mjs";
import { forget, history, remember } from "./history.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { CoverChange } from "../shared/protocol.mjs" */
/** @import { Mismatch } from "./drafts.mjs" */
/** @import { Fields } from "./fields.mjs" */
/** @import { HistoryEntry, Occasion } from "./history.mjs" */

/**
 * What would be written into a scene as it now is, and what would be left out.
 * @typedef {{scene: Scene, steps: CoverChange[], mismatches: Mismatch[]}} Plan
 */

/** @typedef {"Wall" | "Tile" | "Region" | "Token"} DocumentName */
/** @typedef {(scene: Scene, name: DocumentName, steps: CoverChange[]) => Promise<unknown>} Writer */

const DOCUMENT_NAMES = /** @type {const} */ ({ walls: "Wall", tiles: "Tile", regions: "Region", tokens: "Token" });

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * @param {Scene} scene
 * @param {CoverChange[]} changes
 * @param {HistoryEntry[]} replaced  These are taken back first, the oldest last.
 * @returns {Plan}
 */
export function planOf(scene, changes, replaced = []) {
  const draft = new Draft(scene);
  for (const { steps } of replaced.toReversed()) draft.make(inverse(steps));
  const mismatches = draft.make(changes);
  return { scene, steps: draft.steps(), mismatches };
}

/**
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 */
export const undoingOf = (scene, entry) => planOf(scene, inverse(entry.steps));

/**
 * Carries out a plan. It is remembered first, so that even a write that fails half way can be taken back.
 * @param {() => Plan} plan  It is called once earlier writes have ended, so a double click finds nothing left to do.
 * @param {Occasion} occasion
 */
export function carryOut(plan, occasion) {
  return inTurn(async () => {
    const planned = plan();
    const { scene, steps } = planned;
    if (!steps.length) return planned;
    const deleted = steps.filter(step => !step.after).map(step => documentOf(scene, step).toObject());
    const id = foundry.utils.randomID();
    const entry = { ...occasion, id, scene: /** @type {string} */ (scene.id), time: Date.now(), steps, deleted };
    await remember(structuredClone(entry));
    try {
      await write(planned);
    } catch (error) {
      if (!undoingOf(scene, entry).steps.length) await forget(entry);
      throw error;
    }
    return planned;
  });
}

/**
 * Takes back all of an entry that has not been changed again since.
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 */
export function takeBack(scene, entry) {
  return inTurn(async () => {
    const planned = undoingOf(scene, entry);
    await write(planned);
    await forget(entry);
    return planned;
  });
}

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = lastWrite.then(work, work);
  lastWrite = done;
  return done;
}

/**
 * What is new is written first, so that a failure half way loses nothing.
 * @param {Plan} plan
 */
async function write({ scene, steps }) {
  const stages = [
    { own: steps.filter(it => !it.before), run: create },
    { own: steps.filter(it => it.before && it.after), run: update },
    { own: steps.filter(it => !it.after), run: remove },
  ];
  for (const { own, run } of stages) {
    for (const collection of new Set(own.map(it => it.collection))) {
      const batch = own.filter(it => it.collection === collection);
      if (collection === "scene") await scene.update(stored(batch[0].after ?? {}));
      else await run(scene, DOCUMENT_NAMES[collection], batch);
    }
    // Another module may veto a write, and the caller then gets no error.
    if (own.length && planOf(scene, own).steps.length) throw new Error(t("Changes.refused"));
  }
}

/** @type {Writer} */
function create(scene, name, steps) {
  const sources = /** @type {any[]} */ (steps.map(step => newSource(scene, step)));
  return scene.createEmbeddedDocuments(name, sources, { keepId: true });
}

/** @type {Writer} */
function update(scene, name, steps) {
  const updates = steps.map(({ id, after }) => ({ _id: id, ...stored(after ?? {}) }));
  return scene.updateEmbeddedDocuments(name, updates);
}

/** @type {Writer} */
function remove(scene, name, steps) {
  const ids = steps.map(({ id }) => id);
  return scene.deleteEmbeddedDocuments(name, ids);
}

/** @param {Fields} fields */
function stored(fields) {
  return Object.fromEntries(Object.entries(fields).map(([path, value]) => [path, orDefault(path, value)]));
}

/**
 * Returns the source of a new document. One that was deleted earlier comes back with all the fields that it had.
 * @param {Scene} scene
 * @param {CoverChange} step
 * @returns {Source}
 */
function newSource(scene, { collection, id, after }) {
  const entries = history().filter(entry => entry.scene === scene.id);
  const earlier = entries.flatMap(entry => entry.deleted).findLast(source => source._id === id);
  const name = presetName(/** @type {string} */ (after?.["flags.oslona.preset"] ?? "object"));
  // A region is shown only to a GM on the Regions layer. One that is `hidden` would give no cover.
  const usual =
    collection === "regions" ? { name, color: REGION_COLOUR, visibility: CONST.REGION_VISIBILITY.LAYER } : {};
  const fields = foundry.utils.expandObject(stored(after ?? {}));
  return foundry.utils.mergeObject(earlier ?? { _id: id, ...usual }, fields, { inplace: false });
}

/**
 * @param {Scene} scene
 * @param {CoverChange} step
 * @returns {{toObject: () => Source}}
 */
function documentOf(scene, { collection, id }) {
  return /** @type {any} */ (scene)[collection].get(id);
}
