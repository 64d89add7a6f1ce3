import { rulesOn } from "../cover/questions.mjs";
import { t } from "../portable/words.mjs";
import { notesIn } from "./notes.mjs";

/** @import { Activity, D20Roll } from "../dnd5e/types.mjs" */

/**
 * midi-qol can hand a save to another module, or roll it for the player, in ways that never pass through us.
 * @param {{saveActivity?: Activity, saveResults?: D20Roll[]}} workflow
 */
export async function warnOfMissedSaves({ saveActivity, saveResults = [] }) {
  if (!saveActivity?.save?.ability.has("dex") || !rulesOn(canvas.scene)) return;
  const missed = saveResults
    .filter(roll => (roll.options?.midiChosenId ?? "dex") === "dex")
    .filter(roll => notesIn(roll).every(note => note.status === "unchecked" && !note.kept));
  if (!missed.length) return;
  await ChatMessage.create({
    content: t("Card.missedSaves", { count: missed.length }),
    speaker: { alias: "Oslona" },
    whisper: game.users.filter(user => user.isGM).map(user => user.id),
  });
}
