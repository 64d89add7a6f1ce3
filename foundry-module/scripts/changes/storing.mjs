/** Writes the steps of a plan into Foundry's documents. */

import { holderId } from "../editor/obstacles.mjs";
import { presetName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { isRecord, orDefault, RECEIVED, wholeFrame } from "../shared/fields.mjs";
import { heldBy, obstaclesOf, oldOutlinesOf } from "../shared/obstacles.mjs";
import { deletedSource } from "./history.mjs";
import { planOf } from "./planning.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */
/** @import { Source } from "../shared/documents.mjs" */
/** @import { Plan } from "./planning.mjs" */

/** @typedef {(scene: Scene, steps: Change[]) => Promise<any>} Writer  All of its steps are of one collection. */

/** @type {Record<string, "Wall" | "Tile" | "Region" | "Token">} */
const DOCUMENT_NAMES = { walls: "Wall", tiles: "Tile", regions: "Region", tokens: "Token" };
const OBSTACLES = "flags.oslona.obstacles";

/**
 * What is new is written first, so that a failure half way loses nothing. The scene's own flags come last, since they
 * say that a sending has arrived.
 * @param {Plan} plan
 */
export async function store({ scene, steps }) {
  const order = [create, storeObstacles, update, remove, storeSceneFlags];
  const byWriter = Map.groupBy(steps, writerOf);
  for (const write of order.filter(it => byWriter.has(it))) {
    const own = byWriter.get(write) ?? [];
    for (const batch of Map.groupBy(own, it => it.collection).values()) await write(scene, batch);
    // Another module may veto a write, and the caller then gets no error.
    if (planOf(scene, own).steps.length) throw new Error(t("Changes.refused"));
  }
}

/**
 * @param {Change} step
 * @returns {Writer}
 */
function writerOf({ collection, before, after }) {
  if (collection === "scene") return storeSceneFlags;
  if (collection === "obstacles") return storeObstacles;
  if (!before) return create;
  return after ? update : remove;
}

/** @type {Writer} */
async function create(scene, steps) {
  const sources = /** @type {any[]} */ (steps.map(step => newSource(scene, step)));
  // While the layer tool of Levels is open, it gives new walls its own heights, and makes staircases of new regions.
  const levelsTool = /** @type {Source} */ (CONFIG).Levels?.UI ?? {};
  const { tokensOnly } = levelsTool;
  levelsTool.tokensOnly = true;
  try {
    await scene.createEmbeddedDocuments(DOCUMENT_NAMES[steps[0].collection], sources, { keepId: true });
  } finally {
    levelsTool.tokensOnly = tokensOnly;
  }
}

/** @type {Writer} */
function update(scene, steps) {
  const updates = steps.map(({ id, after }) => ({ _id: id, ...withDefaults(after ?? {}) }));
  return scene.updateEmbeddedDocuments(DOCUMENT_NAMES[steps[0].collection], updates);
}

/** @type {Writer} */
function remove(scene, steps) {
  const ids = steps.map(({ id }) => id);
  return scene.deleteEmbeddedDocuments(DOCUMENT_NAMES[steps[0].collection], ids);
}

/** @type {Writer} */
function storeSceneFlags(scene, [{ after }]) {
  const entries = Object.entries(after ?? {});
  return scene.update(
    Object.fromEntries(entries.map(([path, it]) => (path.startsWith(RECEIVED) ? flagUpdate(path, it) : [path, it]))),
  );
}

/**
 * An old region is taken over when one of its outlines changes: all of them become obstacles, and then it is deleted.
 * @type {Writer}
 */
async function storeObstacles(scene, steps) {
  const ids = new Set(steps.map(({ id }) => id));
  const isTouched = (/** @type {RegionDocument} */ region) =>
    Object.keys(oldOutlinesOf(region)).some(id => ids.has(id));
  const regions = scene.regions.filter(isTouched);
  const standing = obstaclesOf(scene);
  const unstored = regions
    .flatMap(it => Object.keys(oldOutlinesOf(it)))
    .filter(id => !Object.hasOwn(heldBy(scene), id));
  /** @type {Map<string, Fields | null>} The fields to write of each obstacle, or null to delete it. */
  const written = new Map(unstored.map(id => [id, standing.get(id) ?? null]));
  for (const { id, after } of steps) written.set(id, after && { ...written.get(id), ...after });

  const updates = [...Map.groupBy(written, ([id]) => holderId(id))].map(([tile, own]) => {
    const entries = own.flatMap(([id, fields]) => {
      const path = `${OBSTACLES}.${id.split(".").at(-1)}`;
      if (!fields) return [flagUpdate(path, null)];
      return Object.entries(fields).map(([key, it]) =>
        flagUpdate(`${path}.${key}`, key === "frame" && it ? wholeFrame(it) : it),
      );
    });
    const holder = scene.tiles.get(tile) ?? scene;
    if (!isRecord(sourceOf(holder).flags?.oslona?.obstacles ?? {}))
      entries.push(flagUpdate(`${OBSTACLES}.damaged`, heldBy(holder).damaged));
    return /** @type {const} */ ([tile, Object.fromEntries(entries)]);
  });
  const ofTiles = updates.flatMap(([tile, fields]) => (tile ? { _id: tile, ...fields } : []));
  for (const [tile, fields] of updates) if (!tile) await scene.update(fields);
  if (ofTiles.length) await scene.updateEmbeddedDocuments("Tile", ofTiles);
  // If another module has vetoed the update, the region is all that there is of its outlines.
  const taken = regions.filter(() => unstored.every(id => !written.get(id) || Object.hasOwn(heldBy(scene), id)));
  if (taken.length) await scene.deleteEmbeddedDocuments("Region", /** @type {string[]} */ (taken.map(it => it.id)));
}

/**
 * Returns the entry of an update that sets a path, or for null deletes its key. Any other key is merged.
 * @param {string} path
 * @param {unknown} value
 * @returns {[string, unknown]}
 */
export function flagUpdate(path, value) {
  if (value !== null && value !== undefined) return [path, value];
  return game.release.generation < 14 ? [path.replace(/[^.]+$/, "-=$&"), null] : [path, _del];
}

/** @param {Fields} fields */
function withDefaults(fields) {
  return Object.fromEntries(Object.entries(fields).map(([path, value]) => [path, orDefault(path, value)]));
}

/**
 * Returns the source of a new document. One that was deleted earlier comes back with all the fields that it had.
 * @param {Scene} scene
 * @param {Change} step
 * @returns {Source}
 */
function newSource(scene, { collection, id, after }) {
  const name = presetName(after?.["flags.oslona.preset"] ?? "object");
  // A region is shown only to a GM on the Regions layer. One that is `hidden` would give no cover.
  const usual = collection === "regions" ? { name, visibility: CONST.REGION_VISIBILITY.LAYER } : {};
  const fields = foundry.utils.expandObject(withDefaults(after ?? {}));
  return foundry.utils.mergeObject(deletedSource(scene, id) ?? { _id: id, ...usual }, fields, { inplace: false });
}
