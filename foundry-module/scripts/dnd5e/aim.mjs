/** Whom the use of an activity is aimed at. Total cover refuses it against those, and against nobody else. */

import { targetedTokens, tokenOf } from "./tokens.mjs";

/** @import { Activity } from "./types.mjs" */

/** The kinds of activity that can be aimed at a creature. */
export const AIMED_TYPES = ["attack", "save", "damage", "heal", "utility"];

const CREATURES = ["ally", "enemy", "creature", "creatureOrObject", "any", "willing"];

/**
 * The targets that this use is surely meant for. Targets linger from earlier turns, and a wrong refusal is worse than
 * none, so anything with an area, on oneself or without a creature to aim at has none.
 * @param {Activity} activity
 */
export function aimedAt(activity) {
  const { type, item, range, target, consumption } = activity;
  const affects = target?.affects?.type ?? "";
  if (target?.template?.type || range?.units === "self" || affects === "self") return [];
  const targets = targetedTokens().filter(token => token.actor);
  if (type === "attack") return targets;
  // An activity that needs no slot follows up a spell that is cast already.
  if (item.type !== "spell" || consumption?.spellSlot === false) return [];
  const isHarmful = type === "save" || type === "damage";
  if (affects ? !CREATURES.includes(affects) : !isHarmful) return [];
  if (isHarmful || affects === "enemy") return targets;
  const side = tokenOf(activity.actor)?.disposition;
  const isHelpful = type === "heal" || affects === "ally" || affects === "willing";
  return isHelpful && targets.some(token => token.disposition !== side) ? [] : targets;
}
