/** The controls that every tab uses: labelled fields, progress, and files that come in or go out. */

import { link } from "./link.mjs";
import { button, elementOf, html } from "./portable/views.mjs";
import { t } from "./portable/words.mjs";

/** @import {Task} from "./loading.mjs" */
/** @import {Attributes, Child} from "./portable/views.mjs" */

/** A large file may wait this long while the reader chooses where to save it. */
const KEEP_DOWNLOAD_MS = 600_000;

/** @type {(label: string, control: Child) => Child} */
export const field = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

/** @type {(text: Child) => Child} */
export const hint = text => html("p", { class: "hint" }, text);

/** @type {(title: string, ...children: Child[]) => Child} */
export const section = (title, ...children) => html("section", {}, html("h2", {}, title), children);

/** @type {(title: string, content: Child, open?: boolean) => Child} The reader may fold and unfold it. */
export const folded = (title, content, open) => html("details", { open }, html("summary", {}, title), content);

/** @type {(loading: {failure?: Error}) => Child} It stands in the place of a result that is not there. */
export const whyMissing = ({ failure }) => hint(failure?.message ?? t(link.isOpen ? "working" : "link.closed"));

/**
 * Returns a bar with a button that cancels, while a task is under way.
 * @param {Task} task
 * @param {string} label  It names the bar for a screen reader.
 * @param {() => unknown} giveUp  What the button does.
 */
export function progressOf(task, label, giveUp = () => task.cancel()) {
  const bar = html("progress", { value: task.progress, "aria-label": label });
  const cancel = button(t("cancel"), giveUp);
  return task.isBusy && html("div", { class: "working" }, bar, cancel);
}

/**
 * Returns a button that lets the reader choose files.
 * @param {string} label
 * @param {(files: File[]) => unknown} take
 * @param {Attributes} attributes  Those of the file input, such as `accept` and `multiple`.
 * @returns {Child}
 */
export function fileButton(label, take, attributes = {}) {
  /** @param {{target: HTMLInputElement}} event */
  function change({ target }) {
    const files = [...(target.files ?? [])];
    // Choosing the same file again must count as a change.
    target.value = "";
    return files.length && take(files);
  }
  return [
    button(label, ({ currentTarget }) => /** @type {any} */ (currentTarget).nextElementSibling.click(), {
      "aria-disabled": attributes.disabled,
    }),
    html("input", { type: "file", hidden: true, change, ...attributes }),
  ];
}

/**
 * Hands a file to the browser's downloads.
 * @param {string} name
 * @param {Blob} blob
 */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  /** @type {HTMLElement} */ (elementOf(html("a", { href, download: name }))).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}
