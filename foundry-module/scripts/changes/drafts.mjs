/**
 * A scene's cover as plain data, on which changes are tried before anything is written. A change is made only where
 * the scene still is as the change expects. So making one twice does nothing, and no later work is overwritten.
 */

import { pick, sourceOf } from "../shared/documents.mjs";
import { agree, bareShape, isTagged, PATHS, shapeKey, TAG_PATHS } from "./fields.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { CoverChange } from "../shared/protocol.mjs" */
/** @import { Collection, Fields } from "./fields.mjs" */

/** @typedef {"gone" | "changed" | "storey" | "frame"} Cause */
/** @typedef {{change: CoverChange, cause: Cause}} Mismatch  A change that was left out, and why. */

const COLLECTIONS = /** @type {Collection[]} */ (Object.keys(PATHS));
const SCENE_ID = "scene";
const STOREY_PATHS = ["levels", "elevation.bottom", "elevation.top"];
/** No ruling depends on these, so a document that is made again keeps what the GM has set them to in Foundry. */
const MINOR_PATHS = ["name", "light", "sound", "threshold.sight", "threshold.light"];
/** Two walls that agree in these are the same wall. */
const WALL_PATHS = Object.keys(PATHS.walls).filter(path => !MINOR_PATHS.includes(path));

/** @type {WeakMap<Fields, Set<string>>} */
const shapeKeys = new WeakMap();

export class Draft {
  /** @type {Record<Collection, Map<string, Fields>>} A document's fields are replaced, and never changed in place. */
  documents;
  #scene;
  /** @type {Partial<Record<Collection, Map<string, string[]>>>} The ids of the scene's documents at each place. */
  #byPlace = {};

  /** @param {Scene} scene */
  constructor(scene) {
    this.#scene = scene;
    const read = (/** @type {Collection} */ collection) =>
      new Map(this.#sources(collection).map(([id, source]) => [id, fieldsOf(collection, source)]));
    this.documents = /** @type {any} */ (Object.fromEntries(COLLECTIONS.map(name => [name, read(name)])));
  }

  /**
   * Makes those of the changes that fit, and returns the others. An outline that moves between regions leaves first.
   * @param {CoverChange[]} changes
   * @returns {Mismatch[]}
   */
  make(changes) {
    const inOrder = [...changes.filter(it => it.before), ...changes.filter(it => !it.before)];
    return inOrder.flatMap(change => {
      const cause = change.before ? this.#alter(change, change.before) : this.#create(change, change.after ?? {});
      return cause ? { change, cause } : [];
    });
  }

  /**
   * Returns the changes that would turn the scene into this draft, with the scene's own ids and values.
   * @returns {CoverChange[]}
   */
  steps() {
    const { documents: live } = new Draft(this.#scene);
    return COLLECTIONS.flatMap(collection => {
      const [old, wanted] = [live[collection], this.documents[collection]];
      return [...new Set([...old.keys(), ...wanted.keys()])].flatMap(id => {
        const [before = null, after = null] = [old.get(id), wanted.get(id)];
        if (!before || !after) return { collection, id, before, after };
        const paths = Object.keys(PATHS[collection]).filter(path => !agree(before, after, [path]));
        const only = (/** @type {Fields} */ fields) => Object.fromEntries(paths.map(it => [it, fields[it] ?? null]));
        return paths.length ? { collection, id, before: only(before), after: only(after) } : [];
      });
    });
  }

  /**
   * @param {CoverChange} change
   * @param {Fields} before
   * @returns {Cause | undefined}
   */
  #alter(change, before) {
    const { collection, after } = change;
    const id = this.#find(change);
    const fields = this.documents[collection].get(id);
    if (!fields) return after ? "gone" : undefined;
    if (collection === "regions") return this.#alterRegion(id, fields, before, after);
    if (after) return this.#update(collection, id, fields, before, after);
    if (!agree(fields, before, WALL_PATHS)) return "changed";
    this.documents[collection].delete(id);
    return undefined;
  }

  /**
   * @param {Collection} collection
   * @param {string} id
   * @param {Fields} fields
   * @param {Fields} before
   * @param {Fields} after
   * @returns {Cause | undefined}
   */
  #update(collection, id, fields, before, after) {
    const fits = (/** @type {string} */ path) => agree(fields, before, [path]) || agree(fields, after, [path]);
    if (!Object.keys(after).every(fits)) return "changed";
    this.documents[collection].set(id, { ...fields, ...after });
    return undefined;
  }

  /**
   * Other outlines may have joined the region since, and those stay. So deleting it only takes its own shapes away.
   * @param {string} id
   * @param {Fields} fields
   * @param {Fields} before
   * @param {Fields | null} after
   * @returns {Cause | undefined}
   */
  #alterRegion(id, fields, before, after) {
    const isOnlyCover = isTagged(fields) && !this.#scene.regions.get(id)?.behaviors.size;
    if (!isOnlyCover && !(after && Object.keys(after).every(path => TAG_PATHS.includes(path)))) return "changed";
    if (!after && !agree(fields, before, [...TAG_PATHS, ...STOREY_PATHS])) return "changed";
    if (after && !("shapes" in after)) return this.#update("regions", id, fields, before, after);
    const shapes = mergedShapes(fields.shapes, before.shapes ?? [], after?.shapes ?? []);
    if (!shapes) return "changed";
    if (after || shapes.some(shape => !shape.hole)) {
      return this.#update("regions", id, fields, { ...before, shapes: fields.shapes }, { ...after, shapes });
    }
    this.documents.regions.delete(id);
    return undefined;
  }

  /**
   * @param {CoverChange} change
   * @param {Fields} given
   * @returns {Cause | undefined}
   */
  #create({ collection, id }, given) {
    const earlier = (collection === "walls" ? this.#scene.walls : this.#scene.regions).get(id);
    const after = { ...given, ...(earlier && pick(fieldsOf(collection, sourceOf(earlier)), MINOR_PATHS)) };
    const levels = (sourceOf(this.#scene).levels ?? []).map((/** @type {Source} */ level) => level._id);
    if (after.levels?.some((/** @type {string} */ level) => !levels.includes(level))) return "storey";
    if (collection === "regions") return this.#createRegion(id, after);
    const walls = this.documents.walls;
    const twins = [id, ...this.#idsAt("walls", after.c)].flatMap(key => walls.get(key) ?? []);
    if (twins.some(twin => agree(twin, after, WALL_PATHS))) return undefined;
    if (walls.has(id)) return "changed";
    walls.set(id, after);
    return undefined;
  }

  /**
   * An outline that the storey already has is not made again, even if it has had another tag put on it since.
   * @param {string} id
   * @param {Fields} after
   * @returns {Cause | undefined}
   */
  #createRegion(id, after) {
    const regions = this.documents.regions;
    const neighbours = [...regions.values()].filter(it => isTagged(it) && agree(it, after, STOREY_PATHS));
    const holderOf = (/** @type {Source} */ shape) => {
      const key = shapeKey(shape);
      return neighbours.find(region => shapeKeysOf(region).has(key));
    };
    /** @type {Source[]} */
    const shapes = after.shapes;
    const missing = shapes.filter(shape => shape.hole || !holderOf(shape)).map(bareShape);
    if (missing.some(shape => !shape.hole)) {
      // Outlines of an earlier kind may still hold the id. The other id must be the same each time.
      const holder = regions.get(id);
      if (holder && !neighbours.includes(holder)) return "changed";
      const key = holder && !agree(holder, after, TAG_PATHS) ? [...id].reverse().join("") : id;
      const existing = regions.get(key);
      if (existing && !agree(existing, after, [...TAG_PATHS, ...STOREY_PATHS])) return "changed";
      regions.set(key, { ...(existing ?? after), shapes: [...(existing?.shapes ?? []), ...missing] });
    }
    const isAsWanted = (/** @type {Source} */ shape) => agree(holderOf(shape) ?? after, after, TAG_PATHS);
    return shapes.every(shape => shape.hole || isAsWanted(shape)) ? undefined : "changed";
  }

  /**
   * Returns the id of a change's document here. Failing its own id, that of the only document at its place will do.
   * @param {CoverChange} change
   */
  #find({ collection, id, place, after }) {
    if (collection === "scene") return SCENE_ID;
    if (!place || this.documents[collection].has(id)) return id;
    const found = [place, after?.c].map(it => this.#idsAt(collection, it)).find(ids => ids.length);
    return found?.length === 1 ? found[0] : id;
  }

  /**
   * @param {Collection} collection
   * @param {unknown} place
   */
  #idsAt(collection, place) {
    const key = (/** @type {any} */ numbers) => String(numbers?.map(Math.round));
    if (!this.#byPlace[collection]) {
      const byPlace = (this.#byPlace[collection] = new Map());
      for (const [id, { c, x, y, width, height }] of this.#sources(collection)) {
        const own = key(c ?? [x, y, width, height]);
        byPlace.set(own, [...(byPlace.get(own) ?? []), id]);
      }
    }
    return this.#byPlace[collection].get(key(place)) ?? [];
  }

  /**
   * @param {Collection} collection
   * @returns {Array<[string, Source]>}
   */
  #sources(collection) {
    if (collection === "scene") return [[SCENE_ID, sourceOf(this.#scene)]];
    const documents = /** @type {Array<{_source: object}>} */ (this.#scene[collection].contents);
    return documents.map(sourceOf).map(source => [source._id, source]);
  }
}

/**
 * Returns the changes that take these back.
 * @param {CoverChange[]} steps
 * @returns {CoverChange[]}
 */
export function inverse(steps) {
  return steps.map(({ collection, id, before, after }) => ({ collection, id, before: after, after: before }));
}

/**
 * @param {Collection} collection
 * @param {Source} source
 * @returns {Fields}
 */
function fieldsOf(collection, source) {
  const entries = Object.keys(PATHS[collection]).map(path => [path, foundry.utils.getProperty(source, path)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

/**
 * Returns a region's shapes without those that a change removes and with those that it adds. Shapes that stay are the
 * region's own. It returns nothing if the region has changed and has holes, because their place is then not known.
 * @param {Source[]} own
 * @param {Source[]} before
 * @param {Source[]} after
 * @returns {Source[] | undefined}
 */
function mergedShapes(own, before, after) {
  const byKey = new Map(own.map(shape => [shapeKey(shape), shape]));
  const isOwn = (/** @type {Source[]} */ shapes) => agree({ shapes }, { shapes: own }, ["shapes"]);
  if (isOwn(before) || isOwn(after)) return after.map(shape => byKey.get(shapeKey(shape)) ?? bareShape(shape));
  if ([...own, ...before, ...after].some(shape => shape.hole)) return undefined;
  const [had, has] = [before, after].map(shapes => new Set(shapes.map(shapeKey)));
  const kept = own.filter(shape => has.has(shapeKey(shape)) || !had.has(shapeKey(shape)));
  return [...kept, ...after.filter(shape => !had.has(shapeKey(shape)) && !byKey.has(shapeKey(shape))).map(bareShape)];
}

/**
 * Each new region is compared with all the others, so their keys are worked out once.
 * @param {Fields} region
 */
function shapeKeysOf(region) {
  const keys = shapeKeys.get(region) ?? new Set(region.shapes.map(shapeKey));
  shapeKeys.set(region, keys);
  return keys;
}
