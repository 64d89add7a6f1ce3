/** Cover on a chat card: each target's degree and reason. Where there is no cover it adds nothing. */

import { showSightLines } from "../canvas/sight-lines.mjs";
import { explain } from "../cover/reasons.mjs";
import { capClause } from "../portable/terms.mjs";
import { secretTokensOf } from "../cover/secret-tokens.mjs";
import { shownOutcome } from "../cover/secrets.mjs";
import { redrawMessage, refreshOrigin, summariesIn } from "../dnd5e/cards.mjs";
import { hasMidi } from "../dnd5e/neighbours.mjs";
import { idOf, isKnown, knownName, tokenAt } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { degreeOf, notesOf, rollOf, wasKept } from "../rolls/notes.mjs";
import { stateOfPass } from "../rolls/passes.mjs";
import { refusalOf } from "../rolls/retries.mjs";
import { coverTurned, succeeds } from "../rolls/scoring.mjs";
import { propButtons } from "./battlefield.mjs";
import { gmControls, keptOn, mayBeLeftOut } from "./card-controls.mjs";
import { button, element } from "./dom.mjs";
import { lessonPart, stateOfLesson } from "./lesson.mjs";
import { originField } from "./origin-field.mjs";

/** @import { Note } from "../rolls/notes.mjs" */

/** @type {Map<string, string>} What `stateOf` gave when each message with notes was last drawn, by its id. */
const drawn = new Map();
/** @type {Set<string | null | undefined>} The scenes that this tab has viewed. The chat is drawn before any of them. */
const viewed = new Set();

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function onRenderMessage(message, html) {
  for (const part of [{ message, html }, ...summariesIn(html)]) draw(part.message, part.html);
}

/**
 * @param {ChatMessage} message
 * @param {object} changed
 */
export async function onMessageUpdated(message, changed) {
  if ("rolls" in changed && notesOf(message).length) await refreshOrigin(message);
}

/** Foundry draws a message again only when the message itself changes, but our part of it depends on more. */
export async function redrawCards() {
  if (canvas.ready) viewed.add(canvas.scene?.id);
  for (const [id, state] of drawn) {
    const message = game.messages.get(id);
    if (message && stateOf(message) === state) continue;
    drawn.delete(id);
    if (message) await Promise.all([redrawMessage(message), refreshOrigin(message)]);
  }
}

/**
 * Returns a text that changes with all that a card takes from outside its message.
 * @param {ChatMessage} message
 */
function stateOf(message) {
  return JSON.stringify(
    notesOf(message).map(note => [
      note.change,
      note.damaged,
      stateOfPass(note.id),
      keptOn(note),
      game.user.isGM && stateOfLesson(note),
      secretTokensOf(note),
      game.user.isGM || viewed.has(note.scene),
    ]),
  );
}

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
function draw(message, html) {
  html.querySelector(":scope > .oslona-card")?.remove();
  const notes = message.isContentVisible ? notesOf(message).map(it => ({ ...it, outcome: shownOutcome(it) })) : [];
  if (notes.length) drawn.set(idOf(message), stateOf(message));
  const entries = notes.flatMap((note, index) => (isWorthShowing(note) ? entry(message, note, index) : []));
  if (entries.length) html.append(element("section", { class: "oslona-card" }, ...entries));
}

/** @param {Note} note */
function isWorthShowing(note) {
  const target = tokenAt({ scene: note.scene, token: note.target });
  // A target that has been deleted may have been a hidden one.
  if (target ? !isKnown(target) : !game.user.isGM) return false;
  const { outcome, change } = note;
  if (!outcome || change || outcome.degree !== "none" || wasKept(note)) return true;
  if (game.user.isGM && keptOn(note)?.decision === note.id) return true;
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
  const pass = stateOfPass(note.id);
  const remarks = [
    note.cause && !degreeOf(note) && "Card.noArea",
    note.status === "advised" && !note.change && "Card.advice",
    note.blocked && rollOf(message, note) && (note.save ? "Card.saveVoid" : "Card.dropped"),
    game.user.isGM && mayBeLeftOut(note) && "Card.sealedOff",
    turnOf(message, note),
    note.damaged && "Card.damage",
    midiAdvice(message, note),
    pass === "joined" && game.user.isGM && hasMidi() && "Card.midi.other",
    // These two end when a token moves, which a player may not have seen.
    (game.user.isGM || pass === "joined") && pass && `Card.pass.${pass}`,
    game.user.isGM && keptOn(note)?.decision === note.id && "Card.kept",
  ];
  const degree = degreeOf(note);
  // Once a later step or the GM has set another degree, the obstacle's own no longer decides.
  const cap =
    note.outcome && !note.change && degree === note.outcome.steps[0]?.degree && capitalised(capClause(note.outcome));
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
    game.user.isGM && element("div", { class: "oslona-actions" }, ...propButtons(note)),
    game.user.isGM && lessonPart(message, note),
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

/**
 * midi-qol acts on a hit or a save at once, with reactions, damage and effects, so it is never asked to score one
 * again. The GM is told what the changed roll comes to instead.
 * @param {ChatMessage} message
 * @param {Note} note
 */
function midiAdvice(message, note) {
  const roll = rollOf(message, note);
  if (!roll || !note.amended || !game.user.isGM || !hasMidi()) return undefined;
  const isMade = succeeds(note, roll);
  if (note.blocked || isMade === undefined) return "Card.midi.other";
  if (note.save) return isMade ? "Card.midi.saved" : "Card.midi.failed";
  return isMade ? "Card.midi.hit" : "Card.midi.miss";
}
