/** What a GM is told without asking, each thing once. */

import { connection } from "../client/connection.mjs";
import { presence } from "../client/presence.mjs";
import { rulesOn } from "../cover/questions.mjs";
import { rivalModule } from "../dnd5e/neighbours.mjs";
import { t } from "../portable/words.mjs";
import { writtenNotes } from "../rolls/notes.mjs";
import { notify } from "../shared/notices.mjs";

/** @type {foundry.applications.ui.Notifications.Notification | undefined} Given since the table was last served. */
let warning;

export function withdrawWarning() {
  if (!presence.server || !warning) return;
  ui.notifications.remove(warning);
  warning = undefined;
}

/** @param {Combat} combat */
export function warnIfUnserved(combat) {
  if (combat.started && rulesOn(combat.scene ?? canvas.scene)) warnOfNoBridge();
}

/** @param {ChatMessage} message */
export function warnIfUnchecked(message) {
  if (writtenNotes(message).some(note => !note.outcome && !note.cause)) warnOfNoBridge();
}

/** A tab whose first try is still under way has nothing to tell yet. The notice stays until the bridge is back. */
function warnOfNoBridge() {
  if (!game.user.isGM || presence.server || !connection.failure || warning) return;
  const key = connection.failure === "unreachable" ? "Notice.bridgeOff" : "Notice.combat";
  warning = ui.notifications.warn(foundry.utils.escapeHTML(t(key)), { permanent: true });
}

export function warnOfRival() {
  const name = game.user.isGM && rivalModule();
  if (name) notify("warn", "Notice.rival", { name });
}
