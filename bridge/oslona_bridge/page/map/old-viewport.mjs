/** An SVG in canvas pixels that can be panned and zoomed, by mouse, touch and keyboard. */

import { button, html, svg } from "../dom.mjs";
import { t } from "../portable/words.mjs";

/** @typedef {[x: number, y: number]} Point */

/** @type {Record<string, Point | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A pointer that moves fewer pixels of the screen than this while it is down has clicked. */
const TAP_PIXELS = 5;

export class Viewport {
  svg = svg("svg", { tabindex: 0, role: "group", "aria-label": t("map.label") });
  /** Whether a tool has the main button. The map is then dragged with any other. */
  isLent = false;
  /** @type {((point: Point, event: MouseEvent | KeyboardEvent) => unknown) | undefined} It hears a click on the bare map. Enter stands for one on the centre of the view. */
  onTap;
  /** Whether the view has been moved since `suggest` was last heeded. */
  isMoved = false;
  #box = [0, 0, 1, 1];

  /** @param {number[]} whole Left, top, right and bottom of the map. */
  constructor(whole) {
    const tools = html(
      "div",
      { class: "zoom" },
      button("+", () => this.zoom(0.7), { "aria-label": t("map.in") }),
      button("−", () => this.zoom(1 / 0.7), { "aria-label": t("map.out") }),
      button(t("map.all"), () => this.show(whole)),
    );
    this.element = html("div", { class: "viewport" }, this.svg, tools);
    this.svg.addEventListener("wheel", event => {
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.15 : 1 / 1.15, this.pointAt(event));
    });
    this.svg.addEventListener("pointerdown", event => {
      if (this.isLent && event.button === 0) return;
      if (event.target instanceof Element && event.target.closest("[role=button]")) return;
      this.#press(event);
    });
    this.svg.addEventListener("contextmenu", event => this.isLent && event.preventDefault());
    this.svg.addEventListener("keydown", event => {
      if (event.target === this.svg && event.key === "Enter" && !this.isLent) this.onTap?.(this.centre, event);
      const arrow = event.target === this.svg && ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.#pan((arrow[0] * this.#box[2]) / 10, (arrow[1] * this.#box[3]) / 10);
    });
    new ResizeObserver(() => this.#scaleText()).observe(this.element);
    this.suggest(whole);
  }

  /** The left, top, right and bottom of what is shown. */
  get bounds() {
    const [x, y, width, height] = this.#box;
    return [x, y, x + width, y + height];
  }

  /** @returns {Point} */
  get centre() {
    const [x, y, width, height] = this.#box;
    return [x + width / 2, y + height / 2];
  }

  /** How many canvas pixels one pixel of the screen shows. */
  get pixelSize() {
    return 1 / (this.svg.getScreenCTM()?.a ?? 1);
  }

  /** @param {number[]} bounds */
  show([left, top, right, bottom]) {
    this.#box = [left, top, right - left, bottom - top];
    this.svg.setAttribute("viewBox", this.#box.join(" "));
    this.isMoved = true;
    this.#scaleText();
  }

  /** @param {number[]} bounds  They are shown unless the reader has chosen a view of their own. */
  suggest(bounds) {
    if (this.isMoved) return;
    this.show(bounds);
    this.isMoved = false;
  }

  /**
   * @param {Point[]} points
   * @param {number} margin
   */
  showAround(points, margin) {
    const [xs, ys] = [0, 1].map(axis => points.map(point => point[axis]));
    this.show([Math.min(...xs) - margin, Math.min(...ys) - margin, Math.max(...xs) + margin, Math.max(...ys) + margin]);
  }

  /** @param {Point} point  It is brought to the centre if it is out of view. */
  reveal([x, y]) {
    const [dx, dy] = [x - this.centre[0], y - this.centre[1]];
    const { width, height } = this.svg.getBoundingClientRect();
    if (2 * Math.abs(dx) > width * this.pixelSize || 2 * Math.abs(dy) > height * this.pixelSize) this.#pan(dx, dy);
  }

  /** @param {number} factor */
  zoom(factor, [x, y] = this.centre) {
    const [left, top, width, height] = this.#box;
    const [newLeft, newTop] = [x + (left - x) * factor, y + (top - y) * factor];
    this.show([newLeft, newTop, newLeft + width * factor, newTop + height * factor]);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    return [x, y];
  }

  /**
   * Follow a drag. Both callbacks get how far the pointer now is from the point of the map that it took hold of.
   * A drag that the browser breaks off is dropped where it began.
   * @param {PointerEvent} start
   * @param {(dx: number, dy: number) => unknown} move
   * @param {(dx: number, dy: number) => unknown} [drop]
   */
  follow(start, move, drop) {
    const [x, y] = this.pointAt(start);
    const dragging = new AbortController();
    /** @param {PointerEvent} event */
    const track = event => {
      const [nowX, nowY] = this.pointAt(event);
      if (event.type !== "pointermove") dragging.abort();
      if (event.type === "pointercancel") drop?.(0, 0);
      else (event.type === "pointerup" ? drop : move)?.(nowX - x, nowY - y);
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      window.addEventListener(type, track, { signal: dragging.signal });
    }
  }

  /** Lets the styles keep names readable however far the map is zoomed out. */
  #scaleText() {
    this.svg.style.setProperty("--pixel", `${this.pixelSize}px`);
  }

  /** @param {PointerEvent} start  The map is dragged, or clicked if the pointer is let go about where it was pressed. */
  #press(start) {
    const point = this.pointAt(start);
    let travelled = 0;
    this.follow(
      start,
      (dx, dy) => {
        travelled += Math.hypot(dx, dy) / this.pixelSize;
        this.#pan(-dx, -dy);
      },
      () => travelled < TAP_PIXELS && start.button === 0 && this.onTap?.(point, start),
    );
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #pan(dx, dy) {
    const [x, y, width, height] = this.#box;
    this.show([x + dx, y + dy, x + dx + width, y + dy + height]);
  }
}
