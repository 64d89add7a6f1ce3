/** Reading Foundry's documents as they are stored. Their prepared fields lag behind an animation. */

/** @typedef {Record<string, any>} Source */

/**
 * Returns the stored fields of a document, including those that only some versions of Foundry have.
 * @param {{_source: object}} document
 * @returns {Source}
 */
export function sourceOf(document) {
  return document._source;
}

/**
 * Returns a copy that has only these keys. A key that the source lacks is left out.
 * @param {Source | undefined} source
 * @param {string[]} keys
 * @returns {Source}
 */
export function pick(source, keys) {
  return Object.fromEntries(keys.map(key => [key, source?.[key]]).filter(([, value]) => value !== undefined));
}

/**
 * Returns the elevations that a wall, a token, a tile or a region says it stands between. Its own tag wins over Wall
 * Height's, and that over Foundry's fields. A token or a tile has one elevation, which is its bottom.
 * @param {Source} source
 * @returns {{bottom?: number, top?: number}}
 */
export function spanOf({ flags, elevation }) {
  const spans = [flags.oslona, flags["wall-height"], typeof elevation === "number" ? { bottom: elevation } : elevation];
  const [bottom, top] = ["bottom", "top"].map(end => spans.map(it => parseFloat(it?.[end])).find(Number.isFinite));
  return { bottom, top };
}
