/**
 * Drawing outlines with a pointer. The caller passes on each press, move and release, draws `preview` after each, and
 * takes the outlines that `release` or `finish` returns. A gesture is then ready for the next shape.
 */

import { areaOf, boxOf, circleAround, distance, isTangled, rounded, turn } from "./outlines.mjs";
import { joined, spaceAt } from "./spaces.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */
/** @import { Grid } from "./spaces.mjs" */

/** Anything thinner than this share of a space is a slip of the hand. */
const SLIP = 0.05;
/** A click within this share of a space from a polygon's first corner closes it. */
const CLOSING_REACH = 0.15;

export class Gesture {
  /** @type {Point[]} The points that are settled so far. */
  points = [];
  /** @type {Point | undefined} */
  pointer;

  /** @param {Grid} grid */
  constructor(grid) {
    this.grid = grid;
  }

  get isUnderWay() {
    return this.points.length > 0;
  }

  /** @returns {Point[][]} What to draw meanwhile. Each is closed, and may have as few as one point. */
  get preview() {
    return this.pointer && this.isUnderWay ? [this.shapeTo(this.pointer)] : [];
  }

  /**
   * Returns the shape that the gesture would make if it ended at a point.
   * @param {Point} point
   * @returns {Point[]}
   */
  shapeTo(point) {
    return [...this.points, point];
  }

  /** @param {Point} point */
  press(point) {
    this.pointer = point;
    if (!this.isUnderWay) this.points = [point];
  }

  /** @param {Point} point */
  move(point) {
    this.pointer = point;
  }

  /**
   * @param {Point} point
   * @returns {Outline[]} Nothing while the shape is unfinished, or if it was a slip.
   */
  release(point) {
    const shape = this.isUnderWay ? this.shapeTo(point) : [];
    this.cancel();
    return this.isSlip(shape) ? [] : [shape.map(rounded)];
  }

  /** @returns {Outline[]} What the user's Enter key completes, which is only ever a polygon. */
  finish() {
    return [];
  }

  /** Takes back the last settled point. */
  back() {
    this.points.pop();
  }

  cancel() {
    this.points = [];
  }

  /** @param {Point[]} shape */
  isSlip(shape) {
    if (shape.length < 3) return true;
    const { left, top, right, bottom } = boxOf(shape);
    return areaOf(shape) <= SLIP * this.grid.size * Math.max(right - left, bottom - top);
  }
}

/** An upright box, dragged from one corner to the opposite one. */
class UprightBox extends Gesture {
  /** @override @type {Gesture["shapeTo"]} */
  shapeTo([x, y]) {
    const [[startX, startY]] = this.points;
    return [
      [startX, startY],
      [x, startY],
      [x, y],
      [startX, y],
    ];
  }
}

/** A circle, dragged from its centre to its edge. */
class Circle extends Gesture {
  /** @override @type {Gesture["shapeTo"]} */
  shapeTo(point) {
    return circleAround(this.points[0], distance(this.points[0], point));
  }
}

/** A dragged line. It is the one gesture that gives two ends instead of an outline. */
class Line extends Gesture {
  /** @override @type {Gesture["isSlip"]} */
  isSlip([from, to]) {
    return !to || distance(from, to) < SLIP * this.grid.size;
  }
}

/** A box at any angle. Its first side is dragged or clicked out, and one more click sets its width. */
class TurnedBox extends Gesture {
  /** @override @type {Gesture["shapeTo"]} */
  shapeTo(point) {
    const [from, to] = this.points;
    if (!to) return [from, point];
    // The far side is the first one, moved at a right angle until it passes through the point.
    const share = turn(from, to, point) / distance(from, to) ** 2;
    const [dx, dy] = [(from[1] - to[1]) * share, (to[0] - from[0]) * share];
    return [from, to, [to[0] + dx, to[1] + dy], [from[0] + dx, from[1] + dy]];
  }

  /** @override @type {Gesture["release"]} */
  release(point) {
    if (this.points.length !== 1) return super.release(point);
    if (distance(this.points[0], point) >= SLIP * this.grid.size) this.points.push(point);
    return [];
  }
}

/** A polygon, clicked corner by corner. A second click on its first or last corner closes it. */
class Polygon extends Gesture {
  /** @override @type {Gesture["release"]} */
  release(point) {
    if (!this.isUnderWay) return [];
    const isAtFirst = distance(this.points[0], point) < CLOSING_REACH * this.grid.size;
    const isAtLast = distance(this.points[this.points.length - 1], point) < SLIP * this.grid.size;
    if (isAtFirst || isAtLast) return this.finish();
    this.points.push(point);
    return [];
  }

  /** @override */
  finish() {
    const outline = this.points.map(rounded);
    if (outline.length < 3) return [];
    // The caller refuses a tangled outline, so its corners are kept to be mended.
    if (isTangled(outline)) return [outline];
    if (this.isSlip(outline)) return [];
    this.cancel();
    return [outline];
  }
}

/** A brush that takes every space that it is dragged through. One stroke gives as few outlines as it can. */
class Brush extends Gesture {
  /** @type {Map<string, Outline>} */
  #spaces = new Map();

  /** @override */
  get preview() {
    if (this.isUnderWay) return [...this.#spaces.values()];
    return this.pointer ? [spaceAt(this.grid, this.pointer)] : [];
  }

  /** @override @type {Gesture["press"]} */
  press(point) {
    this.#spaces.clear();
    super.press(point);
    this.move(point);
  }

  /** @override @type {Gesture["move"]} */
  move(point) {
    const from = this.pointer ?? point;
    super.move(point);
    if (!this.isUnderWay) return;
    // A quick hand jumps over spaces between two events.
    const steps = Math.ceil((4 * distance(from, point)) / this.grid.size) || 1;
    for (let step = 1; step <= steps; step++) {
      const along = (/** @type {number} */ axis) => from[axis] + ((point[axis] - from[axis]) * step) / steps;
      const space = spaceAt(this.grid, [along(0), along(1)]);
      this.#spaces.set(String(space), space);
    }
  }

  /** @override @type {Gesture["release"]} */
  release(point) {
    if (!this.isUnderWay) return [];
    this.move(point);
    this.cancel();
    return joined([...this.#spaces.values()]);
  }
}

/** The gesture of each tool that draws. The words for a tool are under `Outlining.tool` and `Outlining.hint`. */
export const DRAWING_TOOLS = {
  box: UprightBox,
  turned: TurnedBox,
  circle: Circle,
  polygon: Polygon,
  brush: Brush,
  line: Line,
};

/** The first two tools take what is under a click, or within a dragged box. */
export const TOOLS = { select: UprightBox, click: UprightBox, ...DRAWING_TOOLS };
