/** Words in the user's own language. The files in lang/ are generated from the bridge's catalogue. */

/** @import { Phrase } from "./protocol.mjs" */

/**
 * Returns the words for a key, with each placeholder replaced by its value.
 * The value named `count` chooses among the forms of a plural, which a language file holds as a group of keys.
 * @param {string} key  Under `OSLONA`.
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const whole = `OSLONA.${key}`;
  const isPlural = "count" in values && game.i18n.has(`${whole}.one`);
  const chosen = isPlural ? `${whole}.${pluralForm(Number(values.count))}` : whole;
  return game.i18n.format(chosen, /** @type {Record<string, string>} */ (values));
}

/**
 * Foundry shows our English to a user of any other language, so the words themselves say whose rules they follow.
 * @param {number} count
 */
function pluralForm(count) {
  return new Intl.PluralRules(game.i18n.localize("OSLONA.language")).select(count);
}

/** @param {string} words  They were written to stand inside a sentence, and are to begin one. */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Returns an error or a warning of the bridge in the user's language.
 * @param {Phrase} phrase
 * @returns {string}
 */
export function translated({ code, values }) {
  const words = Object.entries(values).map(([name, it]) => [name, typeof it === "object" ? translated(it) : it]);
  return t(`error.${code}`, Object.fromEntries(words));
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
