/** Telling the user something in one of Foundry's notifications. */

import { t } from "../portable/words.mjs";

/**
 * A notification is markup, so what goes into it is escaped.
 * @param {"info" | "warn" | "error"} level
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function notify(level, key, values) {
  ui.notifications[level](foundry.utils.escapeHTML(t(key, values)));
}

/** @type {Set<string>} */
const said = new Set();

/** @type {typeof notify} */
export function notifyOnce(level, key, values) {
  const words = t(key, values);
  if (!said.has(words)) notify(level, key, values);
  said.add(words);
}
