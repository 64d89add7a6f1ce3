/** Notes on decisions save themselves. The browser keeps each until the bridge has it, so nothing typed is lost. */

import { field } from "../controls.mjs";
import { link } from "../link.mjs";
import { isOutdated, notify } from "../notices.mjs";
import { html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {Row} from "../protocol.mjs" */
/** @typedef {{isCurrent: boolean, outdate: () => void}} Source  The Loading that a row came from. */

const STORED = "oslona.note.";
/** A note whose decision has left the log waits under this key, in case a restore brings the decision back. */
const STRANDED = "oslona.stranded-note.";
const PAUSE_MS = 700;

let timer = 0;
/** @type {{id: string, note: string, source: Source} | undefined} The note in the field. */
let shown;

for (const news of ["open", "replaced"]) link.on(news, saveNotes);
addEventListener("pagehide", saveNotes);

/**
 * @param {Row} row
 * @param {Source} source
 */
export function noteField({ id, note: logged }, source) {
  const unsaved = localStorage.getItem(STORED + id);
  // A row that was read before the last note was saved must not undo that note.
  if (unsaved !== null || source.isCurrent || shown?.id !== id) shown = { id, note: unsaved ?? logged ?? "", source };
  const input = (/** @type {{target: HTMLTextAreaElement}} */ event) => keepNote(id, event.target.value);
  const box = html("textarea", { rows: 2, maxlength: 2000, value: shown.note, input, change: saveNotes });
  const status = unsaved === null ? shown.note && t("detail.saved") : t(link.isOpen ? "detail.saving" : "detail.kept");
  return [field(t("detail.note"), box), html("small", { role: "status" }, status)];
}

/**
 * Takes a note as it is being typed, and saves it once the typing pauses.
 * @param {string} decision
 * @param {string} note
 */
function keepNote(decision, note) {
  if (shown?.id === decision) shown.note = note;
  localStorage.setItem(STORED + decision, note);
  localStorage.removeItem(STRANDED + decision);
  clearTimeout(timer);
  timer = setTimeout(saveNotes, PAUSE_MS);
}

/** Sends every note that waits. Without the bridge they go on waiting, and it is called again when that is back. */
async function saveNotes() {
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
    shown?.source.outdate();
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
