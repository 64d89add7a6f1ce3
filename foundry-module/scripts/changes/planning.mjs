/**
 * Works out what changes would do to a scene, before anything is written. A change is made only where the scene still
 * is as it expects. The bridge's foundry/changes.py makes them in a draft by the same rules.
 */

import { only } from "../editor/changes.mjs";
import { holderId } from "../editor/obstacles.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { agree, bareShape, PATHS, shapeKey, withoutUnset } from "../shared/fields.mjs";
import { obstaclesOf } from "../shared/obstacles.mjs";
import { withOldRegionsAsObstacles } from "./old-regions.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/** @typedef {{change: Change, cause: "gone" | "changed" | "storey"}} Mismatch  What was left out, and why. */
/** @typedef {{scene: Scene, steps: Change[], mismatches: Mismatch[]}} Plan  Steps have the scene's own ids and values. */

/** Two things that differ only in these are the same thing. */
const MINOR_PATHS = ["frame", "light", "sound", "threshold.sight", "threshold.light"];
/** A map's importer rounds the ends of its walls in its own way, so they may be this many pixels off. */
const NEAR = 2;

/**
 * @param {Scene} scene
 * @param {Change[]} changes
 * @returns {Plan}
 */
export function planOf(scene, changes) {
  /** @type {Plan} */
  const plan = { scene, steps: [], mismatches: [] };
  const idsAt = finderIn(scene);
  for (const change of net(withOldRegionsAsObstacles(scene, changes))) {
    const { collection, before, after, place } = change;
    let { id } = change;
    if (place && !thingOf(scene, collection, id)) id = [place, after?.c].flatMap(it => idsAt(collection, it))[0] ?? id;
    if (before) planAlteration(plan, { ...change, id }, before);
    else planCreation(plan, change, collection === "walls" ? idsAt(collection, after?.c) : []);
  }
  return plan;
}

/**
 * Returns what changes come to when they are made in turn: one for each thing, and none where they cancel.
 * @param {Change[]} changes
 */
export function net(changes) {
  const byThing = Map.groupBy(changes, ({ collection, id }) => `${collection} ${id}`);
  return [...byThing.values()].flatMap(own => {
    const { before, after, ...thing } = own.reduce(joined);
    if (!before || !after) return before || after ? { ...thing, before, after } : [];
    const paths = Object.keys({ ...before, ...after }).filter(path => !agree(before, after, [path]));
    const isChange = paths.some(path => path !== "frame");
    return isChange ? { ...thing, before: only(before, paths), after: only(after, paths) } : [];
  });
}

/**
 * Returns a document's source, or an obstacle.
 * @param {Scene} scene
 * @param {Change["collection"]} collection
 * @param {string} id
 * @returns {Source | undefined}
 */
function thingOf(scene, collection, id) {
  if (collection === "obstacles") return obstaclesOf(scene).get(id);
  const document = collection === "scene" ? scene : /** @type {any} */ (scene)[collection].get(id);
  return document && sourceOf(document);
}

/**
 * Returns those of a thing's changeable fields that are set, and those at any other paths. A thing may be gone.
 * @param {Scene} scene
 * @param {Pick<Change, "collection" | "id">} thing
 * @param {string[]} [paths]
 * @returns {Fields | undefined}
 */
export function fieldsOf(scene, { collection, id }, paths = []) {
  const source = thingOf(scene, collection, id);
  const all = [...Object.keys(PATHS[collection]), ...paths];
  return source && withoutUnset(Object.fromEntries(all.map(it => [it, foundry.utils.getProperty(source, it)])));
}

/**
 * @param {Change} first
 * @param {Change} second
 * @returns {Change}
 */
function joined(first, second) {
  const [left, found] = [first.after, second.before];
  if (!left || !found) return { ...first, after: second.after };
  // Where the second did not start from what the first left, the first had not fitted, and counts for nothing.
  const followed = Object.keys(left).filter(path => !(path in found) || agree(left, found, [path]));
  const before = first.before && { ...found, ...only(first.before, followed) };
  return { ...first, before, after: second.after && { ...left, ...second.after } };
}

/**
 * @param {Plan} plan
 * @param {Change} change
 * @param {string[]} twins  The ids of the things that are at its place. One of them may be this very thing.
 */
function planCreation({ scene, steps, mismatches }, change, twins) {
  const { collection, id } = change;
  const after = withoutUnset(change.after ?? {});
  const [own, ...others] = [id, ...twins].map(key => fieldsOf(scene, { collection, id: key }));
  if ([own, ...others].some(it => it && isSameThing(collection, it, after))) return;
  const levels = (sourceOf(scene).levels ?? []).map((/** @type {Source} */ level) => level._id);
  if (own) mismatches.push({ change, cause: "changed" });
  else if (collection === "obstacles" && holderId(id) && !scene.tiles.has(holderId(id))) {
    mismatches.push({ change, cause: "gone" });
  } else if (after.levels?.some((/** @type {string} */ level) => !levels.includes(level))) {
    mismatches.push({ change, cause: "storey" });
  } else steps.push({ collection, id, before: null, after });
}

/**
 * @param {Plan} plan
 * @param {Change} change
 * @param {Fields} before
 */
function planAlteration({ scene, steps, mismatches }, change, before) {
  const { collection, id } = change;
  const own = fieldsOf(scene, change, Object.keys(change.after ?? {}));
  if (!own) return void (change.after && mismatches.push({ change, cause: "gone" }));
  // The shapes of a region with behaviours are also a floor, a trap or a stairway.
  const keepsShapes = collection === "regions" && !!scene.regions.get(id)?.behaviors.size;
  if (!change.after) {
    if (keepsShapes || !isSameThing(collection, own, before)) mismatches.push({ change, cause: "changed" });
    else steps.push({ collection, id, before: own, after: null });
    return;
  }
  const after = { ...change.after };
  const shapes = after.shapes && !keepsShapes && mergedShapes(own.shapes, before.shapes ?? [], after.shapes);
  if (shapes) after.shapes = shapes;
  /** @type {(path: string) => boolean} An outline means nothing without its frame, so the two go together. */
  const fits = path => {
    if (path === "frame") return "outline" in after && fits("outline");
    return path === "shapes" ? !!shapes : agree(own, before, [path]) || agree(own, after, [path]);
  };
  const unfit = Object.keys(after).filter(path => !fits(path));
  const paths = Object.keys(after).filter(path => fits(path) && !agree(own, after, [path]));
  if (paths.length) steps.push({ collection, id, before: only(own, paths), after: only(after, paths) });
  if (unfit.length) {
    mismatches.push({
      change: { ...change, before: only(before, unfit), after: only(after, unfit) },
      cause: "changed",
    });
  }
}

/** @type {(collection: Change["collection"], one: Fields, other: Fields) => boolean} */
function isSameThing(collection, one, other) {
  const paths = Object.keys(PATHS[collection]).filter(path => !MINOR_PATHS.includes(path));
  return agree(one, other, paths);
}

/**
 * Returns a region's shapes without those that a change removes and with those that it adds. Shapes that stay are the
 * region's own. It returns nothing if the region has changed and has holes, because their place is then not known.
 * @param {Source[]} own
 * @param {Source[]} before
 * @param {Source[]} after
 * @returns {Source[] | undefined}
 */
function mergedShapes(own = [], before, after) {
  const byKey = new Map(own.map(shape => [shapeKey(shape), shape]));
  const isOwn = (/** @type {Source[]} */ shapes) => agree({ shapes }, { shapes: own }, ["shapes"]);
  if (isOwn(before) || isOwn(after)) return after.map(shape => byKey.get(shapeKey(shape)) ?? bareShape(shape));
  if ([...own, ...before, ...after].some(shape => shape.hole)) return undefined;
  const [had, has] = [before, after].map(shapes => new Set(shapes.map(shapeKey)));
  const kept = own.filter(shape => has.has(shapeKey(shape)) || !had.has(shapeKey(shape)));
  return [...kept, ...after.filter(shape => !had.has(shapeKey(shape)) && !byKey.has(shapeKey(shape))).map(bareShape)];
}

/**
 * Returns a function that gives the id of the one wall or tile at a place, if there is just one that is nearest.
 * @param {Scene} scene
 * @returns {(collection: Change["collection"], place?: number[] | null) => string[]}
 */
function finderIn(scene) {
  /** @type {Record<string, Map<number, Source[]>>} Each collection's documents, by the first number of their place. */
  const indexes = {};
  const placeOf = (/** @type {Source} */ { c, x, y, width, height }) => c ?? [x, y, width, height];
  const cellOf = (/** @type {number[]} */ [x]) => Math.round(x / NEAR);
  return (collection, place) => {
    if (!place || (collection !== "walls" && collection !== "tiles")) return [];
    const documents = /** @type {Array<{_source: object}>} */ (scene[collection].contents);
    indexes[collection] ??= Map.groupBy(documents.map(sourceOf), source => cellOf(placeOf(source)));
    const offBy = (/** @type {Source} */ it) => Math.max(...place.map((own, at) => Math.abs(own - placeOf(it)[at])));
    const around = [-1, 0, 1].flatMap(step => indexes[collection].get(cellOf(place) + step) ?? []);
    const [best, next] = around.filter(it => offBy(it) <= NEAR).sort((one, other) => offBy(one) - offBy(other));
    return best && !(next && offBy(next) === offBy(best)) ? [best._id] : [];
  };
}
