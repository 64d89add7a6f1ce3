/** The Walls mode: selecting walls on the map, a joined run at a time, and tagging them with what they are. */

import { field, hint } from "../controls.mjs";
import { link } from "../link.mjs";
import { strokes } from "../map/map.mjs";
import { PRESETS } from "../portable/presets.mjs";
import { degreeOptions } from "../portable/terms.mjs";
import { html, memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { badge } from "../ruling.mjs";
import { input, list, withUnits } from "./fields.mjs";
import { change, map, on } from "./open-scene.mjs";

/** @import {Point} from "../editor/outlines.mjs" */
/** @import {DrawnWall, WallTag} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

/** A click selects a wall that is within this many pixels of the screen. */
const REACH = 14;
/** This is the value of a field in which the selected walls differ. */
const MIXED = "mixed";

/** @type {ReadonlySet<string>} */
let selection = new Set();
let selectsRuns = true;

const sorted = memoised(
  (/** @type {DrawnWall[]} */ walls, /** @type {string[]} */ elsewhere, /** @type {typeof selection} */ ids) => {
    const away = new Set(elsewhere);
    const here = walls.filter(({ id }) => !away.has(id));
    const selected = here.filter(({ id }) => ids.has(id));
    return { here, selected, glow: strokes("selected", selected) };
  },
);

/** @param {OpenScene} scene */
const wallsOn = ({ drawing, elsewhere }) => sorted(drawing.walls, elsewhere, selection);

/** @param {OpenScene} scene */
export function panel(scene) {
  const { here, selected } = wallsOn(scene);
  const runs = html("input", {
    type: "checkbox",
    checked: selectsRuns,
    change: event => (selectsRuns = event.target.checked),
  });
  return html(
    "section",
    { class: "walls" },
    html("p", {}, t("walls.welcome")),
    html("label", { class: "row" }, runs, t("walls.whole")),
    selected.length > 0 && card(selected, scene.units),
    hint(here.length ? t("walls.tagged", { count: here.filter(({ tag }) => tag).length }) : t("walls.none")),
  );
}

/** @param {OpenScene} scene */
export function onMap(scene) {
  const { here, glow } = wallsOn(scene);
  /** @type {(point: Point, event: {shiftKey: boolean}) => Promise<void>} Shift adds to the selection, or takes from it. */
  async function tap(point, { shiftKey }) {
    const id = nearest(here, point)?.id;
    const ids = !id ? [] : selectsRuns ? await link.call("scene.joined_walls", { id }) : [id];
    const chosen = new Set(shiftKey ? selection : []);
    const isTakenOut = id && chosen.has(id);
    for (const it of ids) chosen[isTakenOut ? "delete" : "add"](it);
    selection = chosen;
  }
  return { under: glow, tap };
}

/** @param {KeyboardEvent} event */
export function takeKey({ key }) {
  if (key === "Escape") selection = new Set();
}

/**
 * @param {DrawnWall[]} walls
 * @param {string} units
 */
function card(walls, units) {
  /** @param {(wall: DrawnWall) => string | number | null | undefined} read */
  const common = read => (new Set(walls.map(it => read(it) ?? "")).size > 1 ? MIXED : String(read(walls[0]) ?? ""));
  /** @param {Partial<Record<keyof WallTag, unknown>>} fields */
  const tag = fields => change("scene.tag", { ids: walls.map(({ id }) => id), tag: /** @type {WallTag} */ (fields) });
  /** @type {(name: "preset" | "cover", options: string[][], others?: WallTag) => import("../portable/views.mjs").Child} */
  function choice(name, options, others) {
    const value = common(wall => wall.tag?.[name]);
    const offered = value === MIXED ? [[MIXED, t("walls.mixed")], ...options] : options;
    return field(
      t(`walls.${name}`),
      list({ name, value }, offered, it => it === MIXED || tag({ ...others, [name]: it || null })),
    );
  }
  /** @param {"bottom" | "top"} name */
  function height(name) {
    const shared = common(wall => wall.tag?.[name]);
    const [value, placeholder] = shared === MIXED ? ["", t("walls.mixed")] : [shared, t("walls.unset")];
    const control = input({ type: "number", step: "any", name, value, placeholder }, it =>
      tag({ [name]: it ? Number(it) : null }),
    );
    return field(withUnits(t(`walls.${name}`), units), control);
  }
  const [kind, { ceiling }] = [common(wall => wall.kind), walls[0]];
  const presets = Object.keys(PRESETS).map(id => [id, t(`kind.${id}`)]);
  return html(
    "section",
    { class: "card selection" },
    html(
      "div",
      { class: "row" },
      html("h3", {}, t("walls.selected", { count: walls.length }), kind !== MIXED && ` · ${t(`kind.${kind}`)}`),
      common(wall => wall.ceiling) !== MIXED &&
        html("span", { class: "most" }, ceiling !== "none" && `${t("walls.at_most")} `, badge(ceiling)),
    ),
    // A new kind starts afresh, since the degree and the top of the old one would hide it.
    choice("preset", [["", t("walls.untagged")], ...presets], { cover: null, top: null }),
    choice("cover", [["", t("walls.by_kind")], ...degreeOptions()]),
    html("div", { class: "tools" }, height("bottom"), height("top")),
  );
}

/** @type {(walls: DrawnWall[], point: Point) => DrawnWall | undefined} It gives none if all are out of reach. */
function nearest(walls, [x, y]) {
  let [found, least] = [/** @type {DrawnWall | undefined} */ (undefined), REACH * map.viewport.pixelSize];
  for (const wall of walls) {
    const [ax, ay, bx, by] = wall.c;
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)));
    const away = Math.hypot(ax + along * dx - x, ay + along * dy - y);
    if (away < least) [found, least] = [wall, away];
  }
  return found;
}

on("left", () => (selection = new Set()));
