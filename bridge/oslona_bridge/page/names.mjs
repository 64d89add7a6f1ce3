/** Users' names in a list: in the order of the reader's alphabet, and each told from its namesakes. */

import { language } from "./language.mjs";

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
