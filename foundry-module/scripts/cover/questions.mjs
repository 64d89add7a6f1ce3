/** From tokens and items to a question. Rolls that ask the same share one answer, so nothing needless goes in. */

import { knownIdentifiers } from "../client/presence.mjs";
import { barriersOfItem } from "../dnd5e/barriers.mjs";
import { itemFacts } from "../dnd5e/facts.mjs";
import { rivalModule } from "../dnd5e/neighbours.mjs";
import { oathbowAgainst } from "../dnd5e/oathbow.mjs";
import { startsElsewhere, summonedToken } from "../dnd5e/origins.mjs";
import { actorOf, idOf, isKnown, sceneOf } from "../dnd5e/tokens.mjs";
import { retreatOf } from "./retreats.mjs";

/** @import { Activity, Item5e } from "../dnd5e/types.mjs" */
/** @import { Area, Question } from "../shared/protocol.mjs" */
/** @import { Action } from "../portable/terms.mjs" */

/**
 * Whether Oslona rules on this scene at all.
 * @param {Scene | null | undefined} scene
 */
export function rulesOn(scene) {
  return !!scene && !scene.getFlag("oslona", "disabled") && !rivalModule();
}

/**
 * @param {TokenDocument | undefined} attacker
 * @param {TokenDocument} target
 * @param {object} [roll]
 * @param {Activity} [roll.activity]
 * @param {Action} [roll.action]
 * @param {Area} [roll.area]
 * @param {TokenDocument | null} [roll.from]  In place of the token that the item remembers; null for the attacker.
 * @returns {Question}
 */
export function questionFor(attacker, target, { activity, action, area, from } = {}) {
  if (from === undefined) from = activity && usualOrigin(activity, sceneOf(target));
  if (area || from === attacker || from === target) from = null;
  const isMelee = action === "mwak" || action === "msak";
  return {
    scene: idOf(sceneOf(target)),
    target: idOf(target),
    attacker: attacker?.id ?? undefined,
    measure_from: from?.id ?? undefined,
    area,
    own_barriers: activity && action === "save" ? barriersOfItem(sceneOf(target), activity.item) : undefined,
    retreat: attacker && activity && isMelee ? retreatOf(attacker, target, activity) : undefined,
    item: activity && (oathbowAgainst(activity, target) ?? factsUnlessCarried(activity.item, attacker)),
  };
}

/**
 * Returns the token that stands in for the attacker when nobody has chosen one for this roll.
 * @param {Activity} activity
 * @param {Scene} scene
 */
function usualOrigin(activity, scene) {
  const { item } = activity;
  return rememberedToken(item, scene) ?? (startsElsewhere(activity) ? summonedToken(item, scene) : undefined);
}

/**
 * The bridge knows what the attacker carries. It must be told of any other item, such as a scroll that is used up.
 * @param {Item5e} item
 * @param {TokenDocument | undefined} attacker
 */
function factsUnlessCarried(item, attacker) {
  if (attacker && actorOf(attacker)?.items.has(item.id)) return undefined;
  return itemFacts(item, knownIdentifiers()) ?? undefined;
}

/**
 * The token that an item's rolls are measured from, if it is on this scene.
 * @param {Item5e} item
 * @param {Scene} scene
 * @returns {TokenDocument | undefined}
 */
export function rememberedToken(item, scene) {
  const key = item.flags.oslona?.measureFrom;
  if (!key) return undefined;
  const matches = scene.tokens.filter(token => (token.id === key || token.name === key) && isKnown(token));
  return matches.find(token => token.isOwner) ?? matches[0];
}

/**
 * How an item remembers a token. A name outlives the token, as a summons needs, but only an id tells twins apart.
 * @param {TokenDocument} token
 */
export function keyOf(token) {
  const hasTwin = sceneOf(token).tokens.some(other => other !== token && other.name === token.name);
  return hasTwin ? idOf(token) : token.name;
}
