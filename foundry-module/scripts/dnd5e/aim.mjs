/**
 * Whom the use of an activity is aimed at. Total cover refuses it against those, and against nobody else.
 *
 * Targets linger from earlier turns, and a wrong refusal is worse than none. So a use counts as aimed only if the
 * shape of its data leaves no doubt, which holds for paid and homebrew spells too. Two lists name the spells whose
 * shape misleads.
 */

import { isAmong, isSpell } from "./identity.mjs";
import { isFollowUp, leaps } from "./origins.mjs";
import { targetedTokens, tokenOf } from "./tokens.mjs";

/** @import { Activity } from "./types.mjs" */

/** The kinds of activity that can be aimed at a creature. */
export const AIMED_TYPES = ["attack", "save", "damage", "heal", "utility"];

/** What an activity affects if its target need not agree, and if it must. */
const ANYONE = ["creature", "creatureOrObject", "any", "enemy"];
const FRIENDS = ["ally", "willing"];

/** With these units of range, the caster needs no path to the target, or the data does not say. */
const PATHLESS_RANGES = ["self", "any", "spec"];

/** These spells are cast on enemies, but roll nothing, so their data is that of Bless. */
const HOSTILE_WITHOUT_A_ROLL = [
  "counterspell",
  "dispel-magic",
  "hex",
  "hunters-mark",
  "maze",
  "power-word-kill",
  "power-word-stun",
  "telekinesis",
];

/** These spells allow a save, but are as often cast on oneself, a friend or a thing. */
const HARMLESS_DESPITE_A_SAVE = [
  "animal-messenger",
  "antipathy-sympathy",
  "detect-thoughts",
  "enlarge-reduce",
  "levitate",
  "plane-shift",
  "polymorph",
  "resilient-sphere",
  "seeming",
  "true-polymorph",
];

/**
 * Returns those of its targets that a use is surely meant for, which may be none.
 * @param {Activity} activity
 * @param {TokenDocument[]} [given]  An automated use has targets of its own, and any other has the user's.
 * @returns {TokenDocument[]}
 */
export function aimedAt(activity, given = targetedTokens()) {
  const targets = given.filter(token => token.actor);
  if (activity.type === "attack") return attacksAtOnce(activity) ? targets : [];
  if (activity.target?.template?.type || !isCastAlongAPath(activity)) return [];
  // Only one of the targets needs a path from the caster.
  if (leaps(activity) && targets.length > 1) return [];
  return isHostile(activity) || healsFriends(activity, targets) ? targets : [];
}

/**
 * Some spells with an attack, such as Flame Blade, only make the means to attack with. They are cast whatever is
 * targeted, and the attack roll itself can still be refused.
 * @param {Activity} activity
 */
function attacksAtOnce(activity) {
  if (!isSpell(activity.item)) return true;
  const affects = affected(activity);
  return affects ? ANYONE.includes(affects) : activity.range?.units !== "self";
}

/** @param {Activity} activity */
function isCastAlongAPath(activity) {
  return isSpell(activity.item) && !isFollowUp(activity) && !PATHLESS_RANGES.includes(activity.range?.units ?? "");
}

/** @param {Activity} activity */
function isHostile(activity) {
  const { type, item, range } = activity;
  if (!ANYONE.includes(affected(activity))) return false;
  if (affected(activity) === "enemy" || isAmong(item, HOSTILE_WITHOUT_A_ROLL)) return true;
  if (type === "save") return !isAmong(item, HARMLESS_DESPITE_A_SAVE);
  // A harmful touch has an attack or a save. One with damage alone, such as Revivify, is healing in older data.
  return type === "damage" && range?.units !== "touch";
}

/**
 * @param {Activity} activity
 * @param {TokenDocument[]} targets
 */
function healsFriends(activity, targets) {
  if (activity.type !== "heal" || ![...ANYONE, ...FRIENDS].includes(affected(activity))) return false;
  const side = tokenOf(activity.actor)?.disposition;
  return targets.every(token => token.disposition === side);
}

/** @param {Activity} activity */
function affected(activity) {
  return activity.target?.affects?.type ?? "";
}
