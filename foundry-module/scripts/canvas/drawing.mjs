/** Drawings on the canvas. They are this user's alone, and take no clicks. */

/** @type {Record<string, number>} The maps lie under Foundry's own layers, and outlines under our labels. */
const DEPTHS = { map: 0, hiding: 1, overlay: 900, tagged: 910, battlefield: 920, outlines: 950 };

/** @type {Map<string, PIXI.Container>} */
const drawings = new Map();

/** @param {string} name */
export function erase(name) {
  const drawing = drawings.get(name);
  if (drawing && !drawing.destroyed) drawing.destroy({ children: true });
  drawings.delete(name);
}

export function eraseAll() {
  for (const name of drawings.keys()) erase(name);
}

/**
 * An empty drawing in place of the last one of this name.
 * @param {string} name
 */
export function freshDrawing(name) {
  erase(name);
  const drawing = new PIXI.Container();
  drawing.name = `oslona.${name}`;
  drawing.eventMode = "none";
  drawing.zIndex = DEPTHS[name] ?? 1000;
  drawings.set(name, drawing);
  canvas.interface?.addChild(drawing);
  return drawing;
}

/** A length that is one pixel on a 100-pixel grid, so that drawings keep their size beside the tokens. */
export const unit = () => (canvas.dimensions?.size ?? 100) / 100;

/**
 * Text on a dark plate, centred on a point.
 * @param {string} words
 * @param {{x: number, y: number}} at
 * @param {string} colour  Of the plate's edge.
 */
export function plate(words, { x, y }, colour) {
  const text = new PIXI.Text(words, {
    fontFamily: "Signika, sans-serif",
    fontSize: 36,
    fill: 0xffffff,
    align: "center",
  });
  text.anchor.set(0.5);
  const [width, height] = [text.width + 28, text.height + 14];
  const back = new PIXI.Graphics();
  back
    .lineStyle(4, colour)
    .beginFill(0x111111, 0.85)
    .drawRoundedRect(-width / 2, -height / 2, width, height, 14)
    .endFill();
  const both = new PIXI.Container();
  both.addChild(back, text);
  both.position.set(x, y);
  // Drawn large and shrunk, to stay sharp when the user zooms in.
  both.scale.set(unit() / 2);
  return both;
}
