/** The obstacles of Foundry's scenes, as they are now. Only what an update has touched is read again. */

import { isSet } from "../editor/kinds.mjs";
import { turned } from "../editor/obstacles.mjs";
import { presetName } from "../portable/terms.mjs";
import { sourceOf } from "./documents.mjs";
import { isObstacle, isRecord, withoutUnset } from "./fields.mjs";
import { notifyOnce } from "./notices.mjs";
import { Signal } from "./signal.mjs";

/** @import { Frame, Holder, Obstacle } from "../editor/obstacles.mjs" */
/** @import { Source } from "./documents.mjs" */

/**
 * @typedef {object} Known  What was last read of one scene. Foundry changes its sources in place, so these are copies.
 * @property {Map<string, string>} stored  The JSON of each obstacle that the scene itself holds, even a damaged one.
 * @property {Map<string, Obstacle>} obstacles
 * @property {Map<string, Holder>} holders
 * @property {boolean} isBehind  Whether a tile or a region has changed since `obstacles` was read.
 */

/** Version 0.1.0 kept outlines in regions of this colour. The bridge's foundry/old_regions.py tells them alike. */
const OLD_COLOUR = "#7b4fc9";

/** @type {WeakMap<Scene, Known>} */
const knownScenes = new WeakMap();

export const obstaclesChanged = new Signal();

/**
 * Returns a scene's sound obstacles by their ids: its own, its tiles', and the outlines of its old regions.
 * @param {Scene} scene
 * @returns {ReadonlyMap<string, Obstacle>}
 */
export function obstaclesOf(scene) {
  const known = knownOf(scene);
  if (known.isBehind) {
    const onTiles = scene.tiles.contents.flatMap(tile =>
      Object.entries(heldBy(tile)).map(([id, obstacle]) => [`${tile.id}.${id}`, obstacle]),
    );
    const old = scene.regions.contents.flatMap(region => Object.entries(oldOutlinesOf(region)));
    const gone = [...known.obstacles.keys()].map(id => [id, undefined]);
    read(known, Object.fromEntries([...gone, ...old, ...onTiles, ...Object.entries(heldBy(scene))]));
    known.isBehind = false;
  }
  return known.obstacles;
}

/**
 * Returns what a scene itself, or one tile, has stored as its obstacles.
 * @param {{_source: object}} holder
 * @returns {Source}
 */
export function heldBy(holder) {
  const held = sourceOf(holder).flags?.oslona?.obstacles;
  return isRecord(held) ? held : withoutUnset({ damaged: held });
}

/**
 * @param {Scene} scene
 * @param {string} id  A tile's, or "" for the scene itself.
 * @returns {Holder | undefined}
 */
export function holderOf(scene, id) {
  const [{ holders }, tile] = [knownOf(scene), scene.tiles.get(id)];
  if (!holders.has(id) && (tile || !id)) holders.set(id, tile ? tileAsHolder(tile) : { frame: frameOf(scene) });
  return holders.get(id);
}

/**
 * Follows an update of a scene, and returns the ids of those of its own obstacles that have changed, come or gone.
 * @param {Scene} scene
 * @param {Source} changed
 */
export function followScene(scene, changed) {
  const named = Object.keys(changed.flags?.oslona?.obstacles ?? {}).map(key => key.replace(/^[-=]=/, ""));
  const [known, held] = [knownScenes.get(scene), heldBy(scene)];
  if (!known) return named;
  const ids = named.filter(id => noteStored(known, held, id));
  // An update that replaces the flags whole does not name what has gone.
  const mayBeReplaced = !named.length && Object.keys(changed).some(key => key.endsWith("flags"));
  if (mayBeReplaced || known.stored.size !== Object.keys(held).length) {
    ids.push(...[...known.stored.keys(), ...Object.keys(held)].filter(id => noteStored(known, held, id)));
  }
  if (ids.length) read(known, Object.fromEntries(ids.map(id => [id, held[id]])));
  const hasMoved = JSON.stringify(known.holders.get("")?.frame) !== JSON.stringify(frameOf(scene));
  if (hasMoved || "tiles" in changed || "regions" in changed) followContents({ parent: scene });
  else if (ids.length) obstaclesChanged.send();
  return ids;
}

/** @param {{parent: Scene | null}} document  A tile or a region that has changed, come or gone. */
export function followContents({ parent }) {
  const known = parent && knownScenes.get(parent);
  if (!known) return;
  known.isBehind = true;
  for (const [id, holder] of [...known.holders]) {
    known.holders.delete(id);
    if (JSON.stringify(holderOf(parent, id)) === JSON.stringify(holder)) known.holders.set(id, holder);
  }
  obstaclesChanged.send();
}

/**
 * Returns the outlines of a region of version 0.1.0 as obstacles, by their ids. Any other region has none.
 * @param {RegionDocument} region
 * @returns {Record<string, Obstacle>}
 */
export function oldOutlinesOf(region) {
  const source = sourceOf(region);
  const hasOtherUses = source.behaviors.length || source.flags?.terrainmapper || isSet(source.flags?.oslona?.ground);
  if (hasOtherUses || !isOldRegion(source)) return {};
  const { _id: id, name, shapes, levels, elevation, flags } = source;
  const { preset, cover, bottom, top, height, guessed } = flags.oslona;
  const tag = { preset, cover, bottom, top, height, guessed: guessed || null };
  const fields = { ...tag, name, levels, floor: elevation.bottom, ceiling: elevation.top };
  return outlinesAsObstacles(id, shapes, { ...fields, frame: frameOf(/** @type {Scene} */ (region.parent)) });
}

/** @param {Source} region */
export function isOldRegion({ color, hidden, shapes, flags }) {
  const isTagged = flags?.oslona?.preset || flags?.oslona?.cover;
  return String(color).toLowerCase() === OLD_COLOUR && !hidden && !!isTagged && shapes.every(isOutline);
}

/** @param {Source} shape */
export const isOutline = ({ type, points, hole }) => type === "polygon" && points?.length >= 6 && !hole;

/**
 * An outline's id goes by its corners, which stay the same whatever is done to the others of its region.
 * @param {string} region  Its id.
 * @param {Array<{points: number[]}>} shapes
 * @param {Source} fields  What the obstacles have in common.
 * @returns {Record<string, Obstacle>}
 */
export function outlinesAsObstacles(region, shapes, { name, ...fields }) {
  const common = withoutUnset({ ...fields, name: name === presetName(fields.preset || "object") ? null : name });
  const entries = shapes.map(({ points }) => [
    `${region}-${points.reduce((total, it) => (total * 31 + Math.floor(Math.abs(it))) % 2_147_483_647, 0)}`,
    { ...common, outline: points.flatMap((x, index) => (index % 2 ? [] : [[x, points[index + 1]]])) },
  ]);
  return Object.fromEntries(entries);
}

/**
 * Begins to follow a scene, if that has not begun.
 * @param {Scene} scene
 */
export function knownOf(scene) {
  let known = knownScenes.get(scene);
  if (!known) {
    const stored = new Map(Object.entries(heldBy(scene)).map(([id, obstacle]) => [id, JSON.stringify(obstacle)]));
    known = { stored, obstacles: new Map(), holders: new Map([["", { frame: frameOf(scene) }]]), isBehind: true };
    knownScenes.set(scene, known);
  }
  return known;
}

/**
 * Returns whether one of the scene's own obstacles differs from what was last seen of it.
 * @param {Known} known
 * @param {Source} held
 * @param {string} id
 */
function noteStored({ stored }, held, id) {
  const [before, now] = [stored.get(id), Object.hasOwn(held, id) ? JSON.stringify(held[id]) : undefined];
  if (now) stored.set(id, now);
  else stored.delete(id);
  return now !== before;
}

/**
 * @param {Known} known
 * @param {Source} sources  By their ids. One that is not set has gone.
 */
function read(known, sources) {
  const obstacles = new Map(known.obstacles);
  for (const [id, source] of Object.entries(sources)) {
    if (isObstacle(source)) {
      const text = JSON.stringify(withoutUnset(source));
      if (text !== JSON.stringify(obstacles.get(id))) obstacles.set(id, JSON.parse(text));
      continue;
    }
    obstacles.delete(id);
    const name = typeof source?.name === "string" ? `${id} (${source.name})` : id;
    if (source && game.user.isGM) notifyOnce("warn", "Notice.damagedObstacle", { name });
  }
  known.obstacles = obstacles;
}

/**
 * @param {Scene} scene
 * @returns {Frame}
 */
function frameOf(scene) {
  const { width, height, padding, grid, background, shiftX, shiftY } = sourceOf(scene);
  const shifts = [shiftX || background?.offsetX || 0, shiftY || background?.offsetY || 0];
  const { sceneX, sceneY } = scene.dimensions;
  const dimensions = [width, height, padding, grid.type, grid.size, ...shifts];
  return { x: sceneX + width / 2, y: sceneY + height / 2, width, height, dimensions };
}

/**
 * From Foundry 14 on a tile is placed by its anchor and turns about it. Before, it turned about its centre.
 * @param {TileDocument} tile
 * @returns {Holder}
 */
function tileAsHolder(tile) {
  const { x, y, rotation, hidden, elevation, levels = [], texture, ...size } = sourceOf(tile);
  const [width, height] = [size.width * texture.scaleX, size.height * texture.scaleY];
  const [dx, dy] =
    game.release.generation < 14
      ? [Math.abs(size.width) / 2, Math.abs(size.height) / 2]
      : turned([(0.5 - texture.anchorX) * width, (0.5 - texture.anchorY) * height], rotation);
  const frame = width && height ? { x: x + dx, y: y + dy, width, height, rotation } : null;
  return { frame, hidden: hidden || !frame, levels: [...levels], elevation: elevation || null };
}
