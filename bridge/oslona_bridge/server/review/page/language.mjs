/** English or Polish: the reader's choice, or else the browser's. */

import en from "./en.mjs";
import pl from "./pl.mjs";

const STORED = "oslona.language";
/** @type {Record<string, Record<string, string>>} */
const TEXTS = { en, pl };

export const language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("pl") ? "pl" : "en";

/** @param {string} chosen */
export function switchTo(chosen) {
  localStorage.setItem(STORED, chosen);
  location.reload();
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  return (TEXTS[language][key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}
