/** Notes on decisions save themselves. The browser keeps each until the bridge has it, so nothing typed is lost. */

import { Failure } from "./failures.mjs";
import { link } from "./link.mjs";
import { Code } from "./protocol.mjs";

const STORED = "oslona.note.";
const PAUSE_MS = 700;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/**
 * Returns what was typed for a decision and is not in the log yet, or null.
 * @param {string} decision
 */
export function unsavedNote(decision) {
  return localStorage.getItem(STORED + decision);
}

/**
 * Takes a note as it is being typed, and saves it once the typing pauses.
 * @param {string} decision
 * @param {string} note
 */
export function keepNote(decision, note) {
  localStorage.setItem(STORED + decision, note);
  clearTimeout(timer);
  timer = setTimeout(saveNotes, PAUSE_MS);
}

/** Sends every note that waits. Without the bridge they go on waiting, and it is called again when that is back. */
export async function saveNotes() {
  clearTimeout(timer);
  const decisions = Object.keys(localStorage).flatMap(key =>
    key.startsWith(STORED) ? [key.slice(STORED.length)] : [],
  );
  if (link.isOpen) await Promise.all(decisions.map(save));
}

/** @param {string} id */
async function save(id) {
  const note = unsavedNote(id) ?? "";
  await link.call("mark", { id, note }).catch(error => {
    // A decision that has been deleted needs no note.
    if (!(error instanceof Failure && error.number === Code.NOT_FOUND)) throw error;
  });
  if (unsavedNote(id) === note) localStorage.removeItem(STORED + id);
}
