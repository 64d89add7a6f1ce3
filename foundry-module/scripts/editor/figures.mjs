/** What the editor shows on the map, as plain data. A figure is the same object for as long as it looks the same. */

import { DEGREES } from "../portable/palette.mjs";
import { presetName } from "../portable/terms.mjs";
import { memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { degreeOf } from "./items.mjs";
import { circleAround, isTangled } from "./outlines.mjs";

/** @import { Editor } from "./editor.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Outline } from "./outlines.mjs" */
/** @import { Handle } from "./pointer.mjs" */

/**
 * @typedef {object} Figure  A closed shape, or a line of two points. One with a `text` is a label at its only point.
 * @property {string} role  Words that say what it stands for, such as "proposal selected".
 * @property {string} [id]  That of its obstacle or proposal.
 * @property {Outline} points
 * @property {string} colour
 * @property {number} [opacity]  That of its fill.
 * @property {string} [casing]  The colour of a wider line under its own, which keeps that visible on any map.
 * @property {string} [text]
 */

/** No degree of cover has this colour, because a proposal gives none. The style sheet repeats it. */
const PROPOSED = "#3ee6ff";
const [WHITE, BLACK, TANGLED] = ["#ffffff", "#000000", "#f0501e"];
const PREVIEW = { role: "preview", colour: WHITE, opacity: 0.2, casing: BLACK };
/** @type {WeakMap<Item, Figure>} */
const figuresByItem = new WeakMap();

/** @type {(item: Item) => string} */
export const nameOf = ({ fields }) => fields.name || presetName(fields.preset ?? "object");
/** @type {(item: Item) => string} */
export const surenessOf = ({ fields }) => t("Outlining.confidence", { percent: Math.round(100 * fields.confidence) });

/**
 * Returns three layers: what is at rest, what is selected, and what goes with the pointer. Each of the first two is the
 * same list until it changes.
 * @param {Editor} editor
 * @returns {Figure[][]}
 */
export function layersOf({ items, offered, selection, pointer, corner, draws, adapter }) {
  const { drag, handles, gesture, at, isBusy } = pointer;
  const { items: held = [], outlines = [], handle } = drag ?? {};
  const dragged = outlines.map((points, index) => {
    const figure = { ...figureOf(held[index], "selected"), points };
    return handle && held.length === 1 && isTangled(points) ? { ...figure, colour: TANGLED } : figure;
  });
  const drawn = gesture.preview.map(points => ({ ...PREVIEW, points }));
  const named = !draws && !isBusy && ((at && pointer.itemAt(at)) ?? (selection.length === 1 && selection[0]));
  const pixelSize = adapter.pixelSize();
  return [
    restingFigures(items.obstacles, items.proposals, offered, selection),
    dragged.length ? dragged : selectedFigures(selection),
    [...drawn, ...handleFigures(handles, corner, pixelSize), ...labels(named, pixelSize)],
  ];
}

/** @type {(obstacles: Item[], proposals: Item[], offered: Item[], selection: Item[]) => Figure[]} */
const restingFigures = memoised((obstacles, proposals, offered, selection) => {
  const [selected, shown] = [new Set(selection), new Set([...obstacles, ...offered])];
  const resting = [...obstacles, ...proposals.toReversed()].filter(item => !selected.has(item));
  return sameList(resting.length, ...resting.map(item => figureOf(item, shown.has(item) ? "" : "held")));
});
/** @type {(length: number, ...figures: Figure[]) => Figure[]} Editing the selection leaves the rest the same list. */
const sameList = memoised((length, ...figures) => figures.slice(0, length));
const selectedFigures = memoised((/** @type {Item[]} */ items) => items.map(item => figureOf(item, "selected")));

/** @type {(item: Item, state: "" | "selected" | "held") => Figure} The surer a proposal is, the stronger its fill. */
function figureOf(item, state) {
  const role = `${item.isProposal ? "proposal" : "obstacle"} ${state}`.trim();
  const known = figuresByItem.get(item);
  if (known?.role === role) return known;
  const colour = item.isProposal ? PROPOSED : DEGREES[degreeOf(item.fields)].colour;
  const body = { opacity: 0.25 * (item.fields.confidence ?? 1), casing: state ? WHITE : BLACK };
  const figure = { role, id: item.id, points: item.outline, colour, ...(state !== "held" && body) };
  figuresByItem.set(item, figure);
  return figure;
}

/** @type {(handles: Handle[], corner: number | undefined, pixelSize: number) => Figure[]} */
const handleFigures = memoised((handles, corner, pixelSize) =>
  handles.map(({ role, at, index }) => {
    const points = circleAround(at, { turn: 6, corner: 3.5, side: 2 }[role] * pixelSize);
    const colour = role === "corner" && index === corner ? TANGLED : WHITE;
    return { role: `grip ${role}`, points, colour, opacity: role === "turn" ? 0 : 1, casing: BLACK };
  }),
);

/** @type {(item: Item | false | undefined, pixelSize: number) => Figure[]} */
const labels = memoised((item, pixelSize) => {
  if (!item) return [];
  const { left, right, bottom } = item.box;
  const text = item.isProposal ? `${nameOf(item)}, ${surenessOf(item)}` : nameOf(item);
  return [{ role: "label", points: [[(left + right) / 2, bottom + 22 * pixelSize]], colour: WHITE, text }];
});
