/** The bridge's answers, kept until something changes. A stale answer is never given out. */

import { request } from "../client/relay.mjs";
import { codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { report } from "../shared/guard.mjs";
import { changes, watch } from "./changes.mjs";

/** @import { Answer, Outcome, Question } from "../shared/protocol.mjs" */
/** @import { Action } from "../portable/terms.mjs" */

/**
 * @typedef {object} Entry
 * @property {Promise<void>} settled
 * @property {Answer} [answer]
 * @property {number} [deadline]  Set by the first roll to wait, so that using an item and rolling it share one wait.
 */

/** No roll is held up for longer. */
export const longestWait = { ms: 900 };

/** @type {Map<string, Entry>} */
let entries = new Map();
let counter = -1;

function current() {
  if (counter !== changes.counter) [entries, counter] = [new Map(), changes.counter];
  return entries;
}

/**
 * Ask, unless the question is asked already.
 * @param {Question} question
 * @param {string[]} [unseen]  Tokens to leave out of the ruling. A roll leaves out none.
 * @returns {Entry}
 */
export function ask(question, unseen = []) {
  const key = JSON.stringify(question) + unseen.join();
  const kept = current();
  const known = kept.get(key);
  if (known) return known;
  const scene = game.scenes.get(question.scene);
  if (scene) watch(scene);
  /** @type {Entry} */
  const entry = {
    settled: request("rule", { question, counter, unseen }).then(
      answer => {
        if (answer.counter === changes.counter) entry.answer = answer;
      },
      error => {
        kept.delete(key);
        if (codeOf(error) !== UNREACHABLE) report(error);
      },
    ),
  };
  kept.set(key, entry);
  return entry;
}

/**
 * @param {Question} question
 * @returns {Answer | undefined}
 */
export function knownAnswer(question) {
  return current().get(JSON.stringify(question))?.answer;
}

/**
 * Wait until the questions have fresh answers, cannot get them, or the time is up.
 * @param {() => Question[]} questions  Called again after a change, which may alter the questions too.
 */
export async function awaitAnswers(questions) {
  let deadline = performance.now() + longestWait.ms;
  for (;;) {
    const asked = changes.counter;
    const open = questions()
      .map(question => ask(question))
      .filter(entry => !entry.answer);
    for (const entry of open) deadline = Math.min(deadline, (entry.deadline ??= deadline));
    const left = deadline - performance.now();
    if (!open.length || left <= 0) return;
    await Promise.race([
      Promise.all(open.map(entry => entry.settled)),
      changes.happened.next(),
      new Promise(resolve => setTimeout(resolve, left)),
    ]);
    if (asked === changes.counter) return;
  }
}

/**
 * Returns the outcome for one roll. An answer holds the plain outcome, and one for each feature that would change it.
 * @param {Answer} answer
 * @param {Action} action
 * @param {string | undefined} itemId
 * @returns {Outcome}
 */
export function outcomeFor(answer, action, itemId) {
  const special = answer.specials.find(({ actions, item }) => actions.includes(action) && (!item || item === itemId));
  return special?.outcome ?? answer.outcome;
}
