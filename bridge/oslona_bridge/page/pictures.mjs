/** The maps' pictures. They come through the page's socket, so nobody without its key can fetch one. */

import { because, Failure } from "./failures.mjs";
import { base64Of, bytesOf } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";

/** @import {Changed} from "./protocol.mjs" */

const PART_BYTES = 2 ** 20;

/** @type {Map<string, string>} The address of each picture that has been fetched, by its hash. */
const addresses = new Map();

/**
 * Returns an address that shows a picture, or nothing if the bridge no longer has it.
 * @param {string} hash
 */
export async function addressOf(hash) {
  const preview = addresses.has(hash) ? null : await link.call("picture", { hash });
  if (preview) {
    const bytes = bytesOf(preview.base64);
    addresses.set(hash, URL.createObjectURL(new Blob([bytes], { type: preview.media_type })));
  }
  return addresses.get(hash);
}

/** @param {File} file */
export function isPicture({ name, type }) {
  return type.startsWith("image/") || /\.(png|jpe?g|webp|avif|gif|bmp)$/i.test(name);
}

/**
 * Gives the open storey the picture that is in a file. Returns nothing for a scene file that has none after all.
 * @param {File} file
 * @param {boolean} embedded  Whether it is a scene file with the picture inside.
 * @param {() => boolean} isWanted  It turns false if another scene is opened meanwhile, which ends the sending.
 * @returns {Promise<Changed | null>}
 */
export async function sendPicture(file, embedded, isWanted) {
  if (!file.size) throw new Failure(because(t("error.picture_unreadable")));
  let changed = null;
  for (let offset = 0; offset < file.size; offset += PART_BYTES) {
    const data = await base64Of(file.slice(offset, offset + PART_BYTES), file.name);
    if (!isWanted()) return null;
    changed = await link.call("bench.picture", { size: file.size, offset, data, embedded });
  }
  return changed;
}
