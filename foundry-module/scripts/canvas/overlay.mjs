/** Colours every obstacle by the highest degree that it can give, for the GM. */

import { request } from "../client/relay.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { DEGREES } from "../shared/palette.mjs";
import { unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { Overlay } from "../shared/protocol.mjs" */
/** @import { Degree } from "../shared/terms.mjs" */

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
  // The higher the degree, the thicker the line. What gives no cover gets none.
  const pen = (/** @type {Degree} */ degree) => {
    const { order, colour } = DEGREES[degree];
    return lines.lineStyle((order ? 1 + 4 * order : 0) * unit(), colour, 0.85);
  };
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
