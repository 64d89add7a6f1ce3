/** Cover on a chat card: each target's degree and reason. Where there is no cover it adds nothing. */

import { showSightLines } from "../canvas/sight-lines.mjs";
import { capOf, explain } from "../cover/reasons.mjs";
import { isKnown, knownName, tokenAt } from "../dnd5e/tokens.mjs";
import { degreeOf, notesOf, rollOf } from "../rolls/notes.mjs";
import { refusalOf } from "../rolls/passes.mjs";
import { coverTurned } from "../rolls/scoring.mjs";
import { DEGREES } from "../shared/palette.mjs";
import { t } from "../shared/words.mjs";
import { gmControls, mayBeLeftOut } from "./card-controls.mjs";
import { button, element } from "./dom.mjs";
import { originField } from "./origin-field.mjs";

/** @import { Note } from "../rolls/notes.mjs" */

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function onRenderMessage(message, html) {
  html.querySelector(".oslona-card")?.remove();
  if (!message.isContentVisible) return;
  const notes = notesOf(message);
  const entries = notes.flatMap((note, index) => (isWorthShowing(note) ? entry(message, note, index) : []));
  if (entries.length) html.append(element("section", { class: "oslona-card" }, ...entries));
}

/** @param {Note} note */
function isWorthShowing(note) {
  const target = tokenAt({ scene: note.scene, token: note.target });
  if (target && !isKnown(target)) return false;
  const { outcome, change } = note;
  if (!outcome || change || outcome.degree !== "none") return true;
  return outcome.steps.some(({ kind }) => kind === "feature") || (outcome.close_call && game.user.isGM);
}

/**
 * The target's name, or its number where this user may not know the name.
 * @param {Note} note
 * @param {number} index
 */
export function targetLabel(note, index) {
  return knownName(tokenAt({ scene: note.scene, token: note.target })) ?? t("Card.target", { number: index + 1 });
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 * @param {number} index
 */
function entry(message, note, index) {
  const refusal = refusalOf(note.id);
  const remarks = [
    note.cause && !note.change && "Card.noArea",
    note.status === "advised" && !note.change && "Card.advice",
    note.blocked && rollOf(message, note) && (note.save ? "Card.saveVoid" : "Card.dropped"),
    game.user.isGM && mayBeLeftOut(note) && "Card.sealedOff",
    turnOf(message, note),
    note.damaged && "Card.damage",
  ];
  const degree = degreeOf(note);
  // Once a later step or the GM has set another degree, the obstacle's own no longer decides.
  const cap = note.outcome && !note.change && degree === note.outcome.steps[0]?.degree && capOf(note.outcome);
  const edge = degree && degree !== "none" && `border-color: ${DEGREES[degree].colour}`;
  return element(
    "div",
    { class: "oslona-note", "data-degree": degree ?? "unchecked", style: edge },
    element("strong", {}, targetLabel(note, index)),
    element("p", { class: "oslona-reason" }, explain(note)),
    cap && element("p", { class: "oslona-remark" }, `${cap}.`),
    ...remarks.map(key => key && element("p", { class: "oslona-remark" }, t(key))),
    // A refused roll never reaches its dialog, where this choice usually is.
    refusal?.retry && originField([refusal.check], refusal.retry),
    element(
      "div",
      { class: "oslona-actions" },
      !!note.outcome?.lines.length && button(t("Card.why"), () => showSightLines(note)),
      ...(game.user.isGM ? gmControls(message, note) : []),
    ),
  );
}

/**
 * Says that cover decided the roll. That brackets the AC or DC, so it is only for those who may see the number.
 * @param {ChatMessage} message
 * @param {Note} note
 */
function turnOf(message, note) {
  const roll = rollOf(message, note);
  if (!roll || note.blocked || !coverTurned(note, roll)) return undefined;
  // A DC is the caster's number, and an AC is the target's.
  const ownsNumber = tokenAt({ scene: note.scene, token: note.save ? note.attacker : note.target })?.isOwner;
  const isPublic = game.settings.get("dnd5e", note.save ? "challengeVisibility" : "attackRollVisibility") === "all";
  if (!game.user.isGM && !ownsNumber && !isPublic) return undefined;
  return note.save ? "Card.turnedSave" : "Card.turnedHit";
}
