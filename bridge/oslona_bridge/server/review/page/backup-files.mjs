/** A backup on its way between the bridge and the reader's own files. It may be far larger than one message. */

import { html } from "./dom.mjs";
import { base64Of } from "./files.mjs";
import { link } from "./link.mjs";

/** @import {Backup} from "./protocol.mjs" */

const PART_BYTES = 2 ** 19;
const KEEP_DOWNLOAD_MS = 600_000;

/**
 * Hands one of the bridge's backups to the browser's downloads.
 * @param {Backup} backup
 * @param {(done: number) => void} report
 */
export async function fetchBackup({ name, size }, report) {
  const parts = [];
  for (let offset = 0, text; (text = atob(await link.call("backup.read", { name, offset }))); offset += text.length) {
    // A browser may keep a Blob on the disk, and never does so with an array.
    parts.push(new Blob([Uint8Array.from(text, letter => letter.charCodeAt(0))]));
    report(offset / size);
  }
  const href = URL.createObjectURL(new Blob(parts, { type: "application/zip" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

/**
 * Sends a file to the bridge, and returns the id by which it can be restored.
 * @param {File} file
 * @param {(done: number) => void} report
 */
export async function sendBackup(file, report) {
  const upload = Array.from(crypto.getRandomValues(new Uint32Array(2)), it => it.toString(16).padStart(8, "0")).join("");
  let offset = 0;
  do {
    await link.call("backup.upload", { upload, offset, data: await base64Of(file.slice(offset, offset + PART_BYTES), file.name) });
    report(offset / (file.size || 1));
  } while ((offset += PART_BYTES) < file.size);
  return upload;
}
