/** Paints the editor's figures on the canvas. One that has not changed keeps what was painted for it. */

import { erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Figure } from "../editor/figures.mjs" */

/** @type {Array<{drawing: PIXI.Container, figures: Figure[], painted: Map<Figure, PIXI.Container>}>} */
const layers = [];
const NAMES = ["outlines", "selection", "captions", "pointer"];
/** This makes the text of a plate 12 pixels of the screen high. */
const LABEL_SCALE = 1 / 3;

/** @type {(figuresByLayer: Figure[][], pixelSize: number) => void} */
export function paintFigures(figuresByLayer, pixelSize) {
  figuresByLayer.forEach((figures, index) => {
    if (layers[index]?.drawing.destroyed !== false)
      layers[index] = { drawing: freshDrawing(NAMES[index]), figures: [], painted: new Map() };
    const { drawing, painted, figures: before } = layers[index];
    if (figures === before) return;
    // A label lies over an arrow, whichever was painted first.
    drawing.sortableChildren = NAMES[index] === "captions";
    const wanted = new Set((layers[index].figures = figures));
    for (const [figure, object] of painted)
      if (!wanted.has(figure) && painted.delete(figure)) object.destroy({ children: true });
    // An outline is not painted again at each zoom, so its lines are as wide as a share of a space.
    const width = NAMES[index] === "pointer" ? 2 * pixelSize : 3.5 * unit();
    for (const it of figures) {
      if (!painted.has(it)) painted.set(it, drawing.addChild(it.text ? labelOf(it) : shapeOf(it, width)));
      if (it.text) painted.get(it)?.scale.set(LABEL_SCALE * pixelSize);
    }
  });
}

export const eraseFigures = () => NAMES.forEach(erase);

/** @type {(figure: Figure) => PIXI.Container} */
function labelOf({ role, text = "", points: [[x, y]], colour }) {
  return Object.assign(plate(text, { x, y }, colour), { name: role, zIndex: 1 });
}

/** @type {(figure: Figure, width: number) => PIXI.Container} */
function shapeOf({ role, points, colour, opacity, casing, width: breadth }, width) {
  const pen = Object.assign(new PIXI.Graphics(), { name: role });
  if (breadth) {
    const round = /** @type {any} */ ({ cap: PIXI.LINE_CAP.ROUND, join: PIXI.LINE_JOIN.ROUND });
    pen.lineStyle({ width: breadth, color: colour, alpha: opacity, ...round }).moveTo(...points[0]);
    for (const point of points.slice(1)) pen.lineTo(...point);
    return pen;
  }
  const join = /** @type {any} */ (PIXI.LINE_JOIN.BEVEL);
  const trace = () =>
    points.length > 2 ? pen.drawPolygon(points.flat()) : pen.moveTo(...points[0]).lineTo(...points[1]);
  const isSelected = role.endsWith("selected");
  if (casing) {
    pen.lineStyle({ width: (isSelected ? 3.2 : 1.9) * width, color: casing, alpha: isSelected ? 1 : 0.65, join });
    trace();
  }
  pen.lineStyle({ width: casing ? width : width / 2, color: colour, alpha: casing ? 1 : 0.4, join });
  pen.beginFill(colour, opacity ?? 0);
  return trace().endFill();
}
