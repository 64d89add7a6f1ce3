/** Brings the maps' pictures to the bridge. They go from a GM's tab straight to it, and never through the relay. */

import { copyOf } from "../pictures/copies.mjs";
import { PictureError } from "../pictures/files.mjs";
import { maskOf, readMask } from "../pictures/masks.mjs";
import { addressOf, storeysOf } from "../pictures/storeys.mjs";
import { CallError, causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { report } from "../shared/guard.mjs";
import { notifyOnce } from "../shared/notices.mjs";
import { Code } from "../shared/protocol.mjs";
import { call, connection } from "./connection.mjs";
import { trimmed } from "./documents.mjs";
import { announceUnrecordedChange } from "./relay.mjs";
import { callOnScene } from "./searches.mjs";
import { isStreamed, streamChange } from "./stream.mjs";

/** @import { Copy } from "../pictures/copies.mjs" */
/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { TileMask } from "../shared/protocol.mjs" */

/** Questions pass between the parts of a file. With base64 a part is 256 KB. */
const PART_BYTES = 192 * 1024;
/** A scene must have been left alone for this long, so that a GM who is laying tiles does not send it for each one. */
const QUIET_MS = 2000;

/** @type {Promise<unknown>} The bridge takes one file at a time. */
let uploads = Promise.resolve();
/** @type {Promise<unknown>} */
let rounds = Promise.resolve();
let timer = 0;
/** @type {WeakMap<TileDocument, TileMask | undefined>} */
const streamedMasks = new WeakMap();

/**
 * Returns the storeys that the bridge sees in a scene, or if it cannot be asked, those that the scene declares.
 * @param {Scene} scene
 */
export async function currentStoreys(scene) {
  const named = await callOnScene("storeys", { scene: /** @type {string} */ (scene.id) }).catch(() => undefined);
  return storeysOf(scene, named);
}

/**
 * Sees to it that the bridge has the storey's picture as it is now.
 * @param {Storey} storey
 * @param {boolean} isAsked  Whether the GM waits for it. Files that could not be read are then tried again.
 * @returns {Promise<Copy | null>} Null if the storey shows no picture.
 */
export async function sendPicture(storey, isAsked) {
  /** @param {Copy | null} copy */
  const place = copy => callOnScene("picture.place", { ...addressOf(storey), picture: copy?.placed ?? null });
  const copy = await copyOf(storey, isAsked).catch(async error => {
    // Decisions must not be drawn on the picture that the storey had before.
    await place(null);
    throw error;
  });
  await inTurn(async () => (await place(copy)).missing && copy && upload(copy));
  return copy;
}

/** @param {Copy} copy  It is sent without being placed on any storey. */
export const uploadCopy = copy => inTurn(() => upload(copy));

/** @param {() => Promise<unknown>} send */
function inTurn(send) {
  const sent = uploads.then(send);
  uploads = sent.catch(() => {});
  return sent;
}

/** Sends, when the browser is next idle, whatever has changed in the pictures of the scenes that the bridge holds. */
export function sendPicturesSoon() {
  if (!connection.lease) return;
  clearTimeout(timer);
  timer = window.setTimeout(() => (rounds = rounds.then(sendAll).catch(report)), QUIET_MS);
}

async function sendAll() {
  const isInPlay = (/** @type {Scene} */ scene) => connection.lease && isStreamed(/** @type {string} */ (scene.id));
  for (const scene of game.scenes.filter(isInPlay)) {
    await sendMasks(scene);
    for (const storey of await currentStoreys(scene)) {
      await idle();
      if (isInPlay(scene)) await sendPicture(storey, false).then(copy => copy?.leftOut.slice(0, 1).forEach(warn), warn);
    }
  }
}

/** @param {Scene} scene */
async function sendMasks(scene) {
  for (const tile of scene.tiles.contents) await readMask(tile).catch(warn);
  const changed = scene.tiles.filter(tile => maskOf(tile) !== streamedMasks.get(tile));
  for (const tile of changed) {
    streamedMasks.set(tile, maskOf(tile));
    streamChange(scene, { collection: "tiles", id: /** @type {string} */ (tile.id), document: trimmed(tile) });
  }
  if (changed.length) announceUnrecordedChange();
}

/** Safari has no idle callbacks. */
async function idle() {
  if ("requestIdleCallback" in window)
    await new Promise(resolve => requestIdleCallback(resolve, { timeout: QUIET_MS }));
}

/** @param {Copy} copy */
async function upload({ placed: { hash }, file }) {
  for (let offset = 0; offset < file.size; offset += PART_BYTES) {
    const data = await base64Of(file.slice(offset, offset + PART_BYTES));
    await call("picture.put", { hash, size: file.size, offset, data });
  }
}

/**
 * @param {Blob} part
 * @returns {Promise<string>}
 */
function base64Of(part) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(part);
  });
}

/**
 * Tells the GM once. A bridge that has gone is no news worth a warning.
 * @param {unknown} error
 */
function warn(error) {
  const code = codeOf(error);
  if (code === UNREACHABLE || code === Code.NOT_FOUND) return;
  if (!(error instanceof PictureError || error instanceof CallError)) report(error);
  notifyOnce("warn", "Notice.picture", { cause: causeOf(error) });
}
