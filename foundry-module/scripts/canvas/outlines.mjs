/** The outlines of a survey, for the GM who is looking over them. */

import { presence } from "../client/presence.mjs";
import { boxOf } from "../editor/outlines.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { presetName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Survey } from "../finding/survey.mjs" */
/** @import { Point } from "../editor/outlines.mjs" */
/** @import { Entry } from "../editor/review.mjs" */

/** No degree of cover has this colour, because a proposal gives none. The style sheet repeats it. */
const PROPOSED = "#3ee6ff";
const SELECTED = "#ffffff";
const CASING = "#000000";

/**
 * The surer a proposal is, the stronger it is filled, and the best lie on top.
 * @param {Survey} survey
 */
export function drawOutlines({ review, selection }) {
  const pen = freshDrawing("outlines").addChild(new PIXI.Graphics());
  for (const { outline } of review.heldBack) trace(pen.lineStyle(1.5 * unit(), PROPOSED, 0.4), outline);
  for (const entry of review.accepted) paint(pen, entry.outline, colourOf(entry), 0.2);
  for (const { outline, confidence } of review.offered.reverse()) paint(pen, outline, PROPOSED, 0.25 * confidence);
  for (const { outline } of selection) paint(pen, outline, SELECTED, 0.15, 6);
}

/**
 * Draws what follows the pointer: a shape that is being drawn, and the name of one outline.
 * @param {Point[][]} shapes
 * @param {Entry | undefined} named
 */
export function drawPointer(shapes, named) {
  const drawing = freshDrawing("pointer");
  const pen = drawing.addChild(new PIXI.Graphics());
  for (const shape of shapes) paint(pen, shape, SELECTED, 0.2);
  if (!named) return;
  const { left, top, right } = boxOf(named.outline);
  const sureness = t("Outlining.confidence", { percent: Math.round(100 * named.confidence) });
  const words = named.state === "proposed" ? `${presetName(named.preset)}, ${sureness}` : presetName(named.preset);
  // A GM looks over a whole map from far out, so the name keeps its size on the screen.
  const screenPixel = 1 / (canvas.stage?.scale.x ?? 1);
  const name = plate(words, { x: (left + right) / 2, y: top - 18 * screenPixel }, colourOf(named));
  drawing.addChild(name).scale.set(0.42 * screenPixel);
}

export function eraseOutlines() {
  erase("outlines");
  erase("pointer");
}

/**
 * What a preset gives is the bridge's to say, so without a bridge every accepted outline is grey.
 * @param {Entry} entry
 */
function colourOf({ state, preset }) {
  if (state === "proposed") return PROPOSED;
  return DEGREES[presence.server?.presets.find(({ id }) => id === preset)?.degree ?? "none"].colour;
}

/**
 * A dark casing keeps the line visible on a light map.
 * @param {PIXI.Graphics} pen
 * @param {Point[]} points
 * @param {string} colour
 * @param {number} opacity  That of the fill.
 */
function paint(pen, points, colour, opacity, width = 3.5) {
  const join = /** @type {any} */ (PIXI.LINE_JOIN.ROUND);
  trace(pen.lineStyle({ width: (width + 3) * unit(), color: CASING, alpha: 0.65, join }), points);
  trace(pen.lineStyle({ width: width * unit(), color: colour, join }).beginFill(colour, opacity), points);
  pen.endFill();
}

/**
 * @param {PIXI.Graphics} pen
 * @param {Point[]} points
 */
function trace(pen, points) {
  if (points.length > 2) pen.drawPolygon(points.flat());
  else if (points.length === 2) pen.moveTo(...points[0]).lineTo(...points[1]);
}
