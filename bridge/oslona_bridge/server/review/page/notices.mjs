/** The one place where the page says that something went wrong. */

import { button, fill, html } from "./dom.mjs";
import { t } from "./language.mjs";

export const notices = html("div", { class: "notices", role: "alert" });

/** @param {string} text */
export function notify(text) {
  fill(notices, html("p", {}, text), button(t("dismiss"), () => fill(notices)));
}

/** @param {any} error */
export function report(error) {
  notify(error?.cause === "offline" ? t("link.closed") : t("failure", { cause: String(error?.message ?? error) }));
}
