/** Other modules that touch cover or rolls. */

/** @import { ItemFacts } from "../shared/protocol.mjs" */
/** @import { Action } from "../shared/terms.mjs" */
/** @import { Actor5e } from "./types.mjs" */

const COVER_MODULES = ["simplecover5e", "tokencover", "simbuls-cover-calculator", "levelsautocover"];

/**
 * Flags on an attacker by which midi-qol ignores cover.
 * @type {Array<{path: string, name: string, actions: Action[]}>}
 */
const IGNORE_FLAGS = [
  { path: "midi-qol.ignoreCover", name: "midi-qol", actions: ["mwak", "rwak", "msak", "rsak"] },
  { path: "midi-qol.sharpShooter", name: "Sharpshooter", actions: ["rwak"] },
  { path: "dnd5e.sharpShooter", name: "Sharpshooter", actions: ["rwak"] },
  { path: "dnd5e.spellSniper", name: "Spell Sniper", actions: ["rsak"] },
];

/** @param {string} id */
export function isActive(id) {
  return game.modules.get(id)?.active ?? false;
}

export const hasMidi = () => isActive("midi-qol");

/** Ready Set Roll reads the first attack roll without asking whether there is one. */
export const needsEveryAttackRolled = () => isActive("ready-set-roll-5e");

/** @returns {string | undefined} The title of a module that supplies cover already. */
export function rivalModule() {
  const rival = COVER_MODULES.find(isActive);
  if (rival) return game.modules.get(rival)?.title;
  if (!hasMidi()) return undefined;
  const provider = game.settings.get("midi-qol", "ConfigSettings")?.optionalRules?.coverCalculation ?? "none";
  return ["none", "dnd5eStatus"].includes(provider) ? undefined : game.modules.get("midi-qol")?.title;
}

/**
 * The value may also be a condition, which only midi-qol can judge. That counts as off.
 * @param {Actor5e} actor
 */
function ignoreFlags(actor) {
  return IGNORE_FLAGS.filter(({ path }) => /^(true|1)$/.test(String(foundry.utils.getProperty(actor.flags, path))));
}

/**
 * An actor's ignore-cover flags, as if they were items.
 * @param {Actor5e} actor
 * @returns {ItemFacts[]}
 */
export function flagFeatures(actor) {
  return ignoreFlags(actor).map(({ path, name, actions }) => ({ id: path, name, flags: { ignores: { actions } } }));
}

/**
 * Whether midi-qol will itself take a cover status out of the target's AC.
 * @param {Actor5e | null} attacker
 * @param {Action} action
 */
export function midiRemovesStatus(attacker, action) {
  return hasMidi() && !!attacker && ignoreFlags(attacker).some(({ actions }) => actions.includes(action));
}
