/** Notes on decisions save themselves. The browser keeps each until the bridge has it, so nothing typed is lost. */

import { isOutdated } from "../failures.mjs";
import { link } from "../link.mjs";
import { notify } from "../notices.mjs";
import { t } from "../portable/words.mjs";

const STORED = "oslona.note.";
/** A note whose decision has left the log waits under this key, in case a restore brings the decision back. */
const STRANDED = "oslona.stranded-note.";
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
  localStorage.removeItem(STRANDED + decision);
  clearTimeout(timer);
  timer = setTimeout(saveNotes, PAUSE_MS);
}

/** Sends every note that waits. Without the bridge they go on waiting, and it is called again when that is back. */
export async function saveNotes() {
  clearTimeout(timer);
  const keys = Object.keys(localStorage).filter(key => key.startsWith(STORED) || key.startsWith(STRANDED));
  if (link.isOpen) await Promise.all(keys.map(save));
}

/** @param {string} key */
async function save(key) {
  const isStranded = key.startsWith(STRANDED);
  const [id, note] = [key.slice((isStranded ? STRANDED : STORED).length), localStorage.getItem(key) ?? ""];
  try {
    await link.call("mark", { id, note });
  } catch (error) {
    if (!isOutdated(error)) throw error;
    if (isStranded) return;
    if (note) {
      localStorage.setItem(STRANDED + id, note);
      notify(t("detail.note_stranded", { note }));
    }
  }
  if (localStorage.getItem(key) === note) localStorage.removeItem(key);
}
