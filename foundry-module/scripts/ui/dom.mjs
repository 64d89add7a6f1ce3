/** Elements are built, never parsed, so that users' text stays text. Values are attributes, which survive a dialog. */

import { guarded } from "../shared/guard.mjs";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes  A function listens to the event of that name.
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      // Sheets, dialogs and cards would take our events for their own.
      made.addEventListener(name, event => {
        event.stopPropagation();
        guarded(() => value(event));
      });
    } else if (value === true) made.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) made.setAttribute(name, String(value));
  }
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} click
 */
export function button(label, click) {
  return element("button", { type: "button", click }, label);
}

/**
 * @param {Attributes} attributes
 * @param {string[][]} options  Each a value and its label.
 * @param {string | null | undefined} chosen
 */
export function select(attributes, options, chosen) {
  const children = options.map(([value, label]) => element("option", { value, selected: value === chosen }, label));
  return element("select", attributes, ...children);
}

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
