/** The one place where the page says that something went wrong. */

import { button, fill, html } from "./dom.mjs";
import { because, Failure } from "./failures.mjs";
import { t } from "./language.mjs";

export const notices = html("div", { class: "notices", role: "alert" });

/** @param {string} text */
export function notify(text) {
  fill(notices, html("p", {}, text), button(t("dismiss"), dismiss));
}

export function dismiss() {
  fill(notices);
}

/**
 * Shows an error that nothing has caught. The browser's own messages are in English, so those stay in its console.
 * @param {PromiseRejectionEvent} event
 */
export function report(event) {
  if (event.reason instanceof Failure) {
    notify(event.reason.message);
    event.preventDefault();
  } else notify(because(t("page_fault")));
}
