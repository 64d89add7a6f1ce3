import { keepDegree, keptFor, releaseDegree } from "../cover/kept.mjs";
import { tokenAt } from "../dnd5e/tokens.mjs";
import { degreeOptions } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { logReason } from "../rolls/log.mjs";
import { degreeOf, notesOf } from "../rolls/notes.mjs";
import { override } from "../rolls/override.mjs";
import { reasonFor } from "../rolls/private-reasons.mjs";
import { pairOf } from "../shared/ledger.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field, select } from "./dom.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */

/** @typedef {{degree: Degree | "", reason: string, keep: boolean}} Fields  A roll that cover did not touch has no degree. */

/**
 * Changes a finished roll's cover or its reason, and keeps or releases the degree for the pair. Only what the GM has
 * altered is written, since another GM may change the rest while the dialog is open.
 * @param {Array<{message: ChatMessage, note: Note}>} choices  The GM picks one of these targets.
 */
export async function changeInDialog(choices) {
  const notes = choices.map(choice => choice.note);
  const shown = notes.map(fieldsOf);
  const targets = notes.map(({ id, scene, target }, index) => [
    id,
    tokenAt({ scene, token: target })?.name ?? t("Card.target", { number: index + 1 }),
  ]);
  // Foundry builds a dialog from its content's markup, which loses our listeners. So this one is on the document.
  const marker = foundry.utils.randomID();
  const showChosen = (/** @type {Event} */ event) => {
    const list = /** @type {HTMLSelectElement} */ (event.target);
    if (list.dataset?.oslonaTargets !== marker) return;
    list.form?.querySelector(".oslona-change")?.replaceWith(fieldsFor(shown[list.selectedIndex]));
  };
  document.addEventListener("change", showChosen, { capture: true });
  const form = await showForm(
    "Change.title",
    "Change.submit",
    field(t("Change.target"), select({ name: "note", "data-oslona-targets": marker }, targets, notes[0].id)),
    fieldsFor(shown[0]),
  ).finally(() => document.removeEventListener("change", showChosen, { capture: true }));
  if (!form) return;
  const index = notes.findIndex(({ id }) => id === textIn(form, "note"));
  const [{ message }, { id }, before] = [choices[index], notes[index], shown[index]];
  const note = notesOf(message).find(it => it.id === id) ?? notes[index];
  const pair = pairOf(note, note.action);
  const degree = /** @type {Fields["degree"]} */ (textIn(form, "degree"));
  const [reason, keep] = [textIn(form, "reason"), form.has("keep")];
  if (reason !== before.reason) await logReason(id, reason);
  if (degree && degree !== before.degree) {
    await override(message, note, { degree, keep: keep || before.keep ? keep : undefined });
  } else if (keep !== before.keep) {
    await (keep ? keepDegree(pair, degreeOf(note) ?? "none", id) : releaseDegree(pair));
  }
}

/**
 * @param {Note} note
 * @returns {Fields}
 */
function fieldsOf(note) {
  const degree = note.status === "advised" ? note.change?.degree : degreeOf(note);
  return { degree: degree ?? "", reason: reasonFor(note.id), keep: !!keptFor(pairOf(note, note.action)) };
}

/** @param {Fields} fields */
function fieldsFor({ degree, reason, keep }) {
  const options = [...(degree ? [] : [["", t("Change.asRolled")]]), ...degreeOptions()];
  return element(
    "div",
    { class: "oslona-change" },
    field(t("Change.degree"), select({ name: "degree" }, options, degree)),
    field(
      t("Change.reason"),
      element("input", { type: "text", name: "reason", value: reason }),
      t("Change.reasonHint"),
    ),
    field(t("Change.keep"), element("input", { type: "checkbox", name: "keep", checked: keep })),
  );
}
