/** An Oathbow ignores cover against one creature alone, so each question says whether its target is that one. */

import { enchantmentsOf, identifierOfEnchantment, isAmong } from "./identity.mjs";
import { actorOf } from "./tokens.mjs";

/** @import { ItemFacts } from "../shared/protocol.mjs" */
/** @import { Activity } from "./types.mjs" */

/** The id of "Attack Sworn Enemy" on the 2024 pack's own Oathbow. */
const SWORN_ATTACK = "wBvt7GZJkhTta6By";

/**
 * Returns the bow as the rules know it against its sworn enemy, or nothing for any other shot.
 * @param {Activity} activity
 * @param {TokenDocument} target
 * @returns {ItemFacts | undefined}
 */
export function oathbowAgainst(activity, target) {
  const { item } = activity;
  if (!isAmong(item, ["oathbow"]) || item.areEffectsSuppressed) return undefined;
  if (!isSwornAttack(activity) && !isMarkedBy(activity, target)) return undefined;
  return { id: item.id, name: item.name, identifiers: ["oathbow-against-its-sworn-enemy"] };
}

/**
 * The 2024 enchantment adds an attack to the bow that is for the sworn enemy alone.
 * @param {Activity} activity
 */
function isSwornAttack({ id, item, flags }) {
  const enchantment = enchantmentsOf(item).find(effect => effect.id === flags?.dnd5e?.dependentOn);
  return id === SWORN_ATTACK || (!!enchantment && identifierOfEnchantment(enchantment) === "oathbow");
}

/**
 * The 2024 bow marks its enemy with an effect of its own. The 2014 bow has none, so a mark that was set by hand counts
 * too. One from another item, such as Hunter's Mark, does not.
 * @param {Activity} activity
 * @param {TokenDocument} target
 */
function isMarkedBy({ item }, target) {
  const marks = actorOf(target)?.effects.filter(effect => effect.statuses.has("marked") && !effect.disabled) ?? [];
  return marks.some(({ origin }) => !origin || origin.startsWith(item.uuid));
}
