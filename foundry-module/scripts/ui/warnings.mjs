/** What a GM is told without asking, each thing once. */

import { presence } from "../client/presence.mjs";
import { rulesOn } from "../cover/questions.mjs";
import { rivalModule } from "../dnd5e/neighbours.mjs";
import { notify } from "../shared/notices.mjs";

/** @type {WeakSet<Combat>} */
const warned = new WeakSet();

/** @param {Combat} combat */
export function warnIfUnserved(combat) {
  if (!game.user.isGM || !combat.started || presence.server || warned.has(combat)) return;
  if (!rulesOn(combat.scene ?? canvas.scene)) return;
  warned.add(combat);
  notify("warn", "Notice.combat");
}

export function warnOfRival() {
  const name = game.user.isGM && rivalModule();
  if (name) notify("warn", "Notice.rival", { name });
}
