/** The moves of a plan, numbered on the canvas. The path of the best one is drawn boldest. */

import { LINE_COLOURS } from "../portable/palette.mjs";
import { freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Move } from "../shared/protocol.mjs" */

/**
 * @param {Move[]} moves  The best comes first.
 * @returns {() => void} A function that takes this drawing away, and leaves a newer plan alone.
 */
export function drawPlan(moves) {
  const drawing = freshDrawing("plan");
  const paths = drawing.addChild(new PIXI.Graphics());
  moves.forEach((move, index) => {
    paths.lineStyle((index ? 2 : 5) * unit(), LINE_COLOURS.clear, index ? 0.5 : 0.9);
    move.path.forEach(([x, y], step) => (step ? paths.lineTo(x, y) : paths.moveTo(x, y)));
    drawing.addChild(plate(String(index + 1), move, LINE_COLOURS.clear));
  });
  return () => {
    if (!drawing.destroyed) drawing.destroy({ children: true });
  };
}
