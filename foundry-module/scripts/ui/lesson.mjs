/** The part of a GM's card that offers to make an overruling stick, and to take that back. */

import { markChanges, unmarkChanges } from "../canvas/changed.mjs";
import { enquire, enquiryOf, learn, learntFrom, lessonsChanged } from "../changes/lessons.mjs";
import { planOf } from "../changes/planning.mjs";
import { takeBack, undoingOf } from "../changes/writing.mjs";
import { connection } from "../client/connection.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { degreeName } from "../portable/terms.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { ledger } from "../shared/ledger.mjs";
import { notify } from "../shared/notices.mjs";
import { button, element } from "./dom.mjs";
import { tellingOfFailure } from "./preview.mjs";

/** @import { HistoryEntry } from "../changes/history.mjs" */
/** @import { Overruling } from "../changes/lessons.mjs" */
/** @import { Plan } from "../changes/planning.mjs" */
/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Lesson, LessonPart } from "../shared/protocol.mjs" */

/** An older card waits for a click, or else opening a world would set the bridge to work on every one. */
const FRESH_MS = 5 * 60_000;
const MARKED_MS = 15_000;

let markTimer = 0;

/**
 * Returns all that this part of a card depends on, besides the note.
 * @param {Note} note
 */
export function stateOfLesson(note) {
  const overruling = overrulingOf(note);
  return [learntFrom(note.id)?.id, overruling && [!!connection.welcome, enquiryOf(overruling)]];
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 */
export function lessonPart(message, note) {
  const [overruling, learnt] = [overrulingOf(note), learntFrom(note.id)];
  const isOpen = overruling && connection.welcome && learnt?.degree !== overruling.degree;
  const isFresh = Date.now() - (ledger().entries[note.id]?.time ?? message.timestamp) < FRESH_MS;
  if (isOpen && isFresh && !enquiryOf(overruling)) enquire(overruling);
  const children = [...(learnt ? learntPart(learnt) : []), ...(isOpen ? openPart(overruling) : [])];
  return children.length > 0 && element("div", { class: "oslona-lesson" }, ...children);
}

/**
 * The card of a refusal holds the offer for the roll that it let through. Leaving a creature out says nothing of cover.
 * @param {Note} note
 * @returns {Overruling | undefined}
 */
function overrulingOf({ id, scene: sceneId, target, outcome, change }) {
  const scene = game.scenes.get(sceneId);
  if (!scene || !outcome || !change || change.passId || change.leftOut) return undefined;
  const ruled = outcome.steps.findLast(({ kind }) => kind !== "override")?.degree ?? outcome.degree;
  const { degree } = change;
  const isRaised = DEGREES[degree].order > DEGREES[ruled].order;
  return degree === ruled ? undefined : { scene, decision: id, target, degree, isRaised };
}

/** @param {Overruling} overruling */
function openPart(overruling) {
  const enquiry = enquiryOf(overruling);
  const ask = () => {
    enquire(overruling);
    lessonsChanged.send();
  };
  if (!enquiry) return [actions(button(t("Lesson.ask"), ask))];
  const { lesson, failure } = enquiry;
  if (failure) return [remark(t("Lesson.failed", { cause: failure })), actions(button(t("Lesson.again"), ask))];
  if (!lesson) return [remark(t("Lesson.looking"))];
  return lesson.verdict === "offer" ? offerPart(overruling, lesson) : [remark(t(`Lesson.${lesson.verdict}`))];
}

/**
 * @param {Overruling} overruling
 * @param {Lesson} lesson
 */
function offerPart(overruling, lesson) {
  const degree = degreeName(overruling.degree).toLowerCase();
  const accept = async () => {
    unmarkChanges();
    if ((await tellingOfFailure(learn(overruling, lesson))) === false) notify("warn", "Lesson.outdated");
  };
  const plan = () => planOf(overruling.scene, lesson.changes);
  const lines = lesson.parts.map(part => partInWords(part, degree));
  return [
    element("p", {}, element("strong", {}, t("Lesson.offer"))),
    ...[...new Set(lines)].map(line => {
      const times = lines.filter(other => other === line).length;
      return element("p", {}, times > 1 ? `${times} × ${line}` : line);
    }),
    actions(button(t("Lesson.learn"), accept), showButton(plan)),
  ];
}

/** @param {HistoryEntry} entry */
function learntPart(entry) {
  const scene = game.scenes.get(entry.scene);
  if (!scene) return [];
  const undo = async () => {
    unmarkChanges();
    const undone = await tellingOfFailure(takeBack(scene, entry));
    if (undone?.mismatches.length) notify("warn", "Lesson.partlyUndone", { count: undone.mismatches.length });
  };
  const degree = degreeName(entry.degree ?? "none").toLowerCase();
  const plan = () => undoingOf(scene, entry);
  return [remark(t("Lesson.learnt", { degree })), actions(button(t("Lesson.undo"), undo), showButton(plan))];
}

/** @param {() => Plan} plan */
function showButton(plan) {
  return button(t("Lesson.show"), () => {
    const { scene, steps } = plan();
    if (canvas.scene !== scene) return notify("info", "Lesson.otherScene");
    const middle = markChanges(scene, steps);
    if (middle) canvas.pan(middle);
    clearTimeout(markTimer);
    markTimer = window.setTimeout(unmarkChanges, MARKED_MS);
  });
}

/**
 * @param {LessonPart} part
 * @param {string} degree
 */
function partInWords({ how, kind, name, pieces = 1, taller }, degree) {
  const label = t(`kind.${kind}`);
  if (how !== "retag") return t(`Lesson.${how}`, { kind: label, degree });
  if (kind === "creature") return t("Lesson.creature", { name: name || label, degree });
  const what = capitalised(pieces > 1 ? t("Lesson.pieces", { kind: label, count: pieces }) : name || label);
  return t(taller ? "Lesson.taller" : "Lesson.retag", { what, degree });
}

const remark = (/** @type {string} */ words) => element("p", { class: "oslona-remark" }, words);
const actions = (/** @type {HTMLElement[]} */ ...buttons) => element("div", { class: "oslona-actions" }, ...buttons);
