/** What the editor shows on the map, as plain data. A figure is the same object for as long as it looks the same. */

import { DEGREES } from "../portable/palette.mjs";
import { memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { degreeOf } from "./items.mjs";
import { isGround, isSlope, isWoods, kindOf, UNNAMED } from "./kinds.mjs";
import { captionOf, labeller, labelOf } from "./labels.mjs";
import { circleAround, distance, isTangled, middleOf } from "./outlines.mjs";
import { arrowOf } from "./slopes.mjs";

/** @import { Adapter, Editor } from "./editor.mjs" */
/** @import { Group } from "./groups.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Outline } from "./outlines.mjs" */
/** @import { Handle } from "./pointer.mjs" */

/**
 * @typedef {object} Figure  A closed shape, or a line of two points. One with a `text` is a label at its only point.
 * @property {string} role  Words that say what it stands for, such as "proposal selected".
 * @property {string} [id]  That of its obstacle or proposal.
 * @property {Item} [item]
 * @property {Outline} points
 * @property {string} colour
 * @property {number} [opacity]  That of its fill.
 * @property {string} [casing]  The colour of a wider line under its own, which keeps that visible on any map.
 * @property {number} [width]  With this, in canvas pixels, the points are those of an open, broad line.
 * @property {string} [text]
 */

/** No degree of cover has this colour, because a proposal gives none. The style sheet repeats it. */
const PROPOSED = "#3ee6ff";
/** The things that the GM is asked about are lit in this, which few maps have. The style sheet repeats it too. */
const LIT = "#ff2bd6";
const [WHITE, BLACK, TANGLED] = ["#ffffff", "#000000", "#f0501e"];
const [GROUND, WOODS] = ["#ffb0e6", "#6fe07a"];
/** An arrow is at most this many spaces long. */
const ARROW_SPACES = 3;
const PREVIEW = { role: "preview", colour: WHITE, opacity: 0.2, casing: BLACK };
/** @type {WeakMap<Item, Figure>} */
const figuresByItem = new WeakMap();
const [restingLabels, selectedLabels] = [labeller(), labeller()];

/** @type {(item: Item) => string} */
export const surenessOf = ({ fields }) => t("Outlining.confidence", { percent: Math.round(100 * fields.confidence) });

/**
 * Returns four layers: what is at rest, what is selected, the labels, and what goes with the pointer. Each of the first
 * two is the same list until it changes.
 * @param {Editor} editor
 * @returns {Figure[][]}
 */
export function layersOf({ items, offered, selection, pointer, corner, draws, groups, adapter }) {
  const { drag, handles, gesture, at, isBusy } = pointer;
  const { items: held = [], outlines = [], handle } = drag ?? {};
  const dragged = outlines.map((points, index) => {
    const figure = { ...figureOf(held[index], "selected"), points };
    return handle && held.length === 1 && isTangled(points) ? { ...figure, colour: TANGLED } : figure;
  });
  const drawn = gesture.preview.map(points => ({ ...PREVIEW, points }));
  const trail = gesture.trail ? [{ role: "trail", colour: WOODS, opacity: 0.45, ...gesture.trail }] : [];
  const resting = restingFigures(items.obstacles, items.proposals, offered, selection, groups.current);
  const selected = dragged.length ? dragged : selectedFigures(selection);
  const labels = [...restingLabels(resting, adapter), ...(dragged.length ? [] : selectedLabels(selected, adapter))];
  const named = !draws && !isBusy && ((at && pointer.itemAt(at)) ?? (selection.length === 1 && selection[0]));
  const [pixelSize, { size }] = [adapter.pixelSize(), adapter.read().grid];
  const beneath = labelBeneath(named && !labels.some(({ item }) => item === named) && named, pixelSize, adapter);
  return [
    resting,
    selected,
    [...restingArrows(resting, size), ...selectedArrows(selected, size), ...labels],
    [
      ...trail,
      ...drawn,
      ...handleFigures(handles, corner, pixelSize),
      ...ringAround(groups.pointed, pixelSize),
      ...beneath,
    ],
  ];
}

/** @type {(figures: Figure[], space: number) => Figure[]} */
function arrowsOf(figures, space) {
  const arrow = { role: "arrow", colour: GROUND, opacity: 1, casing: BLACK };
  return figures.flatMap(({ item, points }) =>
    item && isSlope(item.fields) ? { ...arrow, points: arrowOf(item.fields, points, ARROW_SPACES * space) } : [],
  );
}
const [restingArrows, selectedArrows] = [memoised(arrowsOf), memoised(arrowsOf)];

/** @type {(obstacles: Item[], proposals: Item[], offered: Item[], selection: Item[], group?: Group) => Figure[]} */
const restingFigures = memoised((obstacles, proposals, offered, selection, group) => {
  const [selected, shown, lit] = [new Set(selection), new Set([...obstacles, ...offered]), new Set(group?.things)];
  // What is lit lies on top, and is shown even if it has been rejected.
  const others = [...obstacles, ...proposals.toReversed()].filter(item => !lit.has(item));
  const resting = [...others, ...lit].filter(item => !selected.has(item));
  const stateOf = (/** @type {Item} */ item) => (lit.has(item) ? "lit" : shown.has(item) ? "" : "held");
  return sameList(resting.length, ...resting.map(item => figureOf(item, stateOf(item))));
});
/** @type {(length: number, ...figures: Figure[]) => Figure[]} Editing the selection leaves the rest the same list. */
const sameList = memoised((length, ...figures) => figures.slice(0, length));
const selectedFigures = memoised((/** @type {Item[]} */ items) => items.map(item => figureOf(item, "selected")));

/** @type {(item: Item, state: "" | "selected" | "held" | "lit") => Figure} The surer a proposal is, the stronger its fill. */
function figureOf(item, state) {
  const { fields, isProposal } = item;
  const isUnnamed = kindOf(fields) === UNNAMED;
  const standing = !isProposal ? "obstacle" : fields.rejected ? "rejected" : "proposal";
  const role = [standing, isUnnamed && "unnamed", state].filter(Boolean).join(" ");
  const known = figuresByItem.get(item);
  if (known?.role === role) return known;
  const [own, fill] = isGround(fields)
    ? [GROUND, 0]
    : isWoods(fields)
      ? [WOODS, 0.12]
      : [DEGREES[degreeOf(fields)].colour, 0.25];
  const body = {
    opacity: isUnnamed || fields.rejected ? 0 : fill * (fields.confidence ?? 1),
    casing: state ? WHITE : BLACK,
  };
  const colour = state === "lit" ? LIT : isProposal ? PROPOSED : own;
  const figure = { role, id: item.id, item, points: item.outline, colour, ...(state !== "held" && body) };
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

/** @type {(item: Item | undefined, pixelSize: number) => Figure[]} */
const ringAround = memoised((item, pixelSize) => {
  if (!item) return [];
  const middle = middleOf(item.outline);
  const radius = Math.max(...item.outline.map(it => distance(it, middle))) + 14 * pixelSize;
  return [{ role: "ring", points: circleAround(middle, radius, 48), colour: WHITE, opacity: 0.25, casing: BLACK }];
});

/** @type {(item: Item | false | undefined, pixelSize: number, adapter: Adapter) => Figure[]} */
const labelBeneath = memoised((item, pixelSize, adapter) => {
  if (!item) return [];
  const { left, right, bottom } = item.box;
  const caption = captionOf(item, adapter.read());
  const text = item.isProposal ? `${caption}, ${surenessOf(item)}` : caption;
  return [labelOf(item, text, [(left + right) / 2, bottom + 22 * pixelSize])];
});
