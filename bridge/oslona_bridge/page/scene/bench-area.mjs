/** An area that is tried on the map: its shape and size, and the save of each creature in it. */

import { field, fill, html, offer, svg } from "../dom.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { badge, obstacleName } from "../ruling.mjs";

/** @import {Account, AreaTrial, AreaSaves} from "../protocol.mjs" */
/** @import {SceneMap} from "../map/scene-map.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */

/** The size in feet with which each shape starts: those of Fireball, Hypnotic Pattern, Burning Hands and Lightning Bolt. */
const USUAL_FEET = { sphere: 20, cube: 30, cone: 15, line: 100 };

export class AreaChoice {
  #shape = html("select", { name: "shape", change: () => this.#reshape() });
  #feet = html("input", {
    type: "number",
    name: "feet",
    value: USUAL_FEET.sphere,
    min: 5,
    step: 5,
    change: () => this.onChange(),
  });
  element = html("div", { class: "tools" }, field(t("area.shape"), this.#shape), field(t("area.feet"), this.#feet));
  /** @type {Point | undefined} Where the GM last clicked. */
  at;

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    offer(
      this.#shape,
      Object.keys(USUAL_FEET).map(shape => [shape, t(`area.${shape}`)]),
    );
  }

  get shape() {
    return /** @type {AreaTrial["shape"]} */ (this.#shape.value);
  }

  get feet() {
    return Number(this.#feet.value) || USUAL_FEET[this.shape];
  }

  /** Whether it starts from its caster, and is aimed at the point that is clicked. */
  get isAimed() {
    return this.shape === "cone" || this.shape === "line";
  }

  #reshape() {
    this.#feet.value = String(USUAL_FEET[this.shape]);
    return this.onChange();
  }
}

/**
 * Draws an area, and returns the list of its saves.
 * @param {SceneMap} map
 * @param {AreaSaves} area
 * @param {boolean} isAimed
 */
export function showSaves(map, { outline, origin: [x, y], saves }, isAimed) {
  const caught = saves.flatMap(({ token: id, account }) => {
    const token = map.drawing.tokens.find(it => it.id === id);
    return token ? [{ token, account }] : [];
  });
  fill(map.under, svg("polygon", { class: "area", points: outline.join(" ") }));
  fill(
    map.over,
    svg("circle", { class: "vantage", cx: x, cy: y, r: map.drawing.space / 10 }),
    ...caught.map(({ token, account }) =>
      svg("text", { class: "save", x: token.x, y: token.y }, account.blocked ? "✕" : `+${account.bonus}`),
    ),
  );
  const rows = caught.map(({ token, account }) =>
    html(
      "li",
      {},
      html("span", {}, token.name || token.id, html("small", {}, saveWords(account))),
      badge(account.degree),
    ),
  );
  return html(
    "div",
    {},
    html("p", { class: "hint" }, t(isAimed ? "area.aim" : "area.place")),
    rows.length ? html("ul", { class: "steps saves" }, ...rows) : html("p", {}, t("area.nobody")),
  );
}

/** @param {Account} account */
function saveWords({ blocked, bonus, degree, deciders }) {
  const save = blocked ? t("area.left_out") : t(bonus ? "area.bonus" : "area.plain", { bonus });
  const names = DEGREES[degree].order ? [...new Set(deciders.map(obstacleName))] : [];
  return save + (names.length ? ` (${names.join(", ")})` : "");
}
