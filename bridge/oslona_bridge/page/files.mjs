/** Files that go out of the page, and files that come in. */

import { html } from "./dom.mjs";
import { because, Failure } from "./failures.mjs";
import { t } from "./language.mjs";

const LARGE = 2 ** 21;
const LARGEST = 45 * 2 ** 20;

/** A large file may wait this long while the reader chooses where to save it. */
const KEEP_DOWNLOAD_MS = 600_000;

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  // Excel needs the byte-order mark to read Polish letters.
  downloadBlob(name, new Blob([name.endsWith(".csv") ? "\ufeff" : "", text]));
}

/**
 * @param {string} name
 * @param {Blob} blob
 */
export function downloadBlob(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
}

/**
 * A scene file as base64, without the picture that a Universal VTT file embeds.
 * @param {File} file
 * @returns {Promise<string>}
 */
export async function encoded(file) {
  const bytes = file.size > LARGE && (await file.arrayBuffer().catch(() => Promise.reject(unreadable(file.name))));
  const blob = bytes ? withoutPicture(file, new Uint8Array(bytes)) : file;
  if (blob.size > LARGEST) throw new Failure(because(t("bench.too_large")));
  return base64Of(blob, file.name);
}

/**
 * @param {Blob} blob
 * @param {string} name  That of the file that it is a part of.
 * @returns {Promise<string>}
 */
export function base64Of(blob, name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = () => reject(unreadable(name));
    reader.readAsDataURL(blob);
  });
}

/** @param {string} name */
function unreadable(name) {
  return new Failure(because(t("bench.unreadable", { name })));
}

/**
 * @param {File} file
 * @param {Uint8Array} bytes
 */
function withoutPicture(file, bytes) {
  const quote = '"'.charCodeAt(0);
  for (let start = bytes.indexOf(quote), end; start >= 0 && (end = bytes.indexOf(quote, start + 1)) >= 0; start = end) {
    const isPicture =
      end - start > LARGE / 2 &&
      /"image"\s*:\s*$/.test(new TextDecoder().decode(bytes.subarray(Math.max(0, start - 20), start)));
    if (isPicture) return new Blob([file.slice(0, start + 1), file.slice(end)]);
  }
  return file;
}
