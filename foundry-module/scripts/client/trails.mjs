/** The places that each token has lately come through. They tell which side of a wall through its centre it is on. */

/** @typedef {{x: number, y: number, action?: string}} Waypoint */

const MOST_PLACES = 6;
/** After one of these ways of moving, where a token was says nothing of where it came in from. */
const TELEPORTS = ["displace", "blink"];

/** @type {WeakMap<TokenDocument, Array<[number, number]>>} */
const trails = new WeakMap();

/**
 * Returns the token's earlier `x` and `y`, the latest first. A token that has not moved since this tab opened has none.
 * @param {TokenDocument} token
 */
export function trailOf(token) {
  return trails.get(token);
}

/**
 * @param {TokenDocument} token
 * @param {{origin: Waypoint, passed: {waypoints: Waypoint[]}}} movement
 */
export function extendTrail(token, { origin, passed }) {
  let trail = trails.get(token) ?? [];
  let last = origin;
  for (const next of passed.waypoints) {
    const isElsewhere = (/** @type {[number, number]} */ [x, y]) => x !== next.x || y !== next.y;
    /** @type {Array<[number, number]>} */
    const walked = [[last.x, last.y], ...trail];
    trail = TELEPORTS.includes(next.action ?? "") ? [] : walked.filter(isElsewhere);
    last = next;
  }
  trails.set(token, trail.slice(0, MOST_PLACES));
}
