import { Container, Graphics, Text } from "./pixi.mjs";

/** Draw the viewed scene, for a screenshot. */
export function paintBoard() {
  const {
    scene,
    dimensions: { size },
  } = canvas;
  const stage = new Container();
  const pen = stage.addChild(new Graphics()).beginFill(0x59604f).drawRect(0, 0, scene.width, scene.height).endFill();
  pen.lineStyle(1, 0x000000, 0.25);
  for (let at = 0; at < scene.width; at += size)
    pen.moveTo(at, 0).lineTo(at, scene.height).moveTo(0, at).lineTo(scene.width, at);
  for (const { points } of scene.regions.contents.flatMap(region => region.polygons)) {
    pen.beginFill(0x3b2f22).drawPolygon(points).endFill();
  }
  for (const { c, door, ds, sight } of scene.walls) {
    pen
      .lineStyle(sight ? 7 : 4, door ? 0xa86a32 : sight ? 0x1a1a1a : 0xb0a898, ds === 1 ? 0.25 : 1)
      .moveTo(c[0], c[1])
      .lineTo(c[2], c[3]);
  }
  for (const token of canvas.tokens.placeables.filter(({ visible }) => visible)) {
    const { x, y, disposition } = token.document._source;
    const ring = token.controlled ? 0xff9829 : game.user.targets.has(token) ? 0xff2222 : 0x111111;
    pen.lineStyle(4, ring).beginFill(disposition === 1 ? 0x2f5f8f : 0x7d3535);
    pen.drawEllipse(x + token.w / 2, y + token.h / 2, token.w * 0.44, token.h * 0.44).endFill();
    const name = stage.addChild(new Text(token.name, { fontSize: size / 5, fontFamily: "sans-serif", fill: 0xffffff }));
    name.anchor.set(0.5);
    name.position.set(x + token.w / 2, y + token.h / 2);
  }
  const context = document.getElementById("board").getContext("2d");
  context.reset();
  context.scale(canvas.zoom, canvas.zoom);
  stage.paint(context);
  canvas.interface.paint(context);
}
