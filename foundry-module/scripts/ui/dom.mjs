/** Elements for Foundry's cards, sheets and dialogs, which Foundry itself draws afresh. */

import * as views from "../portable/views.mjs";
import { guarded } from "../shared/guard.mjs";

/** @import { Attributes, Child } from "../portable/views.mjs" */

// Sheets, dialogs and cards would take our events for their own.
views.handleEventsWith((listen, event) => {
  event.stopPropagation();
  guarded(listen);
});

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  return /** @type {HTMLElementTagNameMap[T]} */ (views.elementOf(views.html(tag, attributes, ...children)));
}

/** @param {Parameters<typeof views.button>} parts */
export const button = (...parts) => /** @type {HTMLButtonElement} */ (views.elementOf(views.button(...parts)));

/** @param {Parameters<typeof views.select>} parts */
export const select = (...parts) => /** @type {HTMLSelectElement} */ (views.elementOf(views.select(...parts)));

/**
 * A labelled row in Foundry's own form layout.
 * @param {string} label
 * @param {HTMLElement} input
 * @param {string} [hint]
 */
export function field(label, input, hint) {
  input.id = `oslona-${foundry.utils.randomID()}`;
  return element(
    "div",
    { class: "form-group" },
    element("label", { for: input.id }, label),
    element("div", { class: "form-fields" }, input),
    hint && element("p", { class: "hint" }, hint),
  );
}
