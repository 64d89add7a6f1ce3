/** Words in the user's own language. Foundry and the page each keep a copy of the bridge's catalogue. */

/** @typedef {{code: string, values: Record<string, any>}} Phrase  An error or a warning of the bridge. */

/**
 * @typedef {object} Catalogue
 * @property {() => string} language  The one whose rules choose among the forms of a plural.
 * @property {(key: string) => string | undefined} wordsFor  A plural's forms are under its key, as in `key.few`.
 */

/** @type {Catalogue} */
let catalogue;

/** @param {Catalogue} chosen */
export function speakFrom(chosen) {
  catalogue = chosen;
}

/** @param {string} key */
export const hasWords = key => catalogue.wordsFor(key) !== undefined;

/**
 * Returns the words for a key, with each placeholder replaced by its value. An unknown key stands for itself.
 * The value named `count` chooses among the forms of a plural.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const language = catalogue.language();
  const form = "count" in values && new Intl.PluralRules(language).select(Number(values.count));
  const words = (form && catalogue.wordsFor(`${key}.${form}`)) || catalogue.wordsFor(key);
  if (words === undefined) console.error(`Oslona | There are no words for ${key}`);
  return (words ?? key).replace(/\{(\w+)\}/g, (whole, name) => numeral(values[name] ?? whole));
}

/** @param {number | string} [value]  It may be a line's or a decision's number, so its digits are not grouped. */
export const numeral = value => value?.toLocaleString(catalogue.language(), { useGrouping: false }) ?? "";

/** @param {string} words  They were written to stand inside a sentence, and are to begin one. */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Returns a phrase in the user's language. A value that is itself a phrase is put into words first.
 * @param {Phrase} phrase
 * @returns {string}
 */
export function inWords({ code, values }) {
  const words = Object.entries(values).map(([name, it]) => [name, typeof it === "object" ? inWords(it) : it]);
  return t(`error.${code}`, Object.fromEntries(words));
}
