/** Reading the file of a picture or a video, from wherever Foundry's own canvas gets it. */

import { t } from "../portable/words.mjs";

/**
 * @typedef {object} PictureFile
 * @property {number} width
 * @property {number} height
 * @property {(context: OffscreenCanvasRenderingContext2D, placement: DOMMatrix) => Promise<void>} drawOn  It decodes
 *   the picture at the size that it is needed in. The placement takes a square of side 1 to the context's pixels.
 */

/** A picture takes four bytes of memory for each pixel while it is decoded. */
const MOST_MEGAPIXELS = 200;
const LONGEST_BITMAP_SIDE = 8192;
const PATIENCE_MS = 120_000;
const VIDEO = /\.(webm|mp4|m4v|ogv)($|\?)/i;

/** Its message tells the GM, in their language, what is wrong with a picture and what to do about it. */
export class PictureError extends Error {
  /**
   * @param {"missing" | "foreign" | "damaged" | "enormous" | "unplaced"} cause
   * @param {string} src
   */
  constructor(cause, src) {
    super(t(`Picture.${cause}`, { file: fileNameOf(src), megapixels: MOST_MEGAPIXELS }));
  }
}

/**
 * Returns the last part of a picture's address. A `data:` address has no name.
 * @param {string} src
 */
export function fileNameOf(src) {
  const name = src.startsWith("data:") ? "" : src.split("?")[0].replace(/.*\//, "");
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/**
 * Opens a picture, or the first frame of a video. A picture's size is known before any of it is decoded.
 * @param {string} src
 * @returns {Promise<PictureFile>}
 * @throws {PictureError}
 */
export async function openPicture(src) {
  const response = await download(src);
  const damaged = () => Promise.reject(new PictureError("damaged", src));
  const { width, height, source } = await (VIDEO.test(src) ? firstFrame(src, response) : still(response)).catch(
    damaged,
  );
  if (!width || !height) return damaged();
  if (width * height > MOST_MEGAPIXELS * 1e6) throw new PictureError("enormous", src);
  return {
    width,
    height,
    async drawOn(context, placement) {
      const { a, b, c, d } = placement;
      const side = (/** @type {number} */ shown, /** @type {number} */ own) =>
        Math.max(1, Math.min(Math.round(shown), own, LONGEST_BITMAP_SIDE));
      const size = { resizeWidth: side(Math.hypot(a, b), width), resizeHeight: side(Math.hypot(c, d), height) };
      const bitmap = await createImageBitmap(source, { ...size, resizeQuality: "high" }).catch(damaged);
      context.setTransform(placement);
      context.drawImage(bitmap, 0, 0, 1, 1);
      bitmap.close();
    },
  };
}

/**
 * A browser lets a page read another site's picture only if that site allows it, and does not say why a fetch failed.
 * @param {string} src
 */
async function download(src) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  // A copy that the browser cached for an <img> may lack the header that allows it, so the second try is afresh.
  const response = await fetch(src, { signal })
    .catch(() => fetch(src, { signal, cache: "reload" }))
    .catch(() => undefined);
  if (response?.ok) return response;
  const isForeign = /^(https?:)?\/\//i.test(src) && !src.startsWith(`${location.origin}/`);
  throw new PictureError(!response && isForeign ? "foreign" : "missing", src);
}

/** @param {Response} response */
async function still(response) {
  const file = await response.blob();
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  await loaded(image, "load").finally(() => URL.revokeObjectURL(image.src));
  // A file is decoded off the page's own thread, where it holds up no roll. A drawing can only be read as an element.
  return { width: image.width, height: image.height, source: file.type.includes("svg") ? image : file };
}

/**
 * @param {string} src
 * @param {Response} response  It is given up, because the browser needs only the start of the file.
 */
async function firstFrame(src, response) {
  await response.body?.cancel();
  const settings = { crossOrigin: "anonymous", muted: true, preload: "auto", src };
  const video = Object.assign(document.createElement("video"), settings);
  try {
    await loaded(video, "loadeddata");
    // A browser may announce the data before it can hand a frame over. After a seek it always can.
    video.currentTime = 0;
    await loaded(video, "seeked");
    return { width: video.videoWidth, height: video.videoHeight, source: await createImageBitmap(video) };
  } finally {
    video.removeAttribute("src");
    video.load();
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} event
 */
function loaded(element, event) {
  return new Promise((resolve, reject) => {
    element.addEventListener(event, resolve);
    element.addEventListener("error", reject);
    AbortSignal.timeout(PATIENCE_MS).addEventListener("abort", reject);
  });
}

/**
 * Returns the name of each tile's picture, by the tile's id.
 * @param {Scene} scene
 * @returns {Record<string, string>}
 */
export function tileFilesOf(scene) {
  return Object.fromEntries(scene.tiles.map(tile => [tile.id, fileNameOf(tile.texture?.src ?? "")]));
}
