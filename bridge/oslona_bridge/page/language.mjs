/** English or Polish: the reader's choice, or else the browser's. */

import { speakFrom } from "./portable/words.mjs";
import { WORDS } from "./words.mjs";

const STORED = "oslona.language";

export const language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("pl") ? "pl" : "en";

speakFrom({ language: () => language, wordsFor: key => WORDS[language][key] });

/** @param {string} chosen */
export function switchTo(chosen) {
  localStorage.setItem(STORED, chosen);
  location.reload();
}
