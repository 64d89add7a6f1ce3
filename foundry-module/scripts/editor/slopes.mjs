/**
 * Which way a ramp or a flight of stairs runs. It runs away from its outline's first side, so it turns with its corners,
 * unless it has been given a direction. A direction is in degrees, clockwise from up the screen.
 */

import { isSet } from "./kinds.mjs";
import { turned } from "./obstacles.mjs";
import { boxOf, distance, inwardOf, middleOf, shifted, sidesOf } from "./outlines.mjs";

/** @import { Fields } from "./changes.mjs" */
/** @import { Outline } from "./outlines.mjs" */

/** A slope is turned by at least this many degrees, so that a round outline does not take all day. */
const LEAST_TURN = 30;
/** @type {Outline} It points up the screen, and is 1 long. */
const ARROW = [
  [0, -0.5],
  [0.14, -0.26],
  [0.025, -0.3],
  [0.025, 0.5],
  [-0.025, 0.5],
  [-0.025, -0.3],
  [-0.14, -0.26],
];

/** @type {(outline: Outline) => number[]} The direction in which each side faces the inside. */
const directionsOf = outline => inwardOf(outline).map(([x, y]) => (Math.atan2(x, -y) * 180) / Math.PI);

/** @type {(fields: Fields, outline: Outline) => number} */
const directionOf = ({ direction }, outline) => (isSet(direction) ? Number(direction) : directionsOf(outline)[0]);

/** @type {(outline: Outline, corner: number) => Outline} */
const startingAt = (outline, corner) => [...outline.slice(corner), ...outline.slice(0, corner)];

/** @type {(outline: Outline) => Outline} A new slope runs the long way, from the corner at which it was begun. */
export function lengthways(outline) {
  const lengths = sidesOf(outline).map(side => distance(...side));
  return lengths[0] > lengths[lengths.length - 1] ? startingAt(outline, -1) : outline;
}

/** @type {(fields: Fields, outline: Outline) => Outline} Returns the same shape, with its slope turned clockwise. */
export function withSlopeTurned(fields, outline) {
  const least = directionOf(fields, outline) + LEAST_TURN;
  const turns = directionsOf(outline).map(it => (((it - least) % 360) + 360) % 360);
  return startingAt(outline, turns.indexOf(Math.min(...turns)));
}

/** @type {(fields: Fields, outline: Outline, longest: number) => Outline} It points from `ground` to `groundTo`. */
export function arrowOf(fields, outline, longest) {
  const direction = directionOf(fields, outline);
  const { left, top, right, bottom } = boxOf(outline.map(corner => turned(corner, -direction)));
  const length = Math.min(0.8 * (bottom - top), 2.5 * (right - left), longest);
  const arrow = ARROW.map(([x, y]) => turned([x * length, y * length], direction));
  return shifted(arrow, ...middleOf(outline));
}
