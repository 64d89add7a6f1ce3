/** Where an effect that has no area of its own comes from. The shape of its data decides, and two lists correct that. */

import { isAmong, isSpell } from "./identity.mjs";
import { findRows, isRowOf } from "./rows.mjs";
import { actorOf, isKnown } from "./tokens.mjs";

/** @import { Activity, Card, Item5e } from "./types.mjs" */

/** These act from a place of their own, though their data is that of a ray from the caster. */
const PLACED_APART = [
  "glyph-of-warding",
  "hunting-trap",
  "lightning-storm",
  "lightning-strike",
  "ring-of-shooting-stars",
  "sphere-of-annihilation",
  "wand-of-wonder",
];

/** These strike one target, and leap from there to the others. */
const LEAPING = ["chain-lightning"];

/**
 * Whether the activity follows up a spell that is cast already, as its need of no slot shows.
 * @param {Activity} activity
 */
export function isFollowUp({ item, consumption }) {
  return isSpell(item) && consumption?.spellSlot === false;
}

/**
 * Whether the effect comes from something other than its caster, such as a wall of thorns, a sphere or a trap.
 * @param {Activity} activity
 */
export function startsElsewhere(activity) {
  const { item, range, target } = activity;
  const hasNoRange = range?.units === "any" || range?.units === "spec";
  const conjures = isSpell(item) && target?.affects?.type === "space";
  return hasNoRange || conjures || isFollowUp(activity) || isAmong(item, PLACED_APART);
}

/** @param {Activity} activity */
export function leaps({ item }) {
  return isAmong(item, LEAPING);
}

/**
 * Returns the token that was targeted first when the card was posted.
 * @param {Card} card
 * @param {Scene} scene
 * @returns {TokenDocument | undefined}
 */
export function firstTarget(card, scene) {
  const row = findRows(card)?.rows[0];
  return row && theOnly(scene.tokens.filter(token => isRowOf(row, token)));
}

/**
 * Returns the token that an item has summoned to this scene.
 * @param {Item5e} item
 * @param {Scene} scene
 * @returns {TokenDocument | undefined}
 */
export function summonedToken(item, scene) {
  return theOnly(scene.tokens.filter(token => actorOf(token)?.flags.dnd5e?.summon?.origin === item.uuid));
}

/**
 * Of several tokens, none is guessed. Nor is one given that this user may not know of.
 * @param {TokenDocument[]} tokens
 */
function theOnly(tokens) {
  return tokens.length === 1 && isKnown(tokens[0]) ? tokens[0] : undefined;
}
