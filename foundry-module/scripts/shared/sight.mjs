/** What this user can see at this moment. Foundry works that out in each browser, so no other tab knows it. */

import { sourceOf } from "./documents.mjs";

/** A place is tested this share of a space above its floor: at about eye level, as Foundry draws what is seen. */
const ABOVE_THE_FLOOR = 0.8;

/**
 * Foundry's own test fails a player who has no source of vision, as on a scene that uses none.
 * @param {{x: number, y: number, elevation?: number}} place  On the viewed scene. Without an elevation it is level with
 *   a token that this user sees through.
 * @param {number} [tolerance]  It is enough to see a point this many pixels away.
 */
export function seesPlace({ x, y, elevation }, tolerance = 0) {
  if (game.user.isGM || !canvas.visibility?.tokenVision) return true;
  return (elevation === undefined ? ownElevations() : [elevation]).some(it => isInView({ x, y }, it, tolerance));
}

/** Returns each elevation from which this user looks: those of the selected tokens, or else of all their own. */
export function ownElevations() {
  const { controlled = [], placeables = [] } = canvas.tokens ?? {};
  const eyes = controlled.length ? controlled : placeables.filter(({ document }) => document.isOwner);
  return [...new Set(eyes.map(({ document }) => document.elevation))];
}

/**
 * Asks Foundry whether a place on a floor is in this user's view.
 * @param {{x: number, y: number}} place
 * @param {number} floor  Its elevation.
 * @param {number} tolerance
 */
export function isInView({ x, y }, floor, tolerance) {
  const elevation = floor + ABOVE_THE_FLOOR * (canvas.dimensions?.distance ?? 0);
  // Up to Foundry 13 the Levels module ignores a point's elevation, and takes that of any placeable but a token.
  const object =
    game.release.generation < 14 && "Levels" in CONFIG
      ? Object.create(foundry.canvas.placeables.PlaceableObject.prototype, { document: { value: { elevation } } })
      : null;
  return !!canvas.visibility?.testVisibility({ x, y, elevation }, { tolerance, object });
}

/**
 * A player sees their own tokens, and those that Foundry shows them: not hidden, in sight, and not invisible to them.
 * @param {TokenDocument} token
 */
export function seesToken(token) {
  if (token.isOwner) return true;
  const object = canvas.ready ? token.object : null;
  if (!object || token.hidden) return false;
  const { x, y, elevation } = sourceOf(token);
  const isStill = x === token.x && y === token.y && elevation === token.elevation;
  if (!canvas.visibility?.tokenVision || isStill) return object.visible;
  // It is still on its way, but it is ruled on where it will stop.
  const centre = { x: x + object.w / 2, y: y + object.h / 2, elevation };
  return canvas.visibility.testVisibility(centre, { tolerance: Math.min(object.w, object.h) / 4, object });
}

/** Returns the ids of the viewed scene's tokens that would give cover though this user does not see them. */
export function unseenTokens() {
  const unseen = canvas.scene?.tokens.filter(token => !token.hidden && !seesToken(token)) ?? [];
  return unseen.map(token => /** @type {string} */ (token.id));
}
