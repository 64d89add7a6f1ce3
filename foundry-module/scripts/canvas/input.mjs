/**
 * Lends the left button and the keys to the editor. Events are taken on their way down from the window, before any
 * layer of Foundry's sees them. The right button and every other key still pan and zoom as usual, and so does the
 * wheel, but over selected ground.
 */

import { takeKey } from "../editor/keys.mjs";
import { takeWheel } from "../editor/wheel.mjs";
import { guarded } from "../shared/guard.mjs";

/** @import { Editor } from "../editor/editor.mjs" */

/**
 * @param {Editor} editor
 * @param {() => void} close  For the key that closes the editor.
 * @param {AbortSignal} signal  It gives them back.
 */
export function lendInput(editor, close, signal) {
  /** @type {<K extends keyof WindowEventMap>(type: K, listener: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, listener) =>
    window.addEventListener(type, event => canvas.ready && guarded(() => listener(event)), {
      capture: true,
      passive: false,
      signal,
    });
  const isOnBoard = (/** @type {Event} */ event) => event.target === /** @type {unknown} */ (canvas.app?.view);
  let isPressed = false;
  /** @type {(action: "press" | "move" | "release", event: PointerEvent) => void} */
  const pass = (action, { clientX, clientY, shiftKey, altKey }) => {
    const { x, y } = canvas.canvasCoordinatesFromClient({ x: clientX, y: clientY });
    if (action !== "move") isPressed = action === "press";
    if (action === "release") editor.pointer.release([x, y], shiftKey, altKey);
    else editor.pointer[action]([x, y], shiftKey);
    editor.changed();
  };

  on("pointerdown", event => {
    if (event.button !== 0 || !isOnBoard(event)) return;
    event.stopPropagation();
    // The keys must now go to the outline, and not to the field that was used last.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    pass("press", event);
  });
  on("pointermove", event => (isPressed || isOnBoard(event) ? pass("move", event) : (editor.pointer.at = undefined)));
  on("pointerup", event => event.button === 0 && isPressed && pass("release", event));
  on("wheel", event => {
    const { x, y } = canvas.canvasCoordinatesFromClient({ x: event.clientX, y: event.clientY });
    if (isOnBoard(event) && takeWheel(editor, event, [x, y])) event.stopImmediatePropagation();
  });
  on("pointercancel", () => editor.pointer.reset());
  on("keydown", event => takeKey(editor, event, close) && event.stopImmediatePropagation());
}
