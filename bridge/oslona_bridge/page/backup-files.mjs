/** A backup on its way between the bridge and the reader's own files. It may be far larger than one message. */

import { base64Of, bytesOf, downloadBlob } from "./files.mjs";
import { link } from "./link.mjs";

/** @import {Backup} from "./protocol.mjs" */

const PART_BYTES = 2 ** 19;

/**
 * Hands one of the bridge's backups to the browser's downloads.
 * @param {Backup} backup
 * @param {(done: number) => void} report
 */
export async function fetchBackup({ name, size }, report) {
  const parts = [];
  for (
    let offset = 0, bytes;
    (bytes = bytesOf(await link.call("backup.read", { name, offset }))).length;
    offset += bytes.length
  ) {
    // A browser may keep a Blob on the disk, and never does so with an array.
    parts.push(new Blob([bytes]));
    report(offset / size);
  }
  downloadBlob(name, new Blob(parts, { type: "application/zip" }));
}

/**
 * Sends a file to the bridge, and returns the id by which it can be restored.
 * @param {File} file
 * @param {(done: number) => void} report
 */
export async function sendBackup(file, report) {
  const upload = Array.from(crypto.getRandomValues(new Uint32Array(2)), it => it.toString(16).padStart(8, "0")).join(
    "",
  );
  let offset = 0;
  do {
    await link.call("backup.upload", {
      upload,
      offset,
      data: await base64Of(file.slice(offset, offset + PART_BYTES), file.name),
    });
    report(offset / (file.size || 1));
  } while ((offset += PART_BYTES) < file.size);
  return upload;
}
