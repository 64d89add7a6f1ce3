import { ACTIVITIES } from "./activities.mjs";
import { Actor5e } from "./actor.mjs";
import { ChatMessage5e } from "./chat.mjs";
import { D20Roll } from "./dice.mjs";
import { ActiveEffect5e, Item5e } from "./item.mjs";
import { isSix } from "./version.mjs";

const FEET = { ft: 1, m: 10 / 3 };

export function installDnd5e() {
  Object.assign(CONFIG, {
    ActiveEffect: { documentClass: ActiveEffect5e },
    Actor: { documentClass: Actor5e },
    Item: { documentClass: Item5e },
    ChatMessage: { documentClass: ChatMessage5e },
    DND5E: {
      activityTypes: Object.fromEntries(
        Object.entries(ACTIVITIES).map(([type, documentClass]) => [type, { documentClass }]),
      ),
    },
  });
  CONFIG.Dice.D20Roll = D20Roll;
  globalThis.dnd5e = { utils: { convertLength: (value, from, to) => (value * (FEET[from] ?? 1)) / (FEET[to] ?? 1) } };
  const defaults = { rulesVersion: "modern", attackRollVisibility: "none", challengeVisibility: "player" };
  for (const [key, value] of Object.entries(defaults))
    game.settings.register("dnd5e", key, { scope: "world", default: value });
  if (isSix()) game.settings.register("dnd5e", "chatCardSummary", { scope: "client", default: true });
}
