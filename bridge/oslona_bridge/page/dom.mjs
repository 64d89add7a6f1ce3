/** Building elements. Text only ever goes in as text nodes, so a name cannot become markup. */

import { elementOf } from "./portable/views.mjs";

/** @typedef {import("./portable/views.mjs").View | Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flatMap(child =>
      child ? [child instanceof Node || typeof child === "string" ? child : elementOf(child)] : [],
    ),
  );
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * Replace a list's options, keeping its choice if that is still offered.
 * @param {HTMLSelectElement} select
 * @param {string[][]} options Each a value and its label.
 * @param {string} chosen
 */
export function offer(select, options, chosen = select.value) {
  fill(select, ...options.map(([value, label]) => html("option", { value, selected: value === chosen }, label)));
  return select;
}

/**
 * Replace a list's options with groups of them. A group with no label stands by itself, and an empty one is left out.
 * @param {HTMLSelectElement} select
 * @param {{label: string, options: string[][]}[]} groups
 * @param {string} chosen
 */
export function offerGroups(select, groups, chosen) {
  const children = groups.flatMap(({ label, options }) => {
    const elements = options.map(([value, text]) => html("option", { value }, text));
    return /** @type {HTMLElement[]} */ (
      label && elements.length ? [html("optgroup", { label }, ...elements)] : elements
    );
  });
  fill(select, ...children);
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/**
 * Redraw without losing the keyboard's place. Elements are matched by `data-key`.
 * @param {Element} parent
 * @param {() => void} redraw
 */
export function keepingFocus(parent, redraw) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  redraw();
  const again = key ? parent.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  if (again instanceof HTMLElement || again instanceof SVGElement) again.focus({ preventScroll: true });
}
