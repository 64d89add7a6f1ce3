import { rulesOn } from "../cover/questions.mjs";
import { isMidisProvider, midiServices } from "../dnd5e/midi.mjs";
import { t } from "../portable/words.mjs";
import { logProvidedSaves } from "./midi-provider.mjs";
import { notesIn } from "./notes.mjs";

/** @import { Workflow } from "../dnd5e/types.mjs" */
/** @import { Note } from "./notes.mjs" */

/** @param {Note} note */
const gainedNothing = note => note.status === "unchecked" && !note.kept;

/**
 * midi-qol can hand a save to another module, or roll it for the player, in ways that never pass through us. Unless we
 * have given it cover as midi-qol's provider, the GM is told.
 * @param {Workflow} workflow
 */
export async function afterSaves(workflow) {
  const { saveActivity, saveResults = [] } = workflow;
  if (!saveActivity?.save?.ability.has("dex") || !rulesOn(canvas.scene)) return;
  const bare = saveResults
    .filter(roll => (roll.options?.midiChosenId ?? "dex") === "dex")
    .filter(roll => notesIn(roll).every(gainedNothing));
  const count = bare.length - logProvidedSaves(workflow).filter(note => !gainedNothing(note)).length;
  if (count <= 0) return;
  const advice = midiServices() && !isMidisProvider(workflow) ? [t("Card.chooseProvider")] : [];
  await ChatMessage.create({
    content: [t("Card.missedSaves", { count }), ...advice].join(" "),
    speaker: { alias: "Oslona" },
    whisper: game.users.filter(user => user.isGM).map(user => user.id),
  });
}
