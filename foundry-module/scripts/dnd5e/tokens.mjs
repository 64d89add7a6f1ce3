/** Who is who on the canvas. */

import { seesToken } from "../shared/sight.mjs";

/** @import { Actor5e } from "./types.mjs" */

/** @param {TokenDocument} token */
export function actorOf(token) {
  return /** @type {Actor5e | null} */ (/** @type {unknown} */ (token.actor));
}

/**
 * Returns a token's hit points, the temporary ones included, or null if it has none.
 * @param {TokenDocument | undefined} token
 */
export function hitPointsOf(token) {
  /** @type {{value: number | null, temp?: number | null} | undefined} */
  const hp = token && actorOf(token)?.system.attributes?.hp;
  return typeof hp?.value === "number" ? hp.value + (hp.temp ?? 0) : null;
}

/** @param {TokenDocument} token */
export function sceneOf(token) {
  return /** @type {Scene} */ (token.parent);
}

/** @param {{id: string | null}} document  One that is stored. */
export function idOf(document) {
  return /** @type {string} */ (document.id);
}

/** @returns {TokenDocument[]} */
export function targetedTokens() {
  return Array.from(game.user.targets, token => token.document);
}

/** @returns {TokenDocument[]} */
export function controlledTokens() {
  return canvas.tokens?.controlled.map(token => token.document) ?? [];
}

/**
 * The token that acts for an actor. Of several that might, none is guessed.
 * @param {Actor5e | null | undefined} actor
 * @returns {TokenDocument | undefined}
 */
export function tokenOf(actor) {
  if (!actor) return undefined;
  if (actor.token) return actor.token;
  const tokens = actor.getActiveTokens(false, true);
  if (tokens.length === 1) return tokens[0];
  const selected = controlledTokens().find(token => tokens.includes(token));
  return selected ?? tokens.find(token => token === game.combat?.combatant?.token);
}

/** The tokens that this user would attack with: those selected, or else their character's. */
export function ownTokens() {
  const selected = controlledTokens();
  if (selected.length) return selected;
  const token = tokenOf(/** @type {Actor5e | null} */ (/** @type {unknown} */ (game.user.character)));
  return token ? [token] : [];
}

/**
 * @param {{scene?: string | null, token?: string | null} | undefined} speaker
 * @returns {TokenDocument | undefined}
 */
export function tokenAt(speaker) {
  return game.scenes.get(speaker?.scene ?? "")?.tokens.get(speaker?.token ?? "");
}

/**
 * Whether this user may know that a token is there at all.
 * @param {TokenDocument} token
 */
export function isKnown(token) {
  return !token.hidden || token.isOwner;
}

/**
 * A token's name, if this user may know it.
 * @param {TokenDocument | undefined} token
 */
export function knownName(token) {
  if (!token || token.isSecret || !seesToken(token)) return undefined;
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const isPublic = token.displayName === HOVER || token.displayName === ALWAYS || token.actor?.hasPlayerOwner;
  return token.isOwner || isPublic ? token.name : undefined;
}
