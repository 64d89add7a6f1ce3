/**
 * An outcome calls a token with the Secret disposition "something", because every player can read it. A GM's tab gets
 * the name from the bridge's log.
 */

import { call, connection } from "../client/connection.mjs";
import { onceLogged } from "../client/outbox.mjs";
import { Signal } from "../shared/signal.mjs";

/** @import { Outcome, SeenObstacle } from "../shared/protocol.mjs" */

/** @type {Map<string, SeenObstacle[]>} By decision. The list is empty until the bridge has answered. */
const named = new Map();

export const secretTokensNamed = new Signal();

/**
 * Returns a note's Secret tokens as far as they are known, and asks for them once this tab can.
 * @param {{id: string, scene: string, outcome: Outcome | null}} note
 */
export function secretTokensOf({ id, scene, outcome }) {
  if (!named.has(id) && game.user.isGM && connection.welcome && outcome?.obstacles.some(isSecret)) {
    named.set(id, []);
    onceLogged(() => call("secret_tokens", { scene, decision: id })).then(
      answer => {
        named.set(id, answer.obstacles);
        secretTokensNamed.send();
      },
      // Without the log's entry, the card goes on saying "something".
      () => {},
    );
  }
  return named.get(id);
}

/**
 * Returns a decision's outcome with the Secret tokens that this tab has been told of.
 * @param {Outcome} outcome
 * @param {string} [decision]
 * @returns {Outcome}
 */
export function withSecretTokens(outcome, decision = "") {
  const tokens = named.get(decision);
  if (!tokens?.length) return outcome;
  return {
    ...outcome,
    obstacles: outcome.obstacles.flatMap(it => (isSecret(it) ? tokens : it)),
    capped_by: outcome.capped_by === "something" ? tokens[0].kind : outcome.capped_by,
  };
}

/** @param {SeenObstacle} obstacle */
const isSecret = ({ kind }) => kind === "something";
