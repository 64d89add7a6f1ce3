/** What the bridge must be told to say where a token can hide. */

import { combatantsOn } from "../dnd5e/combat.mjs";
import { idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { withKept } from "./kept.mjs";
import { questionFor } from "./questions.mjs";

/** @import { HidingCall } from "../shared/protocol.mjs" */

/**
 * Returns the call as a GM makes it. A player adds what they can see.
 * @param {TokenDocument} token
 * @param {number} [speed]  In feet.
 * @returns {HidingCall}
 */
export function hidingCall(token, speed) {
  const scene = sceneOf(token);
  const defeated = combatantsOn(scene).flatMap(it => (it.isDefeated && it.tokenId ? [it.tokenId] : []));
  const kept = scene.tokens.contents.flatMap(other => {
    const degree = withKept(questionFor(other, token)).kept;
    return degree ? [[idOf(other), degree]] : [];
  });
  return { scene: idOf(scene), token: idOf(token), speed, defeated, kept: Object.fromEntries(kept) };
}
