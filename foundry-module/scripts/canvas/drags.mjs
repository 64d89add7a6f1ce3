/**
 * The tokens that this user is dragging. Foundry drags a preview, which is a copy of the token: it is refreshed at each
 * move of the pointer, and destroyed however the drag ends.
 */

import { idOf } from "../dnd5e/tokens.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { seesPlace } from "../shared/sight.mjs";
import { Signal } from "../shared/signal.mjs";

/** @import { Dragged } from "../shared/protocol.mjs" */

/** On a scene without a grid every frame brings a new place, so they are announced at most this often. */
const PAUSE_MS = 80;

/** A dragged token has come over another place, or a drag has ended. */
export const dragChanged = new Signal();

/** @type {Map<Token, Dragged>} By preview. */
const places = new Map();
let timer = 0;

/** Returns where each dragged token would stand if it were dropped now. */
export function draggedPlaces() {
  return [...places.values()];
}

/** @param {Token} preview  Or any other token, since Foundry has one hook for both. */
export function onRefreshToken(preview) {
  if (!preview.isPreview || !preview._original) return;
  const place = placeOf(preview, preview._original.document);
  if (JSON.stringify(place) === JSON.stringify(places.get(preview))) return;
  if (place) places.set(preview, place);
  else places.delete(preview);
  timer ||= window.setTimeout(announce, PAUSE_MS);
}

/** @param {Token} preview */
export function onDestroyToken(preview) {
  if (places.delete(preview)) announce();
}

function announce() {
  clearTimeout(timer);
  timer = 0;
  dragChanged.send();
}

/**
 * Returns nothing while the preview is over the token's own space, or over one that a player cannot see: they could
 * otherwise scout a room by dragging their token into it.
 * @param {Token} preview
 * @param {TokenDocument} token
 * @returns {Dragged | undefined}
 */
function placeOf(preview, token) {
  // While Shift is held, Foundry drops a token where it is.
  const isLoose = ["ShiftLeft", "ShiftRight"].some(key => game.keyboard.downKeys.has(key));
  const at = isLoose ? preview.document : preview.getSnappedPosition();
  const [x, y] = [at.x, at.y].map(Math.round);
  const { elevation } = preview.document;
  const stands = sourceOf(token);
  if (x === stands.x && y === stands.y && elevation === stands.elevation) return undefined;
  const centre = { x: x + preview.w / 2, y: y + preview.h / 2, elevation };
  return seesPlace(centre) ? { token: idOf(token), x, y, elevation } : undefined;
}
