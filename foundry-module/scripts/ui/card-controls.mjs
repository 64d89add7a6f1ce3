/** The GM's part of a chat card. */

import { connection } from "../client/connection.mjs";
import { keptFor, keptOver, releaseDegree } from "../cover/kept.mjs";
import { allWindows, summariesIn } from "../dnd5e/cards.mjs";
import { degreeName, degreeOptions } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { degreeOf, notesOf, wasKept } from "../rolls/notes.mjs";
import { override } from "../rolls/override.mjs";
import { pairOf } from "../shared/ledger.mjs";
import { changeInDialog } from "./change-dialog.mjs";
import { button, element, select } from "./dom.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */

/**
 * Whether a save was rolled against an area that has no way to the creature, and the GM has not yet had their say.
 * @param {Note} note
 */
export function mayBeLeftOut({ outcome, save, change }) {
  return !!outcome?.sealed_off && !!save && !change;
}

/**
 * Returns the kept degree that a card can release. A save may have been rolled with one that was kept on an attack.
 * @param {Note} note
 */
export function keptOn(note) {
  return wasKept(note) ? keptOver(note, note.action) : keptFor(pairOf(note, note.action));
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 */
export function gmControls(message, note) {
  const set = (/** @type {Degree} */ degree) => override(message, note, { degree });
  const alternative = !note.change && note.outcome?.close_call && note.outcome.alternative;
  const options = [...(degreeOf(note) ? [] : [["", t("Card.choose")]]), ...degreeOptions()];
  const link = element("a", { "data-oslona-decision": note.id, target: "_blank", rel: "noreferrer" }, t("Card.review"));
  pointAtReview(link);
  const kept = keptOn(note);
  return [
    mayBeLeftOut(note) && button(t("Card.leaveOut"), () => override(message, note, { degree: "total", leftOut: true })),
    note.blocked && button(t("Card.allow"), () => set(note.change?.leftOut ? "total" : "three_quarters")),
    alternative && button(t("Card.makeIt", { degree: degreeName(alternative) }), () => set(alternative)),
    select({ "aria-label": t("Change.title"), change: ({ target }) => set(target.value) }, options, degreeOf(note)),
    kept && button(t("Card.release"), () => releaseDegree(kept.pair)),
    button(t("Card.more"), () => changeInDialog([{ message, note }])),
    link,
  ];
}

/** The chat log is drawn before the bridge is connected. */
export function refreshReviewLinks() {
  for (const link of allWindows().querySelectorAll("a[data-oslona-decision]"))
    pointAtReview(/** @type {HTMLAnchorElement} */ (link));
}

/**
 * The address holds a secret, so it is built here and never stored.
 * @param {HTMLAnchorElement} link
 */
function pointAtReview(link) {
  link.hidden = !connection.welcome;
  if (!connection.welcome) return;
  const origin = new URL(game.settings.get("oslona", "address")).origin.replace(/^ws/, "http");
  link.href = `${origin}${connection.welcome.review}&decision=${encodeURIComponent(link.dataset.oslonaDecision ?? "")}`;
}

/**
 * A roll without cover has nothing on its card, so its menu is the way to give it some.
 * @param {unknown} _log
 * @param {object[]} entries
 */
export function addMenuEntry(_log, entries) {
  const label = "OSLONA.Change.title";
  const icon = '<i class="fa-solid fa-shield-halved"></i>';
  const visible = (/** @type {HTMLElement} */ item) => game.user.isGM && notesOn(item).length > 0;
  const open = (/** @type {HTMLElement} */ item) => changeInDialog(notesOn(item));
  entries.push(
    game.release.generation < 14
      ? { name: label, icon, condition: visible, callback: open }
      : { label, icon, visible, onClick: (/** @type {Event} */ _event, /** @type {HTMLElement} */ item) => open(item) },
  );
}

/**
 * Returns the notes of a message in the chat log and of the saves that it sums up, each with its own message.
 * @param {HTMLElement} item
 */
function notesOn(item) {
  const messages = [game.messages.get(item.dataset.messageId ?? ""), ...summariesIn(item).map(it => it.message)];
  return messages.flatMap(message => (message ? notesOf(message).map(note => ({ message, note })) : []));
}
