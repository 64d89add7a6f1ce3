/** Who is in a fight, and who tries to hide in one. */

import { tokenAt } from "./tokens.mjs";

/**
 * Returns those of every encounter that stand on a scene. An encounter need not be the viewed one, or have a scene.
 * @param {Scene} scene
 */
export function combatantsOn(scene) {
  return game.combats.contents.flatMap(combat => combat.combatants.filter(it => it.sceneId === scene.id));
}

/**
 * dnd5e 5 names the skill in a message's flags, and 6 in its `system`.
 * @param {ChatMessage} message
 */
export function skillOf(message) {
  const read = (/** @type {string} */ path) => foundry.utils.getProperty(message, path);
  return read("flags.dnd5e.roll.skillId") ?? read("system.skill");
}

/** @param {ChatMessage} message */
export const isStealthRoll = message => message.rolls.length > 0 && skillOf(message) === "ste";

/**
 * Returns the token that a message speaks for, if a combat has begun on its scene. It need not be in the tracker.
 * @param {ChatMessage} message
 * @returns {TokenDocument | undefined}
 */
export function speakerInCombat({ speaker }) {
  const fighting = game.combats.contents.flatMap(combat => (combat.started ? combat.combatants.contents : []));
  // One who rolls from a sheet while viewing another scene speaks for an actor, and for no token.
  const token = tokenAt(speaker) ?? fighting.find(it => speaker.actor && it.actorId === speaker.actor)?.token;
  return token && fighting.some(it => it.sceneId === token.parent?.id) ? token : undefined;
}
