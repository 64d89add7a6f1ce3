/** Outlines on the map: drawing them there, and the tools that pick and make them by pointer and keyboard. */

import { button, fill, html, svg } from "../dom.mjs";
import { GESTURES, Polygon, UprightBox } from "../editor/gestures.mjs";
import { boxOf, holds } from "../editor/outlines.mjs";
import { notify } from "../notices.mjs";
import { t } from "../portable/words.mjs";
import { presetList } from "./presets.mjs";

/** @import {CoverEditor} from "./cover-editor.mjs" */
/** @import {Gesture} from "../editor/gestures.mjs" */
/** @import {Outline, Point} from "../editor/outlines.mjs" */
/** @import {Entry} from "../editor/review.mjs" */
/** @import {SceneMap} from "../map/scene-map.mjs" */

/** @type {Record<string, typeof Gesture>} The gesture of each tool. The first two take a click as well as a box. */
const TOOLS = { select: UprightBox, click: UprightBox, ...GESTURES };

export class CoverPointer {
  #buttons = Object.keys(TOOLS).map(tool =>
    button(t(`Outlining.tool.${tool}`), () => this.choose(tool), { value: tool }),
  );
  #preset = presetList(() => this.#map?.viewport.svg.focus(), "furniture");
  toolbar = html("div", { class: "row toolbar" }, html("div", { class: "segments" }, ...this.#buttons), this.#preset);
  hint = html("p", { class: "hint" });
  #outlines = svg("g");
  #preview = svg("g", { class: "preview" });
  #tool = "select";
  /** @type {SceneMap | undefined} */
  #map;
  /** @type {Gesture} */
  #gesture = new UprightBox({ type: 1, size: 1 });

  /** @param {CoverEditor} editor */
  constructor(editor) {
    this.editor = editor;
    this.#preset.setAttribute("aria-label", t("cover.drawn_kind"));
  }

  /** @param {SceneMap} map */
  attach(map) {
    fill(map.outlines, this.#outlines, this.#preview);
    if (map !== this.#map) {
      map.viewport.svg.addEventListener("pointerdown", event => this.#press(map, event));
      map.viewport.svg.addEventListener("pointermove", event => this.#move(map.viewport.pointAt(event)));
    }
    this.#map = map;
    this.choose("select");
  }

  /** @param {string} tool */
  async choose(tool) {
    if (!this.#map) return;
    if (tool === "click" && !this.#map.hasPicture) return notify(t("cover.no_picture"));
    const { foundry_grid: type, space: size } = this.#map.drawing;
    [this.#tool, this.#gesture] = [tool, new TOOLS[tool]({ type, size })];
    for (const it of this.#buttons) it.setAttribute("aria-pressed", String(it.value === tool));
    this.#preset.hidden = !(tool in GESTURES);
    this.#map.viewport.svg.dataset.tool = tool;
    fill(this.hint, `${t(`Outlining.hint.${tool}`)} ${t("cover.pan")}`);
    fill(this.#preview);
    this.editor.refresh();
    if (tool === "click" && !(await this.editor.prepare()) && this.#tool === tool) await this.choose("select");
  }

  draw() {
    const { review, selectedIds } = this.editor;
    /** @param {Entry} entry */
    const drawn = ({ id, state, preset, outline }) => {
      const [points, { left, right, bottom }] = [outline.join(" "), boxOf(outline)];
      const isSelected = selectedIds.includes(id);
      return svg(
        "g",
        { class: `outline ${state} ${preset}${isSelected ? " selected" : ""}` },
        svg("polygon", { class: "halo", points }),
        svg("polygon", { points }),
        svg("text", { x: (left + right) / 2, y: bottom, dy: "0.9em" }, t(`kind.${preset}`)),
      );
    };
    fill(this.#outlines, ...[...review.accepted, ...review.offered].map(drawn));
  }

  /**
   * Takes a key that was pressed anywhere on the page while cover is being edited.
   * @param {KeyboardEvent} event
   */
  takeKey(event) {
    const { review, selectedIds } = this.editor;
    const gesture = this.#gesture;
    const control = event.target instanceof Element && event.target.closest("button, select");
    const key = event.key.toLowerCase();
    // A list takes letters to find its options, and a button takes Enter.
    if (event.ctrlKey || event.metaKey || control instanceof HTMLSelectElement || (control && key === "enter")) return;
    if (key === "escape" && gesture.isUnderWay) gesture.cancel();
    else if (key === "escape") this.editor.select([]);
    else if (key === "enter" && gesture.isUnderWay) this.#keep(gesture.finish());
    else if (key === "enter") review.accept(selectedIds);
    else if (key === "backspace" && gesture.isUnderWay) gesture.back();
    else if (key === "backspace" || key === "delete") review.reject(selectedIds);
    else if (key === "c" && selectedIds.length === 1) review.cycle(selectedIds[0], event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
    this.#showPreview();
  }

  /**
   * @param {SceneMap} map
   * @param {PointerEvent} event
   */
  #press({ viewport }, event) {
    if (!viewport.isLent || event.button !== 0) return;
    const [x, y] = viewport.pointAt(event);
    this.#gesture.press([x, y]);
    viewport.follow(
      event,
      (dx, dy) => this.#move([x + dx, y + dy]),
      (dx, dy) => this.#release([x + dx, y + dy], event.shiftKey),
    );
  }

  /** @param {Point} point */
  #move(point) {
    this.#gesture.move(point);
    this.#showPreview();
  }

  /**
   * @param {Point} point
   * @param {boolean} extendsSelection
   */
  async #release(point, extendsSelection) {
    const { editor } = this;
    // Escape has ended a gesture that is no longer under way.
    if (!this.#gesture.isUnderWay) return;
    const made = this.#gesture.release(point);
    this.#showPreview();
    const [box] = made;
    if (this.#tool in GESTURES) this.#keep(made);
    else if (this.#tool === "select") {
      const picked = box ? editor.review.within(box) : [editor.review.at(point) ?? []].flat();
      editor.select([...(extendsSelection ? editor.selectedIds : []), ...picked.map(({ id }) => id)]);
    } else if (box) await editor.outlineIn(box);
    else {
      // A second outline on what gives cover already would only double it.
      const standing = editor.review.accepted.find(({ outline }) => holds(outline, point));
      if (standing) editor.select([standing.id]);
      else await editor.outlineAt(point);
    }
  }

  /** @param {Outline[]} outlines */
  #keep(outlines) {
    if (outlines.length) this.editor.select(this.editor.review.draw(this.#preset.value, outlines));
    else if (this.#gesture instanceof Polygon && this.#gesture.isTangled) notify(t("Outlining.tangled"));
  }

  #showPreview() {
    fill(this.#preview, ...this.#gesture.preview.map(points => svg("polygon", { points: points.join(" ") })));
  }
}
