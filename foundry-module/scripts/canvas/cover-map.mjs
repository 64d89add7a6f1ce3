/** Shades each space by the cover that it gives against the targeted enemies. */

import { cancelJob, runJob } from "../client/jobs.mjs";
import { isInPlainSight } from "../cover/secrets.mjs";
import { controlledTokens, idOf, ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { notify } from "../shared/notices.mjs";
import { seesPlace, unseenTokens } from "../shared/sight.mjs";
import { draggedPlaces } from "./drags.mjs";
import { unit } from "./drawing.mjs";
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
export function followSight() {
  coverMap.redraw();
  if (coverMap.isOn && !game.user.isGM && JSON.stringify(mapCall() ?? null) !== lastAsked) return coverMap.reload();
  return undefined;
}

/** @param {boolean} isAsked */
async function load(isAsked) {
  const call = mapCall();
  lastAsked = JSON.stringify(call ?? null);
  if (call) return runJob("map", call);
  if (isAsked) notify("info", "Notice.chooseEnemy");
  cancelJob("map");
  return undefined;
}

/** Returns the call for this user's map, or nothing if they have no token or see no targeted enemy. */
function mapCall() {
  // A GM selects an enemy to drag it, and it stays an enemy.
  const [token] = game.user.isGM ? controlledTokens().filter(it => !targetedTokens().includes(it)) : ownTokens();
  const enemies = targetedTokens()
    .filter(enemy => enemy !== token && isInPlainSight(enemy))
    .map(idOf);
  if (!canvas.scene || !enemies.length || !(token || game.user.isGM)) return undefined;
  const dragged = draggedPlaces();
  const call = { scene: idOf(canvas.scene), enemies, token: token?.id, radius: RADIUS_FEET, dragged };
  if (game.user.isGM || !canvas.visibility?.tokenVision) return call;
  const place = dragged.find(it => it.token === token.id) ?? sourceOf(token);
  return { ...call, unseen: unseenTokens(), spaces: seenSpaces(canvas.scene, place.x, place.y) };
}

/**
 * Returns the centre of each space near a place that this user can see.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 * @returns {Array<[number, number]>}
 */
function seenSpaces({ grid: { size, distance, units } }, x, y) {
  const radius = dnd5e.utils.convertLength(RADIUS_FEET, "ft", units, { strict: false });
  // The place is a token's corner, so a few more spaces allow for the token's own size.
  const reach = Math.min(Math.ceil(radius / distance) + 4, MOST_SPACES) * size;
  const middle = (/** @type {number} */ value) => (Math.floor(value / size) + 0.5) * size;
  /** @type {Map<string, {x: number, y: number}>} */
  const centres = new Map();
  // Steps of half a space miss no hex. Without a grid, the map is made of squares.
  for (let across = x - reach; across <= x + reach; across += size / 2) {
    for (let down = y - reach; down <= y + reach; down += size / 2) {
      const centre = canvas.grid?.isGridless
        ? { x: middle(across), y: middle(down) }
        : canvas.grid?.getCenterPoint({ x: across, y: down });
      if (centre) centres.set(`${centre.x},${centre.y}`, centre);
    }
  }
  return [...centres.values()].filter(centre => seesPlace(centre)).map(centre => [centre.x, centre.y]);
}

/**
 * @param {PIXI.Container} drawing
 * @param {CoverMap} map
 */
function draw(drawing, { outline, spaces }) {
  const shade = drawing.addChild(new PIXI.Graphics());
  for (const { x, y, degree } of spaces) {
    if (degree === "none" || !seesPlace({ x, y })) continue;
    shade
      .beginFill(DEGREES[degree].colour, 0.4)
      .drawPolygon(outline.flatMap(([dx, dy]) => [x + dx, y + dy]))
      .endFill();
    // A space gets a dot for each step up, so that the degrees can be told apart without colour.
    const dots = DEGREES[degree].order;
    for (let dot = 0; dot < dots; dot++)
      shade
        .beginFill(0x111111, 0.7)
        .drawCircle(x + (dot - (dots - 1) / 2) * DOT_SPACING * unit(), y, 4 * unit())
        .endFill();
  }
}
