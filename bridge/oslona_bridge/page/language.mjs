/** English or Polish: the reader's choice, or else the browser's. */

import { WORDS } from "./words.mjs";

const STORED = "oslona.language";

export const language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("pl") ? "pl" : "en";

const PLURALS = new Intl.PluralRules(language);

/** @param {string} chosen */
export function switchTo(chosen) {
  localStorage.setItem(STORED, chosen);
  location.reload();
}

/** @param {string} key */
export function hasWords(key) {
  return key in WORDS[language];
}

/**
 * Returns the words for a key, with each placeholder replaced by its value. An unknown key stands for itself.
 * The value named `count` chooses among the forms of a plural.
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  const words = WORDS[language][key] ?? key;
  const text = typeof words === "string" ? words : words[PLURALS.select(Number(values.count))];
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}
