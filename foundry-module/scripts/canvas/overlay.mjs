/** Colours every obstacle by the highest degree that it can give, for the GM. */

import { sourceOf } from "../bridge/documents.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { request } from "../relay/relay.mjs";
import { COLOURS, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { Overlay } from "../bridge/protocol.mjs" */
/** @import { Degree } from "../cover/outcomes.mjs" */

/** The higher the degree, the thicker the line. */
const WIDTHS = { none: 0, half: 5, three_quarters: 9, total: 13 };

export const overlay = new LiveDrawing(
  "overlay",
  async () => (canvas.scene ? request("overlay", { scene: idOf(canvas.scene) }) : undefined),
  draw,
);

/**
 * Only what the canvas shows is drawn, which leaves out other floors.
 * @param {PIXI.Container} drawing
 * @param {Overlay} degrees
 */
function draw(drawing, degrees) {
  const lines = drawing.addChild(new PIXI.Graphics());
  const pen = (/** @type {Degree} */ degree) => lines.lineStyle(WIDTHS[degree] * unit(), COLOURS[degree], 0.85);
  for (const [id, degree] of Object.entries(degrees.walls)) {
    const wall = canvas.walls?.get(id);
    if (!wall) continue;
    const [x0, y0, x1, y1] = wall.document.c;
    pen(degree).moveTo(x0, y0).lineTo(x1, y1);
  }
  for (const [id, degree] of Object.entries(degrees.tokens)) {
    const token = canvas.tokens?.get(id);
    if (!token) continue;
    const { x, y } = sourceOf(token.document);
    pen(degree).drawEllipse(x + token.w / 2, y + token.h / 2, token.w / 2, token.h / 2);
  }
  for (const [id, degree] of Object.entries(degrees.tiles)) {
    const bounds = canvas.tiles?.get(id)?.bounds;
    if (bounds) pen(degree).drawRect(bounds.x, bounds.y, bounds.width, bounds.height);
  }
  for (const [id, degree] of Object.entries(degrees.regions)) {
    for (const polygon of canvas.regions?.get(id)?.document.polygons ?? []) pen(degree).drawPolygon(polygon.points);
  }
}
