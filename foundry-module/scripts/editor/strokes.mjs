/** The outline of what a round brush has painted. The stroke is laid on a fine grid, whose cells are joined and smoothed. */

import { areaOf, distanceToSide, holds, pointsAlong, rounded } from "./outlines.mjs";
import { joined, spaceAt } from "./spaces.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */
/** @typedef {Map<string, Point>} Cells  Each is known by its column and its row. */

/** These are in cells: the brush's radius, how far smoothing may move an edge, and how near two edges may come. */
const [RADIUS, TOLERANCE, CLEARANCE] = [4, 1, 0.25];
/** A gap of fewer cells than one dab of the brush was missed, and is no clearing. */
const SMALLEST_CLEARING = Math.PI * RADIUS ** 2;
const OFFSETS = Array.from({ length: 2 * RADIUS + 1 }, (_, index) => index - RADIUS);

/**
 * An outline has no holes, so one that rings a clearing keeps a narrow slit that leads into it.
 * @param {Point[]} path
 * @param {number} radius
 * @returns {Outline}
 */
export function outlineOfStroke(path, radius) {
  const size = radius / RADIUS;
  const cells = cellsUnder(path.map(([x, y]) => [x / size, y / size]));
  fillGaps(cells);
  const pieces = joined([...cells.values()].map(cell => spaceAt({ type: 1, size: 1 }, cell)));
  const [largest] = pieces.sort((one, other) => areaOf(other) - areaOf(one));
  return smoothed(largest).map(([x, y]) => [x * size, y * size]);
}

/** @type {(path: Point[]) => Cells} Returns those whose middles the brush has covered. */
function cellsUnder(path) {
  const cells = new Map();
  for (const [x, y] of path.flatMap((point, index) => pointsAlong(path[index - 1] ?? point, point, 1))) {
    const around = OFFSETS.flatMap(down => OFFSETS.map(across => rounded([x + across - 0.5, y + down - 0.5])));
    for (const cell of around)
      if (Math.hypot(cell[0] + 0.5 - x, cell[1] + 0.5 - y) <= RADIUS) cells.set(String(cell), cell);
  }
  return cells;
}

/** @param {Cells} cells */
function fillGaps(cells) {
  /** @type {(cell: Point) => Point[]} */
  const bareBeside = ([x, y]) =>
    [-1, 1].flatMap(by => [rounded([x + by, y]), rounded([x, y + by])]).filter(it => !cells.has(String(it)));
  for (const start of [...cells.values()].flatMap(bareBeside)) {
    const gap = new Map([[String(start), start]]);
    for (const cell of gap.values()) {
      if (gap.size >= SMALLEST_CLEARING) break;
      for (const next of bareBeside(cell)) gap.set(String(next), next);
    }
    if (gap.size < SMALLEST_CLEARING) for (const [key, cell] of gap) cells.set(key, cell);
  }
}

/** @type {(outline: Outline) => Outline} Leaves out each corner that adds little, unless that would tangle it. */
function smoothed(outline) {
  // Each corner remembers those that were left out between it and the next.
  const corners = outline.map(at => ({ at, skipped: /** @type {Point[]} */ ([]) }));
  for (let before = Infinity; corners.length < before;) {
    before = corners.length;
    for (let index = 0; index < corners.length; index++) {
      const three = [-1, 0, 1].map(by => corners[(index + by + corners.length) % corners.length]);
      const [previous, corner, next] = three;
      const [side, cut] = [[previous.at, next.at], three.map(({ at }) => at)];
      const skipped = [...previous.skipped, corner.at, ...corner.skipped];
      if (skipped.some(it => distanceToSide(it, side) > TOLERANCE)) continue;
      if (corners.some(({ at }) => !cut.includes(at) && (distanceToSide(at, side) < CLEARANCE || holds(cut, at))))
        continue;
      previous.skipped = skipped;
      corners.splice(index, 1);
    }
  }
  return corners.map(({ at }) => at);
}
