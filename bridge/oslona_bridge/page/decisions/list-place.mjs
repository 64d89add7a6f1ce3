/** The reader's place in the list of decisions, for each choice of filters. It lasts through a reload and through Back. */

/** @import {Filter} from "../protocol.mjs" */
/**
 * @typedef {object} Place
 * @property {number} rows  How many decisions had been loaded.
 * @property {string} [top]  The id of the first one in view. There is none at the very top, where new ones appear.
 */

/** @param {Filter} filter */
const keyOf = filter => `oslona.place.${JSON.stringify(filter)}`;

/**
 * @param {Filter} filter
 * @returns {Place}
 */
export function placeIn(filter) {
  return JSON.parse(sessionStorage.getItem(keyOf(filter)) ?? '{"rows": 0}');
}

/**
 * @param {Filter} filter
 * @param {HTMLElement} list  It scrolls by itself in a wide window, and with the whole page in a narrow one.
 */
export function rememberPlace(filter, list) {
  const rows = [...list.querySelectorAll(".decision")];
  const edge = Math.max(0, list.getBoundingClientRect().top);
  const first = rows.find(row => row.getBoundingClientRect().bottom > edge + 1);
  const top = first === rows[0] ? undefined : first?.getAttribute("data-key");
  sessionStorage.setItem(keyOf(filter), JSON.stringify({ rows: rows.length, top }));
}

/**
 * @param {Filter} filter
 * @param {HTMLElement} list
 */
export function returnToPlace(filter, list) {
  const { top } = placeIn(filter);
  list.scrollTop = 0;
  if (top) list.querySelector(`[data-key="${CSS.escape(top)}"]`)?.scrollIntoView({ block: "start" });
}
