/**
 * The words on the map that give each obstacle's kind and height. They keep their size on the screen, so only those are
 * shown that are in view and have room. A label is the same object for as long as it looks the same.
 */

import { memoised } from "../portable/views.mjs";
import { numeral, t } from "../portable/words.mjs";
import { isGround, isSlope, kindName, kindOf, ownHeightOf, usualHeightOf } from "./kinds.mjs";
import { distance, holds, inwardOf, middleOf, sidesOf } from "./outlines.mjs";

/** @import { Adapter, EditedScene } from "./editor.mjs" */
/** @import { Figure } from "./figures.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Point } from "./outlines.mjs" */
/** @typedef {Figure & {text: string, item: Item}} Label */

/** These are pixels of the screen: the room for a letter and for a line, and the least size of what has a label. */
const [LETTER, LINE, SMALLEST] = [7, 20, 14];
/** Among more items than the first, words are not repeated within the second, in pixels of the screen. */
const [CROWD, REPEAT] = [40, 170];
/** Labels are chosen again once the view has moved by this many pixels of the screen. */
const PAN = 64;
const [MOST_LABELS, MOST_PLACES, LONGEST_NAME] = [60, 12, 24];
const [PLAIN, GUESSED] = ["#ffffff", "#ffd36b"];

/** @type {(item: Item, kind?: string) => string} */
export const nameOf = ({ fields }, kind = kindOf(fields)) => fields.name || kindName(kind);

/** @type {(item: Item, scene: EditedScene) => string} Such as "Tent 7 ft", "+10 ft" or "Ramp 0 → 5 ft". A guess asks. */
export function captionOf(item, scene) {
  const { fields, outline } = item;
  const name = kindOf(fields) === "ground" && !fields.name ? "" : nameOf(item);
  if (fields.destroyed) return t("Outlining.destroyed", { name: name.slice(0, LONGEST_NAME) });
  const height = heightWords(fields, outline, scene);
  const words = [
    name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name,
    height,
    height && scene.grid.units,
  ];
  return words.filter(Boolean).join(" ") + (fields.guessed ? "?" : "");
}

/** @type {(fields: Item["fields"], outline: Item["outline"], scene: EditedScene) => string} */
function heightWords(fields, outline, scene) {
  const [from, to] = [Number(fields.ground), Number(fields.groundTo)];
  if (isSlope(fields)) return `${numeral(from)} → ${numeral(to)}`;
  if (isGround(fields)) return (from > 0 ? "+" : "") + numeral(from);
  return numeral(ownHeightOf(fields, scene) ?? usualHeightOf(fields, outline, scene.grid));
}

/** @type {(item: Item, text: string, at: Point) => Label} */
export function labelOf(item, text, at) {
  const { guessed } = item.fields;
  return { role: guessed ? "label guessed" : "label", points: [at], colour: guessed ? GUESSED : PLAIN, text, item };
}

/**
 * Returns a function that chooses the labels of some figures. It gives the same list again until they or the view change.
 * @returns {(figures: Array<{item?: Item}>, adapter: Adapter) => Label[]}
 */
export function labeller() {
  /** @type {(...causes: unknown[]) => WeakMap<Item, Label[]>} */
  const placesFor = memoised(() => new WeakMap());
  /** @type {(...causes: any[]) => Label[]} */
  const labels = memoised((figures, known, adapter, pixel, ...view) => {
    const scene = adapter.read();
    const placesOf = (/** @type {Item} */ item) =>
      known.get(item) ?? known.set(item, possibleLabels(item, scene, pixel)).get(item);
    return chosen(figures, placesOf, pixel, view);
  });
  return (figures, adapter) => {
    const pixel = 2 ** (Math.ceil(4 * Math.log2(adapter.pixelSize())) / 4);
    const view = adapter.view().map(edge => Math.round(edge / (PAN * pixel)) * PAN * pixel);
    const { units, distance } = adapter.read().grid;
    // The words change with the language.
    const known = placesFor(pixel, units, distance, t("Outlining.title"));
    return labels(figures, known, adapter, pixel, ...view);
  };
}

/**
 * Ground comes first, then guesses and heights that were given, and the larger before the smaller.
 * @type {(figures: Array<{item?: Item}>, placesOf: (item: Item) => Label[], pixel: number, view: number[]) => Label[]}
 */
function chosen(figures, placesOf, pixel, [left, top, right, bottom]) {
  const sizeOf = (/** @type {Item} */ { box }) => Math.max(box.right - box.left, box.bottom - box.top);
  const rankOf = (/** @type {Item} */ { fields }) =>
    isGround(fields) ? 2 : Number(Boolean(fields.guessed || fields.height || fields.top));
  const items = figures
    .flatMap(({ item }) => (item && !item.isProposal && sizeOf(item) > SMALLEST * pixel ? item : []))
    .filter(({ box }) => box.right > left && box.left < right && box.bottom > top && box.top < bottom)
    .sort((one, other) => rankOf(other) - rankOf(one) || sizeOf(other) - sizeOf(one));
  /** @type {Label[]} */
  const labels = [];
  const hasRoom = (/** @type {Label} */ { item, text, points: [[x, y]] }) =>
    labels.every(({ item: owner, text: other, points: [at] }) => {
      const apart = item === owner ? 2 * REPEAT : items.length > CROWD && !isGround(item.fields) ? REPEAT : 0;
      if (other === text && distance(at, [x, y]) < apart * pixel) return false;
      const across = ((text.length + other.length) / 2 + 1) * LETTER;
      return Math.abs(at[0] - x) > across * pixel || Math.abs(at[1] - y) > LINE * pixel;
    });
  const isInView = (/** @type {Label} */ { points: [[x, y]] }) => x > left && x < right && y > top && y < bottom;
  for (const item of items) {
    for (const label of placesOf(item)) {
      if (labels.length === MOST_LABELS) return labels;
      if (!isInView(label) || !hasRoom(label)) continue;
      labels.push(label);
      // Wide ground has its height by several of its edges.
      if (!isGround(item.fields) || isSlope(item.fields)) break;
    }
  }
  return labels;
}

/**
 * Returns the places for an item's label, the best first. A height of ground belongs just inside its edge, because its
 * middle may be another piece, or out of view.
 * @type {(item: Item, scene: EditedScene, pixel: number) => Label[]}
 */
function possibleLabels(item, scene, pixel) {
  const { fields, outline } = item;
  const [text, middle, inward] = [captionOf(item, scene), middleOf(outline), inwardOf(outline)];
  const [across, down] = [(text.length / 2 + 1) * LETTER * pixel, 0.7 * LINE * pixel];
  const longest = sidesOf(outline)
    .map((side, index) => ({ side, at: middleOf(side), by: inward[index] }))
    .sort((one, other) => Math.round(distance(...other.side) - distance(...one.side)))
    .slice(0, MOST_PLACES);
  const byEdges = longest
    .map(({ at, by }) => /** @type {Point} */ ([at[0] + by[0] * across, at[1] + by[1] * down]))
    .filter(at => holds(outline, at));
  // A slope's arrow needs the room inside it.
  if (isSlope(fields)) byEdges.unshift([(item.box.left + item.box.right) / 2, item.box.bottom + down]);
  const isRoomy = Math.min(item.box.right - item.box.left, item.box.bottom - item.box.top) > 5 * LINE * pixel;
  const isByEdge = byEdges.length > 0 && (isGround(fields) || !holds(outline, middle));
  // A wall that bends has no room inside it, and its middle is on the floor beside it.
  const onIt = holds(outline, middle) ? [middle, ...(isRoomy ? byEdges : [])] : longest.map(({ at }) => at);
  const places = isByEdge ? byEdges : onIt;
  return places.map(at => labelOf(item, text, at));
}
