/** The tools that plan a fight: cover maps, the best moves, and areas. One is in use, and follows the scene. */

import { field, hint, progressOf } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { button, html, memoised, select, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { badge, obstacleName } from "../ruling.mjs";
import { change, map, on, OPEN_SCENE } from "./open-scene.mjs";

/** @import {Point} from "../editor/outlines.mjs" */
/** @import {Child} from "../portable/views.mjs" */
/** @import {Account, AreaSaves, Calls, CoverMap, DrawnToken, Move, Plan, Settings, SideMove} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */
/** @typedef {{scene: OpenScene, attacker?: DrawnToken, target?: DrawnToken, settings: Settings}} Fight */
/** @typedef {{panel?: Child, under?: Child, over?: Child}} Result  Its part of the panel, and its layers of the map. */
/**
 * @typedef {object} Tool
 * @property {keyof Calls} method
 * @property {(fight: Fight) => object | string} ask  It gives the call's parameters, or the key of what is lacking.
 * @property {(answer: any, fight: Fight) => Result} show
 */

const shades = memoised(shadesOf);
/** @type {Record<string, Tool>} */
const TOOLS = {
  map: { method: "scene.map", ask: fight => askForMap(fight, false), show: mapResult },
  side: { method: "scene.map", ask: fight => askForMap(fight, true), show: mapResult },
  plan: { method: "scene.plan", ask: fight => askForMoves(fight, false), show: planResult },
  plan_side: { method: "scene.plan_side", ask: fight => askForMoves(fight, true), show: sidePlanResult },
  area: { method: "scene.area", ask: askForSaves, show: savesResult },
};
/** The size in feet with which each shape starts: those of Fireball, Hypnotic Pattern, Burning Hands and Lightning Bolt. */
const USUAL_FEET = { sphere: 20, cube: 30, cone: 15, line: 100 };

/** @type {Loading<{method: keyof Calls, params: any, revision: number}, unknown>} */
const answers = new Loading(({ method, params }, watcher) => link.call(method, params, watcher));
let tool = "";
let speed = 30;
/** @type {{shape: keyof typeof USUAL_FEET, feet: number, at?: Point}} It is `at` where the GM last clicked. */
const area = { shape: "sphere", feet: USUAL_FEET.sphere };
/** @type {Move | undefined} The move whose path the GM has asked to see. */
let traced;
/** Whether the tool has just been chosen, and the panel is to scroll to its result. */
let isNew = false;

const isPlan = () => tool.startsWith("plan");
/** Whether the area starts from its caster, and is aimed at the point that is clicked. */
const isAimed = () => area.shape === "cone" || area.shape === "line";
/** @type {(scene: OpenScene, token: DrawnToken) => boolean} */
const isElsewhere = (scene, { id }) => scene.token_storeys[id] !== scene.shown;

/** @param {string} chosen  Choosing the one in use, or none, puts it away. */
function choose(chosen) {
  [tool, isNew] = [chosen === tool ? "" : chosen, true];
  answers.forget();
}

/** A dragged token has moved on. A cover map that is under way is let finish, or a slow one would never be seen. */
export function followDrag() {
  if (!isPlan()) answers.outdate();
}

/** @type {(fight: Fight) => Result | undefined} It gives nothing while the result is on its way. */
function resultOf(fight) {
  if (!tool) return {};
  const { method, ask, show } = TOOLS[tool];
  const params = ask(fight);
  if (typeof params === "string") {
    if (answers.isBusy) answers.forget();
    return { panel: hint(t(params)) };
  }
  const question = {
    method,
    params: { ...params, scene: OPEN_SCENE, settings: fight.settings },
    revision: fight.scene.revision,
  };
  // An area is quick, and its list would otherwise shrink and lose its place at each click.
  const answer = answers.read(question) ?? (tool === "area" ? answers.latest : undefined);
  return answer ? show(answer, fight) : undefined;
}

/** @param {Fight} fight */
export function panel(fight) {
  const result = resultOf(fight);
  const buttons = Object.keys(TOOLS).map(it =>
    button(t(`tool.${it}`), () => choose(it), { value: it, "aria-pressed": it === tool }),
  );
  /** @type {(name: string, value: number, change: (value: number) => unknown) => Child} */
  const feet = (name, value, change) =>
    html("input", {
      type: "number",
      name,
      value,
      min: 0,
      step: 5,
      change: event => change(Number(event.target.value)),
    });
  const shapes = Object.keys(USUAL_FEET).map(shape => [shape, t(`area.${shape}`)]);
  /** @param {{target: {value: keyof typeof USUAL_FEET}}} event */
  const reshape = ({ target: { value } }) => Object.assign(area, { shape: value, feet: USUAL_FEET[value] });
  /** @param {Element} section  On a narrow window the map is above the panel, and would be scrolled out of view. */
  function afterDraw(section) {
    if (isNew && tool && result && matchMedia("(width >= 860px)").matches) section.scrollIntoView({ block: "nearest" });
    isNew &&= !result;
  }
  return html(
    "section",
    { class: "planning", afterDraw },
    html("h3", {}, t("tool.title")),
    html("div", { class: "tools" }, buttons),
    isPlan() &&
      field(
        t("tool.speed"),
        feet("speed", speed, it => (speed = it)),
      ),
    tool === "area" &&
      html(
        "div",
        { class: "tools" },
        field(t("area.shape"), select({ name: "shape", change: reshape }, shapes, area.shape)),
        field(
          t("area.feet"),
          feet("feet", area.feet, it => (area.feet = it || USUAL_FEET[area.shape])),
        ),
      ),
    !result && tool !== "area" && progressOf(answers, t("working"), () => choose("")),
    html("div", { class: "result" }, result?.panel),
  );
}

/** @param {Fight} fight */
export function onMap(fight) {
  const { under, over } = resultOf(fight) ?? {};
  const tap = (/** @type {Point} */ point) => (area.at = point);
  // The shot's lines would be lost among those of a plan or an area.
  return { under, over, ...((isPlan() || tool === "area") && { account: null }), ...(tool === "area" && { tap }) };
}

/** @type {(fight: Fight, isOfSide: boolean) => object | string} */
function askForMap({ scene, attacker, target }, isOfSide) {
  if (!attacker) return "tool.needs_attacker";
  // The map is of where the target might stand, so the target is no obstacle on it, and no enemy of its own.
  const token = target === attacker ? undefined : target;
  if (isElsewhere(scene, token ?? attacker)) return token ? "tool.target_elsewhere" : "tool.needs_target";
  const allies = scene.drawing.tokens.filter(it => isOfSide && it.active && it.side === attacker.side && it !== token);
  return { enemies: [attacker, ...allies].map(({ id }) => id), token: token?.id };
}

/** @type {(fight: Fight, isOfSide: boolean) => object | string} */
function askForMoves({ scene, target }, isOfSide) {
  if (!target) return "tool.needs_target";
  return !isOfSide && isElsewhere(scene, target) ? "tool.target_elsewhere" : { token: target.id, speed };
}

/** @param {Fight} fight  Until the GM clicks the map, the area is put on the target. */
function askForSaves({ scene, attacker, target }) {
  if (isAimed() && !attacker) return "tool.needs_attacker";
  area.at ??= target && !isElsewhere(scene, target) ? [target.x, target.y] : map.viewport.centre;
  return { ...area, caster: attacker?.id };
}

/** @type {(answer: CoverMap, fight: Fight) => Result} */
function mapResult(answer, { target }) {
  const keys = Object.values(DEGREES).map(({ id, mark }) =>
    html("li", {}, html("span", { class: `swatch ${id}` }, mark), t(`degree.${id}`)),
  );
  const note = answer.is_large && target && hint(t("picture.map_of_token", { name: target.name || target.id }));
  return { under: shades(answer), panel: [html("ul", { class: "legend" }, keys), note] };
}

/** @param {CoverMap} answer */
function shadesOf({ outline, spaces }) {
  return [...Map.groupBy(spaces, space => space.degree)].map(([degree, group]) => {
    const d = group.map(({ x, y }) => `M${outline.map(([dx, dy]) => [x + dx, y + dy]).join(" ")}z`).join("");
    const { mark } = DEGREES[degree];
    return svg(
      "g",
      { class: `spaces ${degree}` },
      svg("path", { d }),
      mark && group.map(({ x, y }) => svg("text", { x, y }, mark)),
    );
  });
}

/** @type {(answer: Plan, fight: Fight) => Result} */
function planResult({ moves }, { scene }) {
  const items = moves.map(move =>
    html(
      "li",
      {},
      button(walkWords(move), () => (traced = move)),
      reasonsFor(move),
    ),
  );
  return {
    over: [trail(moves.find(move => move === traced) ?? moves[0]), moves.map((move, index) => pin(scene, move, index))],
    panel: html("ol", { class: "moves" }, items),
  };
}

/** @type {(answer: SideMove[], fight: Fight) => Result} */
function sidePlanResult(moves, { scene }) {
  const steps = moves.flatMap(({ token: id, move }) => tokensWith(scene, id).map(token => ({ token, move })));
  async function make() {
    const places = steps.map(({ token: { id, anchor }, move }) => ({
      id,
      x: move.x + anchor[0],
      y: move.y + anchor[1],
    }));
    await change("scene.place", { places });
    // The plan is put away, or the next round's would take its place at once.
    choose("");
  }
  const items = steps.map(({ token, move }) =>
    html("li", {}, html("strong", {}, `${token.name || token.id}: `), walkWords(move), reasonsFor(move)),
  );
  return {
    over: steps.map(({ token, move }, index) => !isElsewhere(scene, token) && [trail(move), pin(scene, move, index)]),
    panel: [
      button(t("plan.make"), make, { class: "primary", disabled: steps.every(({ move }) => !move.feet) }),
      html("ol", { class: "moves" }, items),
    ],
  };
}

/** @type {(scene: OpenScene, id: string) => DrawnToken[]} It gives none for a token that has been deleted. */
const tokensWith = (scene, id) => scene.drawing.tokens.filter(token => token.id === id);

/** @param {Move} move */
const walkWords = ({ feet }) => t(feet ? "move.go" : "move.stay", { count: Math.round(feet) });

/** @param {Move} move */
const trail = ({ path }) => svg("polyline", { class: "path", points: path.join(" ") });

/** @type {(scene: OpenScene, move: Move, index: number) => Child} */
const pin = ({ drawing }, { x, y }, index) =>
  svg(
    "g",
    { class: "pin" },
    svg("circle", { cx: x, cy: y, r: drawing.space * 0.35 }),
    svg("text", { x, y }, String(index + 1)),
  );

/**
 * Returns the mover's cover against each enemy, its own best shot, and whom it provokes.
 * @param {Move} move
 */
function reasonsFor({ facings, provokes }) {
  const { name, shot } = facings.reduce((a, b) => (DEGREES[b.shot].order < DEGREES[a.shot].order ? b : a));
  const covers = facings.map(({ name, cover, obstacle, obstacle_name }) => {
    const behind = obstacle ? ` (${obstacleName({ kind: obstacle, name: obstacle_name })})` : "";
    return html("li", {}, html("span", {}, name + behind), badge(cover));
  });
  return [
    html("ul", { class: "steps" }, covers),
    html("small", {}, t(shot === "total" ? "plan.no_shot" : "plan.shot", { name, degree: t(`degree.${shot}`) })),
    provokes.length > 0 && html("small", { class: "problem" }, t("move.provokes", { enemies: provokes.join(", ") })),
  ];
}

/** @type {(answer: AreaSaves, fight: Fight) => Result} */
function savesResult({ outline, origin: [cx, cy], saves }, { scene }) {
  const caught = saves.flatMap(({ token: id, account }) => tokensWith(scene, id).map(token => ({ ...token, account })));
  const rows = caught.map(({ id, name, account }) =>
    html("li", {}, html("span", {}, name || id, html("small", {}, saveWords(account))), badge(account.degree)),
  );
  return {
    under: svg("polygon", { class: "area", points: outline.join(" ") }),
    over: [
      svg("circle", { class: "vantage", cx, cy, r: scene.drawing.space / 10 }),
      caught.map(({ x, y, account }) =>
        svg("text", { class: "save", x, y }, account.blocked ? "✕" : `+${account.bonus}`),
      ),
    ],
    panel: [
      hint(t(isAimed() ? "area.aim" : "area.place")),
      rows.length ? html("ul", { class: "steps saves" }, rows) : html("p", {}, t("area.nobody")),
    ],
  };
}

/** @param {Account} account */
function saveWords({ blocked, bonus, degree, deciders }) {
  const save = blocked ? t("area.left_out") : t(bonus ? "area.bonus" : "area.plain", { bonus });
  const names = DEGREES[degree].order ? [...new Set(deciders.map(obstacleName))] : [];
  return save + (names.length ? ` (${names.join(", ")})` : "");
}

on("opened", () => ([tool, area.at] = ["", undefined]));
on("left", () => answers.forget());
