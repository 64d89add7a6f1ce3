/** Heights that cannot be meant are pointed out to whoever entered them: in a sheet, on many walls or by a macro. */

import { sourceOf } from "../shared/documents.mjs";
import { notify } from "../shared/notices.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @typedef {{key: string, values: Record<string, number>}} Mistake */

/** @type {Set<string>} What was said about the update under way, which may be of a hundred walls. */
const said = new Set();

/**
 * @param {{_source: object}} document  A wall, a token, a tile, a region or a scene.
 * @param {Source} changed
 * @param {object} _options
 * @param {string} userId
 */
export function warnOfHeights(document, changed, _options, userId) {
  if (userId !== game.user.id || !changed.flags?.oslona) return;
  const mistake = mistakeIn(sourceOf(document));
  if (!mistake || said.has(JSON.stringify(mistake))) return;
  said.add(JSON.stringify(mistake));
  setTimeout(() => said.clear());
  notify("warn", mistake.key, mistake.values);
}

/**
 * @param {Source} source
 * @returns {Mistake | undefined}
 */
function mistakeIn({ flags, elevation }) {
  const own = flags.oslona ?? {};
  // With no bottom of its own, a wall starts where Wall Height says, and a region or a tile at its elevation.
  const bottom = [own.bottom, flags["wall-height"]?.bottom, elevation?.bottom, elevation].find(Number.isFinite);
  if (Number.isFinite(own.top) && own.top <= bottom)
    return { key: "Heights.upsideDown", values: { top: own.top, bottom } };
  const height = [own.height, own.wallHeight].find(Number.isFinite);
  return height <= 0 ? { key: "Heights.notPositive", values: { height } } : undefined;
}
