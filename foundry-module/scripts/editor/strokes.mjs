/**
 * The outline of what a round brush has painted. The stroke is laid on a fine grid, and the edge of its cells is traced
 * and smoothed. They are far too many to be joined one by one, as spaces are.
 */

import { areaOf, boxOf, distanceToSide, holds, pointsAlong } from "./outlines.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */
/** @typedef {Set<number>} Cells  A cell is the number of its column, plus `ROW` times that of its row. */

/** These are in cells: the brush's radius, how far smoothing may move an edge, and how near two edges may come. */
const [RADIUS, TOLERANCE, CLEARANCE] = [8, 0.9, 0.25];
/** A gap of fewer cells than one dab of the brush was missed, and is no clearing. */
const SMALLEST_CLEARING = Math.PI * RADIUS ** 2;
const ROW = 2 ** 24;
/** What leads from a cell to each of its neighbours, clockwise from the one above. */
const STEPS = [-ROW, 1, ROW, -1];

/**
 * An outline has no holes, so one that rings a clearing keeps a narrow slit that leads into it.
 * @param {Point[]} path
 * @param {number} radius
 * @returns {Outline}
 */
export function outlineOfStroke(path, radius) {
  const size = radius / RADIUS;
  const cells = cellsUnder(path.map(([x, y]) => [x / size, y / size]));
  for (;;) {
    const [outer, ...holes] = edgesOf(cells).sort((one, other) => areaOf(other) - areaOf(one));
    const clearings = holes.filter(hole => areaOf(hole) > SMALLEST_CLEARING);
    if (!clearings.length) return smoothed(outer).map(([x, y]) => [x * size, y * size]);
    for (const clearing of clearings) cutSlit(cells, clearing);
  }
}

/** @type {(path: Point[]) => Cells} Returns those whose middles the brush has covered. */
function cellsUnder(path) {
  const cells = new Set();
  for (const [x, y] of path.flatMap((point, index) => pointsAlong(path[index - 1] ?? point, point, 2)))
    for (let row = Math.ceil(y - RADIUS); row <= y + RADIUS; row++) {
      const reach = Math.sqrt(RADIUS ** 2 - (row - y) ** 2);
      for (let column = Math.ceil(x - reach); column <= x + reach; column++) cells.add(column + row * ROW);
    }
  return cells;
}

/** @type {(cell: number) => Point} */
const middleOfCell = cell => [cell - Math.round(cell / ROW) * ROW, Math.round(cell / ROW)];

/** @type {(cells: Cells) => Outline[]} Each edge runs through the middles of the cells' bare sides. */
function edgesOf(cells) {
  const [edges, tracedTops] = [/** @type {Outline[]} */ ([]), new Set()];
  for (const start of cells) {
    if (cells.has(start - ROW) || tracedTops.has(start)) continue;
    /** @type {Outline} */
    const edge = [];
    let [cell, side] = [start, 0];
    do {
      if (side === 0) tracedTops.add(cell);
      const [[x, y], [dx, dy]] = [middleOfCell(cell), middleOfCell(STEPS[side])];
      edge.push([x + dx / 2, y + dy / 2]);
      const ahead = cell + STEPS[(side + 1) % 4];
      if (!cells.has(ahead)) side = (side + 1) % 4;
      else if (!cells.has(ahead + STEPS[side])) cell = ahead;
      else [cell, side] = [ahead + STEPS[side], (side + 3) % 4];
    } while (cell !== start || side !== 0);
    edges.push(edge);
  }
  return edges;
}

/** @type {(cells: Cells, clearing: Outline) => void} It runs up from the clearing's top, until it meets a bare cell. */
function cutSlit(cells, clearing) {
  const [x, y] = clearing.reduce((highest, it) => (it[1] < highest[1] ? it : highest));
  let cell = x + Math.floor(y) * ROW;
  while (cells.delete(cell) && [-1, 1, -ROW - 1, -ROW + 1].every(step => cells.has(cell + step))) cell -= ROW;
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
      const { left, top, right, bottom } = boxOf(cut);
      const isNear = (/** @type {Point} */ at) =>
        at[0] > left - 1 && at[0] < right + 1 && at[1] > top - 1 && at[1] < bottom + 1 && !cut.includes(at);
      if (corners.some(({ at }) => isNear(at) && (distanceToSide(at, side) < CLEARANCE || holds(cut, at)))) continue;
      previous.skipped = skipped;
      corners.splice(index, 1);
    }
  }
  return corners.map(({ at }) => at);
}
