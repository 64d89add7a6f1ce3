/** Selecting walls on the map, a joined run at a time, and tagging them with what they are. */

import { field, fill, html, offer, svg } from "../dom.mjs";
import { link } from "../link.mjs";
import { pathOf } from "../map/scene-map.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { PRESETS } from "../portable/presets.mjs";
import { badge } from "../ruling.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {DrawnWall, WallTag} from "../protocol.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */

/** A click selects a wall that is within this many pixels of the screen. */
const REACH = 14;
/** This is the value of a list whose selected walls differ. */
const MIXED = "mixed";

export class WallPanel {
  #isWhole = html("input", { type: "checkbox", checked: true });
  #summary = html("div", { class: "row" });
  /** @type {HTMLSelectElement} A new kind starts afresh, since the degree and the top of the old one would hide it. */
  #preset = html("select", {
    name: "preset",
    change: () => this.#tag({ preset: this.#preset.value || null, cover: null, top: null }),
  });
  /** @type {HTMLSelectElement} */
  #cover = html("select", {
    name: "cover",
    change: () => this.#tag({ cover: /** @type {WallTag["cover"]} */ (this.#cover.value || null) }),
  });
  /** @type {HTMLInputElement | undefined} What is typed in it outlasts the answer to a change of another field. */
  #beingTyped;
  #heights = /** @type {const} */ (["bottom", "top"]).map(key => {
    const label = html("span");
    /** @type {HTMLInputElement} */
    const input = html("input", {
      type: "number",
      step: "any",
      name: key,
      input: () => (this.#beingTyped = input),
      blur: () => (this.#beingTyped = undefined),
      change: () => {
        this.#beingTyped = undefined;
        return this.#tag({ [key]: input.value ? input.valueAsNumber : null });
      },
    });
    return { key, label, input };
  });
  #card = html(
    "section",
    { class: "card selection" },
    this.#summary,
    field(t("walls.preset"), this.#preset),
    field(t("walls.cover"), this.#cover),
    html(
      "div",
      { class: "tools" },
      ...this.#heights.map(({ label, input }) => html("label", { class: "field" }, label, input)),
    ),
  );
  #count = html("p", { class: "hint" });
  element = html(
    "section",
    { class: "walls" },
    html("p", {}, t("walls.welcome")),
    html("label", { class: "row" }, this.#isWhole, t("walls.whole")),
    this.#card,
    this.#count,
  );
  /** @type {Set<string>} */
  #selection = new Set();

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  show() {
    const [walls, { map }] = [this.#selected, this.bench];
    const tagged = this.#onStorey.filter(({ tag }) => tag).length;
    fill(this.#count, this.#onStorey.length ? t("walls.tagged", { count: tagged }) : t("walls.none"));
    if (map) fill(map.under, walls.length > 0 && svg("path", { class: "stroke selected", d: pathOf(walls) }));
    this.#card.hidden = walls.length === 0;
    if (walls.length) this.#showTags(walls);
  }

  hide() {
    this.#selection.clear();
  }

  /**
   * @param {Point} point
   * @param {{shiftKey: boolean}} event  With Shift, the walls are added to the selection, or taken out of it.
   */
  async tap(point, { shiftKey }) {
    const wall = this.#wallAt(point);
    const ids =
      wall && this.#isWhole.checked ? await link.call("scene.joined_walls", { id: wall.id }) : [wall?.id ?? []].flat();
    const isTakenOut = shiftKey && wall && this.#selection.has(wall.id);
    if (!shiftKey) this.#selection.clear();
    for (const id of ids) this.#selection[isTakenOut ? "delete" : "add"](id);
    if (!this.element.hidden) this.show();
  }

  /** @param {KeyboardEvent} event */
  takeKey({ key }) {
    if (key !== "Escape") return;
    this.#selection.clear();
    this.show();
  }

  get #onStorey() {
    const elsewhere = new Set(this.bench.state?.elsewhere);
    return this.bench.map?.drawing.walls.filter(({ id }) => !elsewhere.has(id)) ?? [];
  }

  get #selected() {
    return this.#onStorey.filter(({ id }) => this.#selection.has(id));
  }

  /** @param {Point} point */
  #wallAt(point) {
    let [nearest, least] = [
      /** @type {DrawnWall | undefined} */ (undefined),
      REACH * (this.bench.map?.viewport.pixelSize ?? 0),
    ];
    for (const wall of this.#onStorey) {
      const away = distanceTo(wall, point);
      if (away < least) [nearest, least] = [wall, away];
    }
    return nearest;
  }

  /** @param {DrawnWall[]} walls */
  #showTags(walls) {
    /** @param {(wall: DrawnWall) => string | number | null | undefined} read */
    const common = read =>
      new Set(walls.map(wall => read(wall) ?? "")).size > 1 ? MIXED : String(read(walls[0]) ?? "");
    /** @type {(list: HTMLSelectElement, options: string[][], chosen: string) => void} */
    const show = (list, options, chosen) => {
      offer(list, [...(chosen === MIXED ? [[MIXED, t("walls.mixed")]] : []), ...options], chosen);
      list.options[0].disabled = chosen === MIXED;
    };
    const kind = common(wall => wall.kind);
    fill(
      this.#summary,
      html(
        "h3",
        {},
        t("Outlining.selected", { count: walls.length }) + (kind === MIXED ? "" : ` · ${t(`kind.${kind}`)}`),
      ),
      common(wall => wall.ceiling) !== MIXED &&
        html(
          "span",
          { class: "most" },
          walls[0].ceiling !== "none" && `${t("walls.at_most")} `,
          badge(walls[0].ceiling),
        ),
    );
    show(
      this.#preset,
      [["", t("walls.untagged")], ...Object.keys(PRESETS).map(id => [id, t(`kind.${id}`)])],
      common(wall => wall.tag?.preset),
    );
    const degrees = Object.keys(DEGREES).map(id => [id, t(`degree.${id}`)]);
    show(
      this.#cover,
      [["", t("walls.by_kind")], ...degrees],
      common(wall => wall.tag?.cover),
    );
    for (const { key, label, input } of this.#heights) {
      const height = common(wall => wall.tag?.[key]);
      fill(label, t(`walls.${key}`) + (this.bench.units && `, ${this.bench.units}`));
      if (input === this.#beingTyped) continue;
      [input.value, input.placeholder] = height === MIXED ? ["", t("walls.mixed")] : [height, t("walls.unset")];
    }
  }

  /** @param {WallTag} tag */
  async #tag(tag) {
    const ids = this.#selected.map(({ id }) => id);
    // A refused height must not stay in its field.
    await this.bench.changed(link.call("scene.tag", { ids, tag })).catch(error => {
      this.show();
      throw error;
    });
  }
}

/**
 * @param {DrawnWall} wall
 * @param {Point} point
 */
function distanceTo({ c: [ax, ay, bx, by] }, [x, y]) {
  const [dx, dy] = [bx - ax, by - ay];
  const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(ax + along * dx - x, ay + along * dy - y);
}
