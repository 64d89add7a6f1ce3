/** Dragging shapes on the map. A sheet of glass over the page takes the pointer, so no layer of Foundry's reacts. */

import { erase, freshDrawing, unit } from "../canvas/drawing.mjs";
import { t } from "../shared/words.mjs";
import { element } from "./dom.mjs";

/**
 * @typedef {{type: "line", c: number[]}
 *   | {type: "rectangle", x: number, y: number, width: number, height: number}
 *   | {type: "circle", x: number, y: number, radius: number}} Shape
 */
/** @typedef {{x: number, y: number}} Point */

/** Anything smaller is a slip of the hand, in hundredths of a space. */
const SMALLEST = 5;

/**
 * @param {string} kind  line, box or circle.
 * @param {(shape: Shape) => unknown} onDrawn
 * @returns {Promise<void>} When the user has pressed Escape or the right button.
 */
export function dragShape(kind, onDrawn) {
  return new Promise(resolve => {
    /** @type {Point | undefined} */
    let start;
    const finish = () => {
      glass.remove();
      erase("drag");
      resolve();
    };
    const glass = element(
      "div",
      {
        class: "oslona-glass",
        tabindex: 0,
        pointerdown: event => event.button === 0 && (start = pointAt(event)),
        pointermove: event => start && preview(shapeOf(kind, start, pointAt(event))),
        pointerup(event) {
          const shape = start && shapeOf(kind, start, pointAt(event));
          start = undefined;
          erase("drag");
          return shape && onDrawn(shape);
        },
        contextmenu(event) {
          event.preventDefault();
          finish();
        },
        keydown: event => event.key === "Escape" && finish(),
      },
      element("p", {}, t("Paint.dragging")),
    );
    document.body.append(glass);
    glass.focus();
  });
}

/** @param {PointerEvent} event */
function pointAt(event) {
  const { x, y } = canvas.canvasCoordinatesFromClient({ x: event.clientX, y: event.clientY });
  return { x: Math.round(x), y: Math.round(y) };
}

/**
 * @param {string} kind
 * @param {Point} from
 * @param {Point} to
 * @returns {Shape | undefined}
 */
function shapeOf(kind, from, to) {
  const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const length = Math.round(Math.hypot(width, height));
  if ((kind === "box" ? Math.min(width, height) : length) < SMALLEST * unit()) return undefined;
  if (kind === "line") return { type: "line", c: [from.x, from.y, to.x, to.y] };
  if (kind === "circle") return { type: "circle", ...from, radius: length };
  return { type: "rectangle", x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height };
}

/** @param {Shape | undefined} shape */
function preview(shape) {
  const pen = freshDrawing("drag")
    .addChild(new PIXI.Graphics())
    .lineStyle(4 * unit(), 0xffffff, 0.9);
  if (shape?.type === "line") pen.moveTo(shape.c[0], shape.c[1]).lineTo(shape.c[2], shape.c[3]);
  if (shape?.type === "circle") pen.drawCircle(shape.x, shape.y, shape.radius);
  if (shape?.type === "rectangle") pen.drawRect(shape.x, shape.y, shape.width, shape.height);
}
