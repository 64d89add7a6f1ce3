/** What the parts of the editor's panel are built from. */

import { button, html, svg } from "../portable/views.mjs";

/** @import { Attributes, Child, View } from "../portable/views.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Item } from "./items.mjs" */

export const MAIN = { class: "oslona-main" };

/**
 * After a click of the mouse the button gives up the focus, so that Enter goes to the outline.
 * @type {(editor: Editor, label: Child, run: (event: MouseEvent) => unknown, attributes?: Attributes) => View}
 */
export function action(editor, label, run, attributes) {
  const click = (/** @type {MouseEvent} */ event) => {
    if (event.detail) /** @type {HTMLElement} */ (event.currentTarget).blur();
    run(event);
    editor.changed();
  };
  return button(label, click, attributes);
}

/** @type {(key: string, label: Child) => Child[]} A label that shows the key which does the same. */
export const keyed = (key, label) => [html("kbd", { "aria-hidden": true }, key), label];
/** @type {(text: string) => Attributes} For a button that shows no words. */
export const labelled = text => ({ title: text, "aria-label": text });
/** @type {(name: string, ...children: Child[]) => View} */
export const part = (name, ...children) => html("div", { class: `oslona-part oslona-${name}` }, children);
/** @type {(name: string, text: Child) => View} */
export const line = (name, text) => html("p", { class: `oslona-${name}` }, text);
/** @type {(...children: Child[]) => View} */
export const fieldRow = (...children) => html("label", { class: "oslona-field" }, children);
/** @type {(...children: Child[]) => View} */
export const row = (...children) => html("div", { class: "oslona-buttons" }, children);

/** @type {(item: Item, picture: View | undefined) => View} */
export function thumbnailOf({ outline, box: { left, top, right, bottom } }, picture) {
  const side = 1.4 * Math.max(right - left, bottom - top);
  const viewBox = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
  return svg("svg", { viewBox, "aria-hidden": true }, picture, svg("polygon", { points: outline.join(" ") }));
}

/**
 * Scrolls a list to its current entry. On a narrow page, `scrollIntoView` would pull the map from under the pointer.
 * @param {Element} list
 */
export function keepInView(list) {
  const entry = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
  if (!entry) return;
  const least = entry.offsetTop + entry.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), entry.offsetTop);
}
