/**
 * Borrows the left button and some keys from Foundry. Events are taken on their way down from the window, before any
 * layer of Foundry's sees them. The right button, the wheel and every other key still pan and zoom as usual.
 */

import { guarded } from "../shared/guard.mjs";

/** @import { Point } from "../editor/outlines.mjs" */

/**
 * @typedef {object} Borrower
 * @property {(point: Point) => void} press
 * @property {(point: Point) => void} move
 * @property {(point: Point, addsToSelection: boolean) => void} release
 * @property {(event: KeyboardEvent) => (() => unknown) | undefined} actionFor  Gives nothing for a key of Foundry's.
 */

/** Keys are left to whatever the user types in, and to any window that they are working in. */
const KEEPS_KEYS = "input:not([type=range]), textarea, select, [contenteditable], .application, dialog";

/**
 * @param {Borrower} borrower
 * @returns {() => void} A function that gives them back.
 */
export function borrowInput(borrower) {
  const lending = new AbortController();
  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, listener) =>
    window.addEventListener(type, event => canvas.ready && guarded(() => listener(event)), {
      capture: true,
      signal: lending.signal,
    });
  const isOnBoard = (/** @type {Event} */ event) => event.target === /** @type {unknown} */ (canvas.app?.view);
  let isPressed = false;

  on("pointerdown", event => {
    if (event.button !== 0 || !isOnBoard(event)) return;
    event.stopPropagation();
    isPressed = true;
    // Enter must now go to the outline, and not to the button that was clicked last.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    borrower.press(pointAt(event));
  });
  on("pointermove", event => (isPressed || isOnBoard(event)) && borrower.move(pointAt(event)));
  on("pointerup", event => {
    if (event.button !== 0 || !isPressed) return;
    isPressed = false;
    borrower.release(pointAt(event), event.shiftKey);
  });
  on("keydown", event => {
    const focused = event.target instanceof Element ? event.target : document.body;
    if (focused.closest(KEEPS_KEYS) || (event.key === "Enter" && focused.closest("button, a"))) return;
    const action = borrower.actionFor(event);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    return action();
  });
  return () => lending.abort();
}

/**
 * @param {PointerEvent} event
 * @returns {Point}
 */
function pointAt({ clientX, clientY }) {
  const { x, y } = canvas.canvasCoordinatesFromClient({ x: clientX, y: clientY });
  return [x, y];
}
