/** An SVG in canvas pixels that can be panned and zoomed, by mouse, touch and keyboard. */

import { button, html, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { redraw } from "../redraw.mjs";

/** @import {Point} from "../editor/outlines.mjs" */
/** @import {Attributes, Child} from "../portable/views.mjs" */
/**
 * @typedef {object} Controls  What a viewport does besides panning and zooming.
 * @property {(point: Point, event: MouseEvent | KeyboardEvent) => unknown} [tap]  It hears a click on the bare map.
 *   Enter stands for one on the centre of the view.
 * @property {Attributes} [tool]  The listeners of a tool that has the main button. Any other button drags the map.
 *   Its `wheel` returns whether it has taken a turn that would otherwise zoom.
 * @property {Child} [overlay]  HTML that lies on the map.
 */

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A pointer that moves fewer pixels of the screen than this while it is down has clicked. */
const TAP_PIXELS = 5;

export class Viewport {
  /** @type {number[] | undefined} The left, top, right and bottom that the reader has turned to, if they have. */
  chosen;
  #suggested = [0, 0, 1, 1];
  /** @type {SVGSVGElement | undefined} */
  #svg;
  #size = { width: 1, height: 1 };
  #observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) this.#size = contentRect;
    redraw();
  });

  get #box() {
    const [left, top, right, bottom] = this.chosen ?? this.#suggested;
    return [left, top, right - left, bottom - top];
  }

  /** @returns {Point} */
  get centre() {
    const [x, y, width, height] = this.#box;
    return [x + width / 2, y + height / 2];
  }

  /** How many canvas pixels one pixel of the screen shows. */
  get pixelSize() {
    return Math.max(this.#box[2] / this.#size.width, this.#box[3] / this.#size.height);
  }

  /** The left, top, right and bottom of all that is shown. */
  get visible() {
    const { width, height } = this.#size;
    return [-width, -height, width, height].map((side, at) => this.centre[at % 2] + (side / 2) * this.pixelSize);
  }

  /**
   * @param {{whole: number[], suggested: number[], fontSize: number}} map  `suggested` is shown until the reader chooses.
   * @param {Controls} controls
   * @param {...Child} layers
   */
  view({ whole, suggested, fontSize }, { tap, tool, overlay }, ...layers) {
    this.#suggested = suggested;
    const { pointerdown: useTool, wheel: takesWheel } = tool ?? {};
    /** @type {Attributes} */
    const attributes = {
      ...tool,
      tabindex: 0,
      role: "group",
      "aria-label": t("map.label"),
      viewBox: this.#box.join(" "),
      "font-size": fontSize,
      afterDraw: element => this.#adopt(element),
      wheel: event => {
        event.preventDefault();
        if (typeof takesWheel === "function" && takesWheel(event)) return;
        this.#zoom(event.deltaY > 0 ? 1.15 : 1 / 1.15, this.pointAt(event));
      },
      pointerdown: event =>
        typeof useTool === "function" && event.button === 0 ? useTool(event) : this.#press(event, tap),
      contextmenu: event => tool && event.preventDefault(),
      keydown: event => event.target === this.#svg && this.#takeKey(event, tap),
    };
    const zoom = html(
      "div",
      { class: "zoom" },
      button("+", () => this.#zoom(0.7), { "aria-label": t("map.in") }),
      button("−", () => this.#zoom(1 / 0.7), { "aria-label": t("map.out") }),
      button(t("map.all"), () => (this.chosen = whole)),
    );
    return html("div", { class: "viewport" }, svg("svg", attributes, ...layers), zoom, overlay);
  }

  focus() {
    this.#svg?.focus({ preventScroll: true });
  }

  /** @param {number[]} bounds  On a narrow window the page also scrolls to the map. */
  show(bounds) {
    this.chosen = bounds;
    this.#svg?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Point} point  It is brought to the centre if it is out of view. */
  reveal([x, y]) {
    const [dx, dy] = [x - this.centre[0], y - this.centre[1]];
    const { width, height } = this.#size;
    if (2 * Math.abs(dx) > width * this.pixelSize || 2 * Math.abs(dy) > height * this.pixelSize) this.#pan(dx, dy);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg?.getScreenCTM()?.inverse());
    return [x, y];
  }

  /**
   * Follows a drag, wherever the pointer goes.
   * @param {PointerEvent} start
   * @param {(point: Point, event: PointerEvent) => unknown} move
   * @param {(point: Point | undefined, event: PointerEvent) => unknown} drop  A drag that the browser breaks off has no point.
   */
  follow(start, move, drop) {
    const dragging = new AbortController();
    /** @param {PointerEvent} event */
    const track = event => {
      if (event.pointerId !== start.pointerId) return;
      redraw();
      if (event.type === "pointermove") return move(this.pointAt(event), event);
      dragging.abort();
      return Promise.resolve(drop(event.type === "pointerup" ? this.pointAt(event) : undefined, event)).finally(redraw);
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"]))
      addEventListener(type, track, { signal: dragging.signal });
  }

  /** @param {SVGSVGElement} element  Its styles keep names readable however far the map is zoomed out. */
  #adopt(element) {
    if (element !== this.#svg) {
      this.#observer.disconnect();
      this.#observer.observe(element.parentElement ?? element);
    }
    this.#svg = element;
    element.style.setProperty("--pixel", `${this.pixelSize.toPrecision(3)}px`);
  }

  /**
   * The map is dragged, or clicked if the pointer is let go about where it was pressed.
   * @param {PointerEvent} start
   * @param {Controls["tap"]} tap
   */
  #press(start, tap) {
    if (start.button === 0 && start.target instanceof Element && start.target.closest("[role=button]")) return;
    const point = this.pointAt(start);
    let [last, travelled] = [start, 0];
    this.follow(
      start,
      (_, event) => {
        const [dx, dy] = [last.clientX - event.clientX, last.clientY - event.clientY];
        [last, travelled] = [event, travelled + Math.hypot(dx, dy)];
        this.#pan(dx * this.pixelSize, dy * this.pixelSize);
      },
      end => end && travelled < TAP_PIXELS && start.button === 0 && tap?.(point, start),
    );
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Controls["tap"]} tap
   */
  #takeKey(event, tap) {
    if (event.key === "Enter") return tap?.(this.centre, event);
    const arrow = ARROWS[event.key];
    if (!arrow) return undefined;
    event.preventDefault();
    return this.#pan((arrow[0] * this.#box[2]) / 10, (arrow[1] * this.#box[3]) / 10);
  }

  /** @param {number} factor */
  #zoom(factor, about = this.centre) {
    this.chosen = (this.chosen ?? this.#suggested).map((edge, at) => about[at % 2] + (edge - about[at % 2]) * factor);
  }

  /** @param {Point} by */
  #pan(...by) {
    this.chosen = (this.chosen ?? this.#suggested).map((edge, at) => edge + by[at % 2]);
  }
}

/**
 * Returns the left, top, right and bottom of some points, with a margin.
 * @param {number[][]} points
 * @param {number} margin
 */
export function boundsAround(points, margin) {
  const [xs, ys] = [0, 1].map(axis => Float64Array.from(points, point => point[axis]).sort());
  return [xs[0] - margin, ys[0] - margin, xs[xs.length - 1] + margin, ys[ys.length - 1] + margin];
}
