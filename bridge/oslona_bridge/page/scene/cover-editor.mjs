/** Finding, accepting and drawing the cover of the open storey. The bridge's copy of the scene follows each change. */

import { boxOf, middleOf } from "../editor/outlines.mjs";
import { Review } from "../editor/review.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { CoverPanel } from "./cover-panel.mjs";
import { CoverPointer } from "./cover-pointer.mjs";
import { CoverSearch } from "./cover-search.mjs";

/** @import {Outline, Point} from "../editor/outlines.mjs" */
/** @import {Bench} from "./bench.mjs" */
/** @import {CoverChange, Entry} from "../editor/review.mjs" */
/** @import {Changed, Proposal} from "../protocol.mjs" */
/** @import {SceneMap} from "../map/scene-map.mjs" */

export class CoverEditor {
  review = new Review(() => {});
  search = new CoverSearch(() => this.panel.update());
  /** @type {SceneMap | undefined} */
  map;
  /** @type {number[]} */
  #selection = [];
  /** What the last search has to say for itself, if it added nothing or was only partly made. */
  remark = "";
  /** @type {Map<number, Review>} Each storey keeps its proposals while another is shown. */
  #reviews = new Map();
  /** How many changes the bridge has yet to answer. Until it has, the page knows the cover better than it does. */
  #unanswered = 0;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.pointer = new CoverPointer(this);
    this.panel = new CoverPanel(this);
    this.element = this.panel.element;
  }

  /** @param {SceneMap} map  That of a scene which has just been opened. */
  open(map) {
    this.map = map;
    this.#reviews.clear();
  }

  /** @param {Changed} changed */
  follow({ shown, standing }) {
    const review = this.#reviews.get(shown) ?? this.#newReview();
    this.#reviews.set(shown, review);
    if (review !== this.review && this.map) {
      this.search.cancel();
      [this.review, this.#selection, this.remark] = [review, [], ""];
      this.pointer.attach(this.map);
    }
    if (!this.#unanswered) review.adopt(standing);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    this.pointer.takeKey(event);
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

  #newReview() {
    /** @type {Review} */
    const review = new Review((change, step) => {
      this.refresh();
      if (!step) return;
      const isInScene = change.added.length + change.removed.length > 0;
      this.bench.history.record({ isInScene, retrace: forwards => review.retrace(step, forwards) });
      if (isInScene) this.#send(change);
    });
    return review;
  }

  /** @param {CoverChange} change */
  async #send({ added, removed }) {
    const { bench } = this;
    const plain = (/** @type {Entry} */ { preset, outline }) => ({ preset, outline });
    this.#unanswered += 1;
    const call = link.call("scene.cover", { added: added.map(plain), removed: removed.map(plain), language });
    const changed = await call
      .finally(() => (this.#unanswered -= 1))
      .catch(error => {
        bench.history.forget();
        if (bench.state) this.follow(bench.state);
        throw error;
      });
    // The step has been recorded already, with what it did to the proposals.
    await bench.changed({ ...changed, is_step: false });
  }
}

/**
 * The bridge always gives a confidence, though a proposal that is sent to it may lack one.
 * @param {Proposal} proposal
 */
function withConfidence(proposal) {
  return { confidence: 1, ...proposal };
}
