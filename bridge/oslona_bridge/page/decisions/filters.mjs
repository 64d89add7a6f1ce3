/** The bar of filters over the log, with the exports and the pruning of what it chooses. The address holds its state. */

import { address, changeAddress } from "../address.mjs";
import { button, field, html, offer } from "../dom.mjs";
import { download } from "../files.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { optionsOf } from "../names.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";

/** @import {Export, Filter} from "../protocol.mjs" */

const FORMATS = /** @type {const} */ (["csv", "jsonl"]);
const MARKS = ["close_call", "overridden", "unchecked", "changed_outcome", "noted"];
const VERDICTS = ["right", "wrong"];
const TYPING_PAUSE_MS = 250;

/**
 * Returns the filters that the address sets. A value that the bridge would refuse, as a mistyped link has, is left out.
 * @returns {Filter}
 */
export function chosenFilter() {
  const parts = address();
  /** @type {Record<string, (value: string) => unknown>} */
  const readers = {
    ...Object.fromEntries(["search", "game", "scene", "creature"].map(name => [name, String])),
    ...Object.fromEntries(MARKS.map(name => [name, Boolean])),
    degree: value => Object.hasOwn(DEGREES, value) && value,
    verdict: value => VERDICTS.includes(value) && value,
    round: value => /^\d{1,9}$/.test(value) && Number(value),
  };
  return Object.fromEntries(
    Object.entries(readers)
      .map(([name, read]) => [name, read(parts.get(name) ?? "")])
      .filter(([, value]) => value),
  );
}

export class Filters {
  #search = html("input", { type: "search", name: "search", maxlength: 200, input: () => this.#typed() });
  #lists = Object.fromEntries(
    ["game", "scene", "creature", "degree", "verdict"].map(name => [name, html("select", { name })]),
  );
  #round = html("input", { type: "number", name: "round", min: 1, step: 1 });
  #boxes = MARKS.map(name => html("input", { type: "checkbox", name }));
  #controls = [this.#search, ...Object.values(this.#lists), this.#round, ...this.#boxes];
  #clear = button(t("filter.clear"), () =>
    changeAddress(Object.fromEntries(this.#controls.map(({ name }) => [name, ""]))),
  );
  /** A narrow window has no room for both the filters and the list, so there they are folded away. */
  #unfold = button(t("filter.more"), () => this.#toggleFold(), { class: "unfold", "aria-expanded": "false" });
  #prune = button(t("prune"), () => this.#pruneGame(), { class: "danger", hidden: true });
  /** @type {Record<string, string[][]>} The options of each list, by its name. */
  #offered = {};
  /** @type {ReturnType<typeof setTimeout> | undefined} It is set while a search is being typed. */
  #typing;

  /** @param {() => unknown} pruned */
  constructor(pruned) {
    this.pruned = pruned;
    this.element = html(
      "form",
      { class: "filters", change: event => this.#toAddress(event.target), submit: event => event.preventDefault() },
      field(t("filter.search"), this.#search),
      this.#unfold,
      ...Object.entries(this.#lists).map(([name, list]) => field(t(`filter.${name}`), list)),
      field(t("filter.round"), this.#round),
      html("div", { class: "row" }, ...this.#boxes.map(box => html("label", {}, box, t(`mark.${box.name}`)))),
      html(
        "div",
        { class: "row actions" },
        this.#clear,
        ...FORMATS.map(format => button(t(`export.${format}`), () => this.#export(format))),
        this.#prune,
      ),
    );
  }

  /**
   * Returns a game's title, with what tells it from another of the same title.
   * @param {string} id
   */
  gameName(id) {
    return this.#offered.game?.find(([value]) => value === id)?.[1];
  }

  async refresh() {
    const { games, scenes, creatures } = await link.call("choices", {});
    this.#offered = {
      game: optionsOf(games.map(({ id, title }) => ({ value: id, name: title, detail: id }))),
      scene: optionsOf(scenes.map(name => ({ value: name, name }))),
      creature: optionsOf(creatures.map(name => ({ value: name, name }))),
      degree: Object.keys(DEGREES).map(degree => [degree, t(`degree.${degree}`)]),
      verdict: VERDICTS.map(verdict => [verdict, t(`mark.${verdict}`)]),
    };
    this.show();
  }

  /** Makes the controls agree with the address. */
  show() {
    const chosen = new Map(Object.entries(chosenFilter()).map(([name, value]) => [name, String(value)]));
    for (const [name, list] of Object.entries(this.#lists)) {
      const [value, options] = [chosen.get(name) ?? "", [["", t("filter.all")], ...(this.#offered[name] ?? [])]];
      // A link may name what the log no longer has, and the reader must see why nothing matches.
      if (!options.some(([it]) => it === value)) options.push([value, value]);
      // Refilling a list closes it under the reader's hand, so that is done only when it has changed.
      const shown = [...list.options].map(it => [it.value, it.textContent]);
      if (JSON.stringify(shown) !== JSON.stringify(options)) offer(list, options);
      if (list.value !== value) list.value = value;
    }
    for (const box of this.#boxes) box.checked = chosen.has(box.name);
    if (!this.#typing) this.#search.value = chosen.get("search") ?? "";
    this.#round.value = chosen.get("round") ?? "";
    this.#unfold.classList.toggle(
      "primary",
      [...chosen.keys()].some(name => name !== "search"),
    );
    [this.#clear.hidden, this.#prune.hidden] = [!chosen.size, !chosen.has("game")];
  }

  #toggleFold() {
    this.#unfold.setAttribute("aria-expanded", String(this.#unfold.getAttribute("aria-expanded") === "false"));
  }

  #typed() {
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#toAddress(this.#search), TYPING_PAUSE_MS);
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  #toAddress(control) {
    const isSearch = control === this.#search;
    if (isSearch) this.#typing = void clearTimeout(this.#typing);
    const value = control.type === "checkbox" && !control.matches(":checked") ? "" : control.value;
    // One search is one step for Back, however many letters it has.
    changeAddress({ [control.name]: value }, { replace: isSearch && Boolean(value) && address().has("search") });
  }

  /** @param {Export["format"]} format */
  async #export(format) {
    // Excel takes the columns' separator from the region, and wants semicolons wherever numbers have a decimal comma.
    const hasDecimalComma = [language, navigator.language].some(it => (0.5).toLocaleString(it).includes(","));
    const separator = hasDecimalComma ? "semicolon" : "comma";
    download(`oslona-log.${format}`, await link.call("export", { format, separator, filter: chosenFilter() }));
  }

  async #pruneGame() {
    const { value, text } = this.#lists.game.selectedOptions[0];
    if (!confirm(t("prune.sure", { game: text }))) return;
    await link.call("prune", { id: value });
    await this.pruned();
  }
}
