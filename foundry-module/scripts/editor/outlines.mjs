/** Outlines on a flat map, as far as picking and drawing them needs. What they hide is for the bridge to say. */

/** @typedef {[number, number]} Point  In canvas pixels. */
/** @typedef {Point[]} Outline  A simple polygon without its first corner repeated, or the ends of a line. */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Points that are fewer pixels apart than this are in the same place. */
const TOUCHING = 0.05;
const CIRCLE_CORNERS = 16;

/** @type {(from: Point, to: Point) => number} */
export const distance = (from, to) => Math.hypot(to[0] - from[0], to[1] - from[1]);

/**
 * Returns twice the area of a triangle. Its sign says to which side the path through the three points turns.
 * @param {Point} first
 * @param {Point} second
 * @param {Point} third
 */
export function turn([x0, y0], [x1, y1], [x2, y2]) {
  return (x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0);
}

/** @type {(outline: Outline) => Array<[Point, Point]>} */
export const sidesOf = outline => outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);

/** @param {Outline} outline  Its area is positive if its corners go clockwise on the screen. */
const signedAreaOf = outline => sidesOf(outline).reduce((sum, [from, to]) => sum + turn(outline[0], from, to), 0) / 2;

/** @param {Outline} outline */
export const areaOf = outline => Math.abs(signedAreaOf(outline));

/** @type {(outline: Outline) => Point[]} Returns for each side a step of one pixel from it towards the inside. */
export function inwardOf(outline) {
  const sign = Math.sign(signedAreaOf(outline));
  return sidesOf(outline).map(([from, to]) => {
    const scale = sign / (distance(from, to) || 1);
    return [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
  });
}

/** @param {Outline} outline  Returns the narrowest gap that it would pass through, trying it at each whole degree. */
export function leastWidthOf(outline) {
  const widths = Array.from({ length: 180 }, (_, degrees) => {
    const [sine, cosine] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
    const across = outline.map(([x, y]) => x * cosine + y * sine);
    return Math.max(...across) - Math.min(...across);
  });
  return Math.min(...widths);
}

/** @type {(from: Point, to: Point, gap: number) => Point[]} Returns points up to `to`, at most this far apart. */
export function pointsAlong(from, to, gap) {
  const count = Math.ceil(distance(from, to) / gap) || 1;
  return Array.from({ length: count }, (_, index) => {
    const share = (index + 1) / count;
    return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  });
}

/** @type {(points: Point[]) => Box} Returns the smallest upright box around them. */
export function boxOf(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { left, top, right, bottom };
}

/** @type {(points: Point[]) => Point} Returns their mean, which stays where it is when they are turned about it. */
export function middleOf(points) {
  const [x, y] = points.reduce((sum, point) => [sum[0] + point[0], sum[1] + point[1]], [0, 0]);
  return [x / points.length, y / points.length];
}

/** @type {(from: Point, to: Point) => Outline} Returns the upright box that has these opposite corners. */
export const cornersOf = (from, to) => [from, [to[0], from[1]], to, [from[0], to[1]]];

/** @type {(centre: Point, radius: number, corners?: number) => Outline} */
export function circleAround([x, y], radius, corners = CIRCLE_CORNERS) {
  return Array.from({ length: corners }, (_, step) => {
    const angle = (2 * Math.PI * step) / corners;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

/**
 * A point is inside if a ray from it to the right crosses an odd number of sides.
 * @param {Outline} outline
 * @param {Point} point
 */
export function holds(outline, [x, y]) {
  const crossed = sidesOf(outline).filter(
    ([[x0, y0], [x1, y1]]) => y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0),
  );
  return crossed.length % 2 === 1;
}

/** @type {(point: Point, ends: Point[]) => number} */
export function distanceToSide(point, [from, to]) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const along = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy) || 0;
  const share = Math.min(Math.max(along, 0), 1);
  return distance(point, [from[0] + share * dx, from[1] + share * dy]);
}

/**
 * Returns whether two sides of a polygon cross, or a corner lies on another side, or a line has no length.
 * @param {Point[]} corners
 */
export function isTangled(corners) {
  if (corners.length === 2) return distance(corners[0], corners[1]) < TOUCHING;
  const sides = sidesOf(corners);
  return sides.some(([a, b]) =>
    sides.some(([c, d]) => {
      const crosses = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
      return crosses || (a !== c && a !== d && distanceToSide(a, [c, d]) < TOUCHING);
    }),
  );
}

/** @type {(point: Point) => Point} */
export const rounded = ([x, y]) => [Math.round(x), Math.round(y)];

/** @type {(outline: Outline, dx: number, dy: number) => Outline} */
export const shifted = (outline, dx, dy) => outline.map(([x, y]) => [x + dx, y + dy]);
