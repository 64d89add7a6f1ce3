/**
 * Outlines on a flat map, as far as picking and drawing them needs. What they hide is for the bridge to say.
 * The canvas and the review page share this folder, so it knows neither Foundry nor the DOM.
 */

/** @typedef {[number, number]} Point  In canvas pixels. */
/** @typedef {Point[]} Outline  A simple polygon, without its first corner repeated. */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Overlap is estimated from a lattice with this many points along each side. */
const SAMPLES = 12;
const CIRCLE_CORNERS = 16;

/**
 * @param {Point} from
 * @param {Point} to
 */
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

/**
 * @param {Outline} outline
 * @returns {Array<[Point, Point]>}
 */
export function sidesOf(outline) {
  return outline.map((corner, index) => [corner, outline[(index + 1) % outline.length]]);
}

/** @param {Outline} outline */
export function areaOf(outline) {
  return Math.abs(sidesOf(outline).reduce((sum, [from, to]) => sum + turn(outline[0], from, to), 0)) / 2;
}

/**
 * Returns the smallest upright box around some points.
 * @param {Point[]} points
 * @returns {Box}
 */
export function boxOf(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return { left, top, right, bottom };
}

/**
 * Returns the middle of the box around an outline, which a bent outline may not hold.
 * @param {Outline} outline
 * @returns {Point}
 */
export function middleOf(outline) {
  const { left, top, right, bottom } = boxOf(outline);
  return [(left + right) / 2, (top + bottom) / 2];
}

/**
 * @param {Point} centre
 * @param {number} radius
 * @returns {Outline}
 */
export function circleAround([x, y], radius) {
  return Array.from({ length: CIRCLE_CORNERS }, (_, step) => {
    const angle = (2 * Math.PI * step) / CIRCLE_CORNERS;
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

/**
 * Returns about how much two outlines have in common, as a share of what they cover together: 1 if they are the same.
 * @param {Outline} one
 * @param {Outline} other
 */
export function likeness(one, other) {
  const [a, b] = [boxOf(one), boxOf(other)];
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [width, height] = [Math.min(a.right, b.right) - left, Math.min(a.bottom, b.bottom) - top];
  if (width <= 0 || height <= 0) return 0;
  let inBoth = 0;
  for (let column = 0.5; column < SAMPLES; column++) {
    // The rows are sheared a little, so that a thin diagonal outline cannot slip between the points.
    for (let row = column / SAMPLES; row < SAMPLES; row++) {
      /** @type {Point} */
      const point = [left + (column * width) / SAMPLES, top + (row * height) / SAMPLES];
      if (holds(one, point) && holds(other, point)) inBoth++;
    }
  }
  const sampleArea = (width * height) / SAMPLES ** 2;
  const [areaOne, areaOther] = [areaOf(one), areaOf(other)];
  const common = Math.min(inBoth * sampleArea, areaOne, areaOther);
  return common && common / (areaOne + areaOther - common);
}

/**
 * Returns whether any two sides of a polygon cross. Such a polygon is no outline.
 * @param {Point[]} corners
 */
export function crossesItself(corners) {
  const sides = sidesOf(corners);
  return sides.some(([a, b], index) =>
    sides.slice(index + 2).some(([c, d]) => turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0),
  );
}

/**
 * @param {Point} point
 * @returns {Point}
 */
export const rounded = ([x, y]) => [Math.round(x), Math.round(y)];
