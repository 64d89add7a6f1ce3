/** The one place where the page says that something went wrong. It stays in sight however far the page is scrolled. */

import { because, Failure } from "./failures.mjs";
import { button, html } from "./portable/views.mjs";
import { t } from "./portable/words.mjs";
import { redraw } from "./redraw.mjs";

/** @type {{text: string, isFailure: boolean} | undefined} */
let notice;

export function noticeView() {
  const text = notice && html("p", { class: notice.isFailure && "failure" }, notice.text);
  return html("div", { class: "notices", role: "alert" }, text, text && button(t("dismiss"), dismiss));
}

/**
 * @param {string} text
 * @param {boolean} isFailure  Whether it tells of one action that failed, and not of something that stays true.
 */
export function notify(text, isFailure = false) {
  notice = { text, isFailure };
  redraw();
}

export function dismiss() {
  notice = undefined;
  redraw();
}

/**
 * Takes a failure away once the reader tries something else. If that fails too, it brings a notice of its own.
 * @param {Event} event  A click or a change.
 */
export function dismissFailure({ type, target }) {
  // A text field reports its change as the mouse goes down elsewhere. The page must not shift under that click.
  const actions =
    type === "change" ? "select, input:is([type=checkbox], [type=radio], [type=file])" : "button, .viewport";
  if (notice?.isFailure && target instanceof Element && target.closest(actions)) dismiss();
}

/**
 * Shows an error that nothing has caught. The browser's own messages are in English, so those stay in its console.
 * @param {PromiseRejectionEvent} event
 */
export function report(event) {
  if (event.reason instanceof Failure) {
    notify(event.reason.message, true);
    event.preventDefault();
  } else notify(because(t("page_fault")), true);
}
