/** Words in the user's own language. The files in lang/ are generated from the bridge's catalogue. */

/**
 * Returns the words for a key, with each placeholder replaced by its value.
 * @param {string} key  Under `OSLONA`.
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return game.i18n.format(`OSLONA.${key}`, /** @type {Record<string, string>} */ (values));
}

/**
 * A newer bridge may name a step or an obstacle for which this module has no words.
 * @param {string} key  Under `OSLONA`.
 */
export function hasWords(key) {
  return game.i18n.has(`OSLONA.${key}`);
}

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
