/**
 * What the canvas shows under a module's drawings. WebGL is slow without a graphics card, so a frame is rendered only
 * when a test asks for one.
 */

const CENTRED = { anchorX: 0.5, anchorY: 0.5, offsetX: 0, offsetY: 0 };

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
  const board = new PIXI.Container();
  board.addChild(ground(), ...(await pictures()), gridAndWalls(), ...tokens());
  canvas.stage.addChildAt(board, 0);
  renderer.render(canvas.stage);
  board.destroy({ children: true });
}

function ground() {
  const { sceneX, sceneY, sceneWidth, sceneHeight } = canvas.dimensions;
  return new PIXI.Graphics().beginFill(0x59604f).drawRect(sceneX, sceneY, sceneWidth, sceneHeight);
}

/** Returns the background, and then the tiles from the lowest up. */
async function pictures() {
  const { scene, level, dimensions } = canvas;
  const { sceneX, sceneY, sceneWidth: width, sceneHeight: height } = dimensions;
  // Up to Foundry 13 the background's offset has already moved the scene's rectangle. A Level's moves only its picture.
  const texture = level ? { ...level.textures, src: level.background.src } : { ...scene.background, ...CENTRED };
  const [x, y] = [sceneX + width / 2 + (texture.offsetX ?? 0), sceneY + height / 2 + (texture.offsetY ?? 0)];
  const tiles = scene.tiles
    .filter(tile => !tile.hidden && (!tile.levels?.length || tile.levels.includes(level.id)))
    .sort((one, other) => one.elevation - other.elevation || one.sort - other.sort)
    .map(tile => {
      // Up to Foundry 13 a tile is placed by its top left corner, and from 14 on by its anchor.
      const centre = level ? {} : { x: tile.x + tile.width / 2, y: tile.y + tile.height / 2 };
      return { ...tile._source, ...centre };
    });
  const placed = [{ x, y, width, height, rotation: texture.rotation, alpha: 1, texture }, ...tiles];
  return (await Promise.all(placed.map(sprite))).filter(Boolean);
}

/** A picture is fitted to its box first, and scaled afterwards. One that cannot be loaded is left out. */
async function sprite({ x, y, width, height, rotation, alpha, texture: { src, fit, ...texture } }) {
  const loaded = src && (await PIXI.Texture.fromURL(src).catch(() => null));
  if (!loaded) return null;
  const [across, down] = [width / loaded.width, height / loaded.height];
  const both = { contain: Math.min(across, down), cover: Math.max(across, down), width: across, height: down }[fit];
  const made = Object.assign(new PIXI.Sprite(loaded), { x, y, alpha, angle: rotation ?? 0 });
  made.anchor.set(texture.anchorX, texture.anchorY);
  made.scale.set((both ?? across) * texture.scaleX, (both ?? down) * texture.scaleY);
  return made;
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
