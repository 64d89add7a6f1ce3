/** Where tokens have just been, for opportunity attacks: Foundry has moved the token before anyone can react. */

import { movesOf, noteMoves } from "../shared/moves.mjs";

/** @import { Activity } from "../dnd5e/types.mjs" */
/** @import { Position, Retreat } from "../shared/protocol.mjs" */

/** Outside combat there are no turns to say how long "just" is. */
const RECENT_MS = 60_000;
const MOST_POINTS = 200;
const USUAL_REACH_FEET = 5;

function currentTurn() {
  const combat = game.combat;
  return combat?.started ? `${combat.id}.${combat.round}.${combat.turn}` : null;
}

/** @param {TokenDocument} token */
function recentPath(token) {
  const move = movesOf(token).recent;
  if (!move || move.turn !== currentTurn()) return undefined;
  return move.turn || Date.now() - move.time < RECENT_MS ? move.path : undefined;
}

/**
 * @param {TokenDocument} token
 * @param {{origin: Position, passed: {waypoints: Position[]}}} movement
 */
export function onMoveToken(token, { origin, passed }) {
  const points = [...(recentPath(token) ?? [origin]), ...passed.waypoints];
  const path = points.slice(-MOST_POINTS).map(({ x, y, elevation }) => ({ x, y, elevation }));
  noteMoves(token, { recent: { path, turn: currentTurn(), time: Date.now() } });
}

/**
 * @param {TokenDocument} attacker
 * @param {TokenDocument} target
 * @param {Activity} activity  A melee attack.
 * @returns {Retreat | undefined}
 */
export function retreatOf(attacker, target, activity) {
  const path = recentPath(target);
  const isOwnTurn = currentTurn() && game.combat?.combatant?.token === attacker;
  if (!path || isOwnTurn) return undefined;
  const { reach, units = "ft" } = activity.range ?? {};
  return { path, reach: reach ? dnd5e.utils.convertLength(reach, units, "ft", { strict: false }) : USUAL_REACH_FEET };
}
