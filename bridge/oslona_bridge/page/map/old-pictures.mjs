/** The maps' pictures. They come through the page's socket, so nobody without its key can fetch one. */

import { isOutdated } from "../failures.mjs";
import { link } from "../link.mjs";

/** @type {Map<string, string>} The address of each picture that has been fetched, by its hash. */
const addresses = new Map();

/**
 * Returns an address that shows a picture, or nothing if the bridge no longer has it.
 * @param {string} hash
 */
export async function addressOf(hash) {
  try {
    if (!addresses.has(hash)) addresses.set(hash, URL.createObjectURL(await link.call("picture", { hash })));
  } catch (error) {
    if (!isOutdated(error)) throw error;
  }
  return addresses.get(hash);
}

/** @param {File} file */
export function isPicture({ name, type }) {
  return type.startsWith("image/") || /\.(png|jpe?g|webp|avif|gif|bmp)$/i.test(name);
}
