/** "Why?": the vantage and the sight lines of a ruling, where it happened. */

import { notify, t } from "../ui/wording.mjs";
import { COLOURS, erase, freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Note } from "../rolls/notes.mjs" */

const SHOWN_MS = 15_000;
const CLEAR = 0x56e0b0;
const BLOCKED = 0xff5533;

/** @type {{id: string, drawing: PIXI.Container, timer: number} | undefined} */
let shown;

/**
 * A second click takes them away again.
 * @param {Note} note
 */
export function showSightLines({ id, scene, outcome }) {
  if (!outcome || !canvas.ready || canvas.scene?.id !== scene) return notify("info", "Notice.otherScene");
  clearTimeout(shown?.timer);
  if (shown?.id === id && !shown.drawing.destroyed) return erase("why");
  const [x, y] = outcome.vantage;
  // They would show a player where something stood that they cannot see.
  const ends = [outcome.vantage, outcome.lines[Math.floor(outcome.lines.length / 2)]];
  if (!game.user.isGM && !ends.every(end => canvas.visibility?.testVisibility({ x: end[0], y: end[1] }, { tolerance: 50 * unit() }))) {
    return notify("info", "Notice.outOfSight");
  }
  const lines = new PIXI.Graphics();
  for (const [endX, endY, isBlocked] of outcome.lines) {
    // Blocked lines are thinner too, for those who cannot tell the colours apart.
    lines.lineStyle((isBlocked ? 1.5 : 3.5) * unit(), isBlocked ? BLOCKED : CLEAR, 0.9).moveTo(x, y).lineTo(endX, endY);
  }
  lines.lineStyle(2 * unit(), 0x111111).beginFill(0xffffff).drawCircle(x, y, 7 * unit()).endFill();
  const caption = t("Card.hidden", { percent: Math.round(outcome.hidden * 100) });
  const top = Math.min(...outcome.lines.map(line => line[1]));
  const drawing = freshDrawing("why");
  drawing.addChild(lines, plate(caption, { x: ends[1][0], y: Math.min(top, ends[1][1] - 50 * unit()) - 20 * unit() }, COLOURS[outcome.degree]));
  shown = { id, drawing, timer: window.setTimeout(() => erase("why"), SHOWN_MS) };
}
