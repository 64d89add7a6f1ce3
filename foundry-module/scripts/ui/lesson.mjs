/** The part of a GM's card that offers to make an overruling stick or to confirm a guess, and to take that back. */

import { markChanges, unmarkChanges } from "../canvas/changed.mjs";
import { confirmGuesses, enquire, enquiryOf, learn, learntFrom, lessonsChanged } from "../changes/lessons.mjs";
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
  const overruling = overrulingOf(note) ?? confirmationOf(note);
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
  const confirmation = connection.welcome && !overruling && !learnt && confirmationOf(note);
  const children = [
    ...(learnt ? learntPart(learnt) : []),
    ...(isOpen ? openPart(overruling) : []),
    ...(confirmation ? guessPart(confirmation) : []),
  ];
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

/**
 * Confirming a guess is the lesson that the shot had total cover. The roll itself stays as it was made.
 * @param {Note} note
 * @returns {Overruling | undefined}
 */
function confirmationOf({ id, scene: sceneId, target, outcome }) {
  const scene = game.scenes.get(sceneId);
  const isGuess = outcome?.degree === "total" && outcome.steps.some(({ kind }) => kind === "guess");
  return scene && isGuess ? { scene, decision: id, target, degree: "total", isRaised: false } : undefined;
}

/** @param {Overruling} confirmation */
function guessPart(confirmation) {
  const { lesson, failure } = enquiryOf(confirmation) ?? {};
  if (lesson && lesson.verdict !== "offer") return [remark(t(`Lesson.${lesson.verdict}`))];
  return [
    remark(failure ? t("Lesson.failed", { cause: failure }) : t("Lesson.guess")),
    actions(button(t("Lesson.confirm"), () => tellingOfFailure(confirmGuesses(confirmation)))),
  ];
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
  /** @type {(offer: Pick<Lesson, "changes">, label: string, showLabel: string) => HTMLElement} */
  const choice = (offer, label, showLabel) => {
    const accept = async () => {
      unmarkChanges();
      if ((await tellingOfFailure(learn(overruling, offer))) === false) notify("warn", "Lesson.outdated");
    };
    return actions(
      button(label, accept),
      showButton(showLabel, () => planOf(overruling.scene, offer.changes)),
    );
  };
  const { alike } = lesson;
  const lines = lesson.parts.map(part => partInWords(part, degree));
  return [
    element("p", {}, element("strong", {}, t("Lesson.offer"))),
    ...[...new Set(lines)].map(line => {
      const times = lines.filter(other => other === line).length;
      return element("p", {}, times > 1 ? `${times} × ${line}` : line);
    }),
    choice(lesson, t("Lesson.learn"), t("Lesson.show")),
    ...(alike
      ? [
          element("p", {}, t("Lesson.alike", { count: alike.count - 1 })),
          choice(alike, t("Lesson.learnAll", { number: alike.count }), t("Lesson.showAll")),
        ]
      : []),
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
  return [
    remark(t("Lesson.learnt", { degree })),
    actions(button(t("Lesson.undo"), undo), showButton(t("Lesson.show"), plan)),
  ];
}

/**
 * @param {string} label
 * @param {() => Plan} plan
 */
function showButton(label, plan) {
  return button(label, () => {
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
function partInWords({ how, kind, name, pieces = 1, taller, becomes }, degree) {
  const label = t(`kind.${kind}`);
  if (how === "outline" || how === "line") return t(`Lesson.${how}`, { kind: label, degree });
  if (kind === "creature") return t("Lesson.creature", { name: name || label, degree });
  const what = capitalised(pieces > 1 ? t("Lesson.pieces", { kind: label, count: pieces }) : name || label);
  if (how === "raise") return t("Lesson.raise", { what, kind: t(`obstacle.${becomes}`) });
  if (how === "confirm") return t("Lesson.confirmPart", { what });
  return t(taller ? "Lesson.taller" : "Lesson.retag", { what, degree });
}

const remark = (/** @type {string} */ words) => element("p", { class: "oslona-remark" }, words);
const actions = (/** @type {HTMLElement[]} */ ...buttons) => element("div", { class: "oslona-actions" }, ...buttons);
