/** While the GM shows them, everyone sees which obstacles are tagged and what they give, as far as their sight goes. */

import { request } from "../client/relay.mjs";
import { rulesOn } from "../cover/questions.mjs";
import { isInPlainSight } from "../cover/secrets.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { groundOf } from "../pictures/storeys.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { showsTagged } from "../shared/settings.mjs";
import { ownElevations, seesPlace } from "../shared/sight.mjs";
import { plate, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";
import { drawLandscape, stroke, traced } from "./overlay.mjs";

/** @import { Overlay } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */
/** @import { Point } from "./overlay.mjs" */

/** These lengths are in hundredths of a space. An outline is tested for sight in pieces no longer than the first. */
const PIECE = 25;
/** A wall that blocks sight lies on the very edge of what is seen. */
const TOLERANCE = 5;
/** Labels of one degree keep this far apart, so that a railing in ten pieces does not get ten. */
const LABEL_SPACING = 150;

export const tagged = new LiveDrawing("tagged", load, draw);
// The world's setting switches it, and no user's own tool.
tagged.isOn = true;

async function load() {
  if (!showsTagged() || !canvas.scene || !rulesOn(canvas.scene)) return undefined;
  return request("overlay", { scene: idOf(canvas.scene), tagged_only: true });
}

/**
 * @param {PIXI.Container} drawing
 * @param {Overlay} degrees
 */
function draw(drawing, degrees) {
  const pen = drawing.addChild(new PIXI.Graphics());
  /** @type {Array<Point & {degree: Degree}>} */
  const labels = [];
  for (const { degree, path, span, token } of traced(degrees)) {
    const parts = token && !isInPlainSight(token) ? [] : seenParts(path, elevationWithin(span));
    for (const part of parts) stroke(pen, degree, part);
    if (!parts.length) continue;
    const { x, y } = parts[0][Math.floor(parts[0].length / 2)];
    const near = labels.filter(label => Math.hypot(label.x - x, label.y - y) < LABEL_SPACING * unit());
    if (near.every(label => label.degree !== degree)) labels.push({ x, y, degree });
  }
  for (const label of labels) drawing.addChild(plate(DEGREES[label.degree].mark, label, DEGREES[label.degree].colour));
  drawLandscape(drawing, degrees, path => seenParts(path, elevationWithin({})));
}

/**
 * Returns the elevation at which this user would look for an obstacle, or nothing if it reaches their own.
 * @param {import("./overlay.mjs").Traced["span"]} span
 */
function elevationWithin({ bottom, top }) {
  // Without a bottom it stands on the ground, or from Foundry 14 on, on the Level that is viewed.
  if (bottom === undefined && game.release.generation >= 14) return undefined;
  const floor = bottom ?? groundOf(sourceOf(/** @type {Scene} */ (canvas.scene)));
  return ownElevations().some(own => floor <= own && own < (top ?? floor)) ? undefined : floor;
}

/**
 * Returns the stretches of a path that this user can see.
 * @param {Point[]} path
 * @param {number} [elevation]
 */
function seenParts(path, elevation) {
  /** @type {Point[][]} */
  const parts = [];
  let isUnbroken = false;
  path.slice(1).forEach((end, index) => {
    const start = path[index];
    const count = Math.ceil(Math.hypot(end.x - start.x, end.y - start.y) / (PIECE * unit()));
    const along = (/** @type {number} */ piece) => ({
      x: start.x + ((end.x - start.x) * piece) / count,
      y: start.y + ((end.y - start.y) * piece) / count,
    });
    for (let piece = 0; piece < count; piece++) {
      const isSeen = seesPlace({ ...along(piece + 0.5), elevation }, TOLERANCE * unit());
      if (isSeen && !isUnbroken) parts.push([along(piece)]);
      if (isSeen) parts.at(-1)?.push(along(piece + 1));
      isUnbroken = isSeen;
    }
  });
  return parts;
}
