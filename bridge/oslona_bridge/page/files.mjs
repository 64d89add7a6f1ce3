/** Hands files to the browser's downloads. */

import { html } from "./dom.mjs";

/** A large file may wait this long while the reader chooses where to save it. */
const KEEP_DOWNLOAD_MS = 600_000;

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
