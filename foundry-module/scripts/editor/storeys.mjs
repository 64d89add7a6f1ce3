/** Which storey a place or an obstacle is on. The bridge's foundry/storeys.py says which storeys a scene has. */

/** @import { NamedStorey } from "../portable/protocol.mjs" */
/** @import { Holder, Obstacle } from "./obstacles.mjs" */

/**
 * Returns the storey of a Level, or else the highest that is not above the elevation. A pit is on the lowest.
 * @template {NamedStorey} S
 * @param {S[]} storeys  The lowest first.
 * @param {string | null | undefined} level
 * @param {number} elevation
 */
export function storeyAt(storeys, level, elevation) {
  const ofLevel = storeys.find(it => it.level && it.level === level);
  return ofLevel ?? storeys.findLast(it => it.elevation <= elevation) ?? storeys[0];
}

/** @type {(obstacle: Partial<Obstacle>, holder: Holder, storey: NamedStorey, storeys: NamedStorey[]) => boolean} */
export function isOnStorey(obstacle, holder, storey, storeys) {
  const levels = holder.levels?.length ? holder.levels : obstacle.levels;
  if (storey.level) return !levels?.length || levels.includes(storey.level);
  const floor = obstacle.floor ?? obstacle.bottom ?? holder.elevation ?? 0;
  return storeyAt(storeys, null, floor).elevation === storey.elevation;
}

/** @type {(storey: NamedStorey, storeys: NamedStorey[]) => Partial<Obstacle>} The fields that put a new obstacle there. */
export function storeyFields({ level, elevation, top }, storeys) {
  if (storeys.length > 1) return level ? { levels: [level] } : { floor: elevation, ceiling: top ?? undefined };
  return elevation ? { floor: elevation } : {};
}
