/** Colours every obstacle by the highest degree that it can give, and outlines ground and woods, for the GM. */

import { request } from "../client/relay.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { holderId } from "../editor/obstacles.mjs";
import { DEGREES, LANDSCAPE_COLOURS, PAPER } from "../portable/palette.mjs";
import { heightsWords } from "../portable/terms.mjs";
import { sourceOf, spanOf } from "../shared/documents.mjs";
import { holderOf, obstaclesOf } from "../shared/obstacles.mjs";
import { cornersOf } from "./changed.mjs";
import { plate, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { Overlay } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */
/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} Traced
 * @property {Degree} degree
 * @property {Point[]} path  A closed path ends where it began.
 * @property {{bottom?: number, top?: number}} span  The elevations that it is known to stand between.
 * @property {TokenDocument} [token]
 */

/** A token is outlined by a ring of this many sides. */
const RING_SIDES = 32;

export const overlay = new LiveDrawing(
  "overlay",
  async () => (canvas.scene ? request("overlay", { scene: idOf(canvas.scene) }) : undefined),
  (drawing, degrees) => {
    const pen = drawing.addChild(new PIXI.Graphics());
    for (const { degree, path } of traced(degrees)) stroke(pen, degree, path);
    drawLandscape(drawing, degrees, path => [path]);
  },
);

/**
 * Ground is shown by its edges and heights, and woods by a thin line, so that neither hides the picture.
 * @param {PIXI.Container} drawing
 * @param {Overlay} overlay
 * @param {(path: Point[]) => Point[][]} partsOf  It gives the stretches of a path that are to be drawn.
 */
export function drawLandscape(drawing, { landscape }, partsOf) {
  const pen = drawing.addChildAt(new PIXI.Graphics(), 0);
  for (const { kind, rings, level, label } of landscape) {
    if (level && level !== (viewedLevel() ?? level)) continue;
    const parts = rings.flatMap(ring => partsOf(pointsOf([...ring, ring[0]].flat())));
    const width = kind === "ground" ? 5 : 3;
    // A pale line under it keeps it plain on earth and on leaves.
    for (const [wider, colour] of /** @type {const} */ ([
      [3, PAPER],
      [0, LANDSCAPE_COLOURS[kind]],
    ])) {
      pen.lineStyle((width + wider) * unit(), colour, 0.85);
      for (const part of parts) follow(pen, part);
    }
    const at = label && { x: label.at[0], y: label.at[1] };
    const isShown = at && partsOf([at, { x: at.x + 1, y: at.y }]).length > 0;
    if (isShown) drawing.addChild(plate(heightsWords(label.heights), at, LANDSCAPE_COLOURS.ground));
  }
}

const viewedLevel = () => /** @type {{level?: {id: string}}} */ (canvas).level?.id;

/** @type {(pen: PIXI.Graphics, path: Point[]) => void} */
const follow = (pen, path) => path.forEach(({ x, y }, index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));

/**
 * The higher the degree, the thicker the line.
 * @param {PIXI.Graphics} pen
 * @param {Degree} degree
 * @param {Point[]} path
 */
export function stroke(pen, degree, path) {
  const { order, colour } = DEGREES[degree];
  pen.lineStyle((1 + 4 * order) * unit(), colour, 0.85);
  follow(pen, path);
}

/**
 * Returns the outline of each obstacle that gives cover and is on the canvas, which leaves out other floors.
 * @param {Overlay} degrees
 * @returns {Traced[]}
 */
export function traced({ walls, tokens, tiles, regions, obstacles }) {
  /** @type {Traced[]} */
  const found = [];
  for (const [id, degree] of Object.entries(walls)) {
    const wall = canvas.walls?.get(id)?.document;
    if (wall) found.push({ degree, path: pointsOf(wall.c), span: spanOf(sourceOf(wall)) });
  }
  for (const [id, degree] of Object.entries(tokens)) {
    const token = canvas.tokens?.get(id);
    if (token)
      found.push({ degree, path: ringOf(token), span: spanOf(sourceOf(token.document)), token: token.document });
  }
  for (const [id, degree] of Object.entries(tiles)) {
    const tile = canvas.tiles?.get(id);
    if (!tile) continue;
    const { x, y, width, height } = tile.bounds;
    const path = pointsOf([x, y, x + width, y, x + width, y + height, x, y + height, x, y]);
    found.push({ degree, path, span: spanOf(sourceOf(tile.document)) });
  }
  for (const [id, degree] of Object.entries(regions)) {
    const region = canvas.regions?.get(id)?.document;
    if (!region) continue;
    for (const { points } of region.polygons)
      found.push({ degree, path: pointsOf([...points, ...points.slice(0, 2)]), span: spanOf(sourceOf(region)) });
  }
  const [scene, level] = [/** @type {Scene} */ (canvas.scene), viewedLevel()];
  for (const [id, degree] of Object.entries(obstacles)) {
    const obstacle = obstaclesOf(scene).get(id);
    const levels = [holderOf(scene, holderId(id))?.levels, obstacle?.levels].find(it => it?.length);
    if (!obstacle || (level && levels && !levels.includes(level))) continue;
    const corners = cornersOf(scene, id, obstacle);
    const path = pointsOf(corners.length > 4 ? [...corners, ...corners.slice(0, 2)] : corners);
    const storey = { bottom: obstacle.floor ?? scene.tiles.get(holderId(id))?.elevation, top: obstacle.ceiling };
    found.push({ degree, path, span: spanOf({ flags: { oslona: obstacle }, elevation: storey }) });
  }
  return found.filter(({ degree }) => degree !== "none");
}

/** @param {ArrayLike<number>} numbers  Each x followed by its y. */
function pointsOf(numbers) {
  return Array.from({ length: numbers.length / 2 }, (_, at) => ({ x: numbers[2 * at], y: numbers[2 * at + 1] }));
}

/** @param {Token} token */
function ringOf({ document, w, h }) {
  const { x, y } = sourceOf(document);
  return Array.from({ length: RING_SIDES + 1 }, (_, side) => {
    const angle = (2 * Math.PI * side) / RING_SIDES;
    return { x: x + (w / 2) * (1 + Math.cos(angle)), y: y + (h / 2) * (1 + Math.sin(angle)) };
  });
}
