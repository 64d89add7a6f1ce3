/** `game.modules.get("oslona").api`, for macros. docs/reference.md describes it, and it does not change. */

import { awaitAnswers, knownAnswer, outcomeFor } from "./cover/answers.mjs";
import { withKept } from "./cover/kept.mjs";
import { questionFor, rulesOn } from "./cover/questions.mjs";
import { explain } from "./cover/reasons.mjs";
import { shownOutcome } from "./cover/secrets.mjs";
import { ACTIONS } from "./portable/terms.mjs";
import { status } from "./ui/indicator.mjs";

/** @import { Item5e } from "./dnd5e/types.mjs" */
/** @import { Action } from "./portable/terms.mjs" */

/**
 * @param {Token | TokenDocument} attacker
 * @param {Token | TokenDocument} target
 * @param {{action?: Action, item?: Item5e}} [options]
 */
async function cover(attacker, target, { action, item } = {}) {
  const [from, to] = [documentOf(attacker, "attacker"), documentOf(target, "target")];
  if (from === to || from.parent !== to.parent) throw new TypeError("Oslona: give two different tokens on one scene.");
  if (action && !ACTIONS.includes(action))
    throw new TypeError(`Oslona: the action must be one of ${ACTIONS.join(", ")}.`);
  if (!from.isOwner && !to.isOwner) throw new Error("Oslona: you must own the attacker or the target.");
  if (!rulesOn(to.parent)) return null;
  const question = withKept(questionFor(from, to), action);
  await awaitAnswers(() => [question]);
  const answer = knownAnswer(question);
  if (!answer) return null;
  const outcome = action ? outcomeFor(answer, action, item?.id) : answer.outcome;
  const { degree, bonus, blocked } = outcome;
  const ruled = { ...question, outcome, blocked };
  return { degree, bonus, blocked, closeCall: !!shownOutcome(ruled)?.close_call, reason: explain(ruled) };
}

/**
 * @param {any} token
 * @param {string} role
 * @returns {TokenDocument}
 */
function documentOf(token, role) {
  const document = token?.document ?? token;
  if (document?.documentName !== "Token") throw new TypeError(`Oslona: the ${role} must be a token.`);
  return document;
}

export function publishApi() {
  Object.assign(game.modules.get("oslona"), { api: Object.freeze({ cover, status }) });
}
