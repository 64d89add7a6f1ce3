/** Shades each space by the cover that it gives against the targeted enemies. */

import { controlledTokens, idOf, isKnown, ownTokens, targetedTokens } from "../dnd5e/tokens.mjs";
import { request } from "../relay/relay.mjs";
import { notify } from "../ui/wording.mjs";
import { COLOURS, unit } from "./drawing.mjs";
import { LiveDrawing } from "./live-drawing.mjs";

/** @import { CoverMap } from "../bridge/protocol.mjs" */

const RADIUS_FEET = 60;
/** A dot for each step up, so that the degrees can be told apart without colour. */
const DOTS = { none: [], half: [0], three_quarters: [-8, 8], total: [-16, 0, 16] };

export const coverMap = new LiveDrawing("map", load, draw);

/** @param {boolean} isAsked */
async function load(isAsked) {
  const [token] = game.user.isGM ? controlledTokens() : ownTokens();
  const enemies = targetedTokens()
    .filter(enemy => enemy !== token && isKnown(enemy))
    .map(idOf);
  if (!canvas.scene || !enemies.length || !(token || game.user.isGM)) {
    if (isAsked) notify("info", "Notice.chooseEnemy");
    return undefined;
  }
  return request("map", { scene: idOf(canvas.scene), enemies, token: token?.id, radius: RADIUS_FEET });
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
      .beginFill(COLOURS[degree], 0.4)
      .drawPolygon(outline.flatMap(([dx, dy]) => [x + dx, y + dy]))
      .endFill();
    for (const offset of DOTS[degree])
      shade
        .beginFill(0x111111, 0.7)
        .drawCircle(x + offset * unit(), y, 4 * unit())
        .endFill();
  }
}
