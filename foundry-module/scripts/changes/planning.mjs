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
  for (const own of byThing(withOldRegionsAsObstacles(scene, changes)).filter(it => net(it).length)) {
    const [{ collection, id: given, before, after, place }] = own;
    // A wall or a tile may have another id here, and a new wall may be there already.
    const isElsewhere = (place || after?.c) && !thingOf(scene, collection, given);
    const [twin] = isElsewhere ? [place, after?.c].flatMap(it => idsAt(collection, it)) : [];
    const isIt =
      twin && (before || isSameThing(collection, fieldsOf(scene, { collection, id: twin }) ?? {}, after ?? {}));
    const thing = { collection, id: isIt ? twin : given };
    const first = fieldsOf(
      scene,
      thing,
      own.flatMap(it => Object.keys(it.after ?? {})),
    );
    /** @type {Mismatch[]} */
    const mismatches = [];
    const last = own.reduce((fields, change) => made(scene, { ...change, ...thing }, fields, mismatches), first);
    plan.steps.push(...net([{ ...thing, before: first ?? null, after: last ?? null }]));
    plan.mismatches.push(...mismatches.slice(0, 1));
  }
  return plan;
}

/**
 * Returns what changes come to when each fits the one before: one for each thing, and none where they cancel.
 * @param {Change[]} changes
 * @returns {Change[]}
 */
export function net(changes) {
  return byThing(changes).flatMap(own => {
    const { before, after, ...thing } = own.reduce(joined);
    if (!before || !after) return before || after ? { ...thing, before, after } : [];
    const paths = Object.keys({ ...before, ...after }).filter(path => !agree(before, after, [path]));
    const isChange = paths.some(path => path !== "frame");
    return isChange ? { ...thing, before: only(before, paths), after: only(after, paths) } : [];
  });
}

/** @param {Change[]} changes */
const byThing = changes => [...Map.groupBy(changes, ({ collection, id }) => `${collection} ${id}`).values()];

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
  if (!first.after || !second.before) return { ...first, after: second.after };
  const before = first.before && { ...second.before, ...first.before };
  return { ...first, before, after: second.after && { ...first.after, ...second.after } };
}

/**
 * Returns a thing's fields once as much of a change is made as fits. The rest is added to the mismatches.
 * @param {Scene} scene
 * @param {Change} change
 * @param {Fields | undefined} own  Its fields so far, if there is such a thing.
 * @param {Mismatch[]} mismatches
 * @returns {Fields | undefined}
 */
function made(scene, change, own, mismatches) {
  const { collection, id, before, after } = change;
  const leaveOut = (/** @type {Mismatch["cause"]} */ cause) => (mismatches.push({ change, cause }), own);
  if (!own) {
    if (!after) return undefined;
    if (before || (collection === "obstacles" && holderId(id) && !scene.tiles.has(holderId(id))))
      return leaveOut("gone");
    const levels = (sourceOf(scene).levels ?? []).map((/** @type {Source} */ level) => level._id);
    const isOnItsLevels = (after.levels ?? []).every((/** @type {string} */ level) => levels.includes(level));
    return isOnItsLevels ? withoutUnset(after) : leaveOut("storey");
  }
  // The shapes of a region with behaviours are also a floor, a trap or a stairway.
  const keepsShapes = collection === "regions" && !!scene.regions.get(id)?.behaviors.size;
  if (!before) return isSameThing(collection, own, after ?? {}) ? own : leaveOut("changed");
  if (!after) return !keepsShapes && isSameThing(collection, own, before) ? undefined : leaveOut("changed");
  const shapes = after.shapes && !keepsShapes && mergedShapes(own.shapes, before.shapes ?? [], after.shapes);
  /** @type {(path: string) => boolean} An outline means nothing without its frame, so the two go together. */
  const fits = path => {
    if (path === "frame") return "outline" in after && fits("outline");
    return path === "shapes" ? !!shapes : agree(own, before, [path]) || agree(own, after, [path]);
  };
  const { fitting = [], unfit } = Object.groupBy(Object.keys(after), path => (fits(path) ? "fitting" : "unfit"));
  if (unfit)
    mismatches.push({
      change: { ...change, before: only(before, unfit), after: only(after, unfit) },
      cause: "changed",
    });
  return withoutUnset({ ...own, ...only({ ...after, shapes }, fitting) });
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
export function finderIn(scene) {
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
