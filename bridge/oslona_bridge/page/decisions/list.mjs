/** Decisions, newest first, under their game and combat round. */

import { button, fill, html, keepingFocus } from "../dom.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { badge } from "../ruling.mjs";
import { placeIn, rememberPlace, returnToPlace } from "./list-place.mjs";

/** @import {Filter, Row} from "../protocol.mjs" */

const PAGE = 100;
const DAY = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const CLOCK = new Intl.DateTimeFormat(language, { timeStyle: "short" });
const LAST_DATE = 8.64e15;

/** @param {Row} row */
export function pairOf(row) {
  return `${row.attacker || t("list.area")} → ${row.target}`;
}

/** @param {Row} row */
export function whenOf(row) {
  const time = Math.min(row.time, LAST_DATE);
  return { day: DAY.format(time), clock: CLOCK.format(time) };
}

/** @param {Row} row */
export function resultOf(row) {
  return row.success === null ? "" : t(`result.${row.action === "save" ? "save" : "attack"}.${row.success}`);
}

/** @param {Row} row */
export function marksOf(row) {
  const marks = [
    .../** @type {const} */ (["changed_outcome", "close_call", "overridden"]).filter(mark => row[mark]),
    ...[row.status].filter(status => status === "refused" || status === "advised"),
    ...(row.verdict ? [row.verdict] : []),
    ...(row.note ? ["noted"] : []),
  ];
  return marks.map(mark => html("span", { class: `mark ${mark}` }, t(`mark.${mark}`)));
}

/**
 * @param {Row} row
 * @param {(id: string) => unknown} open
 * @param {boolean} current
 */
export function rowButton(row, open, current = false) {
  return html(
    "button",
    { type: "button", class: "decision", "data-key": row.id, "aria-current": current, click: () => open(row.id) },
    html("strong", {}, pairOf(row)),
    badge(row.degree),
    html("small", {}, [whenOf(row).clock, row.item, resultOf(row)].filter(Boolean).join(" · "), ...marksOf(row)),
  );
}

/**
 * @param {Row[]} rows  Those that are loaded already.
 * @param {Filter} filter
 */
function pageAfter(rows, filter) {
  const last = rows.at(-1);
  return link.call("decisions", { filter, before: last ? [last.time, last.number] : null });
}

export class DecisionList {
  element = html("div", { class: "list", keydown: event => this.#step(event) });
  /** @type {Row[]} */
  #rows = [];
  #more = false;
  /** @type {Filter} */
  #filter = {};
  #current = "";
  #loads = 0;

  #wasInView = false;

  /**
   * @param {(id: string) => unknown} open
   * @param {(game: string) => string | undefined} gameName
   */
  constructor(open, gameName) {
    this.open = open;
    this.gameName = gameName;
    addEventListener(
      "scroll",
      () => this.#wasInView && this.#rows.length && rememberPlace(this.#filter, this.element),
      true,
    );
  }

  /** @param {string} id  The open decision. It is called whenever the list may have come into view or left it. */
  select(id) {
    this.#current = id;
    this.#draw();
    const isInView = Boolean(this.element.offsetParent);
    if (isInView && !this.#wasInView) returnToPlace(this.#filter, this.element);
    this.#wasInView = isInView;
  }

  /**
   * Shows what a filter chooses, at the place where the reader last was in it.
   * @param {Filter} filter
   */
  async load(filter) {
    const [load, wanted] = [++this.#loads, placeIn(filter).rows];
    /** @type {Row[]} */
    const rows = [];
    let page;
    do {
      page = await pageAfter(rows, filter);
      rows.push(...page);
    } while (page.length === PAGE && rows.length < wanted && load === this.#loads);
    if (load !== this.#loads) return;
    [this.#rows, this.#filter, this.#more] = [rows, filter, page.length === PAGE];
    this.#draw();
    returnToPlace(filter, this.element);
  }

  /**
   * Takes in what has been logged, and keeps the older pages.
   * @param {Filter} filter
   * @param {string[]} changed  The ids of the decisions that are new or have changed.
   */
  async catchUp(filter, changed) {
    if (JSON.stringify(filter) !== JSON.stringify(this.#filter)) return this.load(filter);
    const load = ++this.#loads;
    const newest = await link.call("decisions", { filter });
    const overlap = newest.length === PAGE ? this.#rows.findIndex(row => row.id === newest[PAGE - 1].id) : -1;
    const older = overlap < 0 ? [] : this.#rows.slice(overlap + 1);
    const fresh = await Promise.all(
      older.map(row =>
        changed.includes(row.id) ? link.call("decisions", { filter: { ...filter, id: row.id } }) : [row],
      ),
    );
    if (load !== this.#loads) return;
    if (!older.length) this.#more = newest.length === PAGE;
    this.#rows = [...newest, ...fresh.flat()];
    this.#draw();
  }

  async #loadOlder() {
    const load = ++this.#loads;
    const older = await pageAfter(this.#rows, this.#filter);
    if (load !== this.#loads) return;
    this.#rows.push(...older);
    this.#more = older.length === PAGE;
    this.#draw();
    rememberPlace(this.#filter, this.element);
  }

  #draw() {
    const items = this.#rows.flatMap((row, index) => {
      const before = this.#rows[index - 1];
      const newGame = before?.game !== row.game || whenOf(before).day !== whenOf(row).day;
      const newRound =
        newGame || before.combat !== row.combat || before.round !== row.round || before.scene !== row.scene;
      const round = row.round ? t("list.round", { round: row.round }) : t("list.no_combat");
      return [
        newGame && html("h2", {}, `${this.gameName(row.game) ?? row.title} · ${whenOf(row).day}`),
        newRound && html("h3", {}, `${round} · ${row.scene}`),
        rowButton(row, this.open, row.id === this.#current),
      ];
    });
    const nothing = html("p", { class: "hint" }, t(Object.keys(this.#filter).length ? "list.none" : "list.empty"));
    const older = this.#more && button(t("list.older"), () => this.#loadOlder(), { "data-key": "older" });
    keepingFocus(this.element, () => fill(this.element, ...(items.length ? items : [nothing]), older));
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...this.element.querySelectorAll("button")];
    buttons[buttons.findIndex(it => it === event.target) + step]?.focus();
  }
}
