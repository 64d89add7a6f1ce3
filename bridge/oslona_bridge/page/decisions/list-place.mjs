/** The reader's place in the list of decisions, for each choice of filters. It lasts through a reload and through Back. */

/** @import {Filter} from "../protocol.mjs" */
/**
 * @typedef {object} Place
 * @property {number} [rows]  How many decisions are listed.
 * @property {string} [top]  The id of the first one in view. There is none at the very top, where new ones appear.
 */

/** @type {{list: HTMLElement, filter: Filter} | undefined} The list that is in view. */
let inView;

const keyOf = (/** @type {Filter} */ filter) => `oslona.place.${JSON.stringify(filter)}`;

/** @type {(filter: Filter) => Place} */
export const placeIn = filter => JSON.parse(sessionStorage.getItem(keyOf(filter)) ?? "{}");

/** @type {(filter: Filter, change: Place) => void} */
export const movePlace = (filter, change) =>
  sessionStorage.setItem(keyOf(filter), JSON.stringify({ ...placeIn(filter), ...change }));

/**
 * Scrolls a list that has just come into view, or has been given other filters, to where the reader last was.
 * @param {HTMLElement} list  It scrolls by itself in a wide window, and with the whole page in a narrow one.
 * @param {Filter} filter
 */
export function returnToPlace(list, filter) {
  const wasInView = inView?.list === list && keyOf(inView.filter) === keyOf(filter);
  inView = list.offsetParent ? { list, filter } : undefined;
  if (wasInView || !inView) return;
  list.scrollTop = 0;
  list.querySelector(`[data-key="${CSS.escape(placeIn(filter).top ?? "")}"]`)?.scrollIntoView({ block: "start" });
}

function rememberPlace() {
  if (!inView?.list.offsetParent) return;
  const rows = [...inView.list.querySelectorAll("button")];
  const edge = Math.max(0, inView.list.getBoundingClientRect().top);
  const first = rows.find(row => row.getBoundingClientRect().bottom > edge + 1);
  if (first) movePlace(inView.filter, { top: first === rows[0] ? undefined : first.dataset.key });
}

addEventListener("scroll", rememberPlace, true);
