/**
 * The history and the preparation files of format 1 speak of regions where today there are obstacles. The region may
 * since have been taken over, so such a change is made to the obstacles that stand for its outlines.
 */

import { changeOf } from "../editor/changes.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { withoutUnset } from "../shared/fields.mjs";
import { holderOf, isOldRegion, isOutline, obstaclesOf, outlinesAsObstacles } from "../shared/obstacles.mjs";
import { deletedSource } from "./history.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */
/** @import { Frame } from "../editor/obstacles.mjs" */

/**
 * @param {Scene} scene
 * @param {Change[]} changes
 * @param {Frame | null} [frame]  The one that their outlines were drawn in, if that is not the scene's.
 */
export function withOldRegionsAsObstacles(scene, changes, frame = holderOf(scene, "")?.frame) {
  return changes.flatMap(change => (isAboutOldRegion(scene, change) ? asObstacles(scene, change, frame) : change));
}

/**
 * @param {Scene} scene
 * @param {Change} change
 */
function isAboutOldRegion(scene, { collection, id, before, after }) {
  if (collection !== "regions" || ![...(before?.shapes ?? []), ...(after?.shapes ?? [])].every(isOutline)) return false;
  const region = scene.regions.get(id);
  const source = region ? sourceOf(region) : deletedSource(scene, id);
  return !source || (!region?.behaviors.size && isOldRegion(source));
}

/**
 * @param {Scene} scene
 * @param {Change} change
 * @param {Frame | null} [frame]
 * @returns {Change[]}
 */
function asObstacles(scene, change, frame) {
  const { id: region, before, after } = change;
  const standing = [...obstaclesOf(scene)].filter(([id]) => id.startsWith(`${region}-`));
  // An update names only the fields that change. The region's other outlines tell the rest.
  const usual = before && after ? standing[0]?.[1] : {};
  if (!usual) return [change];
  const [had, has] = [before, after].map(side => {
    const fields = { ...usual, ...renamed(side ?? {}), frame };
    if (!side || side.shapes) return outlinesAsObstacles(region, side?.shapes ?? [], fields);
    return Object.fromEntries(standing.map(([id, own]) => [id, withoutUnset({ ...own, ...renamed(side) })]));
  });
  const unset = Object.fromEntries(Object.keys(renamed(after ?? {})).map(key => [key, null]));
  return Object.keys({ ...had, ...has }).flatMap(id =>
    changeOf("obstacles", id, had[id], has[id] ? { ...unset, ...has[id] } : null),
  );
}

/**
 * Returns a region's fields by the names that an obstacle has for them.
 * @param {Fields} fields
 */
function renamed(fields) {
  /** @type {Record<string, string>} */
  const names = { "elevation.bottom": "floor", "elevation.top": "ceiling" };
  const entries = Object.entries(fields).filter(([path]) => path !== "shapes");
  return Object.fromEntries(entries.map(([path, it]) => [names[path] ?? path.replace("flags.oslona.", ""), it]));
}
