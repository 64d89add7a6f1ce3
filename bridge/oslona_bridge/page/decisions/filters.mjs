/** The bar of filters over the log, with the exports and the pruning of what it chooses. The address holds its state. */

import { address, changeAddress } from "../address.mjs";
import { download, field } from "../controls.mjs";
import { language, optionsOf } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { degreeOptions } from "../portable/terms.mjs";
import { button, html, select } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {Export, Filter} from "../protocol.mjs" */

const FORMATS = /** @type {const} */ (["csv", "jsonl"]);
const MARKS = ["close_call", "overridden", "unchecked", "changed_outcome", "noted"];
const VERDICTS = ["right", "wrong"];
const TYPING_PAUSE_MS = 250;

/** @type {Record<string, (value: string) => unknown>} How each filter is read from the address. */
const READERS = {
  ...Object.fromEntries(["search", "game", "scene", "creature"].map(name => [name, String])),
  ...Object.fromEntries(MARKS.map(name => [name, Boolean])),
  degree: value => Object.hasOwn(DEGREES, value) && value,
  verdict: value => VERDICTS.includes(value) && value,
  round: value => /^\d{1,9}$/.test(value) && Number(value),
};

/** The options of the lists that the log fills. */
const offered = new Loading(async () => {
  const { games, scenes, creatures } = await link.call("choices", {});
  return {
    game: optionsOf(games.map(({ id, title }) => ({ value: id, name: title, detail: id }))),
    scene: optionsOf(scenes.map(name => ({ value: name, name }))),
    creature: optionsOf(creatures.map(name => ({ value: name, name }))),
  };
}, ["logged", "replaced"]);
/** A narrow window has no room for both the filters and the list, so there they are folded away. */
let isUnfolded = false;
let typingPause = 0;

/**
 * Returns the filters that the address sets. A value that the bridge would refuse, as a mistyped link has, is left out.
 * @returns {Filter}
 */
export function chosenFilter() {
  const read = Object.entries(READERS).map(([name, read]) => [name, read(address().get(name) ?? "")]);
  return Object.fromEntries(read.filter(([, value]) => value));
}

/** Returns each game's id and title, with what tells it from another of the same title. */
export const gameNames = () => offered.latest?.game;

export function filtersView() {
  const chosen = /** @type {Record<string, string>} */ (chosenFilter());
  const [names, { game }] = [Object.keys(chosen), chosen];
  const lists = {
    ...(offered.read(null) ?? { game: [], scene: [], creature: [] }),
    degree: degreeOptions(),
    verdict: VERDICTS.map(verdict => [verdict, t(`mark.${verdict}`)]),
  };
  const search = { type: "search", name: "search", maxlength: 200, value: chosen.search ?? "", input: afterPause };
  const unfold = {
    class: names.some(name => name !== "search") ? "unfold primary" : "unfold",
    "aria-expanded": isUnfolded,
  };
  /** @param {string} name */
  const box = name =>
    html("label", {}, html("input", { type: "checkbox", name, checked: name in chosen }), t(`mark.${name}`));
  return html(
    "form",
    { class: "filters", change: toAddress, submit: event => event.preventDefault() },
    field(t("filter.search"), html("input", search)),
    button(t("filter.more"), () => (isUnfolded = !isUnfolded), unfold),
    Object.entries(lists).map(([name, options]) => listField(name, options, chosen[name])),
    field(t("filter.round"), html("input", { type: "number", name: "round", min: 1, value: chosen.round ?? "" })),
    html("div", { class: "row" }, MARKS.map(box)),
    html(
      "div",
      { class: "row actions" },
      names.length > 0 && button(t("filter.clear"), clear),
      FORMATS.map(format => button(t(`export.${format}`), () => exportLog(format))),
      game && button(t("prune"), () => pruneGame(game), { class: "danger" }),
    ),
  );
}

/**
 * @param {string} name
 * @param {string[][]} options
 * @param {string} chosen  A link may name what the log lacks, and the reader must see why nothing matches.
 */
function listField(name, options, chosen = "") {
  const known = [["", t("filter.all")], ...options];
  const all = known.some(([value]) => value === chosen) ? known : [...known, [chosen, chosen]];
  return field(t(`filter.${name}`), select({ name }, all, chosen));
}

/** @param {{target: HTMLInputElement}} event */
function afterPause({ target }) {
  clearTimeout(typingPause);
  typingPause = setTimeout(toAddress, TYPING_PAUSE_MS, { target });
}

/** @param {{target: HTMLInputElement}} event */
function toAddress({ target: { name, type, checked, value } }) {
  if (name === "search") clearTimeout(typingPause);
  // One search is one step for Back, however many letters it has.
  const replace = name === "search" && Boolean(value) && address().has("search");
  changeAddress({ [name]: type === "checkbox" && !checked ? "" : value }, { replace });
}

function clear() {
  changeAddress(Object.fromEntries(Object.keys(READERS).map(name => [name, ""])));
}

/** @param {Export["format"]} format */
async function exportLog(format) {
  // Excel takes the columns' separator from the region, and wants semicolons wherever numbers have a decimal comma.
  const hasDecimalComma = [language, navigator.language].some(it => (0.5).toLocaleString(it).includes(","));
  const separator = hasDecimalComma ? "semicolon" : "comma";
  download(`oslona-log.${format}`, await link.call("export", { format, separator, filter: chosenFilter() }));
}

/** @param {string} id */
async function pruneGame(id) {
  if (!confirm(t("prune.sure", { game: gameNames()?.find(([value]) => value === id)?.[1] ?? id }))) return;
  await link.call("prune", { id });
  changeAddress({ game: "", decision: "", tab: address().get("tab") ?? "decisions" });
}
