/** The pictures of the viewed scene, placed by PIXI. */

const CENTRED = { anchorX: 0.5, anchorY: 0.5, offsetX: 0, offsetY: 0 };

/** Returns the mesh of the background, and that of each tile by its id from the lowest up. */
export async function drawPrimary({ scene, level, dimensions }) {
  const { sceneX, sceneY, sceneWidth: width, sceneHeight: height } = dimensions;
  // Up to Foundry 13 the background's offset has already moved the scene's rectangle. A Level's moves only its picture.
  const texture = level ? { ...level.textures, src: level.background.src } : { ...scene.background, ...CENTRED };
  const [x, y] = [sceneX + width / 2 + texture.offsetX, sceneY + height / 2 + texture.offsetY];
  const background = await meshOf({ x, y, width, height, rotation: texture.rotation, alpha: 1, texture });
  const shown = scene.tiles
    .filter(tile => !tile.hidden && (!tile.levels?.length || tile.levels.includes(level.id)))
    .sort((one, other) => one.elevation - other.elevation || one.sort - other.sort);
  const tiles = new Map();
  for (const tile of shown) {
    // Up to Foundry 13 a tile is placed by its top left corner, and from 14 on by its anchor.
    const centre = game.release.generation < 14 && { x: tile.x + tile.width / 2, y: tile.y + tile.height / 2 };
    tiles.set(tile.id, await meshOf({ ...tile._source, ...centre }));
  }
  return { background, tiles };
}

/** A picture is fitted to its box first, and scaled afterwards. One that cannot be loaded is left out. */
async function meshOf({ x, y, width, height, rotation, alpha, texture: { src, fit, ...texture } }) {
  const image = Object.assign(new Image(), { crossOrigin: "anonymous" });
  await new Promise(done => (src ? Object.assign(image, { onload: done, onerror: done, src }) : done()));
  if (!image.width) return null;
  const [across, down] = [width / image.width, height / image.height];
  const both = { contain: Math.min(across, down), cover: Math.max(across, down), width: across, height: down }[fit];
  const mesh = Object.assign(new PIXI.Sprite(PIXI.Texture.from(image)), { x, y, alpha, angle: rotation });
  mesh.anchor.set(texture.anchorX, texture.anchorY);
  mesh.scale.set((both ?? across) * texture.scaleX, (both ?? down) * texture.scaleY);
  return Object.assign(mesh, { canvasBounds: mesh.getBounds().clone() });
}
