/** Other modules that touch cover or rolls. */

import { report } from "../shared/guard.mjs";

/** @import { ItemFacts } from "../shared/protocol.mjs" */
/** @import { Action } from "../portable/terms.mjs" */
/** @import { Activity, Actor5e } from "./types.mjs" */

/**
 * @typedef {object} MidiApi
 * @property {(about: object) => object} createConditionData
 * @property {(actor: Actor5e, flag: string, facts: object) => unknown} [evalAllConditions]
 */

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
  return ["none", "dnd5eStatus", "oslona"].includes(provider) ? undefined : game.modules.get("midi-qol")?.title;
}

/**
 * Returns the flags that are on whatever the roll.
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
  return ignoreFlags(actor).map(asFeature);
}

/**
 * @param {(typeof IGNORE_FLAGS)[number]} flag
 * @returns {ItemFacts}
 */
function asFeature({ path, name, actions }) {
  return { id: path, name, flags: { ignores: { actions } } };
}

/**
 * A flag may hold a condition instead. Returns such a flag as if it were an item, if midi-qol finds that it holds.
 * @param {Activity & {workflow?: object}} activity
 * @param {Action} action
 * @param {TokenDocument} target
 * @returns {ItemFacts | undefined}
 */
export function conditionalFeature(activity, action, target) {
  const { actor, workflow } = activity;
  const midi = /** @type {{MidiQOL?: MidiApi}} */ (globalThis).MidiQOL;
  if (!actor || !hasMidi() || !midi?.evalAllConditions) return undefined;
  const flag = IGNORE_FLAGS.filter(it => it.actions.includes(action) && !ignoreFlags(actor).includes(it))
    .filter(({ path }) => foundry.utils.getProperty(actor.flags, path))
    .find(({ path }) => {
      try {
        const facts = midi.createConditionData({ workflow, activity, actor, target: target.object });
        return midi.evalAllConditions?.(actor, `flags.${path}`, facts);
      } catch (error) {
        // The condition is a user's own code. If it fails, the roll keeps its cover.
        report(error);
        return false;
      }
    });
  return flag && asFeature(flag);
}

/**
 * Whether midi-qol will itself take a cover status, and what its provider gives, out of the target's AC.
 * @param {Activity} activity
 * @param {Action} action
 * @param {TokenDocument} target
 */
export function midiRemovesStatus(activity, action, target) {
  if (!hasMidi() || !activity.actor) return false;
  const isAlways = ignoreFlags(activity.actor).some(({ actions }) => actions.includes(action));
  return isAlways || !!conditionalFeature(activity, action, target);
}
