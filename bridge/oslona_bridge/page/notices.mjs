/** What can go wrong, and the one place where the page says so. It stays in sight however far the page is scrolled. */

import { CallError, codeOf } from "./portable/rpc.mjs";
import { button, html } from "./portable/views.mjs";
import { t } from "./portable/words.mjs";
import { Code } from "./protocol.mjs";
import { redraw } from "./redraw.mjs";

/** A failure that the page expects, such as a refused file. Its message is a whole sentence for the reader. */
export class Failure extends CallError {
  /** @param {string} message */
  constructor(message, code = Code.INVALID_PARAMS) {
    super(code, message);
  }
}

/** @type {(error: unknown) => boolean} Whether a call named what has gone, such as a token that was just removed. */
export const isOutdated = error => codeOf(error) === Code.NOT_FOUND;

/** @type {(cause: string) => string} Returns the sentence that says that something did not work, and why. */
export const because = cause => t("failure", { cause });

/** @type {{text: string, isFailure: boolean} | undefined} */
let notice;

export function noticeView() {
  const text = notice && html("p", {}, notice.text);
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
