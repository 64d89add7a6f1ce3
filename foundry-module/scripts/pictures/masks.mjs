/** Where a tile that is a floor or a roof is opaque. The floor ends where its picture is transparent. */

import { sourceOf } from "../shared/documents.mjs";
import { openPicture } from "./files.mjs";
import { layerOfTile, placementOf } from "./layers.mjs";

/** @import { TileMask } from "../shared/protocol.mjs" */
/** @import { Layer } from "./layers.mjs" */

const CELLS_PER_SPACE = 10;
/** These two are the bridge's limits. */
const MOST_CELLS = 512;
const MOST_RUNS = 10_000;
/** Foundry's own default for a tile. */
const ALPHA_THRESHOLD = 0.75;

/** @type {Map<string, TileMask | undefined>} By recipe. A picture that could not be read has no mask. */
const masks = new Map();

/**
 * Returns the mask of a floor tile, once `readMask` has read it.
 * @param {TileDocument} tile
 */
export function maskOf(tile) {
  return mayBeFloor(tile) ? masks.get(JSON.stringify(recipeOf(tile))) : undefined;
}

/**
 * Reads the mask of a floor tile, unless it or one like it has been tried already.
 * @param {TileDocument} tile
 * @throws {import("./files.mjs").PictureError}
 */
export async function readMask(tile) {
  if (!mayBeFloor(tile)) return;
  const recipe = recipeOf(tile);
  const key = JSON.stringify(recipe);
  if (masks.has(key)) return;
  masks.set(key, undefined);
  masks.set(key, await trace(recipe.layer, recipe.threshold, CELLS_PER_SPACE / recipe.spaceSize));
}

/**
 * The bridge's foundry/floors.py decides. This only spares the pictures of tiles that cannot be floors.
 * @param {TileDocument} tile
 */
function mayBeFloor(tile) {
  const { flags, texture, width, height, elevation, restrictions } = sourceOf(tile);
  if (!texture?.src || !width || !height) return false;
  if (flags?.terrainmapper?.isFloor || (elevation && restrictions?.light && restrictions.weather)) return true;
  if (flags?.levels?.blockSightMovement) return true;
  if (game.release.generation >= 14 || flags?.levels?.noCollision) return false;
  const ofScene = tile.parent && sourceOf(tile.parent).flags?.levels;
  if (!ofScene?.sceneLevels?.length) return Number.isFinite(parseFloat(flags?.levels?.rangeTop));
  return elevation !== (Number(ofScene.backgroundElevation) || 0);
}

/**
 * Returns all that a mask depends on. Its layer is the tile's, unturned and with its top left corner at the origin.
 * @param {TileDocument} tile
 */
function recipeOf(tile) {
  const [placed, { flags, texture }] = [layerOfTile(tile), sourceOf(tile)];
  const mapped = flags?.terrainmapper?.isFloor ? flags.terrainmapper : {};
  const [shareX, shareY] = game.release.generation >= 14 ? [placed.anchorX, placed.anchorY] : [0.5, 0.5];
  return {
    layer: { ...placed, x: shareX * placed.width, y: shareY * placed.height, rotation: 0, alpha: 1 },
    threshold: mapped.alphaThreshold ?? texture.alphaThreshold ?? ALPHA_THRESHOLD,
    spaceSize: tile.parent?.grid.size ?? 100,
  };
}

/**
 * @param {Layer} layer
 * @param {number} threshold
 * @param {number} cellsPerPixel
 * @returns {Promise<TileMask>}
 */
async function trace(layer, threshold, cellsPerPixel) {
  const file = await openPicture(layer.src);
  let size = [layer.width, layer.height].map(side => Math.min(MOST_CELLS, Math.ceil(side * cellsPerPixel)));
  // A ragged picture has too many runs, and is traced again more coarsely.
  for (; ; size = size.map(cells => Math.ceil(cells / 2))) {
    const [columns, rowCount] = size;
    const sheet = new OffscreenCanvas(columns, rowCount);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
    const toSheet = new DOMMatrix().scale(columns / layer.width, rowCount / layer.height);
    await file.drawOn(context, toSheet.multiply(placementOf(layer, file)));
    const { data } = context.getImageData(0, 0, columns, rowCount);
    const rows = Array.from({ length: rowCount }, (_, row) =>
      runsOf(columns, column => data[4 * (row * columns + column) + 3] >= Math.max(1, 255 * threshold)),
    );
    if (rows.flat().length <= MOST_RUNS) return { columns, rows };
  }
}

/**
 * @param {number} columns
 * @param {(column: number) => boolean} isOpaque
 */
function runsOf(columns, isOpaque) {
  /** @type {Array<[number, number]>} */
  const runs = [];
  for (let column = 0; column < columns; column++) {
    if (!isOpaque(column)) continue;
    const last = runs.at(-1);
    if (last?.[1] === column) last[1]++;
    else runs.push([column, column + 1]);
  }
  return runs;
}
