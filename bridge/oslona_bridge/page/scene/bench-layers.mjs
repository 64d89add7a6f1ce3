/** A cover map or a plan: each draws on the map and returns its part of the side panel. */

import { button, fill, html, svg } from "../dom.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { badge, obstacleName } from "../ruling.mjs";

/** @import {SceneMap} from "../map/scene-map.mjs" */
/** @import {CoverMap, Move, Placement, SideMove} from "../protocol.mjs" */

/**
 * @param {SceneMap} map
 * @param {CoverMap} cover
 */
export function showCover(map, { outline, spaces }) {
  const layers = [...Map.groupBy(spaces, space => space.degree)].map(([degree, group]) => {
    const d = group.map(({ x, y }) => `M${outline.map(([dx, dy]) => [x + dx, y + dy]).join(" ")}z`).join("");
    const layer = svg("g", { class: `spaces ${degree}` }, svg("path", { d }));
    const { mark } = DEGREES[degree];
    if (mark) for (const { x, y } of group) layer.append(svg("text", { x, y }, mark));
    return layer;
  });
  fill(map.under, ...layers);
  const keys = Object.values(DEGREES).map(({ id, mark }) =>
    html("li", {}, html("span", { class: `swatch ${id}` }, mark), t(`degree.${id}`)),
  );
  return html("ul", { class: "legend" }, ...keys);
}

/**
 * @param {SceneMap} map
 * @param {Move[]} moves
 */
export function showPlan(map, moves) {
  const path = trail(moves[0]);
  fill(map.over, path, ...moves.map((move, index) => pin(map, move, index + 1)));
  const items = moves.map(move => {
    const trace = button(walkWords(move), () => path.setAttribute("points", move.path.join(" ")));
    return html("li", {}, trace, ...reasonsFor(move));
  });
  return html("ol", { class: "moves" }, ...items);
}

/**
 * @param {SceneMap} map
 * @param {SideMove[]} moves
 * @param {(token: string) => boolean} isElsewhere  Whether a token is on another storey than the one that is shown.
 * @param {(places: Placement[]) => unknown} make
 */
export function showSidePlan(map, moves, isElsewhere, make) {
  const steps = moves.flatMap(({ token: id, move }) => {
    const token = map.drawing.tokens.find(it => it.id === id);
    return token ? [{ token, move }] : [];
  });
  fill(
    map.over,
    ...steps.flatMap(({ token, move }, index) =>
      isElsewhere(token.id) ? [] : [trail(move), pin(map, move, index + 1)],
    ),
  );
  const items = steps.map(({ token, move }) =>
    html("li", {}, html("strong", {}, `${token.name || token.id}: `), walkWords(move), ...reasonsFor(move)),
  );
  const places = steps.map(({ token: { id, anchor }, move }) => ({ id, x: move.x + anchor[0], y: move.y + anchor[1] }));
  const isStill = steps.every(({ move }) => !move.feet);
  return html(
    "div",
    {},
    button(t("plan.make"), () => make(places), { class: "primary", disabled: isStill }),
    html("ol", { class: "moves" }, ...items),
  );
}

/** @param {Move} move */
function walkWords({ feet }) {
  return t(feet ? "move.go" : "move.stay", { count: Math.round(feet) });
}

/** @param {Move} move */
function trail({ path }) {
  return svg("polyline", { class: "path", points: path.join(" ") });
}

/**
 * Returns the mover's cover against each enemy, its own best shot, and whom it provokes.
 * @param {Move} move
 */
function reasonsFor({ facings, provokes }) {
  const best = facings.reduce((a, b) => (DEGREES[b.shot].order < DEGREES[a.shot].order ? b : a));
  const shot = t(best.shot === "total" ? "plan.no_shot" : "plan.shot", {
    name: best.name,
    degree: t(`degree.${best.shot}`),
  });
  const covers = facings.map(({ name, cover, obstacle, obstacle_name }) => {
    const behind = obstacle ? ` (${obstacleName({ kind: obstacle, name: obstacle_name })})` : "";
    return html("li", {}, html("span", {}, name + behind), badge(cover));
  });
  const risk =
    provokes.length > 0 && html("small", { class: "problem" }, t("move.provokes", { enemies: provokes.join(", ") }));
  return [html("ul", { class: "steps" }, ...covers), html("small", {}, shot), risk];
}

/**
 * @param {SceneMap} map
 * @param {{x: number, y: number}} at
 * @param {number} number
 */
function pin(map, { x, y }, number) {
  const ring = svg("circle", { cx: x, cy: y, r: map.drawing.space * 0.35 });
  return svg("g", { class: "pin" }, ring, svg("text", { x, y }, String(number)));
}
