/** Words in the user's own language. The files in lang/ are generated from the bridge's catalogue. */

/** @import { Phrase } from "./protocol.mjs" */

/**
 * Returns the words for a key, with each placeholder replaced by its value.
 * @param {string} key  Under `OSLONA`.
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  return game.i18n.format(`OSLONA.${key}`, /** @type {Record<string, string>} */ (values));
}

/** @param {string} words  They were written to stand inside a sentence, and are to begin one. */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * A newer bridge may name a step or an obstacle for which this module has no words.
 * @param {string} key  Under `OSLONA`.
 */
export function hasWords(key) {
  return game.i18n.has(`OSLONA.${key}`);
}

/**
 * Returns an error or a warning of the bridge in the user's language. It gives nothing if the bridge is too old to
 * send a code, or so new that this module has no words for it. The bridge's English then has to do.
 * @param {Phrase | undefined} phrase
 * @returns {string | undefined}
 */
export function translated(phrase) {
  if (!phrase || !hasWords(`error.${phrase.code}`)) return undefined;
  /** @type {Record<string, string | number>} */
  const values = {};
  for (const [name, value] of Object.entries(phrase.values)) {
    const words = typeof value === "object" ? translated(value) : value;
    if (words === undefined) return undefined;
    values[name] = words;
  }
  return t(`error.${phrase.code}`, values);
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
