/** The spaces of a grid as outlines, and joining many of them into few. */

import { cornersOf, distance, rounded, turn } from "./outlines.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */

/**
 * @typedef {object} Grid  It is anchored at the canvas's origin.
 * @property {number} type  As in Foundry: 0 none, 1 squares, 2 and 3 rows of hexes, 4 and 5 columns of hexes.
 * @property {number} size  The pixels between opposite sides of a space.
 * @property {number} distance  The same in the scene's units.
 * @property {string} units
 */

/**
 * Returns the space that holds a point, with its corners clockwise. A map with no grid is treated as one of squares.
 * @type {(grid: Pick<Grid, "type" | "size">, point: Point) => Outline}
 */
export function spaceAt({ type, size }, [x, y]) {
  if (type === 2 || type === 3) return hexInRows(size, type === 2, x, y);
  if (type === 4 || type === 5) {
    // Columns are rows with x and y swapped, which also turns the order of the corners round.
    return hexInRows(size, type === 4, y, x)
      .map(([across, along]) => /** @type {Point} */ ([along, across]))
      .reverse();
  }
  const [left, right, top, bottom] = [x, x + size, y, y + size].map(it => Math.floor(it / size) * size);
  return cornersOf([left, top], [right, bottom]).map(rounded);
}

/**
 * Every centre and corner lies on a lattice of half widths and quarter heights. They are counted in whole steps of it,
 * so that two neighbours get the very same numbers for a corner that they share.
 * @type {(size: number, shiftsOddRows: boolean, x: number, y: number) => Outline}
 */
function hexInRows(size, shiftsOddRows, x, y) {
  const [halfWidth, quarterHeight] = [size / 2, size / Math.sqrt(3) / 2];
  /** @type {(steps: number[]) => Point} */
  const pixel = ([across, down]) => [across * halfWidth, down * quarterHeight];
  const upperRow = Math.floor((y / quarterHeight - 2) / 3);
  const [upper, lower] = [upperRow, upperRow + 1].map(row => {
    const shift = Number((row % 2 !== 0) === shiftsOddRows);
    return [2 * Math.round((x / halfWidth - shift) / 2) + shift, 3 * row + 2];
  });
  const [across, down] = distance(pixel(upper), [x, y]) <= distance(pixel(lower), [x, y]) ? upper : lower;
  return [
    [0, -2],
    [1, -1],
    [1, 1],
    [0, 2],
    [-1, 1],
    [-1, -1],
  ].map(([right, below]) => rounded(pixel([across + right, down + below])));
}

/**
 * Returns few outlines that cover exactly these spaces. An outline has no holes, so a closed ring makes two.
 * @param {Outline[]} spaces  From `spaceAt`, each only once.
 * @returns {Outline[]}
 */
export function joined(spaces) {
  const outlines = [];
  let left = spaces;
  while (left.length) {
    let [outline, ...waiting] = left;
    do {
      [left, waiting] = [waiting, []];
      for (const space of left) {
        const larger = grown(outline, space);
        if (larger) outline = larger;
        else waiting.push(space);
      }
    } while (waiting.length < left.length);
    outlines.push(withoutStraightCorners(outline));
  }
  return outlines;
}

/**
 * Returns an outline with one more space, or nothing if the result would not be a simple polygon.
 *
 * It is simple when the two meet along one unbroken run of sides and nowhere else, so that they share one corner more
 * than they share sides. Both go clockwise, and so they walk that run in opposite directions.
 * @type {(outline: Outline, space: Outline) => Outline | undefined}
 */
function grown(outline, space) {
  const places = space.map(([x, y]) => outline.findIndex(corner => corner[0] === x && corner[1] === y));
  const placeOf = (/** @type {number} */ corner) => places[corner % space.length];
  const isShared = space.map(
    (_, side) => placeOf(side + 1) >= 0 && placeOf(side) === (placeOf(side + 1) + 1) % outline.length,
  );
  const sharedSides = isShared.filter(Boolean).length;
  if (!sharedSides || places.filter(place => place >= 0).length !== sharedSides + 1) return undefined;
  const runStart = isShared.findIndex((shared, side) => shared && !isShared.at(side - 1));
  return [
    ...walk(outline, placeOf(runStart), outline.length - sharedSides),
    ...walk(space, runStart + sharedSides, space.length - sharedSides),
  ];
}

/** @type {(outline: Outline, start: number, count: number) => Point[]} */
function walk(outline, start, count) {
  return Array.from({ length: count }, (_, step) => outline[(start + step) % outline.length]);
}

/** @param {Outline} outline */
function withoutStraightCorners(outline) {
  const count = outline.length;
  return outline.filter((corner, at) => turn(outline[(at + count - 1) % count], corner, outline[(at + 1) % count]));
}
