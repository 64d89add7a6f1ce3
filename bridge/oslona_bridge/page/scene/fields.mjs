/**
 * Fields whose change is a call to the bridge. Each shows what was entered until that call has ended, and then what
 * the scene has, so a list does not jump back meanwhile and a refused number does not stay.
 */

import { html, select } from "../portable/views.mjs";

/** @import {Attributes} from "../portable/views.mjs" */
/** @typedef {Attributes & {name: string, value: string | number, "data-key"?: string}} Described */
/** @typedef {(value: string) => unknown} Commit */

/** @type {Map<string, {value: string}>} By the name and the key of the field. */
const entered = new Map();

/** @type {(attributes: Described, commit: Commit) => Described} */
function committing(attributes, commit) {
  const key = `${attributes.name} ${attributes["data-key"]}`;
  /** @param {{target: HTMLInputElement}} event */
  async function change({ target: { value } }) {
    const entry = { value };
    entered.set(key, entry);
    try {
      await commit(value);
    } finally {
      if (entered.get(key) === entry) entered.delete(key);
    }
  }
  return { ...attributes, ...entered.get(key), change };
}

/** @type {(attributes: Described, commit: Commit) => import("../portable/views.mjs").View} */
export const input = (attributes, commit) => html("input", committing(attributes, commit));

/**
 * @param {Described} attributes
 * @param {Parameters<typeof select>[1]} options
 * @param {Commit} commit
 */
export function list(attributes, options, commit) {
  const { value, ...rest } = committing(attributes, commit);
  return select(rest, options, String(value));
}

/** @type {(label: string, units: string) => string} */
export const withUnits = (label, units) => (units ? `${label}, ${units}` : label);

/**
 * Returns a modal dialog, which is open while it has content. Closing it gives the focus back.
 * @param {string} label
 * @param {() => unknown} cancel  It hears Escape.
 * @param {import("../portable/views.mjs").Child} content
 */
export function dialog(label, cancel, content) {
  const afterDraw = (/** @type {HTMLDialogElement} */ it) => (content ? it.open || it.showModal() : it.close());
  return html("dialog", { "aria-label": label, cancel, afterDraw }, content);
}
