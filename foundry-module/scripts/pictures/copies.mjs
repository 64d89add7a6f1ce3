/** A scaled copy of what a storey shows: its background and its fixed tiles as one upright picture. */

import { openPicture, PictureError } from "./files.mjs";
import { backgroundOf, boxAround, fixedTilesOf, layerOfTile, placementOf } from "./layers.mjs";

/** @import { PlacedPicture } from "../shared/protocol.mjs" */
/** @import { PictureFile } from "./files.mjs" */
/** @import { Layer } from "./layers.mjs" */
/** @import { Storey } from "./storeys.mjs" */

/**
 * @typedef {object} Copy
 * @property {PlacedPicture} placed
 * @property {Blob} file
 * @property {PictureError[]} leftOut  One for each tile that could not be read.
 */

/** The model sees 52 pixels for each 5 ft, so this is enough even where a space is 10 ft. */
const PIXELS_PER_SPACE = 104;
const MOST_PIXELS = 24e6;
const LONGEST_SIDE = 16_000;
const ENCODING = { type: "image/webp", quality: 0.92 };

/** @type {Map<string, {recipe: string, copy: Promise<Copy | null>, isFlawed: boolean}>} By the storey's key. */
const copies = new Map();

/**
 * Returns the storey's copy, or null if it shows no picture. It is made again only once the storey looks different.
 * @param {Storey} storey
 * @param {boolean} retries  Whether to try again the files that could not be read last time.
 * @throws {PictureError} If the background cannot be read, or the storey has only tiles that cannot.
 */
export function copyOf(storey, retries) {
  const [background, tiles] = [backgroundOf(storey), fixedTilesOf(storey).map(layerOfTile)];
  const spaceSize = storey.scene.grid.size;
  const recipe = JSON.stringify([background, tiles, spaceSize]);
  const known = copies.get(storey.key);
  if (known?.recipe === recipe && !(retries && known.isFlawed)) return known.copy;
  const made = { recipe, copy: compose(background, tiles, spaceSize), isFlawed: false };
  made.copy.then(
    copy => (made.isFlawed = !!copy?.leftOut.length),
    () => (made.isFlawed = true),
  );
  copies.set(storey.key, made);
  return made.copy;
}

/** @param {Storey} storey */
export function forgetCopyOf({ key }) {
  copies.delete(key);
}

/**
 * @param {Layer | undefined} background
 * @param {Layer[]} tiles
 * @param {number} spaceSize
 * @returns {Promise<Copy | null>}
 */
async function compose(background, tiles, spaceSize) {
  /** @type {PictureError[]} */
  const leftOut = [];
  const skip = (/** @type {Layer} */ layer) => (/** @type {unknown} */ error) => {
    if (layer === background || !(error instanceof PictureError)) throw error;
    leftOut.push(error);
  };

  /** @type {Map<string, PictureFile | void>} */
  const files = new Map();
  const parts = [];
  for (const layer of background ? [background, ...tiles] : tiles) {
    if (!files.has(layer.src)) files.set(layer.src, await openPicture(layer.src).catch(skip(layer)));
    const file = files.get(layer.src);
    if (file) parts.push({ layer, file, placement: placementOf(layer, file) });
  }
  if (!parts.length && leftOut.length) throw leftOut[0];
  if (!parts.length) return null;

  // Tiles beside the background are the GM's spares, and no part of the map.
  const framing = background ? parts.slice(0, 1) : parts;
  const { left, top, right, bottom } = boxAround(framing.map(({ placement }) => placement));
  const [width, height] = [right - left, bottom - top];
  if (!(Math.min(width, height) >= 1)) throw new PictureError("unplaced", parts[0].layer.src);
  const sharpest = Math.max(...parts.map(({ file, placement: { a, b } }) => file.width / Math.hypot(a, b)));
  const limits = [Math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / Math.max(width, height)];
  const scale = Math.min(PIXELS_PER_SPACE / spaceSize, sharpest, ...limits);

  const sheet = new OffscreenCanvas(Math.round(width * scale) || 1, Math.round(height * scale) || 1);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (sheet.getContext("2d"));
  const toSheet = new DOMMatrix().scale(sheet.width / width, sheet.height / height).translate(-left, -top);
  for (const { layer, file, placement } of parts) {
    context.globalAlpha = layer.alpha;
    await file.drawOn(context, toSheet.multiply(placement)).catch(skip(layer));
  }
  const file = await sheet.convertToBlob(ENCODING);
  return { placed: { hash: await hashOf(file), bounds: [left, top, right, bottom] }, file, leftOut };
}

/**
 * Returns 16 hexadecimal digits that tell one file from another. A page on plain http has no SHA-256, so these are two
 * multiplicative hashes with different factors.
 * @param {Blob} file
 */
async function hashOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let [first, second] = [bytes.length, 1];
  for (let index = 0; index < bytes.length; index++) {
    first = Math.imul(first ^ bytes[index] ^ (first >>> 15), 0x9e3779b1);
    second = Math.imul(second ^ bytes[index] ^ (second >>> 13), 0x85ebca6b);
  }
  return [first, second].map(half => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
