/** The selected token's name, size, side, elevation and storey, each of which changes it at once. */

import { field, hint } from "../controls.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { input, list, withUnits } from "./fields.mjs";
import { change, turnTo } from "./open-scene.mjs";
import { storeyOptions } from "./storeys.mjs";

/** @import {DrawnToken, EditToken} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

const SIZES = ["tiny", "sm", "med", "lg", "huge", "grg"];
const SIDES = ["1", "0", "-1"];

/**
 * @param {OpenScene} scene
 * @param {DrawnToken} token
 */
export function tokenCard(scene, { id, name, size, side, elevation, stands_at: standsAt }) {
  /** @param {Partial<Record<keyof EditToken, unknown>>} fields  The map follows a token to another storey. */
  async function edit(fields) {
    const {
      storeys,
      shown,
      token_storeys: storeyOf,
    } = await change("scene.token", /** @type {EditToken} */ ({ ...fields, id }));
    if ("elevation" in fields && storeyOf[id] !== shown) await turnTo(storeys[storeyOf[id]]);
  }
  /** @type {(name: string, value: string | number) => import("./fields.mjs").Described} */
  const named = (name, value) => ({ name, value, "data-key": id });
  const [sizes, sides] = [SIZES.map(it => [it, t(`token.size.${it}`)]), SIDES.map(it => [it, t(`token.side.${it}`)])];
  const height = input({ ...named("elevation", elevation), type: "number", step: "any" }, it =>
    edit({ elevation: it ? Number(it) : elevation }),
  );
  const storey = list(named("token-storey", scene.token_storeys[id]), storeyOptions(scene), it => {
    const { level, elevation } = scene.storeys[Number(it)];
    return edit({ level, elevation });
  });
  return html(
    "section",
    { class: "card selection token-card" },
    html(
      "div",
      { class: "row" },
      input({ ...named("name", name), type: "text", "aria-label": t("token.name") }, it => edit({ name: it })),
      button(t("token.delete"), () => change("scene.remove", { id }), { class: "danger" }),
    ),
    html(
      "div",
      { class: "fields" },
      field(
        t("token.size"),
        list(named("size", size), sizes, it => edit({ size: it })),
      ),
      field(
        t("token.side"),
        list(named("side", side), sides, it => edit({ side: Number(it) })),
      ),
      field(withUnits(t("token.elevation"), scene.units), height),
      scene.storeys.length > 1 && field(t("token.storey"), storey),
    ),
    standsAt !== null && hint(t("token.stands_at", { height: standsAt, units: scene.units })),
  );
}
