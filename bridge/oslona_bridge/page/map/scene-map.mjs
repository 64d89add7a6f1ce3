/** A scene seen from above, with one ruling on it. */

import { fill, html, keepingFocus, svg } from "../dom.mjs";
import { boxOf } from "../editor/outlines.mjs";
import { COLOURED_KINDS } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { addressOf } from "./old-pictures.mjs";
import { Viewport } from "./old-viewport.mjs";

/** @import {Outline} from "../editor/outlines.mjs" */
/** @import {Account, Drawing, DrawnToken, DrawnWall, PlacedPicture} from "../protocol.mjs" */
/**
 * @typedef {object} Handles What makes a map more than a picture.
 * @property {(element: SVGGElement, token: DrawnToken) => void} token
 * @property {(wall: DrawnWall) => SVGElement} door
 */
/**
 * @typedef {object} Shown
 * @property {string[]} [ends]  The ids of the attacker and the target.
 * @property {Account | null} [account]  The ruling between them.
 * @property {string[]} [elsewhere]  The ids of what is on other storeys, which is drawn faintly.
 * @property {{elevation: number, floor: number[][][]}} [storey]  With this, other storeys are left out instead, and the floor's edge is drawn.
 * @property {string} [selected]  The id of the selected token.
 */

let lastPattern = 0;

export class SceneMap {
  /** Under the walls: a cover map. */
  under = svg("g", { class: "under" });
  /** Over everything: plans and findings. */
  over = svg("g", { class: "over" });
  /** Over the scene, while its cover is edited. */
  outlines = svg("g", { class: "outlines" });
  #picture = svg("g");
  /** @type {PlacedPicture | null} The picture that was asked for last. */
  #wanted = null;
  #scene = svg("g");
  #legend = html("ul", { class: "legend" });
  /** @type {{id: string, x: number, y: number} | undefined} A dragged token is drawn under the pointer. */
  #held;

  /**
   * @param {Drawing} drawing
   * @param {Handles} [handles]
   */
  constructor(drawing, handles) {
    this.drawing = drawing;
    this.handles = handles;
    this.viewport = new Viewport(drawing.bounds);
    const [paper, ...grid] = ground(drawing);
    fill(this.viewport.svg, paper, this.#picture, ...grid, this.under, this.#scene, this.outlines, this.over);
    this.viewport.svg.setAttribute("font-size", String(drawing.space * 0.3));
    this.element = html("div", { class: "map" }, this.viewport.element, this.#legend);
  }

  get hasPicture() {
    return this.#picture.hasChildNodes();
  }

  /**
   * Returns a small view of the part of the map that an outline lies on.
   * @param {Outline} outline
   */
  thumbnail(outline) {
    const { left, top, right, bottom } = boxOf(outline);
    const side = Math.max(right - left, bottom - top) + 0.6 * this.drawing.space;
    const viewBox = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
    const polygon = svg("polygon", { points: outline.join(" ") });
    return svg("svg", { class: "thumbnail", viewBox, "aria-hidden": "true" }, this.#picture.cloneNode(true), polygon);
  }

  /** @param {PlacedPicture | null} placed  With none, or with one that the bridge has lost, the map is on paper. */
  async showPicture(placed) {
    this.#wanted = placed;
    const href = placed && (await addressOf(placed.hash));
    if (placed !== this.#wanted) return;
    const [x, y, right, bottom] = placed?.bounds ?? [0, 0, 0, 0];
    fill(
      this.#picture,
      href && svg("image", { href, x, y, width: right - x, height: bottom - y, preserveAspectRatio: "none" }),
    );
    this.element.classList.toggle("pictured", this.hasPicture);
  }

  /** @param {Shown} shown */
  draw(shown) {
    const { ends = [], elsewhere = [], account, storey } = shown;
    const { walls, solids, tokens } = this.drawing;
    const deciding = new Set(account?.deciders.map(it => it.id));
    // A shot between storeys is drawn whole, with whatever decided it.
    const away = new Set(storey ? elsewhere.filter(id => !deciding.has(id) && !ends.includes(id)) : elsewhere);
    const here = walls.filter(
      wall => !away.has(wall.id) && (wall.kind !== "object" || wall.ceiling !== "none" || wall.tag),
    );
    const groups = Map.groupBy(here, wall =>
      COLOURED_KINDS.includes(wall.kind) && !wall.tag?.cover ? wall.kind : "tagged",
    );
    const areas = solids.filter(solid => !away.has(solid.id) && (solid.kind !== "floor" || deciding.has(solid.id)));
    const floor = storey?.floor ?? [];
    const standing = storey ? tokens.filter(({ id }) => !away.has(id)) : tokens;
    const marked = (/** @type {string} */ id) => (deciding.has(id) ? " deciding" : "");
    keepingFocus(this.#scene, () =>
      fill(
        this.#scene,
        !storey &&
          strokes(
            "faint",
            walls.filter(wall => away.has(wall.id)),
          ),
        floor.length > 0 && area("floor", floor),
        ...areas.map(({ id, kind, rings }) => area(kind + marked(id), rings)),
        strokes(
          "deciding",
          here.filter(wall => deciding.has(wall.id)),
        ),
        ...[...groups].flatMap(([kind, group]) => [
          strokes(
            kind,
            group.filter(wall => !wall.open),
          ),
          strokes(
            `${kind} open`,
            group.filter(wall => wall.open),
          ),
        ]),
        svg("g", {}, ...standing.map(token => this.#token(token, marked(token.id), shown))),
        svg("g", {}, ...here.flatMap(wall => (wall.door && this.handles ? [this.handles.door(wall)] : []))),
        account && sightLines(account, this.drawing.space),
      ),
    );
    const keys = [
      ...groups.keys(),
      ...(areas.some(({ kind }) => kind !== "floor") && !groups.has("tagged") ? ["tagged"] : []),
    ];
    fill(
      this.#legend,
      ...keys.map(kind => key(kind, t(`kind.${kind}`))),
      floor.length > 0 && key("floor", t("legend.floor")),
      ...(account ? ["deciding", "clear", "blocked"] : []).map(kind => key(kind, t(`legend.${kind}`))),
    );
  }

  /** @param {{id: string, x: number, y: number}} [held]  The token that is dragged, or none once it is let go. */
  hold(held) {
    this.#held = held;
    if (!held) return;
    const element = this.#scene.querySelector(`.token[data-key="${CSS.escape(held.id)}"]`);
    element?.setAttribute("transform", `translate(${held.x} ${held.y})`);
  }

  /**
   * @param {DrawnToken} token
   * @param {string} deciding
   * @param {Shown} shown
   */
  #token(token, deciding, { ends = [], elsewhere = [], account, storey, selected }) {
    const { x, y } = this.#held?.id === token.id ? this.#held : token;
    const radius = Math.max(...token.outline.map(([, down]) => down));
    // During a drag the reader's eyes are on the map, so the target wears its degree there.
    const cover = this.#held && token.id === ends.at(-1) && account && t(`degree.${account.degree}`);
    const isAway = elsewhere.includes(token.id);
    const state = ends.includes(token.id) ? `end${isAway ? " away" : ""}` : isAway || !token.active ? "absent" : "";
    const isRaised = token.elevation !== (storey?.elevation ?? 0);
    const label = (token.name || token.id).slice(0, 24) + (isRaised ? ` (${token.elevation})` : "");
    const element = svg(
      "g",
      {
        class: `token side${token.side} ${state}${deciding}${token.id === selected ? " selected" : ""}`,
        transform: `translate(${x} ${y})`,
        "data-key": token.id,
      },
      svg("polygon", { points: token.outline.join(" ") }),
      svg("text", { y: radius, dy: "0.6em" }, label),
      !!cover && svg("text", { class: "cover", y: -radius, dy: "-0.6em" }, cover),
    );
    this.handles?.token(element, token);
    return element;
  }
}

/**
 * @param {string} kind
 * @param {DrawnWall[]} walls
 */
function strokes(kind, walls) {
  return walls.length > 0 && svg("path", { class: `stroke ${kind}`, d: pathOf(walls) });
}

/**
 * @param {string} kind
 * @param {number[][][]} rings
 */
function area(kind, rings) {
  return svg("path", { class: `solid ${kind}`, d: rings.map(ring => `M${ring.join(" ")}z`).join("") });
}

/** @param {DrawnWall[]} walls */
export function pathOf(walls) {
  return walls.map(({ c }) => `M${c[0]} ${c[1]}L${c[2]} ${c[3]}`).join("");
}

/**
 * @param {string} kind
 * @param {string} label
 */
function key(kind, label) {
  const sample = svg("svg", { width: 24, height: 12 }, svg("path", { class: `stroke ${kind}`, d: "M2 6h20" }));
  return html("li", {}, sample, label);
}

/**
 * @param {Account} account
 * @param {number} space
 */
function sightLines({ vantage, lines }, space) {
  return svg(
    "g",
    { class: "sight" },
    ...lines.map(([x, y, blocked]) =>
      svg("path", { class: `stroke ${blocked ? "blocked" : "clear"}`, d: `M${vantage.join(" ")}L${x} ${y}` }),
    ),
    svg("circle", { class: "vantage", cx: vantage[0], cy: vantage[1], r: space / 12 }),
  );
}

/**
 * The map's paper, and then its grid. Two rows of hexes repeat as a rectangle.
 * @param {Drawing} drawing
 */
function ground({ bounds: [left, top, right, bottom], grid, space, cell, first_centre: [x, y] }) {
  const area = { x: left, y: top, width: right - left, height: bottom - top };
  if (grid === "gridless") return [svg("rect", { class: "paper", ...area })];
  const long = space * Math.sqrt(3);
  const [width, height] = { hex_rows: [space, long], hex_columns: [long, space] }[grid] ?? [space, space];
  const centres = [0, 1].flatMap(i => [0, 1].map(j => [i * width, j * height]));
  if (grid !== "square") centres.push([width / 2, height / 2]);
  const id = `grid-${++lastPattern}`;
  const cells = centres.map(at => svg("polygon", { points: cell.join(" "), transform: `translate(${at.join(" ")})` }));
  return [
    svg("rect", { class: "paper", ...area }),
    svg("pattern", { id, x, y, width, height, patternUnits: "userSpaceOnUse", "stroke-width": space / 50 }, ...cells),
    svg("rect", { fill: `url(#${id})`, ...area }),
  ];
}
