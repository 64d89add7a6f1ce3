/** The cover of one target in one roll, from the question to the note. */

import { awaitAnswers, knownAnswer, outcomeFor } from "../cover/answers.mjs";
import { keptFor, withKept } from "../cover/kept.mjs";
import { questionFor } from "../cover/questions.mjs";
import { conditionalFeature } from "../dnd5e/neighbours.mjs";
import { actorOf, hitPointsOf, idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { pairOf } from "../shared/ledger.mjs";
import { advisesOnly } from "../shared/settings.mjs";
import { bonusOf, publicPart } from "./notes.mjs";
import { grantedChange, isOutdated, openPasses } from "./passes.mjs";

/** @import { Activity } from "../dnd5e/types.mjs" */
/** @import { Area, Outcome, Question } from "../shared/protocol.mjs" */
/** @import { Action, Degree } from "../portable/terms.mjs" */
/** @import { Change, Note } from "./notes.mjs" */

/** @type {[number, number]} */
const NOWHERE = [0, 0];

export class Check {
  id = foundry.utils.randomID();
  /** @type {Area | undefined} */
  area;
  /** @type {TokenDocument | null | undefined} Chosen by the user to measure from; null for the attacker. */
  from;
  /** @type {Note["cause"]} Set if there is nothing to ask. */
  cause;
  /** @type {{question: Question, ticket?: string, outcome?: Outcome} | null} As of the last `read`. */
  ruling = null;

  /**
   * @param {TokenDocument | undefined} attacker
   * @param {TokenDocument} target
   * @param {Activity} activity
   * @param {Action} action
   */
  constructor(attacker, target, activity, action) {
    this.attacker = attacker;
    this.target = target;
    this.activity = activity;
    this.action = action;
    this.pair = pairOf({ scene: idOf(sceneOf(target)), attacker: attacker?.id, target: idOf(target) }, action);
    /** @type {Change | undefined} */
    this.change = grantedChange(openPasses(this.pair)[0]?.id, target);
  }

  get question() {
    const question = withKept(questionFor(this.attacker, this.target, this), this.action);
    const feature = conditionalFeature(this.activity, this.action, this.target);
    return feature ? { ...question, item: feature } : question;
  }

  get outcome() {
    return this.ruling?.outcome ?? null;
  }

  /** @returns {Degree | undefined} The GM's degree for the pair, if it stands in for an answer that did not come. */
  get kept() {
    return this.outcome ? undefined : (this.ruling?.question.kept ?? undefined);
  }

  /** Take the answer that holds at this moment, or none. */
  read() {
    // The GM may change a pass while the player's dialog is open. A GM's own dialog has a field for that.
    if (this.change?.passId && !game.user.isGM) this.change = grantedChange(this.change.passId, this.target);
    const { question } = this;
    const answer = this.cause ? undefined : knownAnswer(question);
    const outcome = answer && outcomeFor(answer, this.action, this.activity.item.id);
    // A save with no origin may be against an area, which a degree that was kept on an attack does not hold for.
    const kept = this.cause ? keptFor(this.pair)?.degree : question.kept;
    if (outcome) this.ruling = { question, ticket: answer.ticket, outcome };
    else this.ruling = kept && !advisesOnly() ? { question: { ...question, kept } } : null;
    if (outcome && this.change?.passId && isOutdated(this.change.passId, outcome)) this.change = undefined;
  }

  /** Whether the roll is to be changed. */
  get applies() {
    return !!this.change || !!this.kept || (!!this.outcome && !advisesOnly());
  }

  get blocked() {
    const said = this.change?.degree ?? this.kept;
    if (said) return said === "total" && this.action !== "save";
    return this.applies && !!this.outcome?.blocked;
  }

  /** The whole bonus from cover, with what a status or an effect gives already. */
  get bonus() {
    const isSetAside =
      this.change || this.kept || this.outcome?.steps.some(({ kind }) => kind === "feature" || kind === "override");
    return Math.max(bonusOf(this), isSetAside ? 0 : (actorOf(this.target)?.system.attributes?.ac?.cover ?? 0));
  }

  /**
   * @param {Partial<Note>} [scoring]
   * @returns {Note}
   */
  note(scoring) {
    const { id, action, attacker, target, outcome, change, kept, cause, blocked } = this;
    const from = this.ruling?.question.measure_from;
    const isHidden = [attacker, target, sceneOf(target).tokens.get(from ?? "")].some(token => token?.hidden);
    // Sight lines would give away where a token lay hidden, even once it has been revealed. So would its path.
    const shown = outcome && isHidden ? { ...outcome, vantage: NOWHERE, lines: [] } : outcome;
    const asked = blocked && outcome && !isHidden ? this.ruling?.question : undefined;
    return {
      id,
      action,
      cause,
      blocked,
      change: change && publicPart(change),
      status: blocked ? "refused" : !outcome ? "unchecked" : this.applies ? "applied" : "advised",
      scene: idOf(sceneOf(target)),
      attacker: attacker?.id ?? null,
      from,
      target: idOf(target),
      actor: actorOf(target)?.uuid,
      outcome: shown,
      kept,
      asked: asked && { ...asked, item: undefined },
      bonus: 0,
      hitPoints: hitPointsOf(target),
      ...scoring,
    };
  }
}

/**
 * Brings the checks up to date, waiting a second at most. A check that gets no answer in that time is unchecked.
 * @param {Check[]} checks
 */
export async function settle(checks) {
  await awaitAnswers(() => checks.filter(check => !check.cause).map(check => check.question));
  for (const check of checks) check.read();
}
