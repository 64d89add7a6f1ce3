/** Starting a scene from a bare picture: guessing its grid, letting the GM correct that, and making the scene's file. */

import { field, hint } from "../controls.mjs";
import { spaceAt } from "../editor/spaces.mjs";
import { gridLayer } from "../map/map.mjs";
import { Viewport } from "../map/viewport.mjs";
import { html, select, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {Point} from "../editor/outlines.mjs" */
/** @import {Child} from "../portable/views.mjs" */
/** @typedef {{file: File, address: string, width: number, height: number}} DroppedPicture */
/**
 * @typedef {object} GivenGrid
 * @property {number} type  Foundry's number for it.
 * @property {number} size  The pixels between opposite sides of a space.
 * @property {Viewport} viewport  That of its preview.
 */

/** What the map calls each of Foundry's types of grid. */
const KINDS = ["gridless", "square", "hex_rows", "hex_rows", "hex_columns", "hex_columns"];
/** The pixels to a square that makers of maps use, the likeliest first. */
const USUAL_SIZES = [140, 100, 70, 150, 200, 256, 300, 72, 50];
const [LEAST_SIZE, FALLBACK_SIZE] = [10, 100];

/** @param {DroppedPicture} picture  Under this key the browser keeps the grid that the GM last gave it. */
const keyOf = ({ file, width, height }) => `oslona.grid.${file.size}.${width}.${height}`;

/**
 * A picture that comes again gets the same grid, and so the same draft. Any other grid is guessed from a name such as
 * "Inn 22x30" or "Inn 70ppi", or else from a usual size that the picture is a multiple of.
 * @param {DroppedPicture} picture
 * @returns {GivenGrid}
 */
export function guessedGrid(picture) {
  const [{ width, height }, { name }] = [picture, picture.file];
  const counted = [...name.matchAll(/(\d+) ?[x×] ?(\d+)/gi)]
    .flatMap(([, one, other]) => [
      [one, other],
      [other, one],
    ])
    .map(([across, down]) => [width / Number(across), height / Number(down)])
    .find(([across, down]) => across >= LEAST_SIZE && Math.abs(across / down - 1) < 0.02)?.[0];
  const stated = Number(name.match(/([1-9]\d{1,2})[ _-]?(?:ppi|dpi|ppg|pps)/i)?.[1]);
  const usual = USUAL_SIZES.find(size => width % size === 0 && height % size === 0);
  const given = JSON.parse(localStorage.getItem(keyOf(picture)) ?? "{}");
  return { type: 1, size: counted || stated || usual || FALLBACK_SIZE, ...given, viewport: new Viewport() };
}

/**
 * @param {DroppedPicture} picture
 * @param {GivenGrid} grid  The form changes it as the GM types.
 * @param {() => unknown} start
 * @param {Child} otherActions
 */
export function gridForm(picture, grid, start, otherActions) {
  // Columns of hexes reach into each other.
  const width = picture.width / (KINDS[grid.type] === "hex_columns" ? Math.sqrt(3) / 2 : 1);
  /** @type {(name: string, value: number, sizeOf: (value: number) => number, least: number, most: number) => Child} */
  function number(name, value, sizeOf, min, max) {
    const input = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      target.validity.valid && (grid.size = sizeOf(target.valueAsNumber));
    return field(
      t(`grid.${name}`),
      html("input", {
        type: "number",
        name,
        value: Number(value.toFixed(2)),
        step: "any",
        required: true,
        min,
        max,
        input,
      }),
    );
  }
  const types = [1, 2, 3, 4, 5, 0].map(type => [String(type), t(`grid.type.${type}`)]);
  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    return start();
  }
  return html(
    "form",
    { class: "new-scene", submit },
    hint(t(grid.type ? "grid.hint" : "grid.hint_gridless")),
    preview(picture, grid),
    html(
      "div",
      { class: "fields" },
      field(
        t("grid.kind"),
        select({ name: "grid", change: event => (grid.type = Number(event.target.value)) }, types, String(grid.type)),
      ),
      number("across", width / grid.size, across => width / across, 0.01, Math.ceil(width / LEAST_SIZE)),
      number("size", grid.size, size => size, LEAST_SIZE - 1, 100_000),
    ),
    html("div", { class: "row actions" }, otherActions, html("button", { class: "primary" }, t("grid.start"))),
  );
}

/** @type {(picture: DroppedPicture, grid: GivenGrid) => Child} A map with no grid shows squares, for its scale. */
function preview({ address, width, height }, { type, size, viewport }) {
  const corners = spaceAt({ type, size }, [size / 2, size / 2]);
  const [x, y] = [0, 1].map(axis => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  const cell = corners.map(corner => /** @type {Point} */ ([corner[0] - x, corner[1] - y]));
  return viewport.view(
    { whole: [0, 0, width, height], suggested: [0, 0, width, height], fontSize: size },
    {},
    svg("image", { href: address, width, height }),
    gridLayer({ bounds: [0, 0, width, height], grid: KINDS[type || 1], space: size, cell, first_centre: [x, y] }),
  );
}

/**
 * Returns a scene's export that carries the picture, which is then opened and kept like any dropped file.
 * @param {DroppedPicture} picture
 * @param {GivenGrid} grid
 */
export async function sceneFile(picture, { type, size }) {
  const { file, width, height } = picture;
  localStorage.setItem(keyOf(picture), JSON.stringify({ type, size }));
  const reader = new FileReader();
  await new Promise(resolve => ((reader.onloadend = resolve), reader.readAsDataURL(file)));
  const [name, image] = [file.name.replace(/\.\w+$/, ""), String(reader.result).split(",")[1]];
  const grid = { type, size, distance: 5, units: "ft" };
  return new File([JSON.stringify({ name, width, height, padding: 0, grid, image })], file.name);
}
