/** The floors of a scene: Foundry 14's Levels, those of the Levels module, or the one that every other scene has. */

import { sourceOf } from "../shared/documents.mjs";

/** @import { Source } from "../shared/documents.mjs" */

/**
 * @typedef {object} Storey
 * @property {Scene} scene
 * @property {string} key  It is the same each time that the storey is looked up, and no other storey has it.
 * @property {string} name  It is empty unless the GM has named the storey.
 * @property {string | null} level  The id of its Level, from Foundry 14 on.
 * @property {number} elevation  That of its floor, in the scene's units.
 * @property {number} top  The elevation from which things are above it.
 * @property {boolean} isBand  Whether the scene has other storeys, which only elevation tells from this one.
 * @property {boolean} hasBackground
 */

/** Foundry puts a scene's foreground this many spaces up, unless the scene says otherwise. */
const FOREGROUND_SPACES = 4;

/**
 * Returns at least one storey, the lowest first.
 * @param {Scene} scene
 * @returns {Storey[]}
 */
export function storeysOf(scene) {
  const levels = sourceOf(scene).levels ?? [];
  /** @type {Array<Omit<Storey, "scene" | "key">>} */
  const storeys = levels.length ? levels.map(storeyOfLevel) : bandsOf(sourceOf(scene));
  return storeys
    .map(storey => ({ ...storey, scene, key: `${scene.id} ${storey.level ?? storey.elevation}` }))
    .sort((one, other) => one.elevation - other.elevation);
}

/**
 * Returns the Level that the canvas shows. Where Foundry has no Levels, it is the preferred storey or else the ground.
 * @param {Scene} scene  The viewed one.
 * @param {Storey} [preferred]
 */
export function viewedStorey(scene, preferred) {
  const storeys = storeysOf(scene);
  const viewed = /** @type {{level?: {id: string}}} */ (canvas).level;
  return (
    storeys.find(({ level }) => level && level === viewed?.id) ??
    storeys.find(({ key }) => key === preferred?.key) ??
    storeys.find(({ hasBackground }) => hasBackground) ??
    storeys[0]
  );
}

/**
 * Returns the fields that name a storey in a call to the bridge.
 * @param {Storey} storey
 */
export function addressOf({ scene, level, elevation }) {
  return { scene: /** @type {string} */ (scene.id), level, elevation };
}

/**
 * @param {Storey} storey
 * @param {number} elevation
 */
export function spans(storey, elevation) {
  return storey.elevation <= elevation && elevation < storey.top;
}

/**
 * A document that names no Level is on all of them.
 * @param {Storey} storey
 * @param {Source} source
 */
export function isOnLevel({ level }, { levels }) {
  return !level || !levels?.length || levels.includes(level);
}

/** @param {Source} level */
function storeyOfLevel({ _id, name, elevation }) {
  const heights = { elevation: elevation?.bottom ?? 0, top: elevation?.top ?? Infinity };
  return { name: name ?? "", level: _id, ...heights, isBand: false, hasBackground: true };
}

/**
 * The Levels module lists a bottom, a top and a name for each storey, and need not list the ground.
 * @param {Source} scene
 */
function bandsOf({ flags, foregroundElevation, grid }) {
  const { sceneLevels, backgroundElevation } = flags?.levels ?? {};
  const ground = Number(backgroundElevation) || 0;
  const bands = (Array.isArray(sceneLevels) ? sceneLevels : [])
    .map(band => ({ elevation: parseFloat(band?.[0]), top: parseFloat(band?.[1]), name: String(band?.[2] ?? "") }))
    .filter(({ elevation, top }) => Number.isFinite(elevation) && elevation < top)
    .filter((band, index, all) => all.findIndex(({ elevation }) => elevation === band.elevation) === index);
  const holdsGround = (/** @type {(typeof bands)[0]} */ band) => band.elevation <= ground && ground < band.top;
  if (!bands.some(holdsGround)) {
    const above = bands.map(({ elevation }) => elevation).filter(elevation => elevation > ground);
    const foreground = foregroundElevation ?? ground + FOREGROUND_SPACES * grid.distance;
    bands.push({ elevation: ground, top: above.length ? Math.min(...above) : foreground, name: "" });
  }
  return bands.map(band => ({ ...band, level: null, isBand: bands.length > 1, hasBackground: holdsGround(band) }));
}
