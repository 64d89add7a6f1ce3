import { keptFor } from "../cover/kept.mjs";
import { tokenAt } from "../dnd5e/tokens.mjs";
import { degreeOptions } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { degreeOf, notesOf } from "../rolls/notes.mjs";
import { override } from "../rolls/override.mjs";
import { reasonFor } from "../rolls/private-reasons.mjs";
import { pairOf } from "../shared/ledger.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field, select } from "./dom.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */

/**
 * Changes a finished roll's cover, with a reason, and keeps or releases the degree for the pair.
 * @param {Array<{message: ChatMessage, note: Note}>} choices  The GM picks one of these targets.
 */
export async function changeInDialog(choices) {
  const notes = choices.map(choice => choice.note);
  const targets = notes.map(({ id, scene, target }) => [id, tokenAt({ scene, token: target })?.name ?? "?"]);
  // Foundry builds a dialog from its content's markup, which loses our listeners. So this one is on the document.
  const marker = foundry.utils.randomID();
  const showChosen = (/** @type {Event} */ event) => {
    const list = /** @type {HTMLSelectElement} */ (event.target);
    if (list.dataset?.oslonaTargets !== marker) return;
    list.form?.querySelector(".oslona-change")?.replaceWith(fieldsFor(notes[list.selectedIndex]));
  };
  document.addEventListener("change", showChosen, { capture: true });
  const form = await showForm(
    "Change.title",
    "Change.submit",
    field(t("Change.target"), select({ name: "note", "data-oslona-targets": marker }, targets, notes[0].id)),
    fieldsFor(notes[0]),
  ).finally(() => document.removeEventListener("change", showChosen, { capture: true }));
  if (!form) return;
  const { message, note } = choices.find(choice => choice.note.id === textIn(form, "note")) ?? choices[0];
  const degree = /** @type {Degree} */ (textIn(form, "degree"));
  // Another GM may have changed it while the dialog was open.
  const current = notesOf(message).find(({ id }) => id === note.id) ?? note;
  await override(message, current, { degree, reason: textIn(form, "reason"), keep: form.has("keep") });
}

/** @param {Note} note */
function fieldsFor(note) {
  const reason = element("input", { type: "text", name: "reason", value: reasonFor(note.id) });
  const isKept = !!keptFor(pairOf(note, note.action));
  return element(
    "div",
    { class: "oslona-change" },
    field(t("Change.degree"), select({ name: "degree" }, degreeOptions(), degreeOf(note))),
    field(t("Change.reason"), reason, t("Change.reasonHint")),
    field(t("Change.keep"), element("input", { type: "checkbox", name: "keep", checked: isKept })),
  );
}
