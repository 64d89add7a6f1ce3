/** A scene seen from above, with one ruling on it. Its large layers are described again only when they change. */

import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { COLOURED_KINDS } from "../portable/palette.mjs";
import { heightsWords } from "../portable/terms.mjs";
import { html, memoised, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { boundsAround, Viewport } from "./viewport.mjs";

/** @import {Attributes, Child, View} from "../portable/views.mjs" */
/** @import {Account, Decider, Drawing, DrawnSolid, DrawnToken, DrawnWall, PlacedPicture} from "../protocol.mjs" */
/** @import {Controls} from "./viewport.mjs" */
/**
 * @typedef {object} Shown
 * @property {Drawing} drawing
 * @property {string[]} elsewhere  The ids of what is on other storeys, whose walls are drawn faintly.
 * @property {{elevation: number, floor: number[][][]}} [storey]  With this, other storeys are left out instead.
 * @property {string} [key]  With another key, the view that the reader chose is forgotten.
 * @property {number[]} [fitted]  What is in view until they choose one. It is the shot unless this is given.
 * @property {PlacedPicture | null} [picture]  With none, or with one that the bridge has lost, the map is on paper.
 * @property {string[]} [ends]  The ids of the attacker and the target.
 * @property {Account | null} [account]  The ruling between them.
 * @property {number[] | null} [targetAt]  Where a logged roll caught the target, which may have walked on since.
 * @property {string} [selected]  The id of the selected token.
 * @property {{id: string, x: number, y: number}} [held]  A dragged token is drawn under the pointer.
 * @property {(token: DrawnToken) => Attributes} [tokenHandle]  It gives what makes a token more than a picture.
 * @property {(door: DrawnWall) => View} [doorHandle]
 * @property {Child} [under]  A layer under the walls.
 * @property {Child} [obstacles]  A layer between the walls and the tokens.
 * @property {boolean} [hasObstacles]  Whether the legend must explain that layer.
 * @property {Child} [over]  A layer over everything.
 */

const SHOT_MARGIN_SPACES = 2;
/** A browser strokes the whole of a path to repaint any of it, so the walls are cut into square patches of this side. */
const PATCH_PIXELS = 1024;

/** @type {Map<string, string>} The address of each picture that has been fetched, by its hash. */
const addresses = new Map();

export class SceneMap {
  viewport = new Viewport();
  /** @type {View | undefined} The picture that the map was last drawn with. */
  pictureView;
  /** @type {string | undefined} */
  #key;
  #picture = new Loading(addressOf);
  #away = memoised((/** @type {string[]} */ ids) => new Set(ids));
  #walls = memoised(wallLayer);
  #decidingWalls = memoised(decidingWalls);
  #solids = memoised(solidLayer);
  #floor = memoised((/** @type {number[][][]} */ rings) => rings.length > 0 && area("floor", rings));

  get isFetchingPicture() {
    return this.#picture.isBusy;
  }

  /** Has the picture asked for again, in case the bridge lacked it. One that has come is not fetched twice. */
  retryPicture() {
    this.#picture.outdate();
  }

  /** @param {Shown & Controls} shown */
  view(shown) {
    const { drawing, storey, account, picture, ends = [] } = shown;
    if (shown.key !== this.#key) [this.#key, this.viewport.chosen] = [shown.key, undefined];
    const href = picture && this.#picture.read(picture.hash);
    this.pictureView = href
      ? svg("image", { href, ...rectangle(picture.bounds), preserveAspectRatio: "none" })
      : undefined;
    const away = this.#away(shown.elsewhere);
    const walls = this.#walls(drawing.walls, away, !storey, shown.doorHandle);
    const solids = this.#solids(drawing.solids, away, account?.deciders);
    const floor = storey && this.#floor(storey.floor);
    // A shot between storeys is drawn whole, with whatever decided it.
    const isShown = (/** @type {DrawnToken} */ { id }) =>
      !storey || !away.has(id) || ends.includes(id) || decided(id, account);
    const shot = account
      ? boundsAround([account.vantage, ...account.lines.map(([x, y]) => [x, y])], SHOT_MARGIN_SPACES * drawing.space)
      : drawing.bounds;
    const viewport = this.viewport.view(
      { whole: drawing.bounds, suggested: shown.fitted ?? shot, fontSize: drawing.space * 0.3 },
      shown,
      svg("rect", { class: "paper", ...rectangle(drawing.bounds) }),
      this.pictureView,
      gridLayer(drawing),
      svg("g", { class: "under" }, shown.under),
      floor,
      solids.view,
      account && this.#decidingWalls(drawing.walls, away, account.deciders),
      walls.view,
      svg("g", { class: "outlines" }, shown.obstacles),
      svg(
        "g",
        {},
        drawing.tokens.filter(isShown).map(token => tokenView(token, away.has(token.id), shown)),
      ),
      walls.doors,
      account && sightLines(account, drawing.space),
      svg("g", { class: "over" }, shown.over),
    );
    const legend = [
      [...new Set([...walls.kinds, ...solids.kinds, ...(shown.hasObstacles ? ["tagged"] : [])])].map(kind =>
        legendEntry(kind, t(`kind.${kind}`)),
      ),
      [...(floor ? ["floor"] : []), ...(account ? ["deciding", "clear", "blocked"] : [])].map(kind =>
        legendEntry(kind, t(`legend.${kind}`)),
      ),
    ];
    return html("div", { class: href ? "map pictured" : "map" }, viewport, html("ul", { class: "legend" }, legend));
  }
}

/** @param {string} hash  A picture comes through the page's socket, so nobody without its key can fetch one. */
async function addressOf(hash) {
  if (!addresses.has(hash)) addresses.set(hash, URL.createObjectURL(await link.call("picture", { hash })));
  return addresses.get(hash);
}

/** @type {(id: string, account: Account | null | undefined) => boolean} */
const decided = (id, account) => Boolean(account?.deciders.some(it => it.id === id));

/** @param {number[]} bounds */
const rectangle = ([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y });

/** @param {number[][]} lines  Each has the two ends of a wall. */
export const pathOf = lines => lines.map(([ax, ay, bx, by]) => `M${ax} ${ay}L${bx} ${by}`).join("");

/** @type {(kind: string, walls: DrawnWall[]) => Child} */
export const strokes = (kind, walls) =>
  walls.length > 0 && svg("path", { class: `stroke ${kind}`, d: pathOf(walls.map(({ c }) => c)) });

/** @type {(kind: string, rings: number[][][]) => View} */
const area = (kind, rings) =>
  svg("path", { class: `solid ${kind}`, d: rings.map(ring => `M${ring.join(" ")}z`).join("") });

/** @param {DrawnWall} wall */
const colourOf = ({ kind, tag }) => (COLOURED_KINDS.includes(kind) && !tag?.cover ? kind : "tagged");

/** @param {DrawnWall} wall */
const lookOf = wall => colourOf(wall) + (wall.open ? " open" : "");

/** @param {DrawnWall[]} walls  Those that look alike and begin in one patch make one path. */
function colouredStrokes(walls) {
  const patchOf = (/** @type {DrawnWall} */ { c: [x, y] }) => [x, y].map(it => Math.floor(it / PATCH_PIXELS));
  const groups = Map.groupBy(walls, wall => `${lookOf(wall)} ${patchOf(wall)}`);
  return [...groups.values()].map(group => strokes(lookOf(group[0]), group));
}

/**
 * @param {DrawnWall[]} walls
 * @param {Set<string>} away
 * @param {boolean} showsAway
 * @param {Shown["doorHandle"]} doorHandle
 */
function wallLayer(walls, away, showsAway, doorHandle) {
  const here = walls.filter(
    wall => !away.has(wall.id) && (wall.kind !== "object" || wall.ceiling !== "none" || wall.tag),
  );
  const faint = showsAway ? walls.filter(({ id }) => away.has(id)) : [];
  return {
    view: svg("g", { class: "walls-layer" }, strokes("faint", faint), colouredStrokes(here)),
    doors: doorHandle && svg("g", {}, here.filter(({ door }) => door).map(doorHandle)),
    kinds: new Set(here.map(colourOf)),
  };
}

/**
 * @param {DrawnWall[]} walls
 * @param {Set<string>} away
 * @param {Decider[]} deciders
 */
function decidingWalls(walls, away, deciders) {
  const ids = new Set(deciders.map(({ id }) => id));
  const deciding = walls.filter(({ id }) => ids.has(id));
  return svg("g", {}, strokes("deciding", deciding), colouredStrokes(deciding.filter(({ id }) => away.has(id))));
}

/**
 * The shapes of one region share its id, and the point that a decider names tells which of them it was.
 * @param {DrawnSolid[]} solids
 * @param {Set<string>} away
 * @param {Decider[]} deciders
 */
function solidLayer(solids, away, deciders = []) {
  const deciding = deciders.flatMap(({ id, at }) => {
    const shapes = solids.filter(solid => solid.id === id);
    const named = shapes.filter(shape => String(shape.at) === String(at));
    return named.length ? named : shapes;
  });
  const here = solids.filter(solid => deciding.includes(solid) || (!away.has(solid.id) && solid.kind !== "floor"));
  return {
    view: svg(
      "g",
      {},
      here.map(it => area((it.landscape ?? it.kind) + (deciding.includes(it) ? " deciding" : ""), it.rings)),
      here.map(
        ({ label }) =>
          label && svg("text", { class: "heights", x: label.at[0], y: label.at[1] }, heightsWords(label.heights)),
      ),
    ),
    kinds: here.filter(({ kind }) => kind !== "floor").map(({ landscape }) => landscape ?? "tagged"),
  };
}

/**
 * @param {DrawnToken} token
 * @param {boolean} isAway
 * @param {Shown} shown
 */
function tokenView(token, isAway, { ends = [], account, targetAt, storey, selected, held, tokenHandle }) {
  const { id, name, side, outline, elevation, active } = token;
  const isTarget = id === ends.at(-1);
  const at = held?.id === id ? [held.x, held.y] : (isTarget && targetAt) || [token.x, token.y];
  const radius = Math.max(...outline.map(([, down]) => down));
  const state = ends.includes(id) ? `end${isAway ? " away" : ""}` : (isAway || !active) && "absent";
  const classes = [`token side${side}`, state, decided(id, account) && "deciding", id === selected && "selected"];
  const label = (name || id).slice(0, 24) + (elevation === (storey?.elevation ?? 0) ? "" : ` (${elevation})`);
  return svg(
    "g",
    {
      class: classes.filter(Boolean).join(" "),
      transform: `translate(${at.join(" ")})`,
      "data-key": id,
      ...tokenHandle?.(token),
    },
    svg("polygon", { points: outline.join(" ") }),
    svg("text", { y: radius, dy: "0.6em" }, label),
    // During a drag the reader's eyes are on the map, so the target wears its degree there.
    held &&
      isTarget &&
      account &&
      svg("text", { class: "cover", y: -radius, dy: "-0.6em" }, t(`degree.${account.degree}`)),
  );
}

/** @type {(kind: string, label: string) => View} */
function legendEntry(kind, label) {
  const sample = svg("svg", { width: 24, height: 12 }, svg("path", { class: `stroke ${kind}`, d: "M2 6h20" }));
  return html("li", {}, sample, label);
}

/** @type {(account: Account, space: number) => View} */
function sightLines({ vantage, lines }, space) {
  const strokes = lines.map(([x, y, blocked]) =>
    svg("path", { class: `stroke ${blocked ? "blocked" : "clear"}`, d: pathOf([[...vantage, x, y]]) }),
  );
  return svg(
    "g",
    { class: "sight" },
    strokes,
    svg("circle", { class: "vantage", cx: vantage[0], cy: vantage[1], r: space / 12 }),
  );
}

/**
 * The grid is one pattern, in which two rows of hexes repeat as a rectangle.
 * @param {Pick<Drawing, "bounds" | "grid" | "space" | "cell" | "first_centre">} drawing
 */
export function gridLayer({ bounds, grid, space, cell, first_centre: [x, y] }) {
  if (grid === "gridless") return undefined;
  const long = space * Math.sqrt(3);
  const [width, height] = { hex_rows: [space, long], hex_columns: [long, space] }[grid] ?? [space, space];
  const centres = [0, 1].flatMap(i => [0, 1].map(j => [i * width, j * height]));
  if (grid !== "square") centres.push([width / 2, height / 2]);
  // Two maps on the page may share a pattern only if their grids are the same.
  const id = ["grid", grid, space, x, y].join("_");
  const cells = centres.map(at => svg("polygon", { points: cell.join(" "), transform: `translate(${at.join(" ")})` }));
  return [
    svg("pattern", { id, x, y, width, height, patternUnits: "userSpaceOnUse", "stroke-width": space / 50 }, cells),
    svg("rect", { fill: `url(#${id})`, ...rectangle(bounds) }),
  ];
}
