/** "Why?": the vantage, the sight lines and the deciding obstacles of a ruling, where it happened. */

import { obstacleList, outlineAt } from "../cover/reasons.mjs";
import { capClause, degreeName, MEASURING_STEPS } from "../portable/terms.mjs";
import { shownOutcome } from "../cover/secrets.mjs";
import { DEGREES, LINE_COLOURS } from "../portable/palette.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { seesPlace } from "../shared/sight.mjs";
import { cornersOf, highlight } from "./changed.mjs";
import { erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Note } from "../rolls/notes.mjs" */
/** @import { Outcome } from "../shared/protocol.mjs" */

const SHOWN_MS = 15_000;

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
  if (!isSeen(outcome.vantage) || !outcome.lines.some(isSeen)) return notify("info", "Notice.outOfSight");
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
}

/** @param {[number, number, ...unknown[]]} point */
function isSeen([x, y]) {
  return seesPlace({ x, y }, 10 * unit());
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
  const { percent, obstacles, steps } = outcome;
  const degree = steps.findLast(({ kind }) => MEASURING_STEPS.includes(kind) || kind === "doubt")?.degree;
  if (!obstacles.length || !degree) return t("reason.hidden", { percent: percent ?? 0 });
  const gives = { obstacles: obstacleList(obstacles, scene), degree: degreeName(degree).toLowerCase() };
  const share = percent ? t("reason.hidden", { percent }) : undefined;
  return [share, t("Card.gives", gives), capitalised(capClause(outcome))].filter(Boolean).join("\n");
}
