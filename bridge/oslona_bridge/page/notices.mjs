/** The one place where the page says that something went wrong. */

import { button, fill, html } from "./dom.mjs";
import { because, Failure } from "./failures.mjs";
import { t } from "./portable/words.mjs";

export const notices = html("div", { class: "notices", role: "alert" });

/**
 * @param {string} text
 * @param {boolean} isFailure  Whether it tells of one action that failed, and not of something that stays true.
 */
export function notify(text, isFailure = false) {
  fill(notices, html("p", { class: isFailure && "failure" }, text), button(t("dismiss"), dismiss));
}

export function dismiss() {
  fill(notices);
}

/**
 * Takes a failure away once the reader tries something else. If that fails too, it brings a notice of its own.
 * @param {Event} event  A click or a change.
 */
export function dismissFailure({ type, target }) {
  // A text field reports its change as the mouse goes down elsewhere. The page must not shift under that click.
  const actions =
    type === "change" ? "select, input:is([type=checkbox], [type=radio], [type=file])" : "button, .viewport";
  const isAction = target instanceof Element && target.closest(actions);
  if (isAction && notices.querySelector(".failure")) dismiss();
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
