/** The editor on the page: it is given the storey that is shown, and its figures are drawn as SVG. */

import { hint } from "../controls.mjs";
import { Editor } from "../editor/editor.mjs";
import { layersOf } from "../editor/figures.mjs";
import { takeKey as takeEditorKey } from "../editor/keys.mjs";
import { isGround, isWoods } from "../editor/kinds.mjs";
import { labeller } from "../editor/labels.mjs";
import { panelOf } from "../editor/panel.mjs";
import { takeWheel } from "../editor/wheel.mjs";
import { link } from "../link.mjs";
import { button, memoised, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { redraw } from "../redraw.mjs";
import { choosePicture } from "./dropped-files.mjs";
import { catchUp, edit, map, OPEN_SCENE, redo, scene, setMode, undo } from "./open-scene.mjs";
import { pictureArrival } from "./storeys.mjs";

/** @import { Adapter } from "../editor/editor.mjs" */
/** @import { Figure } from "../editor/figures.mjs" */
/** @import { Item } from "../editor/items.mjs" */
/** @import { View } from "../portable/views.mjs" */
/** @import { OpenScene } from "./open-scene.mjs" */

/** @type {Map<string, Editor>} By scene and storey. A search goes on while the GM looks at another. */
const editors = new Map();
/** @type {WeakMap<Figure | Item, View>} */
const views = new WeakMap();

const opened = () => /** @type {OpenScene} */ (scene);
const keyOfShown = () => scene && JSON.stringify([scene.origin, scene.storey.level, scene.storey.elevation]);
/** @type {(editor: Editor, ...causes: unknown[]) => void} */
const followIfChanged = memoised(editor => editor.items.follow());

function shownEditor() {
  const [key, { obstacles, proposals, holders, storeys }] = [String(keyOfShown()), opened()];
  const editor = editors.get(key) ?? new Editor(adapterFor(key));
  editors.set(key, editor);
  followIfChanged(editor, obstacles, proposals, holders, JSON.stringify(storeys));
  return editor;
}

/** @type {(key: string) => Adapter} */
function adapterFor(key) {
  let last = opened();
  const own = () => (key === keyOfShown() ? (last = opened()) : last);
  return {
    read() {
      const { drawing, holders, units, units_per_space: distance, ...rest } = own();
      const grid = { type: drawing.foundry_grid, size: drawing.space, distance, units };
      return { ...rest, grid, holderOf: id => holders.get(id) };
    },
    edit,
    undo,
    redo,
    steps: () => ({ undo: own().draft.can_undo, redo: own().draft.can_redo }),
    async call(/** @type {any} */ method, params, watcher) {
      // The bridge searches whatever is shown.
      if (method.startsWith("find") && key !== keyOfShown()) throw new Error(t("cover.turned_away"));
      const result = await link.call(method, { ...params, scene: OPEN_SCENE }, watcher);
      if (method.startsWith("find") && key === keyOfShown()) await catchUp();
      return result;
    },
    async sendPicture() {
      await pictureArrival();
      if (!own().picture) throw new Error(t("Outlining.noPicture"));
    },
    pixelSize: () => map.viewport.pixelSize,
    view: () => map.viewport.visible,
    reveal: point => map.viewport.reveal(point),
    redraw,
  };
}

export function find() {
  setMode("cover");
  const { searches } = shownEditor();
  if (!searches.isFinding) searches.find();
}

/** @param {KeyboardEvent} event */
export const takeKey = event => takeEditorKey(shownEditor(), event);

/** @param {KeyboardEvent} event  The editor has the first say on the arrows, which would otherwise pan the map. */
function takeKeyOnMap(event) {
  if (event.target instanceof SVGElement && event.target.dataset.tool && takeKey(event)) event.stopPropagation();
}
addEventListener("keydown", takeKeyOnMap, { capture: true });

export function pointer() {
  const editor = shownEditor();
  const { pointer, tool } = editor;
  return {
    "data-tool": tool,
    pointerdown(/** @type {PointerEvent} */ start) {
      // A name that is being typed is entered before the selection changes.
      map.viewport.focus();
      pointer.press(map.viewport.pointAt(start), start.shiftKey);
      map.viewport.follow(
        start,
        (point, { shiftKey }) => pointer.move(point, shiftKey),
        (point, { shiftKey, altKey }) => (point ? pointer.release(point, shiftKey, altKey) : pointer.reset()),
      );
    },
    pointermove: (/** @type {PointerEvent} */ event) =>
      event.buttons || pointer.move(map.viewport.pointAt(event), false),
    wheel: (/** @type {WheelEvent} */ event) => takeWheel(editor, event, map.viewport.pointAt(event)),
    pointerleave: () => (pointer.at = undefined),
  };
}

export function panel() {
  const wayOut = button(t("cover.try_shot"), () => setMode("fight"));
  return [
    !opened().picture && [hint(t("cover.no_picture")), button(t("cover.choose_picture"), choosePicture)],
    panelOf(shownEditor(), pictureWith(JSON.stringify(map.pictureView)), wayOut),
    hint(t("cover.pan")),
  ];
}

/** @type {(description: string) => View | undefined} The map describes its picture afresh at each drawing. */
const pictureWith = memoised(() => map.pictureView);

/** @param {{isEditing: boolean, deciding: Set<string>}} shown  What decided a shot is marked even on another storey. */
export function layer({ isEditing, deciding }) {
  const editor = shownEditor();
  const { obstacles, byId } = editor.items;
  const marked = [...deciding].flatMap(id => byId.get(id) ?? []).map(item => plainView(item, " deciding"));
  if (!isEditing) {
    const heights = groundLabels(groundAmong(obstacles), editor.adapter).map(label => viewOf(label, figureView));
    return [groupOf(obstacles, plainView, deciding), marked, heights];
  }
  const [resting, ...others] = layersOf(editor);
  const moving = others.flat().map(figure => viewOf(figure, figureView));
  return svg("g", { class: "oslona-figures" }, groupOf(resting, figureView, deciding), marked, moving);
}

const groundLabels = labeller();
const groundAmong = memoised((/** @type {Item[]} */ items) =>
  items.flatMap(item => (isGround(item.fields) ? { item } : [])),
);

/** @type {(things: any[], describe: (thing: any) => View, leftOut: Set<string>) => View} */
const groupOf = memoised((things, describe, leftOut) => {
  const shown = things.filter(({ id }) => !leftOut.has(id)).map(thing => viewOf(thing, describe));
  return svg("g", {}, shown);
});

/** @type {(thing: any, describe: (thing: any) => View) => View | undefined} Each is described only once. */
const viewOf = (thing, describe) => (views.has(thing) ? views : views.set(thing, describe(thing))).get(thing);

/** @type {(item: Item, mark?: string) => View} An obstacle looks like any other area or wall of its kind. */
function plainView({ id, fields, outline }, mark = "") {
  const area = isGround(fields) ? "solid ground" : isWoods(fields) ? "solid woods" : "solid";
  const look = outline.length > 2 ? area : "stroke tagged";
  return svg("path", { class: look + mark, d: `M${outline.join(" ")}z`, "data-key": id });
}

/** @type {(figure: Figure) => View} */
function figureView({ id, role, points, colour, opacity = 0, casing, width, text }) {
  const [[x, y]] = points;
  if (text) return svg("text", { class: `oslona-${role}`, x, y, fill: colour }, text);
  if (width) return svg("polyline", { points: points.join(" "), stroke: colour, "stroke-width": width, opacity });
  return svg(
    "g",
    { class: role, "data-key": id },
    casing && svg("polygon", { class: "casing", points: points.join(" "), stroke: casing }),
    svg("polygon", { points: points.join(" "), stroke: colour, fill: colour, "fill-opacity": opacity }),
  );
}
