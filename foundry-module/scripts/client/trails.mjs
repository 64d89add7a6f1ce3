/** The places that each token has lately come through. They tell which side of a wall through its centre it is on. */

import { movesOf, noteMoves } from "../shared/moves.mjs";

/** @typedef {{x: number, y: number, action?: string}} Waypoint */

const MOST_PLACES = 6;
/** After one of these ways of moving, where a token was says nothing of where it came in from. */
const TELEPORTS = ["displace", "blink"];

/**
 * Returns the token's earlier `x` and `y`, the latest first. One that this browser has not seen move has none.
 * @param {TokenDocument} token
 */
export function trailOf(token) {
  return movesOf(token).trail;
}

/**
 * @param {TokenDocument} token
 * @param {{origin: Waypoint, passed: {waypoints: Waypoint[]}}} movement
 */
export function extendTrail(token, { origin, passed }) {
  let trail = trailOf(token) ?? [];
  let last = origin;
  for (const next of passed.waypoints) {
    const isElsewhere = (/** @type {[number, number]} */ [x, y]) => x !== next.x || y !== next.y;
    /** @type {Array<[number, number]>} */
    const walked = [[last.x, last.y], ...trail];
    trail = TELEPORTS.includes(next.action ?? "") ? [] : walked.filter(isElsewhere);
    last = next;
  }
  noteMoves(token, { trail: trail.slice(0, MOST_PLACES) });
}
