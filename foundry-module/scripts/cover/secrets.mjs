/** The gate for secrets. Every ruling passes through `shownOutcome` before it is put into words or drawn. */

import { tokenAt } from "../dnd5e/tokens.mjs";
import { seesToken } from "../shared/sight.mjs";
import { withSecretTokens } from "./secret-tokens.mjs";

/** @import { Outcome } from "../shared/protocol.mjs" */

/**
 * An outcome, with the ids of the scene and the tokens that it is about. `from` stood in for the attacker, and
 * `id` is that of its decision.
 * @typedef {{
 *   outcome: Outcome | null, scene: string, target: string, attacker?: string | null, from?: string | null,
 *   id?: string,
 * }} Ruled
 */

/** These steps are the work of one of the attacker's items. */
const ITEM_STEPS = ["feature", "no_clear_path", "spreads"];
/** These follow from the GM's word or from a house rule, and tell nothing of the map. */
const HARMLESS_STEPS = ["override", "area_reaches", "left_out"];

/**
 * Returns as much of an outcome as this user may know. If it involves anything that they cannot see, that is the
 * degree and "something in the way", because the share, the sight lines and even a close call would place that thing.
 * @param {Ruled} ruled
 * @returns {Outcome | null}
 */
export function shownOutcome({ outcome, scene, attacker, from, target, id: decision }) {
  if (!outcome) return null;
  if (game.user.isGM) return withSecretTokens(outcome, decision);
  const involved = [attacker, from, target, ...outcome.obstacles.map(obstacle => obstacle.token)];
  const seesAll =
    involved.every(id => !id || isInPlainSight(tokenAt({ scene, token: id }))) &&
    outcome.obstacles.every(({ kind }) => kind !== "something");
  const knowsItems = !!tokenAt({ scene, token: attacker })?.actor?.hasPlayerOwner;
  if (!seesAll || (!knowsItems && outcome.steps.some(({ kind }) => kind === "feature"))) return bare(outcome);
  return {
    ...outcome,
    steps: outcome.steps.filter(({ kind }) => knowsItems || !ITEM_STEPS.includes(kind)),
    // The GM may have concealed a name since, so it is read from the token when it is needed.
    obstacles: outcome.obstacles.map(obstacle => (obstacle.token ? { ...obstacle, name: null } : obstacle)),
  };
}

/**
 * A token with the Secret disposition is seen, but a player must not learn that it is a creature.
 * @param {TokenDocument | undefined} token
 */
export function isInPlainSight(token) {
  return !!token && seesToken(token) && !token.isSecret;
}

/**
 * @param {Outcome} outcome
 * @returns {Outcome}
 */
function bare({ degree, bonus, blocked, steps }) {
  return {
    degree,
    bonus,
    blocked,
    close_call: false,
    hidden: 0,
    obstacles: degree === "none" ? [] : [{ kind: "something" }],
    steps: steps.filter(({ kind }) => HARMLESS_STEPS.includes(kind)),
    vantage: [0, 0],
    lines: [],
  };
}
