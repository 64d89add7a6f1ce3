/** The one way in which the module changes a scene's cover, and takes that back. Each waits for the one before. */

import { inverse } from "../editor/changes.mjs";
import { t } from "../portable/words.mjs";
import { RECEIVED } from "../shared/fields.mjs";
import { forget, history, lastDone, lastUndone, laterThan, remember } from "./history.mjs";
import { net, planOf } from "./planning.mjs";
import { changeProposals } from "./proposals.mjs";
import { store } from "./storing.mjs";

/** @import { Change } from "../editor/changes.mjs" */
/** @import { HistoryEntry, Occasion } from "./history.mjs" */
/** @import { Mismatch, Plan } from "./planning.mjs" */

/** @type {Promise<unknown>} */
let lastWrite = Promise.resolve();

/**
 * Makes one step of the GM's own, whole or not at all.
 * @param {Scene} scene
 * @param {Change[]} changes
 */
export async function edit(scene, changes) {
  const { ofScene = [], proposals = [] } = Object.groupBy(changes, it =>
    it.collection === "proposals" ? "proposals" : "ofScene",
  );
  const { mismatches } = await carryOut(() => allOrNone(planOf(scene, ofScene)), { proposals });
  if (mismatches.length) throw new Error(t("Changes.meanwhile"));
}

/** @param {Scene} scene */
export function undo(scene) {
  return inTurn(async () => {
    const entry = lastDone(scene);
    if (entry && (await reverse(scene, entry, true)).mismatches.length) throw new Error(t("Changes.partly"));
  });
}

/** @param {Scene} scene */
export function redo(scene) {
  return inTurn(async () => {
    const entry = lastUndone(scene);
    const plan = entry && planOf(scene, entry.steps);
    if (plan) await write(plan, entry, entry);
    if (plan?.mismatches.length) throw new Error(t("Changes.partly"));
  });
}

/**
 * @param {() => Plan} plan  It is called once earlier writes have ended, so a double click finds nothing left to do.
 * @param {Occasion} occasion
 */
export function carryOut(plan, occasion) {
  return inTurn(async () => {
    const planned = plan();
    if (!isEmpty(planned) || (occasion.proposals?.length && !planned.mismatches.length)) await write(planned, occasion);
    else await store(planned);
    return planned;
  });
}

/**
 * Takes back all of a lesson, a sending or a deed that has not been changed again since.
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 */
export function takeBack(scene, entry) {
  // An earlier undo may have handed it more to take back.
  return inTurn(() => reverse(scene, history().find(({ id }) => id === entry.id) ?? { ...entry, steps: [] }, false));
}

/**
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 */
export const undoingOf = (scene, entry) => planOf(scene, inverse(entry.steps));

/** @param {Plan} plan */
export const allOrNone = plan => (plan.mismatches.length ? { ...plan, steps: [] } : plan);

/**
 * Whether a plan changes no cover. It may still note that a sending has arrived.
 * @param {Plan} plan
 */
export const isEmpty = ({ steps }) =>
  steps.every(({ before, after }) => before && after && Object.keys(after).every(it => it.startsWith(RECEIVED)));

/**
 * A plan is remembered first, so that even a write that fails half way can be taken back.
 * @param {Plan} plan
 * @param {Occasion} occasion
 * @param {HistoryEntry} [redone]
 */
async function write(plan, occasion, redone) {
  const { scene, steps } = plan;
  const removed = steps.filter(step => !step.after && step.collection !== "obstacles");
  const deleted = removed.map(({ collection, id }) => /** @type {any} */ (scene)[collection].get(id).toObject());
  const written = structuredClone({ ...occasion, scene: /** @type {string} */ (scene.id), steps, deleted });
  const entry = await remember(written, redone);
  try {
    await store(plan);
  } catch (error) {
    if (!undoingOf(scene, entry).steps.length) await forget(entry);
    throw error;
  }
  await changeProposals(scene, occasion.proposals ?? []);
}

/**
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 * @param {boolean} isRedoable
 */
async function reverse(scene, entry, isRedoable) {
  const plan = undoingOf(scene, entry);
  await store(plan);
  await changeProposals(scene, inverse(entry.proposals ?? []));
  await forget(entry, { amended: heirsOf(entry, plan.mismatches), isRedoable });
  return plan;
}

/**
 * What cannot be taken back, because a later entry has changed it again, becomes part of that entry. So taking both back
 * leaves nothing, in whichever order that is done. Returns those entries.
 * @param {HistoryEntry} entry
 * @param {Mismatch[]} mismatches
 */
function heirsOf(entry, mismatches) {
  let left = inverse(mismatches.map(({ change }) => change));
  return laterThan(entry).flatMap(later => {
    const isTakenOn = (/** @type {Change} */ { collection, id, before, after }) =>
      later.steps.some(step => {
        const sharesField = !before || !step.after || Object.keys(after ?? {}).some(path => path in (step.after ?? {}));
        return step.collection === collection && step.id === id && sharesField;
      });
    const inherited = left.filter(isTakenOn);
    left = left.filter(change => !inherited.includes(change));
    return inherited.length ? { ...later, steps: net([...inherited, ...later.steps]) } : [];
  });
}

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const done = lastWrite.then(work, work);
  lastWrite = done;
  return done;
}
