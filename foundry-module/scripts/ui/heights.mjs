/** Heights that cannot be meant are pointed out to whoever entered them: in a sheet, on many walls or by a macro. */

import { storeysOf } from "../pictures/storeys.mjs";
import { sourceOf, spanOf } from "../shared/documents.mjs";
import { notify } from "../shared/notices.mjs";
import { obstaclesOf } from "../shared/obstacles.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @typedef {{key: string, values: Record<string, number>}} Mistake */

/** @type {Set<string>} What was said about the update under way, which may be of a hundred walls. */
const said = new Set();

/**
 * @param {{_source: object, parent: unknown}} document  A wall, a token, a tile, a region or a scene.
 * @param {Source} changed
 * @param {object} _options
 * @param {string} userId
 */
export function warnOfHeights(document, changed, _options, userId) {
  if (userId !== game.user.id || !changed.flags?.oslona) return;
  const mistake = mistakeIn(sourceOf(document), /** @type {Scene | null} */ (document.parent));
  if (!mistake || said.has(JSON.stringify(mistake))) return;
  said.add(JSON.stringify(mistake));
  setTimeout(() => said.clear());
  notify("warn", mistake.key, mistake.values);
}

/**
 * @param {Source} source
 * @param {Scene | null} scene  The one that it stands on.
 * @returns {Mistake | undefined}
 */
function mistakeIn(source, scene) {
  const own = source.flags.oslona ?? {};
  if (scene && Number.isFinite(own.top)) {
    const bottom = spanOf(source).bottom ?? lowestFloor(scene, source.levels ?? []);
    if (own.top <= bottom) return { key: "Heights.upsideDown", values: { top: own.top, bottom } };
  }
  const height = [own.height, own.wallHeight].find(Number.isFinite);
  return height <= 0 ? { key: "Heights.notPositive", values: { height } } : undefined;
}

/**
 * Returns the lowest elevation that a creature could stand at beside a thing: in a cellar or a pit, if there is one.
 * @param {Scene} scene
 * @param {string[]} levels  The thing's. With none, it is on all of them.
 */
function lowestFloor(scene, levels) {
  const storeys = storeysOf(scene).filter(({ level }) => !levels.length || levels.includes(level ?? ""));
  const pieces = [...obstaclesOf(scene).values(), ...scene.regions.map(region => sourceOf(region).flags.oslona)];
  const grounds = pieces.flatMap(it => [it?.ground, it?.groundTo]).map(parseFloat);
  const pits = grounds.filter(height => height < 0);
  return pits.reduce((lowest, it) => Math.min(lowest, it), storeys[0]?.elevation ?? 0);
}
