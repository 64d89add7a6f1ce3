/** A cover map, a plan or a scene check: each draws on the map and returns its part of the side panel. */

import { button, fill, html, svg } from "./dom.mjs";
import { inWords } from "./failures.mjs";
import { t } from "./language.mjs";
import { DEGREES } from "./palette.mjs";
import { badge, obstacleName } from "./ruling.mjs";

/** @import {SceneMap} from "./scene-map.mjs" */
/** @import {Audit, CoverMap, Finding, Move, Place} from "./protocol.mjs" */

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
  const path = svg("polyline", { class: "path", points: moves[0].path.join(" ") });
  fill(map.over, path, ...moves.map((move, index) => pin(map, move, index + 1)));
  const items = moves.map(move => {
    const best = move.facings.reduce((a, b) => (DEGREES[b.shot].order < DEGREES[a.shot].order ? b : a));
    const shot = t(best.shot === "total" ? "plan.no_shot" : "plan.shot", { name: best.name, degree: t(`degree.${best.shot}`) });
    const facings = move.facings.map(({ name, cover, obstacle, obstacle_name }) => {
      const behind = obstacle ? ` (${obstacleName({ kind: obstacle, name: obstacle_name })})` : "";
      return html("li", {}, html("span", {}, name + behind), badge(cover));
    });
    const label = t(move.feet ? "move.go" : "move.stay", { feet: move.feet });
    const trace = button(label, () => path.setAttribute("points", move.path.join(" ")));
    const risk = move.provokes.length > 0 && html("small", { class: "problem" }, t("move.provokes", { enemies: move.provokes.join(", ") }));
    return html("li", {}, trace, html("ul", { class: "steps" }, ...facings), html("small", {}, shot), risk);
  });
  return html("ol", { class: "moves" }, ...items);
}

/**
 * @param {SceneMap} map
 * @param {Audit} audit
 */
export function showAudit(map, { findings, sides }) {
  fill(map.over, ...findings.flatMap((finding, index) => finding.places.map(place => pin(map, place, index + 1))));
  const items = findings.map(finding =>
    html(
      "li",
      {},
      html("strong", { class: finding.severity }, `${t(`severity.${finding.severity}`)} (${finding.count}): `),
      t(`audit.${finding.kind}`),
      ...detailsOf(finding).map(detail => html("small", {}, detail)),
      html(
        "div",
        { class: "row" },
        ...finding.places.map(place =>
          button(placeName(finding, place), () => map.viewport.showAround([[place.x, place.y]], 3 * map.drawing.space)),
        ),
      ),
    ),
  );
  const shares = sides.map(({ side, pairs, degrees }) =>
    html(
      "p",
      {},
      html("strong", {}, `${t(`side.${side}`)}: `),
      Object.values(DEGREES)
        .map(({ id }) => `${t(`degree.${id}`)} ${Math.round((100 * degrees[id]) / pairs)}%`)
        .join(", "),
    ),
  );
  return html(
    "div",
    {},
    items.length ? html("ol", { class: "findings" }, ...items) : html("p", {}, t("audit.clean")),
    shares.length > 0 && html("h3", {}, t("audit.sides")),
    ...shares,
  );
}

/**
 * A finding's details are warnings, which translate, or else texts from the scene itself.
 * @param {Finding} finding
 */
function detailsOf({ details, coded_details: warnings }) {
  return warnings.length ? warnings.map(inWords) : details;
}

/**
 * @param {Finding} finding
 * @param {Place} place
 */
function placeName({ kind }, { name, ids, feet }) {
  if (kind === "token_in_wall") return name || ids[0];
  return kind === "gap" ? t("audit.inches", { size: Math.round(feet * 12) }) : t("audit.feet", { size: Math.round(feet) });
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
