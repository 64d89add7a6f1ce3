/** The bar of filters over the log, with the exports and the pruning of what it chooses. */

import { button, field, html, offer } from "./dom.mjs";
import { download } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { DEGREES } from "./palette.mjs";

/** @import {Export, Filter} from "./protocol.mjs" */

const FORMATS = /** @type {const} */ (["csv", "jsonl"]);
const MARKS = ["close_call", "overridden", "unchecked", "changed_outcome"];

export class Filters {
  #lists = Object.fromEntries(["game", "scene", "creature", "degree"].map(name => [name, html("select", { name })]));
  #boxes = MARKS.map(name => html("input", { type: "checkbox", name }));
  #prune = button(t("prune"), () => this.#pruneGame(), { class: "danger", hidden: true });
  #changed;

  /** @param {(pruned: boolean) => unknown} changed */
  constructor(changed) {
    this.#changed = (pruned = false) => {
      this.#prune.hidden = !this.#lists.game.value;
      return changed(pruned);
    };
    this.element = html(
      "form",
      { class: "filters", change: () => this.#changed() },
      ...Object.entries(this.#lists).map(([name, list]) => field(t(`filter.${name}`), list)),
      html("div", { class: "row" }, ...this.#boxes.map(box => html("label", {}, box, t(`mark.${box.name}`)))),
      html(
        "div",
        { class: "row actions" },
        ...FORMATS.map(format => button(t(`export.${format}`), () => this.#export(format))),
        this.#prune,
      ),
    );
  }

  /** @returns {Filter} Only those that are set. */
  get value() {
    return Object.fromEntries([
      ...Object.entries(this.#lists).flatMap(([name, list]) => (list.value ? [[name, list.value]] : [])),
      ...this.#boxes.flatMap(box => (box.checked ? [[box.name, true]] : [])),
    ]);
  }

  async refresh() {
    const { games, scenes, creatures } = await link.call("choices", {});
    const options = {
      game: games.map(({ id, title }) => [id, title]),
      scene: scenes.map(name => [name, name]),
      creature: creatures.map(name => [name, name]),
      degree: Object.keys(DEGREES).map(degree => [degree, t(`degree.${degree}`)]),
    };
    for (const [name, offered] of Object.entries(options)) {
      // Refilling a list closes it under the reader's hand, so that is done only when it has changed.
      const list = this.#lists[name];
      if (list.length !== offered.length + 1) offer(list, [["", t("filter.all")], ...offered]);
    }
  }

  /** @param {Export["format"]} format */
  async #export(format) {
    download(`oslona-log.${format}`, await link.call("export", { format, filter: this.value }));
  }

  async #pruneGame() {
    const { value, text } = this.#lists.game.selectedOptions[0];
    if (!confirm(t("prune.sure", { game: text }))) return;
    await link.call("prune", { id: value });
    await this.refresh();
    await this.#changed(true);
  }
}
