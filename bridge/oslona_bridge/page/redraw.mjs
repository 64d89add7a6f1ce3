/**
 * The page is drawn whole from its state. Whatever changes the state is followed by a drawing: every listener of a
 * view, the end of the work that it returns, and every message from the bridge. Other code calls `redraw` itself.
 */

import { draw, handleEventsWith, PRESSED, PRESSED_WAIT_MS } from "./portable/views.mjs";

/** @import { Child } from "./portable/views.mjs" */

/** @type {() => Child} */
let viewOfPage = () => null;
// Unlike a timer, a message is not held back in a hidden tab. It also comes after all that awaited the same news.
const { port1: due, port2: announcer } = new MessageChannel();
let isDue = false;

due.onmessage = drawIfDue;
// A key may overtake that message, and must find the field that the pointer has just called up.
addEventListener("keydown", drawIfDue, { capture: true });

function drawIfDue() {
  if (!isDue) return;
  isDue = false;
  if (document.querySelector(PRESSED)) setTimeout(redraw, PRESSED_WAIT_MS);
  else draw(document.body, viewOfPage());
}

export function redraw() {
  if (!isDue) announcer.postMessage(null);
  isDue = true;
}

/** @param {() => Child} view */
export function showPage(view) {
  viewOfPage = view;
  redraw();
}

/** @param {() => unknown} work  It starts at once. The page is drawn then, and again when its promise has settled. */
export function drawnAfter(work) {
  redraw();
  return Promise.resolve(work()).finally(redraw);
}

handleEventsWith((listen, { type }) => {
  // A browser may pass on the next click or key before it delivers a message, and that must find this one's work drawn.
  if (type === "click" || type === "change") queueMicrotask(drawIfDue);
  return drawnAfter(listen);
});
