/** Shades each space by the cover that it gives against the targeted enemies. */

import { cancelJob, runJob } from "../client/jobs.mjs";
import { isInPlainSight } from "../cover/secrets.mjs";
import { controlledTokens, idOf, ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { notify } from "../shared/notices.mjs";
import { seesPlace, unseenTokens } from "../shared/sight.mjs";
import { draggedPlaces } from "./drags.mjs";
import { plate, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { CoverMap } from "../shared/protocol.mjs" */

const RADIUS_FEET = 60;
/** On a very fine grid, a player's map reaches only this many spaces. */
const MOST_SPACES = 30;
/** The distance between a space's dots, in hundredths of a space. */
const DOT_SPACING = 16;

export const coverMap = new LiveDrawing("map", load, draw, () => cancelJob("map"));

/** The last call, as JSON. */
let lastAsked = "";

/** A player's map depends on what they see, so it is asked for again if that has changed. */
export async function followSight() {
  coverMap.redraw();
  if (coverMap.isOn && !game.user.isGM && JSON.stringify(mapCall() ?? null) !== lastAsked) await coverMap.reload();
}

/** @param {boolean} isAsked */
async function load(isAsked) {
  const call = mapCall();
  lastAsked = JSON.stringify(call ?? null);
  if (!call) cancelJob("map");
  if (!call && isAsked) notify("info", "Notice.chooseEnemy");
  return call && runJob("map", call);
}

/** Returns the token that the map is for. A GM selects an enemy to drag it, and it stays an enemy. */
function mappedToken() {
  return (game.user.isGM ? controlledTokens().filter(it => !targetedTokens().includes(it)) : ownTokens())[0];
}

/** Returns the call for this user's map, or nothing if they have no token or see no targeted enemy. */
function mapCall() {
  const [token, dragged] = [mappedToken(), draggedPlaces()];
  const enemies = targetedTokens().flatMap(enemy => (enemy !== token && isInPlainSight(enemy) ? idOf(enemy) : []));
  if (!canvas.scene || !enemies.length || !(token || game.user.isGM)) return undefined;
  const call = { scene: idOf(canvas.scene), enemies, token: token?.id, radius: RADIUS_FEET, dragged, walks: true };
  if (game.user.isGM || !canvas.visibility?.tokenVision) return call;
  const place = dragged.find(it => it.token === token.id) ?? sourceOf(token);
  // The centre of a Large token is not that of a space, and is as far off one wherever it is dropped.
  const snapped = token.object?.getSnappedPosition({ x: sourceOf(token).x, y: sourceOf(token).y });
  const inStepWith = token.width > 1 ? token.getCenterPoint(snapped) : undefined;
  const spaces = seenPlaces(canvas.scene, { corner: { x: place.x, y: place.y }, feet: RADIUS_FEET, inStepWith });
  return { ...call, unseen: unseenTokens(), spaces };
}

/**
 * Returns each place near a token that this user can see, and that its centre can be dropped on.
 * @param {Scene} scene
 * @param {object} around
 * @param {{x: number, y: number}} around.corner  Where the token stands or is held.
 * @param {number} around.feet
 * @param {{x: number, y: number}} [around.inStepWith]  Each place is as far off the centre of a space as this is.
 * @returns {Array<[number, number]>}
 */
export function seenPlaces({ grid: { size, distance, units } }, { corner: { x, y }, feet, inStepWith: own }) {
  const radius = dnd5e.utils.convertLength(feet, "ft", units, { strict: false });
  // A few more spaces allow for the token's own size.
  const reach = Math.min(Math.ceil(radius / distance) + 4, MOST_SPACES) * size;
  const middle = (/** @type {number} */ value) => (Math.floor(value / size) + 0.5) * size;
  const centreOfSpace = (/** @type {{x: number, y: number}} */ at) =>
    canvas.grid && !canvas.grid.isGridless ? canvas.grid.getCenterPoint(at) : { x: middle(at.x), y: middle(at.y) };
  const [dx, dy] = own ? [own.x - centreOfSpace(own).x, own.y - centreOfSpace(own).y] : [0, 0];
  const places = new Map();
  // Steps of half a space miss no hex. Without a grid, the map is made of squares.
  for (let across = x - reach; across <= x + reach; across += size / 2) {
    for (let down = y - reach; down <= y + reach; down += size / 2) {
      const centre = centreOfSpace({ x: across, y: down });
      places.set(`${centre.x},${centre.y}`, [centre.x + dx, centre.y + dy]);
    }
  }
  return [...places.values()].filter(place => seesPlace({ x: place[0], y: place[1] }));
}

/**
 * @param {PIXI.Container} drawing
 * @param {CoverMap} map
 */
function draw(drawing, map) {
  drawShades(drawing, map, mappedToken());
}

/**
 * @param {PIXI.Container} drawing
 * @param {CoverMap} map
 * @param {TokenDocument | undefined} token  Under a large one it is said that a shade is for its centre.
 */
export function drawShades(drawing, { outline, spaces, is_large: isLarge }, token) {
  const shade = drawing.addChild(new PIXI.Graphics());
  for (const { x, y, degree } of spaces.filter(space => space.degree !== "none" && seesPlace(space))) {
    const { colour, order: dots } = DEGREES[degree];
    shade.beginFill(colour, 0.4).drawPolygon(outline.flatMap(([dx, dy]) => [x + dx, y + dy]));
    // A space gets a dot for each step up, so that the degrees can be told apart without colour.
    shade.beginFill(0x111111, 0.7);
    for (let dot = 0; dot < dots; dot++)
      shade.drawCircle(x + (dot - (dots - 1) / 2) * DOT_SPACING * unit(), y, 4 * unit());
  }
  if (!isLarge || !token?.object) return;
  const below = { x: sourceOf(token).x + token.object.w / 2, y: sourceOf(token).y + token.object.h + 40 * unit() };
  drawing.addChild(plate(t("Map.centre"), below, DEGREES.none.colour));
}
