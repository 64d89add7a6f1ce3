/** Where a Dexterity save is measured from. An origin that cannot be found is never guessed. */

import { areaOfItem, placedArea, startsAtCaster } from "../dnd5e/areas.mjs";
import { firstTarget, leaps, startsElsewhere, summonedToken } from "../dnd5e/origins.mjs";
import { isKnown, sceneOf } from "../dnd5e/tokens.mjs";
import { rememberedToken } from "./questions.mjs";

/** @import { Activity, Card } from "../dnd5e/types.mjs" */
/** @import { Area } from "../shared/protocol.mjs" */

/**
 * An origin is an area or a token. With neither, it is unknown.
 * @typedef {{area?: Area, token?: TokenDocument}} Origin
 */

/**
 * @param {Card} card  The card that asks for the save.
 * @param {Activity} activity
 * @param {TokenDocument | undefined} caster
 * @param {TokenDocument} saver
 * @returns {Origin}
 */
export function originOfSave(card, activity, caster, saver) {
  const scene = sceneOf(saver);
  const chosen = chosenOrigin(card, scene);
  if (chosen) return { token: chosen };
  if (activity.target?.template?.type) {
    const area = placedArea(scene, activity, card.id);
    // A cone that was never placed still starts at the caster. A fireball could be anywhere.
    return area || !startsAtCaster(activity) ? { area } : { token: caster };
  }
  const remembered = rememberedToken(activity.item, scene);
  if (startsElsewhere(activity)) {
    const token = remembered ?? summonedToken(activity.item, scene);
    return token ? { token } : { area: areaOfItem(scene, activity.item) };
  }
  if (leaps(activity)) {
    const first = firstTarget(card, scene);
    if (first !== saver) return { token: first };
  }
  return { token: remembered ?? caster };
}

/**
 * Returns the token that was chosen under "Measure from" for the saves of one card.
 * @param {Card} card
 * @param {Scene} scene
 */
export function chosenOrigin(card, scene) {
  const token = scene.tokens.get(card.getFlag("oslona", "measureFrom") ?? "");
  return token && isKnown(token) ? token : undefined;
}
