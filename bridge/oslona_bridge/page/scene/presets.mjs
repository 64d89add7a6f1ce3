/** The list from which a kind of obstacle is chosen. */

import { html, offer } from "../dom.mjs";
import { t } from "../portable/words.mjs";
import { PRESETS } from "../portable/presets.mjs";

/**
 * @param {(preset: string) => unknown} choose
 * @param {string} chosen  If it is no preset, the list begins with it all the same. "" stands for several kinds.
 * @returns {HTMLSelectElement}
 */
export function presetList(choose, chosen) {
  /** @type {HTMLSelectElement} */
  const list = html("select", { change: () => choose(list.value) });
  const ids = Object.keys(PRESETS).includes(chosen) ? Object.keys(PRESETS) : [chosen, ...Object.keys(PRESETS)];
  return offer(
    list,
    ids.map(id => [id, t(id ? `kind.${id}` : "Outlining.mixed")]),
    chosen,
  );
}
