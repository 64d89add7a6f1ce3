/** What a GM is told without asking, each thing once. */

import { rulesOn } from "../cover/questions.mjs";
import { rivalModule } from "../dnd5e/neighbours.mjs";
import { presence } from "../relay/presence.mjs";
import { notify } from "./wording.mjs";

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
