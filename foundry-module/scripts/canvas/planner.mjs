/** The best spaces that the selected token can reach, numbered on the canvas, with a reason for each. */

import { codeOf, UNREACHABLE } from "../bridge/rpc.mjs";
import { actorOf, controlledTokens, idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { request } from "../relay/relay.mjs";
import { showForm } from "../ui/dialogs.mjs";
import { element } from "../ui/dom.mjs";
import { degreeName, notify, obstacleName, t } from "../ui/wording.mjs";
import { freshDrawing, plate, unit } from "./drawing.mjs";

/** @import { Facing, Move } from "../bridge/protocol.mjs" */

const MOST_MOVES = 5;
const PATH_COLOUR = 0x56e0b0;

export async function planMove() {
  const [token, ...others] = controlledTokens();
  if (!token || others.length) return notify("warn", "Notice.selectToken");
  const scene = idOf(sceneOf(token));
  let moves;
  try {
    ({ moves } = await request("plan", { scene, token: idOf(token), speed: speedOf(token) }));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    return notify("warn", codeOf(error) === UNREACHABLE ? "Notice.noBridge" : "Notice.failed", { message });
  }
  const best = moves.slice(0, MOST_MOVES);
  if (!best.some(move => move.facings.length)) return notify("info", "Notice.noPlan");
  const drawing = draw(best);
  await showForm(
    "Tool.plan",
    "Close",
    element(
      "ol",
      { class: "oslona-plan" },
      ...best.map(move =>
        element(
          "li",
          {},
          element("strong", {}, move.feet ? t("Plan.move", { feet: Math.round(move.feet) }) : t("Plan.stay")),
          ...move.facings.map(facing => element("p", {}, describe(facing, scene))),
        ),
      ),
    ),
  );
  if (!drawing.destroyed) drawing.destroy({ children: true });
}

/**
 * In feet.
 * @param {TokenDocument} token
 */
function speedOf(token) {
  const { walk, units } = actorOf(token)?.system.attributes?.movement ?? {};
  return typeof walk === "number" ? dnd5e.utils.convertLength(walk, units ?? "ft", "ft", { strict: false }) : undefined;
}

/** @param {Move[]} moves */
function draw(moves) {
  const drawing = freshDrawing("plan");
  const paths = drawing.addChild(new PIXI.Graphics());
  moves.forEach((move, index) => {
    paths.lineStyle((index ? 2 : 5) * unit(), PATH_COLOUR, index ? 0.5 : 0.9);
    move.path.forEach(([x, y], step) => (step ? paths.lineTo(x, y) : paths.moveTo(x, y)));
    drawing.addChild(plate(String(index + 1), move, PATH_COLOUR));
  });
  return drawing;
}

/**
 * @param {Facing} facing
 * @param {string} scene
 */
function describe({ name, cover, shot, obstacle, obstacle_name: obstacleTitle }, scene) {
  const behind = obstacle ? ` (${obstacleName({ kind: obstacle, name: obstacleTitle }, scene)})` : "";
  return t("Plan.facing", { name, cover: degreeName(cover).toLowerCase() + behind, shot: t(`Plan.shot.${shot}`) });
}
