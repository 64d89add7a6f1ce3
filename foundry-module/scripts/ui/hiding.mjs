/** "Where can I hide?" shades the spaces with cover enough that a token can walk to, and says what that means. */

import { drawShades, seenPlaces } from "../canvas/cover-map.mjs";
import { unit } from "../canvas/drawing.mjs";
import { LiveDrawing } from "../canvas/live-drawing.mjs";
import { cancelJob, runJob } from "../client/jobs.mjs";
import { hidingCall } from "../cover/hiding.mjs";
import { speedOf } from "../dnd5e/facts.mjs";
import { ownTokens, sceneOf } from "../dnd5e/tokens.mjs";
import { INK, PAPER } from "../portable/palette.mjs";
import { causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { seesPlace, unseenTokens } from "../shared/sight.mjs";
import { element } from "./dom.mjs";

/** @import { HidingMap } from "../shared/protocol.mjs" */
/** @typedef {{token: TokenDocument, map: HidingMap} | {problem: string}} Shown */

/** The speed in feet of a token whose actor has none. */
const USUAL_SPEED = 30;
/** The corners of the mark for lying prone, in hundredths of a space from its centre. */
const PRONE_MARK = [
  [-16, 16],
  [16, 16],
  [0, 40],
];

export const hidingMap = new LiveDrawing("hiding", load, draw, () => cancelJob("hiding"));

/** The last call, as JSON. */
let lastAsked = "";

/** Asks again if the call would now be another, as it is when a player's sight or the token's speed has changed. */
export async function followHider() {
  if (!hidingMap.isOn || !canvas.ready) return;
  hidingMap.redraw();
  if (JSON.stringify(callFor(ownTokens()[0]) ?? null) !== lastAsked) await hidingMap.reload();
}

/** @returns {Promise<Shown | undefined>} */
async function load() {
  const [token] = ownTokens();
  const call = callFor(token);
  lastAsked = JSON.stringify(call ?? null);
  if (!call) {
    cancelJob("hiding");
    return { problem: t("Hiding.selectToken") };
  }
  try {
    const map = await runJob("hiding", call);
    return map && { token, map };
  } catch (error) {
    if (codeOf(error) === UNREACHABLE) return { problem: t("Notice.noBridge") };
    return { problem: t("Notice.failed", { message: causeOf(error) }) };
  }
}

/** @param {TokenDocument | undefined} token */
function callFor(token) {
  if (!token) return undefined;
  const speed = speedOf(token) ?? USUAL_SPEED;
  const call = hidingCall(token, speed);
  if (game.user.isGM) return call;
  // A walk goes a space at a time from where the token stands, even if that is off the grid.
  const corner = { x: sourceOf(token).x, y: sourceOf(token).y };
  const around = { corner, feet: speed, inStepWith: token.getCenterPoint(corner) };
  const spaces = canvas.visibility?.tokenVision ? seenPlaces(sceneOf(token), around) : undefined;
  return { ...call, unseen: unseenTokens(), spaces };
}

/**
 * @param {PIXI.Container} drawing
 * @param {Shown} shown
 */
function draw(drawing, shown) {
  if ("problem" in shown) return showLegend(drawing, [shown.problem]);
  const { token, map } = shown;
  const spaces = map.spaces.filter(space => seesPlace(space));
  drawShades(drawing, { ...map, spaces }, spaces.length ? token : undefined);
  // A pale edge tells these spaces from those of a cover map, which may be on as well.
  const pen = drawing.addChild(new PIXI.Graphics());
  for (const { x, y, needs_prone: needsProne } of spaces) {
    pen.lineStyle(3 * unit(), PAPER).drawPolygon(map.outline.flatMap(([dx, dy]) => [x + dx, y + dy]));
    if (!needsProne) continue;
    pen.lineStyle(2 * unit(), INK).beginFill(PAPER);
    pen.drawPolygon(PRONE_MARK.flatMap(([dx, dy]) => [x + dx * unit(), y + dy * unit()])).endFill();
  }
  showLegend(drawing, legendOf(token, { ...map, spaces }));
}

/**
 * @param {TokenDocument} token
 * @param {HidingMap} map
 */
function legendOf({ name }, { spaces, enemies }) {
  const [{ isGM }, count] = [game.user, enemies.length];
  if (!count) return [t(isGM ? "Hiding.noEnemy" : "Hiding.noSeenEnemy", { name })];
  const nowhere = isGM ? "Hiding.nowhere" : "Hiding.nowhereSeen";
  const prone = spaces.some(space => space.needs_prone) ? ` ${t("Hiding.prone")}` : "";
  return [
    t(spaces.length ? "Hiding.found" : nowhere, { name }) + prone,
    `${t(isGM ? "Hiding.enemies" : "Hiding.seenEnemies", { count })} ${t("Hiding.notLight")}`,
  ];
}

/**
 * The legend is under the map, where it hides no space, for as long as the drawing lasts.
 * @param {PIXI.Container} drawing
 * @param {string[]} lines
 */
function showLegend(drawing, lines) {
  const legend = element("div", { id: "oslona-hiding" }, ...lines.map(line => element("p", {}, line)));
  document.body.append(legend);
  drawing.once("destroyed", () => legend.remove());
}
