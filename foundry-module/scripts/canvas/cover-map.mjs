/** Shades each space by the cover that it gives against the targeted enemies. */

import { cancelJob, runJob } from "../client/jobs.mjs";
import { controlledTokens, idOf, isKnown, ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../shared/palette.mjs";
import { notify } from "../shared/words.mjs";
import { draggedPlaces } from "./drags.mjs";
import { unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { CoverMap } from "../shared/protocol.mjs" */

const RADIUS_FEET = 60;
/** The distance between a space's dots, in hundredths of a space. */
const DOT_SPACING = 16;

export const coverMap = new LiveDrawing("map", load, draw, () => cancelJob("map"));

/** @param {boolean} isAsked */
async function load(isAsked) {
  // A GM selects an enemy to drag it, and it stays an enemy.
  const [token] = game.user.isGM ? controlledTokens().filter(it => !targetedTokens().includes(it)) : ownTokens();
  const enemies = targetedTokens()
    .filter(enemy => enemy !== token && isKnown(enemy))
    .map(idOf);
  if (!canvas.scene || !enemies.length || !(token || game.user.isGM)) {
    if (isAsked) notify("info", "Notice.chooseEnemy");
    cancelJob("map");
    return undefined;
  }
  const scene = idOf(canvas.scene);
  return runJob("map", { scene, enemies, token: token?.id, radius: RADIUS_FEET, dragged: draggedPlaces() });
}

/**
 * @param {PIXI.Container} drawing
 * @param {CoverMap} map
 */
function draw(drawing, { outline, spaces }) {
  const shade = drawing.addChild(new PIXI.Graphics());
  for (const { x, y, degree } of spaces) {
    if (degree === "none" || !(game.user.isGM || canvas.visibility?.testVisibility({ x, y }, { tolerance: 0 })))
      continue;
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
