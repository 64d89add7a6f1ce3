/**
 * Drawing outlines with a pointer. The caller passes on each press, move and release, draws `preview` after each, and
 * takes the outlines that `release` or `finish` returns while the gesture is under way.
 */

import {
  areaOf,
  boxOf,
  circleAround,
  cornersOf,
  distance,
  isTangled,
  pointsAlong,
  rounded,
  shifted,
  turn,
} from "./outlines.mjs";
import { joined, spaceAt } from "./spaces.mjs";
import { outlineOfStroke } from "./strokes.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */
/** @import { Grid } from "./spaces.mjs" */
/** @typedef {(points: Point[]) => Outline} Shaper  It makes a shape of the settled points and the pointer's. */

/** Anything thinner than this share of a space is a slip of the hand. */
const SLIP = 0.05;
/** A click within this share of a space from a polygon's first corner closes it. */
const CLOSING_REACH = 0.15;

export class Gesture {
  /** @type {Point[]} The points that are settled so far. */
  points = [];
  /** @type {Point | undefined} */
  pointer;

  /**
   * @param {Grid} grid
   * @param {Shaper} [shaper]  Without one, the shape is the points themselves.
   */
  constructor(grid, shaper = points => points) {
    this.grid = grid;
    this.shaper = shaper;
  }

  get isUnderWay() {
    return this.points.length > 0;
  }

  /** @returns {Point[][]} What to draw meanwhile. Each is closed, and may have as few as one point. */
  get preview() {
    return this.pointer && this.isUnderWay ? [this.shaper([...this.points, this.pointer])] : [];
  }

  /** @returns {{points: Point[], width: number} | undefined} A broad line to draw under the preview. */
  get trail() {
    return undefined;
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

  /** @type {(point: Point) => Outline[]} Returns nothing while the shape is unfinished, or if it was a slip. */
  release(point) {
    const shape = this.shaper([...this.points.splice(0), point]);
    return this.isSlip(shape) ? [] : [shape.map(rounded)];
  }

  /** @returns {Outline[]} What the user's Enter key completes, which is only ever a polygon. */
  finish() {
    return [];
  }

  /** @param {Point[]} shape */
  isSlip(shape) {
    if (shape.length === 2) return distance(shape[0], shape[1]) < SLIP * this.grid.size;
    const { left, top, right, bottom } = boxOf(shape);
    return areaOf(shape) <= SLIP * this.grid.size * Math.max(right - left, bottom - top);
  }
}

/** A box at any angle. Its first side is dragged or clicked out, and one more click sets its width. */
class TurnedBox extends Gesture {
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
    this.points = [];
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
    for (const passed of pointsAlong(from, point, this.grid.size / 4)) {
      const space = spaceAt(this.grid, passed);
      this.#spaces.set(String(space), space);
    }
  }

  /** @override @type {Gesture["release"]} */
  release(point) {
    this.move(point);
    this.points = [];
    return joined([...this.#spaces.values()]);
  }
}

/** A round brush that pays no heed to the grid. One stroke gives one outline. */
class RoundBrush extends Gesture {
  /**
   * @param {Grid} grid
   * @param {() => number} spacesAcross
   */
  constructor(grid, spacesAcross) {
    super(grid);
    this.radius = () => (spacesAcross() * grid.size) / 2;
  }

  /** @override */
  get preview() {
    return this.pointer ? [circleAround(this.pointer, this.radius())] : [];
  }

  /** @override */
  get trail() {
    return this.points.length > 1 ? { points: [...this.points], width: 2 * this.radius() } : undefined;
  }

  /** @override @type {Gesture["move"]} */
  move(point) {
    super.move(point);
    const last = this.points.at(-1);
    if (last && distance(last, point) > this.radius() / 4) this.points.push(point);
  }

  /** @override @type {Gesture["release"]} */
  release(point) {
    return [outlineOfStroke([...this.points.splice(0), point], this.radius())];
  }
}

/** @type {Shaper} The far side is the first one, moved at a right angle until it passes through the third point. */
function turnedBox([from, to, point]) {
  if (!point) return [from, to];
  const share = turn(from, to, point) / distance(from, to) ** 2;
  return [from, to, ...shifted([to, from], (from[1] - to[1]) * share, (to[0] - from[0]) * share)];
}

const uprightBox = (/** @type {Grid} */ grid) => new Gesture(grid, ([from, to]) => cornersOf(from, to));

/**
 * The gesture of each tool, whose words are under `Outlining.tool` and `Outlining.hint`. The first two take what is
 * under a click or within a dragged box, and the others draw.
 * @type {Record<string, (grid: Grid, brushSpaces: () => number) => Gesture>}
 */
export const TOOLS = {
  select: uprightBox,
  click: uprightBox,
  box: uprightBox,
  turned: grid => new TurnedBox(grid, turnedBox),
  circle: grid => new Gesture(grid, ([centre, edge]) => circleAround(centre, distance(centre, edge))),
  polygon: grid => new Polygon(grid),
  brush: grid => new Brush(grid),
  line: grid => new Gesture(grid),
  woods: (grid, brushSpaces) => new RoundBrush(grid, brushSpaces),
};
