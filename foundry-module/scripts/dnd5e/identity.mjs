/** Which spell or magic item an item is. Its own identifier does not always say. */

/** @import { Item5e } from "./types.mjs" */

/** An enchantment keeps the id that it has in dnd5e's pack, which tells it even when its name is translated. */
const ENCHANTMENTS = new Map([
  ["UaQkN55ZMKSt9LGT", "wand-of-the-war-mage-1"],
  ["jqNFw2MJ4B1HG257", "wand-of-the-war-mage-2"],
  ["kejXxpJFzlSWcpm1", "wand-of-the-war-mage-3"],
  ["L4ylYIFxr0vdht6M", "oathbow"],
]);

/**
 * Returns every identifier that the item answers to: its own, that of its untranslated name, that of the spell on a
 * scroll, and those of its enchantments. The 2024 magic items are plain ones with an enchantment.
 * @param {Item5e} item
 * @returns {string[]}
 */
export function identifiersOf(item) {
  const original = item.flags.babele?.originalName;
  // dnd5e names a scroll "Spell Scroll: Fireball", and keeps no other trace of the spell.
  const spellOnScroll = isScroll(item) ? item.name.split(":").at(-1) : undefined;
  const names = [original, spellOnScroll].filter(name => typeof name === "string");
  return [item.identifier, ...names.map(slugOf), ...enchantmentsOf(item).map(identifierOfEnchantment)];
}

/**
 * Returns the enchantments that are in force on an item.
 * @param {Item5e} item
 */
export function enchantmentsOf(item) {
  return item.effects.filter(effect => !!effect.isAppliedEnchantment && !effect.disabled);
}

/** @param {{id: string, name: string}} enchantment */
export function identifierOfEnchantment({ id, name }) {
  return ENCHANTMENTS.get(id) ?? slugOf(name);
}

/**
 * Whether the item is one of those in a list of identifiers.
 * @param {Item5e} item
 * @param {string[]} identifiers
 */
export function isAmong(item, identifiers) {
  return identifiersOf(item).some(identifier => identifiers.includes(identifier));
}

/**
 * Whether using the item casts a spell. A wand or a staff casts through a copy of the spell, which is a spell itself.
 * @param {Item5e} item
 */
export function isSpell(item) {
  return item.type === "spell" || isScroll(item);
}

/** @param {Item5e} item */
function isScroll(item) {
  return item.type === "consumable" && item.system.type?.value === "scroll";
}

/** @param {string} name */
function slugOf(name) {
  return name.slugify({ strict: true });
}
