/** Marks on the map what a change of cover touches. */

import { outlinesOf } from "../changes/tally.mjs";
import { outlineOf } from "../finding/obstacles.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { erase, freshDrawing, unit } from "./drawing.mjs";

/** @import { CoverChange } from "../shared/protocol.mjs" */

const COLOUR = 0x3ee6ff;
const NAME = "changed";

export const unmarkChanges = () => erase(NAME);

/**
 * Returns the middle of what it marked. It returns nothing if that is nothing, as on a scene that is not viewed.
 * @param {Scene} scene
 * @param {CoverChange[]} steps  They have not been made yet.
 */
export function markChanges(scene, steps) {
  unmarkChanges();
  if (!canvas.ready || canvas.scene !== scene) return undefined;
  const { added, removed } = outlinesOf(scene, steps);
  const rings = [...added.values(), ...removed.values()].map(({ shape }) => outlineOf(shape)?.flat());
  const figures = [...rings, ...steps.map(step => figureOf(scene, step))].filter(it => it !== undefined);
  if (!figures.length) return undefined;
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
  freshDrawing(NAME).addChild(pen);
  const { x, y, width, height } = pen.getLocalBounds();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Returns a wall's ends, or the corners of the upright box of a token or a tile, as an x and a y in turn.
 * @param {Scene} scene
 * @param {CoverChange} step
 * @returns {number[] | undefined}
 */
function figureOf(scene, { collection, id, after }) {
  if (collection === "scene" || collection === "regions") return undefined;
  const document = scene[collection].get(id);
  const source = document ? sourceOf(document) : {};
  if (collection === "walls") return after?.c ?? source.c;
  // From Foundry 14 on, a tile's x and y are those of its anchor.
  const isAnchored = collection === "tiles" && game.release.generation >= 14;
  const { anchorX = 0, anchorY = 0 } = isAnchored ? source.texture : {};
  const scale = collection === "tokens" ? scene.grid.size : 1;
  const [width, height] = [source.width * scale, source.height * scale];
  const box = { type: "rectangle", x: source.x - anchorX * width, y: source.y - anchorY * height, width, height };
  return outlineOf(box)?.flat();
}
