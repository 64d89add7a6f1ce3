/** Marks on the map what a change of cover touches. */

import { fieldsOf } from "../changes/planning.mjs";
import { holderId, reframed } from "../editor/obstacles.mjs";
import { holderOf } from "../shared/obstacles.mjs";
import { erase, freshDrawing, unit } from "./drawing.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */

const COLOUR = 0x3ee6ff;
const NAME = "changed";

export const unmarkChanges = () => erase(NAME);

/**
 * Returns the middle of what it marked. It returns nothing if that is nothing, as on a scene that is not viewed.
 * @param {Scene} scene
 * @param {Change[]} steps  They have not been made yet.
 */
export function markChanges(scene, steps) {
  unmarkChanges();
  if (!canvas.ready || canvas.scene !== scene) return undefined;
  const figures = steps.flatMap(step => figuresOf(scene, step, { ...fieldsOf(scene, step), ...step.after }));
  if (!figures.length) return undefined;
  const pen = highlight(figures);
  freshDrawing(NAME).addChild(pen);
  const { x, y, width, height } = pen.getLocalBounds();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Returns a drawing of lines and polygons that stands out on any map.
 * @param {number[][]} figures  Each has an x and a y in turn.
 */
export function highlight(figures) {
  const pen = new PIXI.Graphics();
  for (const [width, colour] of [
    [11, 0x111111],
    [6, COLOUR],
  ]) {
    pen.lineStyle(width * unit(), colour, 0.9);
    for (const figure of figures) {
      if (figure.length > 4) pen.drawPolygon(figure);
      else pen.moveTo(figure[0], figure[1]).lineTo(figure[2], figure[3]);
    }
  }
  return pen;
}

/**
 * Returns where an obstacle lies on the canvas now, as an x and a y in turn.
 * @param {Scene} scene
 * @param {string} id
 * @param {Fields} obstacle
 */
export function cornersOf(scene, id, { outline, frame }) {
  return reframed(outline, frame, holderOf(scene, holderId(id))?.frame).flat();
}

/**
 * @param {Scene} scene
 * @param {Change} step
 * @param {Fields} fields  Those of its thing, once the step is made.
 * @returns {number[][]}
 */
function figuresOf(scene, { collection, id }, fields) {
  if (collection === "walls") return [fields.c];
  if (collection === "obstacles") return [cornersOf(scene, id, fields)];
  if (collection === "regions") return scene.regions.get(id)?.polygons.map(({ points }) => [...points]) ?? [];
  const box = collection === "tiles" ? canvas.tiles?.get(id)?.bounds : canvas.tokens?.get(id)?.bounds;
  if (!box) return [];
  const [left, top, right, bottom] = [box.x, box.y, box.x + box.width, box.y + box.height];
  return [[left, top, right, top, right, bottom, left, bottom]];
}
