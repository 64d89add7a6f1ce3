/** The storeys of a scene in Foundry: those that it declares, the one that the GM looks at, and what lies on each. */

import { storeyAt } from "../editor/storeys.mjs";
import { sourceOf } from "../shared/documents.mjs";

/** @import { NamedStorey } from "../portable/protocol.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/**
 * @typedef {object} InFoundry
 * @property {Scene} scene
 * @property {string} key  It is the same each time that the storey is looked up, and no other storey has it.
 * @property {number} overhead  The elevation from which a tile hangs above it, and is no part of its picture.
 * @property {boolean} hasBackground
 * @typedef {NamedStorey & InFoundry} Storey
 */

/** Foundry puts a scene's foreground this many spaces up, unless the scene says otherwise. */
const FOREGROUND_SPACES = 4;

/**
 * Returns at least one storey, the lowest first.
 * @param {Scene} scene
 * @param {NamedStorey[]} [named]  The bridge's list. Without it, only the storeys that the scene declares are known.
 * @returns {Storey[]}
 */
export function storeysOf(scene, named) {
  const source = sourceOf(scene);
  const declared = declaredIn(source);
  // As in the bridge, a storey that is no Level ends where the next begins, and the highest has no end.
  const topOf = (/** @type {NamedStorey} */ it, /** @type {NamedStorey | undefined} */ next) =>
    next ? (it.level ? it.top : next.elevation) : null;
  const storeys = named ?? declared.map((it, index) => ({ ...it, top: topOf(it, declared[index + 1]) }));
  const ground = storeyAt(storeys, null, groundOf(source));
  return storeys.map(storey => {
    const { level, elevation, top } = storey;
    const stated = storeyAt(declared, level, elevation).top ?? Infinity;
    const overhead = Math.min(top ?? Infinity, stated > elevation ? stated : elevation + headroomOf(source));
    const [key, hasBackground] = [`${scene.id} ${level ?? elevation}`, !!level || storey === ground];
    return { ...storey, scene, key, overhead, hasBackground };
  });
}

/**
 * Returns the Level that the canvas shows, or else the preferred storey, that of Levels' layer tool, or the ground.
 * @param {Storey[]} storeys  Those of the viewed scene.
 * @param {Storey} [preferred]
 */
export function viewedStorey(storeys, preferred) {
  const level = /** @type {{level?: {id: string}}} */ (canvas).level?.id;
  const tool = /** @type {{Levels?: {UI?: {range: string[], rangeEnabled: boolean}}}} */ (CONFIG).Levels?.UI;
  const floor = tool?.rangeEnabled ? parseFloat(tool.range[0]) : NaN;
  const kept = !level && storeys.find(({ key }) => key === preferred?.key);
  return kept || storeyAt(storeys, level, Number.isNaN(floor) ? groundOf(sourceOf(storeys[0].scene)) : floor);
}

/** @param {Storey} storey  Returns the fields that name it in a call to the bridge. */
export function addressOf({ scene, level, elevation }) {
  return { scene: /** @type {string} */ (scene.id), level, elevation };
}

export const groundOf = (/** @type {Source} */ { flags }) => Number(flags?.levels?.backgroundElevation) || 0;
const headroomOf = (/** @type {Source} */ { grid }) => FOREGROUND_SPACES * grid.distance;

/**
 * Returns Foundry 14's Levels or those of the Levels module, lowest first, each with the top that the scene gives it.
 * @param {Source} scene
 * @returns {NamedStorey[]}
 */
function declaredIn(scene) {
  /** @type {NamedStorey[]} */
  const levels = (scene.levels ?? []).map((/** @type {Source} */ { _id: level, name, elevation }) => ({
    level,
    name: name ?? "",
    elevation: elevation?.bottom ?? 0,
    top: elevation?.top ?? null,
  }));
  const [listed, ground] = [scene.flags?.levels?.sceneLevels, groundOf(scene)];
  const bands = (Array.isArray(listed) ? listed : [])
    .map(it => ({ level: null, name: String(it?.[2] ?? ""), elevation: parseFloat(it?.[0]), top: parseFloat(it?.[1]) }))
    .filter(({ elevation, top }) => Number.isFinite(elevation) && elevation < top);
  const foreground = scene.foregroundElevation ?? ground + headroomOf(scene);
  // The Levels module need not list the ground.
  if (!bands.some(({ elevation, top }) => elevation <= ground && ground < top))
    bands.push({ level: null, name: "", elevation: ground, top: foreground });
  const distinct = bands.filter(band => band === bands.find(({ elevation }) => elevation === band.elevation));
  return (levels.length ? levels : distinct).toSorted((one, other) => one.elevation - other.elevation);
}
