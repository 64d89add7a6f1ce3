/** What this user can see at this moment. Foundry works that out in each browser, so no other tab knows it. */

import { sourceOf } from "./documents.mjs";

/**
 * Foundry's own test fails a player who has no source of vision, as on a scene that uses none.
 * @param {{x: number, y: number}} place  On the viewed scene.
 * @param {number} [tolerance]  It is enough to see a point this many pixels away.
 */
export function seesPlace({ x, y }, tolerance = 0) {
  const { visibility } = canvas;
  return game.user.isGM || !visibility?.tokenVision || visibility.testVisibility({ x, y }, { tolerance });
}

/**
 * A player sees their own tokens, and those that Foundry shows them: not hidden, in sight, and not invisible to them.
 * @param {TokenDocument} token
 */
export function seesToken(token) {
  if (token.isOwner) return true;
  const object = canvas.ready ? token.object : null;
  if (!object || token.hidden) return false;
  const { x, y } = sourceOf(token);
  if (!canvas.visibility?.tokenVision || (x === token.x && y === token.y)) return object.visible;
  // It is still on its way, but it is ruled on where it will stop.
  const centre = { x: x + object.w / 2, y: y + object.h / 2 };
  return canvas.visibility.testVisibility(centre, { tolerance: Math.min(object.w, object.h) / 4, object });
}

/** Returns the ids of the viewed scene's tokens that would give cover though this user does not see them. */
export function unseenTokens() {
  const unseen = canvas.scene?.tokens.filter(token => !token.hidden && !seesToken(token)) ?? [];
  return unseen.map(token => /** @type {string} */ (token.id));
}
