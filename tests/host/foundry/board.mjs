/**
 * What the canvas shows under a module's drawings. WebGL is slow without a graphics card, so a frame is rendered only
 * when a test asks for one.
 */

import { drawPrimary } from "./primary.mjs";

let renderer;

/** Renders the viewed scene once, for a screenshot. */
export async function paintBoard() {
  const { view } = canvas.app;
  renderer ??= new PIXI.Renderer({
    view,
    width: view.width,
    height: view.height,
    antialias: true,
    backgroundColor: 0x22252b,
    preserveDrawingBuffer: true,
  });
  const { background, tiles } = await drawPrimary(canvas);
  const board = new PIXI.Container();
  board.addChild(ground(), ...[background, ...tiles.values()].filter(Boolean), gridAndWalls(), ...tokens());
  canvas.stage.addChildAt(board, 0);
  renderer.render(canvas.stage);
  board.destroy({ children: true });
}

function ground() {
  const { sceneX, sceneY, sceneWidth, sceneHeight } = canvas.dimensions;
  return new PIXI.Graphics().beginFill(0x59604f).drawRect(sceneX, sceneY, sceneWidth, sceneHeight);
}

function gridAndWalls() {
  const { width, height, size } = canvas.dimensions;
  const pen = new PIXI.Graphics().lineStyle(1, 0x000000, 0.25);
  if (canvas.scene.grid.type === 1) {
    for (let x = 0; x < width; x += size) pen.moveTo(x, 0).lineTo(x, height);
    for (let y = 0; y < height; y += size) pen.moveTo(0, y).lineTo(width, y);
  }
  // Foundry shows walls only on their own layer. Here they stand in for the picture of a scene that has none.
  if ((canvas.level ?? canvas.scene).background?.src) return pen;
  for (const { c, door, ds, sight } of canvas.scene.walls) {
    const colour = door ? 0xa86a32 : sight ? 0x1a1a1a : 0xb0a898;
    pen.lineStyle(sight ? 7 : 4, colour, ds === 1 ? 0.25 : 1);
    pen.moveTo(c[0], c[1]).lineTo(c[2], c[3]);
  }
  return pen;
}

function tokens() {
  const style = { fontSize: canvas.dimensions.size / 5, fontFamily: "sans-serif", fill: 0xffffff };
  return canvas.tokens.placeables
    .filter(({ visible }) => visible)
    .map(token => {
      const { x, y, disposition } = token.document._source;
      const ring = token.controlled ? 0xff9829 : game.user.targets.has(token) ? 0xff2222 : 0x111111;
      const disc = new PIXI.Graphics().lineStyle(4, ring).beginFill(disposition === 1 ? 0x2f5f8f : 0x7d3535);
      disc.drawEllipse(0, 0, token.w * 0.44, token.h * 0.44).position.set(x + token.w / 2, y + token.h / 2);
      disc.addChild(new PIXI.Text(token.name, style)).anchor.set(0.5);
      return disc;
    });
}
