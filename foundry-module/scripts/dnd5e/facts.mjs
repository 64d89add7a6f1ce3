/** What cover needs to know of an actor and its items. What they mean is the bridge's business. */

import { DEGREES } from "../portable/palette.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { ACTOR_FLAGS, pickFlags } from "./foreign-fields.mjs";
import { identifiersOf } from "./identity.mjs";
import { flagFeatures } from "./neighbours.mjs";
import { actorOf } from "./tokens.mjs";

/** @import { ActorFacts, ItemFacts } from "../shared/protocol.mjs" */
/** @import { Actor5e, Item5e } from "./types.mjs" */

const ITEM_FLAGS = ["feature", "ignores", "noClearPath", "spreads"];

/**
 * @param {Actor5e} actor
 * @param {string[]} known  The identifiers of the items that the rules know.
 * @returns {ActorFacts}
 */
export function actorFacts(actor, known) {
  const items = actor.items.map(item => itemFacts(item, known)).filter(facts => facts !== null);
  const ac = actor.system.attributes?.ac;
  const creatureType = actor.system.details?.type;
  const speeds = speedsOf(actor);
  return {
    type: actor.type,
    size: actor.system.traits?.size ?? null,
    hp: actor.system.attributes?.hp?.value ?? null,
    fixed_ac: (ac?.calc === "flat" ? ac.flat : ac?.override) ?? null,
    custom_type: (creatureType?.value === "custom" && creatureType.custom) || "",
    statuses: statusesOf(actor),
    can_fly: speeds ? Number(speeds.fly) > 0 : null,
    player_owned: actor.hasPlayerOwner,
    items: [...items, ...flagFeatures(actor)],
    flags: pickFlags(actor.flags, ACTOR_FLAGS),
  };
}

/**
 * Returns an actor's speeds with their units. dnd5e 6 keeps them one level deeper than 5.
 * @param {Actor5e} actor
 */
function speedsOf(actor) {
  const movement = actor.system.attributes?.movement;
  return movement?.speeds ? { ...movement.speeds, units: movement.units, hover: movement.hover } : movement;
}

/**
 * Returns the speed in feet that the token moves at, if its actor has any. One that hovers or cannot walk uses another.
 * @param {TokenDocument} token
 */
export function speedOf(token) {
  const actor = actorOf(token);
  const { walk, fly, swim, hover, units } = (actor && speedsOf(actor)) ?? {};
  const isAloft = hover || ["flying", "hovering"].some(it => actor?.statuses.has(it));
  const speed = (isAloft && fly) || walk || fly || swim || walk;
  return typeof speed === "number"
    ? dnd5e.utils.convertLength(speed, units ?? "ft", "ft", { strict: false })
    : undefined;
}

/**
 * @param {Item5e} item
 * @param {string[]} known  The identifiers of the items that the rules know.
 * @returns {ItemFacts | null} Null for an item that has nothing to do with cover.
 */
export function itemFacts(item, known) {
  const identifiers = identifiersOf(item);
  const set = ITEM_FLAGS.map(key => [key, item.flags.oslona?.[key]]).filter(([, value]) => value);
  if (item.system.activities?.some(activity => !!activity.midiProperties?.ignoreFullCover))
    set.push(["noClearPath", true]);
  // dnd5e knows this property only while Simple Cover 5e is on, but the item keeps it.
  const ignoresCover = [item, sourceOf(item)].some(({ system }) =>
    Array.from(system.properties ?? []).includes("ignoreCover"),
  );
  if (!set.length && !ignoresCover && !identifiers.some(identifier => known.includes(identifier))) return null;
  return {
    id: item.id,
    name: item.name,
    identifiers,
    edition: editionOf(item),
    active: !item.areEffectsSuppressed,
    flags: Object.fromEntries(set),
    ignores_cover: ignoresCover,
  };
}

/** @param {Item5e} item */
function editionOf(item) {
  const rules = item.system.source?.rules;
  if (rules === "2014" || rules === "2024") return rules;
  return game.settings.get("dnd5e", "rulesVersion") === "legacy" ? "2014" : "2024";
}

/**
 * An effect may set cover as a number and no status. It counts like the status.
 * @param {Actor5e} actor
 */
function statusesOf(actor) {
  const cover = actor.system.attributes?.ac?.cover ?? 0;
  const implied =
    cover >= DEGREES.three_quarters.bonus ? ["coverThreeQuarters"] : cover >= DEGREES.half.bonus ? ["coverHalf"] : [];
  return [...new Set([...actor.statuses, ...implied])].sort();
}
