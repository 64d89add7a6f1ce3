/** What the left button does on the map: it draws, picks, and drags the selection or one of its handles. */

import { memoised } from "../portable/views.mjs";
import { TOOLS } from "./gestures.mjs";
import { isGround, isWoods } from "./kinds.mjs";
import { turned } from "./obstacles.mjs";
import { areaOf, boxOf, distance, distanceToSide, holds, middleOf, shifted, sidesOf } from "./outlines.mjs";

/** @import { Editor } from "./editor.mjs" */
/** @import { Gesture } from "./gestures.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Outline, Point } from "./outlines.mjs" */
/** @typedef {{role: "corner" | "side" | "turn", at: Point, index: number}} Handle  That of a side adds a corner. */
/** @typedef {{from: Point, items: Item[], handle?: Handle, outlines?: Outline[]}} Drag  A click has no outlines. */

/** These are pixels of the screen: how near is on a handle or a line, and how much room a handle needs. */
const [REACH, ROOM] = [7, 28];
export const TURN_DEGREES = 15;

/** @type {(item: Item) => boolean} Whether other things stand on it or in it. */
const isLandscape = ({ fields, isProposal }) => !isProposal && (isGround(fields) || isWoods(fields));

/** @type {(item: Item) => Point[]} What a box must hold to select it. A wall may have a whole room at its middle. */
function placesOf(item) {
  const [{ outline }, middle] = [item, middleOf(item.outline)];
  return isLandscape(item) || (outline.length > 2 && !holds(outline, middle)) ? outline : [middle];
}

export class Pointer {
  /** @type {Point | undefined} It is unknown while the pointer is off the map. */
  at;
  /** @type {Drag | undefined} */
  drag;
  /** @type {Gesture | undefined} */
  #gesture;
  #handles = memoised(handlesOf);

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  get gesture() {
    const { editor } = this;
    return (this.#gesture ??= TOOLS[editor.tool](editor.adapter.read().grid, () => editor.brushSpaces));
  }

  get isBusy() {
    return this.gesture.isUnderWay || !!this.drag;
  }

  get handles() {
    const { tool, selection, adapter } = this.editor;
    return this.#handles(tool === "select" && !this.drag?.outlines && selection, adapter.pixelSize());
  }

  /** Drops a half-drawn shape, or puts back what is being dragged. */
  reset() {
    this.#gesture = this.drag = undefined;
  }

  /** @type {(point: Point) => Item | undefined} The smallest item there. Of two alike, it is the selected one. */
  itemAt(point) {
    const { selection, offered, items, adapter } = this.editor;
    const [[x, y], reach] = [point, REACH * adapter.pixelSize()];
    const isNear = (/** @type {Item} */ { box }) =>
      Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) < reach;
    return [...selection, ...offered, ...items.obstacles]
      .filter(isNear)
      .filter(({ outline }) => (outline.length > 2 ? holds(outline, point) : distanceToSide(point, outline) < reach))
      .sort((one, other) => Math.round(areaOf(one.outline) - areaOf(other.outline)))[0];
  }

  /** @type {(point: Point, isShifted: boolean) => void} */
  press(point, isShifted) {
    const { editor } = this;
    const [handle] = this.handles
      .filter(({ at }) => distance(at, point) < REACH * editor.adapter.pixelSize())
      .sort((one, other) => distance(one.at, point) - distance(other.at, point));
    const under = editor.tool === "select" && !handle && !isShifted ? this.itemAt(point) : undefined;
    // A drag over ground or woods is a box around the things there. They move only once a click has selected them.
    const item = under && isLandscape(under) && !editor.selection.includes(under) ? undefined : under;
    if (item && !editor.selection.some(({ id }) => id === item.id)) editor.select([item.id]);
    if (handle || item) this.drag = { from: point, items: editor.selection, handle };
    else this.gesture.press(point);
  }

  /** @type {(point: Point, isShifted: boolean) => void} */
  move(point, isShifted) {
    const { drag, editor } = this;
    this.gesture.move((this.at = point));
    // A hand that clicks slips a little.
    if (drag && (drag.outlines || distance(drag.from, point) > (REACH / 2) * editor.adapter.pixelSize()))
      drag.outlines = draggedTo(drag, point, isShifted);
  }

  /** @type {(point: Point, isShifted: boolean, hasAlt?: boolean) => void} */
  release(point, isShifted, hasAlt = false) {
    this.move(point, isShifted);
    const { drag, editor, gesture } = this;
    this.drag = undefined;
    if (drag) this.#drop(drag);
    else if (gesture.isUnderWay && editor.draws) editor.draw(gesture.release(point));
    else if (gesture.isUnderWay) {
      const [area] = gesture.release(point);
      const way = editor.tool === "click" && !area && (hasAlt ? "take" : isShifted ? "add" : editor.amending);
      if (way) editor.searches.amendAt(point, way === "add");
      else this.#pick(point, area, isShifted);
    }
  }

  /** @param {Drag} drag */
  #drop({ from, items, handle, outlines }) {
    const { editor } = this;
    editor.corner = !outlines && handle?.role === "corner" ? handle.index : undefined;
    if (outlines && handle && handle.role !== "turn") editor.reshape(items[0], outlines[0]);
    else if (outlines) editor.move(({ id }) => outlines[items.findIndex(it => it.id === id)], items);
    else if (!handle && items.length > 1) this.#pick(from, undefined, false);
  }

  /** @type {(point: Point, area: Outline | undefined, isShifted: boolean) => unknown} */
  #pick(point, area, isShifted) {
    const { editor } = this;
    const { tool, selection, offered, items, searches } = editor;
    const clicked = this.itemAt(point);
    if (tool === "click" && area) return searches.outlineIn(area);
    // A second outline on what gives cover already would only double it.
    if (tool === "click" && (!clicked || clicked.isProposal || isLandscape(clicked))) return searches.outlineAt(point);
    const inArea = (/** @type {Item} */ item) => area && placesOf(item).every(it => holds(area, it));
    // Rejecting the proposals in an area must not also remove the cover that was accepted there.
    const picked = area ? (offered.some(inArea) ? offered : items.obstacles).filter(inArea) : [clicked ?? []].flat();
    const kept = isShifted ? selection : [];
    const isUnpicking = !area && kept.includes(picked[0]);
    editor.select((isUnpicking ? kept.filter(it => it !== clicked) : [...kept, ...picked]).map(({ id }) => id));
  }
}

/** @type {(outline: Outline, middle: Point, degrees: number) => Outline} */
export function turnedAbout(outline, [x, y], degrees) {
  const aboutOrigin = shifted(outline, -x, -y).map(corner => turned(corner, degrees));
  return shifted(aboutOrigin, x, y);
}

/** @type {(selection: Item[] | false, pixelSize: number) => Handle[]} */
function handlesOf(selection, pixelSize) {
  if (!selection || !selection.length) return [];
  const [room, corners] = [ROOM * pixelSize, selection.flatMap(item => item.outline)];
  const { left, top, right, bottom } = boxOf(corners);
  /** @type {Handle[]} */
  const handles = [{ role: "turn", at: [(left + right) / 2, top - room], index: 0 }];
  // Handles would leave nothing of a tiny outline to drag it by.
  if (selection.length > 1 || Math.max(right - left, bottom - top) < room) return handles;
  sidesOf(corners).forEach((side, index) => {
    handles.push({ role: "corner", at: side[0], index });
    if (corners.length > 2 && distance(...side) > room) handles.push({ role: "side", at: middleOf(side), index });
  });
  return handles;
}

/** @type {(drag: Drag, point: Point, turnsInSteps: boolean) => Outline[]} */
function draggedTo({ from, items, handle }, point, turnsInSteps) {
  const outlines = items.map(item => item.outline);
  if (!handle) return outlines.map(it => shifted(it, point[0] - from[0], point[1] - from[1]));
  if (handle.role === "corner") return [outlines[0].with(handle.index, point)];
  if (handle.role === "side") return [outlines[0].toSpliced(handle.index + 1, 0, point)];
  const middle = middleOf(outlines.flat());
  const bearing = (/** @type {Point} */ [x, y]) => (Math.atan2(y - middle[1], x - middle[0]) * 180) / Math.PI;
  const step = turnsInSteps ? TURN_DEGREES : 1;
  return outlines.map(it => turnedAbout(it, middle, Math.round((bearing(point) - bearing(from)) / step) * step));
}
