/** "Why?": the vantage, the sight lines and the deciding obstacles of a ruling, where it happened, and its side view. */

import { onceLogged } from "../client/outbox.mjs";
import { request } from "../client/relay.mjs";
import { obstacleList, outlineAt } from "../cover/reasons.mjs";
import { sideView } from "../portable/side-view.mjs";
import { branchesClause, capClause, degreeName, MEASURING_STEPS } from "../portable/terms.mjs";
import { shownOutcome } from "../cover/secrets.mjs";
import { tokenAt } from "../dnd5e/tokens.mjs";
import { DEGREES, LINE_COLOURS } from "../portable/palette.mjs";
import { elementOf } from "../portable/views.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { seesPlace } from "../shared/sight.mjs";
import { cornersOf, highlight } from "./changed.mjs";
import { erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Outcome } from "../shared/protocol.mjs" */

const SHOWN_MS = 15_000;
/** A player's sight is tested in this many places along the shot. */
const SIGHT_TESTS = 100;

/** @type {{id: string, drawing: PIXI.Container, timer: number} | undefined} */
let shown;

/**
 * A second click takes them away again.
 * @param {Note} note
 */
export function showSightLines(note) {
  const { id, scene } = note;
  const outcome = shownOutcome(note);
  if (!outcome || !canvas.ready || canvas.scene?.id !== scene) return notify("info", "Notice.otherScene");
  if (shown?.id === id && !shown.drawing.destroyed) return erase("why");
  // The tokens may have come into sight since, and the lines would show where they stood before.
  const [start, end] = elevationsOf(note);
  if (!isSeen(outcome.vantage, start) || !outcome.lines.some(line => isSeen(line, end)))
    return notify("info", "Notice.outOfSight");
  const middle = outcome.lines[Math.floor(outcome.lines.length / 2)];
  const lowest = Math.max(middle[1] + 50 * unit(), ...outcome.lines.map(line => line[1]));
  const at = { x: middle[0], y: lowest + 50 * unit() };
  const drawing = freshDrawing("why");
  const deciding = outcome.obstacles.flatMap(({ outline: key }) => {
    const obstacle = outlineAt(scene, key);
    return key && obstacle ? [cornersOf(/** @type {Scene} */ (canvas.scene), key, obstacle)] : [];
  });
  if (deciding.length) drawing.addChild(highlight(deciding));
  drawing.addChild(drawLines(outcome), plate(caption(outcome, scene), at, DEGREES[outcome.degree].colour));
  clearTimeout(shown?.timer);
  shown = { id, drawing, timer: window.setTimeout(() => erase("why"), SHOWN_MS) };
  return addSideView(drawing, note, outcome);
}

/**
 * It lies over the map for as long as the drawing does. With no bridge, or no log of that roll, the lines are all.
 * @param {PIXI.Container} drawing
 * @param {Note} note
 * @param {Outcome} outcome
 */
async function addSideView(drawing, note, outcome) {
  const { id: decision, scene } = note;
  const seen = game.user.isGM ? null : seenAlong(outcome, elevationsOf(note));
  const view = await onceLogged(() => request("side_view", { scene, decision, seen })).catch(() => null);
  if (!view || drawing.destroyed) return;
  const figure = document.body.appendChild(elementOf(sideView(view)));
  const [x, y] = outcome.vantage;
  // It keeps to the half of the window that the shot does not start in.
  figure.classList.toggle("oslona-low", canvas.clientCoordinatesFromCanvas({ x, y }).y < innerHeight / 2);
  drawing.once("destroyed", () => figure.remove());
}

/**
 * Returns the elevations of the two ends of a shot.
 * @param {Note} note
 */
function elevationsOf({ scene, attacker, from, target }) {
  const end = tokenAt({ scene, token: target })?.elevation ?? 0;
  return [tokenAt({ scene, token: from ?? attacker })?.elevation ?? end, end];
}

/**
 * @param {Outcome} outcome
 * @param {number[]} elevations
 */
function seenAlong({ vantage: [x, y], lines }, [start, end]) {
  const [endX, endY] = lines[Math.floor(lines.length / 2)];
  return Array.from({ length: SIGHT_TESTS }, (_, index) => {
    const share = (index + 0.5) / SIGHT_TESTS;
    return seesPlace({
      x: x + (endX - x) * share,
      y: y + (endY - y) * share,
      elevation: start + (end - start) * share,
    });
  });
}

/**
 * @param {[number, number, ...unknown[]]} point
 * @param {number} elevation
 */
function isSeen([x, y], elevation) {
  return seesPlace({ x, y, elevation }, 10 * unit());
}

/** @param {Outcome} outcome */
function drawLines({ vantage: [x, y], lines }) {
  const pen = new PIXI.Graphics();
  for (const [endX, endY, isBlocked] of lines) {
    // Blocked lines are thinner too, for those who cannot tell the colours apart.
    pen.lineStyle((isBlocked ? 2 : 4) * unit(), isBlocked ? LINE_COLOURS.blocked : LINE_COLOURS.clear, 0.9);
    pen.moveTo(x, y).lineTo(endX, endY);
  }
  pen.lineStyle(2 * unit(), 0x111111).beginFill(0xffffff);
  return pen.drawCircle(x, y, 7 * unit()).endFill();
}

/**
 * The bridge gives a share only where it agrees with the degree. A card from version 0.1.0 has none.
 * @param {Outcome} outcome
 * @param {string} scene
 */
function caption(outcome, scene) {
  const { percent, obstacles, steps, branches } = outcome;
  const degree = steps.findLast(({ kind }) => MEASURING_STEPS.includes(kind) || kind === "doubt")?.degree;
  if (!obstacles.length || !degree) return t("reason.hidden", { percent: percent ?? 0 });
  const gives = { obstacles: obstacleList(obstacles, scene), degree: degreeName(degree).toLowerCase() };
  const share = branches ? branchesClause(branches) : percent && t("reason.hidden", { percent });
  return [share, t("Card.gives", gives), capitalised(capClause(outcome))].filter(Boolean).join("\n");
}
