/** The cover of hovered and targeted tokens against the selected one. It leaves out tokens that the user cannot see. */

import { presence } from "../client/presence.mjs";
import { request } from "../client/relay.mjs";
import { ask } from "../cover/answers.mjs";
import { withKept } from "../cover/kept.mjs";
import { questionFor, rulesOn } from "../cover/questions.mjs";
import { headline } from "../cover/reasons.mjs";
import { isInPlainSight } from "../cover/secrets.mjs";
import { ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { degreeName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { unseenTokens } from "../shared/sight.mjs";
import { draggedPlaces } from "./drags.mjs";
import { erase, freshDrawing, plate, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { Answer } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */
/** @typedef {{token: TokenDocument, place: {x: number, y: number}, lines: string[], degree: Degree}} Badge */

/** @type {Token | undefined} */
let hovered;

/**
 * @param {Token} token
 * @param {boolean} isHovered
 */
export function onHoverToken(token, isHovered) {
  if (isHovered) hovered = token;
  else if (hovered === token) hovered = undefined;
  drawBadges();
}

/** While the selected token is dragged, these stand in for its usual badges. Their answers are never kept for a roll. */
export const dragBadges = new LiveDrawing("dragBadges", loadDragBadges, (drawing, badges) => {
  for (const badge of badges) draw(drawing, badge);
});

export function drawBadges() {
  const attacker = badgedToken();
  const isDragged = !!attacker && draggedPlaces().some(({ token }) => token === attacker.id);
  if (isDragged !== dragBadges.isOn) dragBadges.toggle(isDragged);
  if (!attacker || isDragged) return erase("badges");
  const drawing = freshDrawing("badges");
  const targets = new Set([...targetedTokens(), ...(hovered && !hovered.destroyed ? [hovered.document] : [])]);
  for (const target of [...targets].filter(it => mayHaveBadge(it, attacker))) {
    const entry = ask(withKept(questionFor(attacker, target)), unseenTokens());
    const add = () => entry.answer && !drawing.destroyed && draw(drawing, targetBadge(target, entry.answer));
    if (entry.answer) add();
    else entry.settled.then(add);
  }
}

/** Returns the one token that this user would attack with, if they are to see badges. */
function badgedToken() {
  const [attacker, ...others] = canvas.ready ? ownTokens() : [];
  const isWanted = game.settings.get("oslona", "badges") && presence.server && rulesOn(canvas.scene);
  return isWanted && !others.length ? attacker : undefined;
}

/**
 * @param {TokenDocument} target
 * @param {TokenDocument} attacker
 */
function mayHaveBadge(target, attacker) {
  return target !== attacker && !!target.actor && !!target.object?.visible && isInPlainSight(target);
}

/**
 * Returns each target's cover against the dragged token, and the least cover that the targets leave that token.
 * @returns {Promise<Badge[]>}
 */
async function loadDragBadges() {
  const [mover, dragged] = [badgedToken(), draggedPlaces()];
  const place = dragged.find(({ token }) => token === mover?.id);
  if (!mover || !place) return [];
  const targets = targetedTokens().filter(it => mayHaveBadge(it, mover));
  if (!targets.length) return [];
  const unseen = unseenTokens();
  /** @type {(attacker: TokenDocument, target: TokenDocument) => Promise<Answer>} */
  const rule = (attacker, target) => request("rule", { question: questionFor(attacker, target), dragged, unseen });
  const [shots, returned] = await Promise.all([
    Promise.all(targets.map(target => rule(mover, target))),
    Promise.all(targets.map(target => rule(target, mover))),
  ]);
  // Only the plain outcome is shown, since the others would give the enemy's feats away.
  const { degree, bonus, blocked } = returned
    .map(answer => answer.outcome)
    .reduce((least, it) => (DEGREES[it.degree].order < DEGREES[least.degree].order ? it : least));
  const lines = [t("Badge.dragged", { cover: headline(degree, bonus, blocked) })];
  return [...targets.map((it, index) => targetBadge(it, shots[index])), { token: mover, place, lines, degree }];
}

/**
 * @param {TokenDocument} token
 * @param {Answer} answer
 * @returns {Badge}
 */
function targetBadge(token, answer) {
  const { x, y } = sourceOf(token);
  return { token, place: { x, y }, lines: label(answer), degree: answer.outcome.degree };
}

/**
 * A badge goes above its token, because the name is below.
 * @param {PIXI.Container} drawing
 * @param {Badge} badge
 */
function draw(drawing, { token, place, lines, degree }) {
  const at = { x: place.x + (token.object?.w ?? 0) / 2, y: place.y - 10 * lines.length * unit() };
  drawing.addChild(plate(lines.join("\n"), at, DEGREES[degree].colour));
}

/**
 * The weapon is not chosen yet, so a feature that would change the degree gets a line of its own.
 * @param {Answer} answer
 */
function label({ outcome, specials }) {
  const cover = headline(outcome.degree, outcome.bonus, outcome.blocked);
  if (outcome.steps.some(({ kind }) => kind === "override")) return [cover, t("step.kept")];
  const features = specials.flatMap(({ outcome: { steps, degree } }) =>
    steps.filter(({ kind }) => kind === "feature").map(({ name }) => `${name}: ${degreeName(degree)}`),
  );
  return [cover, ...new Set(features)];
}
