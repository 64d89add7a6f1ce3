/** The list of decisions, newest first under their game and combat round, and the reader's place in it. */

import { goTo } from "../address.mjs";
import { hint, whyMissing } from "../controls.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { button, html, memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { badge } from "../ruling.mjs";
import { gameNames } from "./filters.mjs";

/** @import {Filter, Row} from "../protocol.mjs" */
/**
 * @typedef {object} Place  There is one for each choice of filters. It lasts through a reload and through Back.
 * @property {number} [rows]  How many decisions are listed.
 * @property {string} [top]  The id of the first one in view. There is none at the very top, where new ones appear.
 */

const PAGE = 100;
const DAY = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat(language, { timeStyle: "short" });
const LAST_DATE = 8.64e15;

const listing = new Loading(listFor, ["logged", "replaced"]);
/** @type {{list: HTMLElement, filter: Filter} | undefined} The list that is in view. */
let inView;

const keyOf = (/** @type {Filter} */ filter) => `oslona.place.${JSON.stringify(filter)}`;

/** @type {(filter: Filter) => Place} */
const placeIn = filter => JSON.parse(sessionStorage.getItem(keyOf(filter)) ?? "{}");

/** @type {(filter: Filter, change: Place) => void} */
const movePlace = (filter, change) =>
  sessionStorage.setItem(keyOf(filter), JSON.stringify({ ...placeIn(filter), ...change }));

/** @param {Row} row */
export const pairOf = row => `${row.attacker || t("list.area")} → ${row.target}`;

/** @param {Row} row */
export const dayOf = row => DAY.format(Math.min(row.time, LAST_DATE));

/** @param {Row} row */
export const clockOf = row => CLOCK.format(Math.min(row.time, LAST_DATE));

/** @param {Row} row */
export function resultOf(row) {
  return row.success === null ? "" : t(`result.${row.action === "save" ? "save" : "attack"}.${row.success}`);
}

/** @param {Row} row */
export function marksOf(row) {
  const marks = [
    .../** @type {const} */ (["changed_outcome", "close_call", "overridden"]).filter(mark => row[mark]),
    ["refused", "advised"].includes(row.status) && row.status,
    row.verdict,
    row.note && "noted",
  ];
  return marks.map(mark => mark && html("span", { class: `mark ${mark}` }, t(`mark.${mark}`)));
}

/** @param {Row} row */
export function rowButton(row, isOpen = false) {
  const facts = [clockOf(row), row.item, resultOf(row)].filter(Boolean).join(" · ");
  const label = [html("strong", {}, pairOf(row)), badge(row.degree), html("small", {}, facts, marksOf(row))];
  return button(label, () => goTo({ decision: row.id }), {
    class: "decision",
    "data-key": row.id,
    "aria-current": isOpen,
  });
}

/** @param {Filter} filter */
export const noneMatching = filter => hint(t(Object.keys(filter).length ? "list.none" : "list.empty"));

/**
 * @param {Filter} chosen
 * @param {string} opened  The id or the number of the open decision.
 */
export function listView(chosen, opened) {
  const listed = listing.read(chosen) ?? (listing.isBusy && listing.latest);
  if (!listed) return html("div", { class: "list" }, whyMissing(listing));
  const { filter, rows, hasMore } = listed;
  function showOlder() {
    movePlace(filter, { rows: rows.length + PAGE });
    listing.outdate();
  }
  return html(
    "div",
    { class: "list", keydown: moveFocus, afterDraw: list => returnToPlace(list, filter) },
    rows.length ? rowsView(rows, opened, gameNames()) : noneMatching(filter),
    hasMore && button(t("list.older"), showOlder),
  );
}

const rowsView = memoised(
  (/** @type {Row[]} */ rows, /** @type {string} */ opened, /** @type {string[][] | undefined} */ games) =>
    rows.map((row, index) => {
      const before = rows[index - 1];
      const isNewGame = before?.game !== row.game || dayOf(before) !== dayOf(row);
      const isNewRound =
        isNewGame || before.combat !== row.combat || before.round !== row.round || before.scene !== row.scene;
      const round = row.round ? t("list.round", { round: row.round }) : t("list.no_combat");
      return [
        isNewGame && html("h2", {}, `${games?.find(([id]) => id === row.game)?.[1] ?? row.title} · ${dayOf(row)}`),
        isNewRound && html("h3", {}, `${round} · ${row.scene}`),
        rowButton(row, [row.id, String(row.number)].includes(opened)),
      ];
    }),
);

/**
 * Returns as many rows as the reader has asked for. New ones push none of those that are listed off the end.
 * @param {Filter} filter
 * @returns {Promise<{filter: Filter, rows: Row[], hasMore: boolean}>}
 */
async function listFor(filter) {
  const wanted = () => placeIn(filter).rows ?? PAGE;
  /** @type {Row[]} */
  const found = [];
  let page;
  do {
    const last = found.at(-1);
    page = await link.call("decisions", { filter, before: last ? [last.time, last.number] : null });
    found.push(...page);
  } while (page.length === PAGE && found.length < wanted() + PAGE);
  const { latest } = listing;
  const lastListed = JSON.stringify(latest?.filter) === JSON.stringify(filter) && latest?.rows.at(-1)?.id;
  const count = Math.max(wanted(), found.findIndex(({ id }) => id === lastListed) + 1);
  movePlace(filter, { rows: count });
  return { filter, rows: found.slice(0, count), hasMore: found.length > count };
}

/** @param {KeyboardEvent & {currentTarget: Element}} event */
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  buttons[buttons.findIndex(it => it === event.target) + step]?.focus();
}

/**
 * Scrolls a list that has just come into view, or has been given other filters, to where the reader last was.
 * @param {HTMLElement} list  It scrolls by itself in a wide window, and with the whole page in a narrow one.
 * @param {Filter} filter
 */
function returnToPlace(list, filter) {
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
