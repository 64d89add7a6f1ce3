/** Finding, accepting and drawing the cover of the open storey. The bridge's copy of the scene follows each change. */

import { CoverPanel } from "./cover-panel.mjs";
import { CoverPointer } from "./cover-pointer.mjs";
import { CoverSearch } from "./cover-search.mjs";
import { download } from "./files.mjs";
import { language, t } from "./language.mjs";
import { link } from "./link.mjs";
import { boxOf, middleOf } from "./outlining/outlines.mjs";
import { Review } from "./outlining/review.mjs";

/** @import {Outline, Point} from "./outlining/outlines.mjs" */
/** @import {Entry} from "./outlining/review.mjs" */
/** @import {CoverOutline, Proposal} from "./protocol.mjs" */
/** @import {SceneMap} from "./scene-map.mjs" */

export class CoverEditor {
  review = new Review(() => {});
  search = new CoverSearch(() => this.panel.update());
  /** @type {SceneMap | undefined} */
  map;
  /** @type {number[]} */
  #selection = [];
  /** What the last search has to say for itself, if it added nothing or was only partly made. */
  remark = "";
  /** Whether the scene's cover has changed since it was opened or saved. */
  isUnsaved = false;

  /** @param {{redraw: () => void, tryShot: () => unknown, choosePicture: () => void}} bench */
  constructor(bench) {
    this.bench = bench;
    this.pointer = new CoverPointer(this);
    this.panel = new CoverPanel(this);
  }

  /**
   * Starts afresh on a storey.
   * @param {SceneMap} map
   * @param {CoverOutline[]} standing  The cover that it has already.
   */
  open(map, standing) {
    this.search.cancel();
    [this.map, this.#selection, this.remark] = [map, [], ""];
    const review = (this.review = new Review(({ added, removed }) => {
      this.refresh();
      if (added.length || removed.length) this.#send(map, review);
    }));
    this.pointer.attach(map);
    review.adopt(standing);
  }

  /** The selected outlines that are still on the map. */
  get selected() {
    const { offered, accepted } = this.review;
    return [...offered, ...accepted].filter(({ id }) => this.#selection.includes(id));
  }

  get selectedIds() {
    return this.selected.map(({ id }) => id);
  }

  /** @param {number[]} ids */
  select(ids) {
    this.#selection = ids;
    this.refresh();
  }

  /**
   * Selects an outline from the list, and brings it into view.
   * @param {number} id
   */
  reveal(id) {
    const entry = this.review.get(id);
    if (entry) this.map?.viewport.reveal(middleOf(entry.outline));
    this.select([id]);
  }

  refresh() {
    this.pointer.draw();
    this.panel.update();
  }

  /** Searches the picture. With no picture or no model, it still searches the names of tiles. */
  async find() {
    const { search, map } = this;
    if (!map || search.isBusy) return;
    const canLook = map.hasPicture && (await search.withModel());
    if (canLook === undefined) return;
    const found = await search.run(canLook ? "find" : "find.tiles", {}, "search", "find");
    if (!found) return;
    this.#propose(found.proposals);
    // The panel itself asks for a picture that is missing.
    if (!canLook) this.remark = map.hasPicture ? t("Outlining.onlyTileNames") : "";
    this.refresh();
  }

  async findOthers() {
    const [example] = this.selected;
    if (!example || this.search.isBusy || !(await this.search.withModel())) return;
    const { preset, outline } = example;
    const found = await this.search.run("find.like", { example: { preset, outline } }, "search", "othersLike");
    if (found) this.select([example.id, ...this.#propose(found.proposals)]);
  }

  /**
   * Has the model look at the whole picture, so that clicks are quick.
   * @returns {Promise<boolean>} Whether there is a model to answer clicks. It does not wait for the look to end.
   */
  async prepare() {
    if (!(await this.search.withModel())) return false;
    this.search.run("find.prepare", {}, "prepare", "find");
    return true;
  }

  /** @param {Point} point */
  async outlineAt(point) {
    const found = await this.search.run("find.at", { point }, "click", "outline");
    if (found) this.#proposeChoices(found.proposals);
  }

  /**
   * Outlines the object in a dragged box, in place of the selected proposal that the box lies on.
   * @param {Outline} dragged
   */
  async outlineIn(dragged) {
    const { left, top, right, bottom } = boxOf(dragged);
    const replaced = this.selected.find(({ outline }) => {
      const box = boxOf(outline);
      return box.left < right && left < box.right && box.top < bottom && top < box.bottom;
    });
    const found = await this.search.run("find.box", { box: [left, top, right, bottom] }, "click", "outline");
    if (found) this.#proposeChoices(found.proposals, replaced?.id);
  }

  /** @param {Entry[]} accepted  What was accepted on this storey before it had to be opened again. */
  restore(accepted) {
    const keyOf = (/** @type {Entry} */ { preset, outline }) => `${preset} ${outline}`;
    const [wanted, standing] = [accepted, this.review.accepted].map(entries => new Set(entries.map(keyOf)));
    this.review.reject(this.review.accepted.filter(entry => !wanted.has(keyOf(entry))).map(({ id }) => id));
    const missing = accepted.filter(entry => !standing.has(keyOf(entry)));
    for (const [preset, entries] of Map.groupBy(missing, entry => entry.preset)) {
      this.review.draw(preset, entries.map(({ outline }) => outline));
    }
  }

  async save() {
    const scene = await link.call("bench.save", {});
    download(`${this.map?.drawing.name || "scene"}-cover.json`, JSON.stringify(scene));
    this.isUnsaved = false;
  }

  /** @param {Proposal[]} proposals */
  #propose(proposals) {
    const ids = this.review.propose(proposals.map(withConfidence));
    this.remark = ids.length ? "" : t("Outlining.nothingNew");
    return ids;
  }

  /**
   * @param {Proposal[]} choices
   * @param {number} [replaced]
   */
  #proposeChoices(choices, replaced) {
    this.remark = "";
    this.select([this.review.proposeChoices(choices.map(withConfidence), replaced)]);
  }

  /**
   * @param {SceneMap} map
   * @param {Review} review
   */
  async #send(map, review) {
    this.isUnsaved = true;
    const outlines = review.accepted.map(
      ({ preset, outline, origin }) => /** @type {CoverOutline} */ ({ preset, outline, origin }),
    );
    const { solids } = await link.call("bench.cover", { outlines, language });
    if (map !== this.map) return;
    map.drawing.solids = solids;
    this.panel.update();
    this.bench.redraw();
  }
}

/**
 * The bridge always gives a confidence, though a proposal that is sent to it may lack one.
 * @param {Proposal} proposal
 */
function withConfidence(proposal) {
  return { confidence: 1, ...proposal };
}
