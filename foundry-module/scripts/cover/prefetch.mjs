/** Ask as soon as something is targeted, so that the roll finds its answer waiting. */

import { presence } from "../client/presence.mjs";
import { actorOf, ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { ask } from "./answers.mjs";
import { withKept } from "./kept.mjs";
import { questionFor, rulesOn } from "./questions.mjs";

/** @import { Action } from "../portable/terms.mjs" */

/** A GM may select a whole army. */
const MOST_PAIRS = 40;

export function prefetch() {
  if (!presence.server || !rulesOn(canvas.scene)) return;
  const targets = targetedTokens();
  const pairs = ownTokens().flatMap(attacker => targets.filter(t => t !== attacker).map(target => [attacker, target]));
  for (const [attacker, target] of pairs.slice(0, MOST_PAIRS)) {
    ask(withKept(questionFor(attacker, target)));
    const activities = actorOf(attacker)?.items.contents.flatMap(item => item.system.activities?.contents ?? []) ?? [];
    for (const activity of activities.filter(({ type }) => type === "attack")) {
      const action = /** @type {Action} */ (activity.getActionType());
      ask(withKept(questionFor(attacker, target, { activity, action })));
    }
  }
}
