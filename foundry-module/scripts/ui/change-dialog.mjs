import { tokenAt } from "../dnd5e/tokens.mjs";
import { degreeOf, notesOf } from "../rolls/notes.mjs";
import { override } from "../rolls/override.mjs";
import { degreeOptions } from "../shared/terms.mjs";
import { t } from "../shared/words.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field, select } from "./dom.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Degree } from "../shared/terms.mjs" */

/**
 * Change a finished roll's cover, with a reason, and perhaps keep it for the pair.
 * @param {ChatMessage} message
 * @param {Note} [note]  The GM picks among the roll's targets otherwise.
 */
export async function changeInDialog(message, note) {
  const notes = note ? [note] : notesOf(message);
  const targets = notes.map(({ id, scene, target }) => [id, tokenAt({ scene, token: target })?.name ?? "?"]);
  const form = await showForm(
    "Change.title",
    "Change.submit",
    field(t("Change.target"), select({ name: "note" }, targets, notes[0].id)),
    field(t("Change.degree"), select({ name: "degree" }, degreeOptions(), degreeOf(notes[0]))),
    field(t("Change.reason"), element("input", { type: "text", name: "reason" }), t("Change.reasonHint")),
    field(t("Change.keep"), element("input", { type: "checkbox", name: "keep" })),
  );
  const chosen = form && notesOf(message).find(({ id }) => id === textIn(form, "note"));
  if (!chosen) return;
  const degree = /** @type {Degree} */ (textIn(form, "degree"));
  await override(message, chosen, { degree, reason: textIn(form, "reason"), keep: form.has("keep") });
}
