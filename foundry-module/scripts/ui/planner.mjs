/** The best spaces that the selected token can reach, numbered on the canvas, with a reason for each. */

import { drawPlan } from "../canvas/plan.mjs";
import { runJob } from "../client/jobs.mjs";
import { obstacleName } from "../cover/reasons.mjs";
import { speedOf } from "../dnd5e/facts.mjs";
import { controlledTokens, idOf, sceneOf } from "../dnd5e/tokens.mjs";
import { causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { degreeName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { showForm } from "./dialogs.mjs";
import { element } from "./dom.mjs";

/** @import { Facing } from "../shared/protocol.mjs" */

const MOST_MOVES = 5;

export async function planMove() {
  const [token, ...others] = controlledTokens();
  if (!token || others.length) return notify("warn", "Notice.selectToken");
  const scene = idOf(sceneOf(token));
  let plan;
  try {
    plan = await runJob("plan", { scene, token: idOf(token), speed: speedOf(token) });
  } catch (error) {
    if (codeOf(error) === UNREACHABLE) return notify("warn", "Notice.noBridge");
    return notify("warn", "Notice.failed", { message: causeOf(error) });
  }
  if (!plan) return;
  const best = plan.moves.slice(0, MOST_MOVES);
  if (!best.some(move => move.facings.length)) return notify("info", "Notice.noPlan");
  const erasePlan = drawPlan(best);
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
          element("strong", {}, move.feet ? t("move.go", { count: Math.round(move.feet) }) : t("move.stay")),
          ...move.facings.map(facing => element("p", {}, describe(facing, scene))),
          !!move.provokes?.length && element("p", {}, provoked(move.provokes)),
        ),
      ),
    ),
  );
  erasePlan();
}

/** @param {string[]} enemies  Their names. */
function provoked(enemies) {
  return t("move.provokes", { enemies: new Intl.ListFormat(game.i18n.lang).format(enemies) });
}

/**
 * @param {Facing} facing
 * @param {string} scene
 */
function describe({ name, cover, shot, obstacle, obstacle_name: obstacleTitle }, scene) {
  const behind = obstacle ? ` (${obstacleName({ kind: obstacle, name: obstacleTitle }, scene)})` : "";
  return t("Plan.facing", { name, cover: degreeName(cover).toLowerCase() + behind, shot: t(`Plan.shot.${shot}`) });
}
