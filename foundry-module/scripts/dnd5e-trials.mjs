/** The self-test's trials of dnd5e's spells, areas and windows. Each looks at what this world happens to have. */

import { summariesIn } from "./dnd5e/cards.mjs";
import { skillOf } from "./dnd5e/combat.mjs";
import { isSpell } from "./dnd5e/identity.mjs";
import { midiServices, tokensIn } from "./dnd5e/midi.mjs";
import { hasMidi } from "./dnd5e/neighbours.mjs";
import { actorOf } from "./dnd5e/tokens.mjs";
import { sourceOf } from "./shared/documents.mjs";

/** @import { Card, Workflow } from "./dnd5e/types.mjs" */

/** Each gives true, what is wrong, or undefined if it cannot be tried now. */
export const DND5E_TRIALS = {
  "Spells say their range, their target and whether they need a slot": trySpells,
  "Enchantments say whether they are applied": tryEnchantments,
  "Summoned tokens name their item": trySummons,
  "The newest placed area knows its card": tryNewestArea,
  "The newest card with an area has the button that places it": tryPlaceButton,
  "A save that dnd5e 6 hides is summed up in its spell's card": trySummary,
  "Combatants name their scene, and say whether they are defeated": tryCombatants,
  "A check in the chat names its skill": tryChecks,
  "midi-qol can test the condition in a flag": tryMidi,
  "midi-qol lists Oslona among its providers of cover": tryMidiService,
  "midi-qol's newest workflow has targets of its own": tryWorkflow,
  "Open item sheets show whether they are in edit mode": tryItemSheets,
  "Open palettes can be told from sheets": tryPalettes,
};

function trySpells() {
  const spells = itemsOnScene().filter(isSpell);
  return tryEach(
    spells.flatMap(item => item.system.activities?.contents ?? []).filter(({ type }) => type === "save"),
    ({ range, target, consumption }) =>
      typeof range?.units === "string" && !!target?.affects && typeof consumption?.spellSlot === "boolean",
    ({ item }) => `${item.identifier} does not`,
  );
}

function tryEnchantments() {
  return tryEach(
    itemsOnScene().flatMap(item => item.effects.filter(({ type }) => type === "enchantment")),
    effect => typeof effect.isAppliedEnchantment === "boolean",
    () => "isAppliedEnchantment is missing",
  );
}

function trySummons() {
  return tryEach(
    actorsOnScene().flatMap(actor => actor.flags.dnd5e?.summon ?? []),
    ({ origin }) => typeof origin === "string" && origin.includes("Item."),
    ({ origin }) => `one names ${origin}`,
  );
}

function tryNewestArea() {
  const areas = game.release.generation < 14 ? canvas.scene?.templates.contents : canvas.scene?.regions.contents;
  const newest = areas?.map(sourceOf).findLast(({ flags }) => flags.dnd5e?.item);
  return newest && (!!newest.flags.oslona?.card || "it names none; cast a spell with an area, and try again");
}

async function tryPlaceButton() {
  const cards = /** @type {Card[]} */ (game.messages.contents).filter(card => !card.rolls.length);
  const card = cards.findLast(each => each.getAssociatedActivity?.()?.target?.template?.type);
  return card && (!!(await card.renderHTML()).querySelector('[data-action="placeTemplate"]') || "no such button");
}

async function trySummary() {
  /** @typedef {ChatMessage & {system: {origin?: ChatMessage & {system: {onDescendentRefresh?: unknown}}}}} Save */
  const saves = /** @type {Save[]} */ (game.messages.filter(message => String(message.type) === "save"));
  const save = saves.findLast(({ system }) => system.origin);
  const card = save?.system.origin;
  if (!card || !(await save.renderHTML()).hidden) return undefined;
  if (typeof card.system.onDescendentRefresh !== "function") return "the card cannot be told of a changed save";
  return summariesIn(await card.renderHTML()).some(({ message }) => message.id === save.id) || "it is not found there";
}

function tryCombatants() {
  return tryEach(
    game.combats.contents.flatMap(combat => combat.combatants.filter(({ token }) => !!token)),
    ({ sceneId, isDefeated }) => typeof sceneId === "string" && typeof isDefeated === "boolean",
    () => "sceneId or isDefeated is missing",
  );
}

/** Checks of tools and of bare abilities name no skill, so it is enough that one message does. */
function tryChecks() {
  const isCheck = (/** @type {ChatMessage} */ message) =>
    String(message.type) === "check" || foundry.utils.getProperty(message, "flags.dnd5e.roll.type") === "skill";
  const checks = game.messages.filter(isCheck);
  return checks.length ? checks.some(skillOf) || "none does; roll Stealth, and try again" : undefined;
}

function tryMidi() {
  const midi = /** @type {{MidiQOL?: Record<string, unknown>}} */ (globalThis).MidiQOL;
  return tryEach(
    hasMidi() ? ["createConditionData", "evalAllConditions"] : [],
    name => typeof midi?.[name] === "function",
    name => `${name} is missing`,
  );
}

function tryMidiService() {
  const services = midiServices();
  if (!services) return undefined;
  if (typeof services.isProvider !== "function") return "isProvider is missing";
  return services.providers("cover").some(({ id }) => id === "oslona") || "it does not";
}

function tryWorkflow() {
  /** @typedef {{Workflow?: {getWorkflow(card: string | null): Workflow | undefined}}} Midi */
  const midi = /** @type {{MidiQOL?: Midi}} */ (globalThis).MidiQOL;
  const workflows = game.messages.contents.flatMap(card => midi?.Workflow?.getWorkflow(card.uuid) ?? []);
  return tryEach(
    workflows.slice(-1),
    ({ activity, targets, itemCardUuid }) =>
      !!activity?.item && !!itemCardUuid && tokensIn(targets).length >= [...targets].length,
    () => "another shape",
  );
}

function tryItemSheets() {
  return tryEach(
    openWindows().filter(app => app.document?.documentName === "Item" && app.isEditMode),
    app => app.element.classList.contains("editable"),
    () => "one lacks the class editable",
  );
}

function tryPalettes() {
  return tryEach(
    openWindows().filter(app => app.constructor.name.endsWith("Palette")),
    app => app.element.classList.contains("placeable-palette"),
    app => `${app.constructor.name} lacks the class placeable-palette`,
  );
}

/**
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => boolean} holds
 * @param {(thing: T) => string} describe  Says what is wrong with the first for which it does not hold.
 */
function tryEach(things, holds, describe) {
  if (!things.length) return undefined;
  const wrong = things.find(thing => !holds(thing));
  return wrong === undefined || describe(wrong);
}

function actorsOnScene() {
  return canvas.scene?.tokens.contents.flatMap(token => actorOf(token) ?? []) ?? [];
}

function itemsOnScene() {
  return actorsOnScene().flatMap(actor => actor.items.contents);
}

/** @returns {Array<{element: HTMLElement, document?: {documentName: string}, isEditMode?: boolean}>} */
function openWindows() {
  return [...foundry.applications.instances.values()].filter(app => app.rendered);
}
