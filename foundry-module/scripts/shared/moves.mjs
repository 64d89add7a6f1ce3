/**
 * What this browser has seen of each token's moves. No document records that, so it is kept in the browser's storage,
 * and a reload changes no ruling.
 */

import { sourceOf } from "./documents.mjs";

/** @import { Position } from "./protocol.mjs" */

/**
 * @typedef {object} Moves
 * @property {Array<[number, number]>} [trail]  See client/trails.mjs.
 * @property {{path: Position[], turn: string | null, time: number}} [recent]  See cover/retreats.mjs.
 */

/** Only the tokens that moved last are stored. */
const MOST_STORED = 100;

/** @type {Map<string, Moves & {place: string}>} By the token's uuid, with the last to move last. */
const known = new Map();
let isDue = false;

/** @param {TokenDocument} token */
function placeOf(token) {
  const { x, y, elevation } = sourceOf(token);
  return [game.world.id, x, y, elevation].join();
}

/** Takes up what was stored, but for the tokens that have moved while this browser was away. */
export function recallMoves() {
  const stored = /** @type {Record<string, Moves & {place: string}>} */ (game.settings.get("oslona", "moves"));
  for (const [uuid, moves] of Object.entries(stored)) {
    const [, scene, , id] = uuid.split(".");
    const token = game.scenes.get(scene)?.tokens.get(id);
    if (token && moves.place === placeOf(token) && !known.has(uuid)) known.set(uuid, moves);
  }
}

/**
 * @param {TokenDocument} token
 * @returns {Moves}
 */
export function movesOf(token) {
  return known.get(String(token.uuid)) ?? {};
}

/**
 * @param {TokenDocument} token
 * @param {Moves} moves  What is left out stays as it is.
 */
export function noteMoves(token, moves) {
  const all = { ...movesOf(token), ...moves, place: placeOf(token) };
  const uuid = String(token.uuid);
  known.delete(uuid);
  known.set(uuid, all);
  if (!isDue) queueMicrotask(store);
  isDue = true;
}

async function store() {
  isDue = false;
  try {
    await game.settings.set("oslona", "moves", Object.fromEntries([...known].slice(-MOST_STORED)));
  } catch {
    // The storage is full, so the moves last as long as the tab.
  }
}
