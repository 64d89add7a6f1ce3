/** English or Polish, by the reader's choice or else the browser's, and the order of names in that language. */

import { speakFrom } from "./portable/words.mjs";
import { WORDS } from "./words.mjs";

const STORED = "oslona.language";

export const LANGUAGES = Object.entries({ en: "English", pl: "Polski" });
export const language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("pl") ? "pl" : "en";

speakFrom({ language: () => language, wordsFor: key => WORDS[language][key] });

/** @param {string} chosen */
export function switchTo(chosen) {
  localStorage.setItem(STORED, chosen);
  location.reload();
}

const ALPHABET = new Intl.Collator(language, { numeric: true });

/**
 * Returns a list's options in order. Where two have one name, each gets its `detail` in brackets.
 * @param {{value: string, name: string, detail?: string}[]} things
 */
export function optionsOf(things) {
  const namesakes = Map.groupBy(things, ({ name }) => name);
  return things
    .map(({ value, name, detail }) => [
      value,
      detail && namesakes.get(name)?.length !== 1 ? `${name} (${detail})` : name,
    ])
    .sort(([, one], [, other]) => ALPHABET.compare(one, other));
}
