/** The side panel while cover is edited: what was found, what is selected, and what to do next. */

import { button, fill, html, keepingFocus } from "../dom.mjs";
import { t } from "../portable/words.mjs";
import { presetList } from "./presets.mjs";

/** @import {CoverEditor} from "./cover-editor.mjs" */
/** @import {Entry} from "../editor/review.mjs" */

/** The list shows only this many of the best proposals. The map shows them all. */
const MOST_ROWS = 200;

export class CoverPanel {
  #slider = html("input", { type: "range", min: 0, max: 100, input: () => this.#slide() });
  #sliderLabel = html("span");
  #sliderField = html("label", { class: "field" }, this.#sliderLabel, this.#slider);
  #status = html("section", { "aria-live": "polite" });
  #decisions = html("div", { class: "row fill" });
  #list = html("ol", { class: "proposals" });
  #selection = html("section", { class: "card selection" });
  #footer = html("footer");

  /** @param {CoverEditor} editor */
  constructor(editor) {
    this.editor = editor;
    this.element = html(
      "div",
      { class: "cover-panel" },
      editor.search.element,
      this.#status,
      this.#sliderField,
      this.#decisions,
      this.#list,
      this.#selection,
      this.#footer,
    );
  }

  update() {
    const { review, selected } = this.editor;
    const { offered, heldBack } = review;
    const percent = Math.round(100 * review.threshold);
    const held = heldBack.length ? ` · ${t("Outlining.heldBack", { count: heldBack.length })}` : "";
    this.#slider.value = String(percent);
    fill(this.#sliderLabel, t("Outlining.threshold", { percent }) + held);
    this.#sliderField.hidden = this.#decisions.hidden = offered.length + heldBack.length === 0;
    this.#selection.hidden = selected.length === 0;
    keepingFocus(this.element, () => {
      fill(this.#status, ...this.#statusParts(offered.length));
      fill(
        this.#decisions,
        keyed("all", t("Outlining.acceptAll", { count: offered.length }), () => review.acceptAll(), {
          class: "primary",
          disabled: offered.length === 0,
        }),
        keyed("none", t("Outlining.rejectAll"), () => review.rejectAll()),
      );
      fill(this.#list, ...offered.slice(0, MOST_ROWS).map((entry, place) => this.#row(entry, place, selected)));
      fill(this.#selection, ...(selected.length ? this.#selectionParts(selected) : []));
      fill(this.#footer, ...this.#footerParts(offered.length));
    });
    if (selected.length === 1) this.#list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  #slide() {
    this.editor.review.threshold = Number(this.#slider.value) / 100;
  }

  /** @param {number} count  How many proposals are offered. */
  #statusParts(count) {
    const { map, remark, review, search, bench } = this.editor;
    const isFresh = !(count || remark || review.canUndo || review.heldBack.length || search.isBusy);
    return [
      !map?.hasPicture &&
        html(
          "div",
          { class: "card" },
          html("p", {}, t("cover.no_picture")),
          keyed("picture", t("cover.choose_picture"), () => bench.sources.chooseFile()),
        ),
      isFresh && map?.hasPicture && html("p", {}, t("cover.welcome")),
      remark && html("p", {}, remark),
      count > 0 && html("p", {}, t("Outlining.offered", { count })),
    ];
  }

  /**
   * A row's buttons are keyed by its place, so that the keyboard goes on to the next proposal after each decision.
   * @param {Entry} entry
   * @param {number} place
   * @param {Entry[]} selected
   */
  #row(entry, place, selected) {
    const { id, preset, outline, confidence } = entry;
    const { review, map } = this.editor;
    const name = keyed(`show-${place}`, t(`kind.${preset}`), () => this.editor.reveal(id), { class: "name" });
    name.prepend(map?.thumbnail(outline) ?? "");
    name.append(html("small", {}, t("Outlining.confidence", { percent: Math.round(100 * confidence) })));
    const labelled = (/** @type {string} */ key) => ({ title: t(key), "aria-label": t(key) });
    return html(
      "li",
      { "aria-current": selected.includes(entry) },
      name,
      keyed(`accept-${place}`, "✓", () => review.accept([id]), labelled("Outlining.accept")),
      keyed(`reject-${place}`, "✕", () => review.reject([id]), labelled("Outlining.reject")),
    );
  }

  /** @param {Entry[]} selected */
  #selectionParts(selected) {
    const { review, map, selectedIds: ids } = this.editor;
    const [{ id, preset, outline, choices }] = selected;
    const isProposed = selected.some(({ state }) => state === "proposed");
    const isOne = selected.length === 1;
    const presets = presetList(
      chosen => review.setPreset(ids, chosen),
      selected.every(entry => entry.preset === preset) ? preset : "",
    );
    presets.setAttribute("aria-label", t("Outlining.preset"));
    presets.dataset.key = "preset";
    const cycling = t("Outlining.cycle", { number: choices.indexOf(outline) + 1, count: choices.length });
    return [
      html("div", { class: "row fill" }, html("h3", {}, t("Outlining.selected", { count: ids.length })), presets),
      html(
        "div",
        { class: "row fill" },
        isProposed && keyed("accept", t("Outlining.accept"), () => review.accept(ids), { class: "primary" }),
        keyed("reject", t(isProposed ? "Outlining.reject" : "Outlining.remove"), () => review.reject(ids)),
        // An area with a plain degree has no preset for its twins to take.
        isOne &&
          map?.hasPicture &&
          preset !== "object" &&
          keyed("others", t("Outlining.othersLike"), () => this.editor.findOthers()),
        isOne && choices.length > 1 && keyed("cycle", cycling, () => review.cycle(id)),
      ),
    ];
  }

  /** @param {number} count  How many proposals are offered. */
  #footerParts(count) {
    const { review, bench } = this.editor;
    return [
      html("p", { class: "hint" }, t("Outlining.accepted", { count: review.accepted.length })),
      keyed("shot", t("cover.try_shot"), () => bench.setMode("fight"), {
        class: review.canUndo && !count && "primary",
      }),
    ];
  }
}

/**
 * Returns a button that keeps the keyboard's focus when the panel is drawn again.
 * @param {string} key
 * @param {Parameters<typeof button>} parts
 */
function keyed(key, ...[label, click, attributes]) {
  return button(label, click, { "data-key": key, ...attributes });
}
