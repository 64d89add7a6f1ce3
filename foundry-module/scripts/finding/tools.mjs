/** What the pointer and the keys do to a survey, with the tool that the GM has chosen. */

import { GESTURES, Line, Polygon, UprightBox } from "../editor/gestures.mjs";
import { t } from "../portable/words.mjs";
import { surveyChanged } from "./survey.mjs";

/** @import { Gesture } from "../editor/gestures.mjs" */
/** @import { Outline, Point } from "../editor/outlines.mjs" */
/** @import { Survey } from "./survey.mjs" */

/** The first two tools pick what is under a click, or within a dragged box. The others draw. */
export const TOOLS = { select: UprightBox, click: UprightBox, ...GESTURES, line: Line };

/** @typedef {keyof typeof TOOLS} Tool */

export class Tools {
  /** @type {Tool} */
  chosen = "select";
  /** The preset of the next shape that is drawn. */
  preset = "furniture";
  /** Whether each decision moves on to the best proposal that is left. */
  isStepping = false;
  /** @type {Gesture} */
  gesture;

  /** @param {Survey} survey */
  constructor(survey) {
    this.survey = survey;
    this.gesture = this.#newGesture();
  }

  get draws() {
    return this.chosen !== "select" && this.chosen !== "click";
  }

  /** Returns the outline whose name is worth showing: the one under the pointer, or else the only selected one. */
  get named() {
    const { pointer, isUnderWay } = this.gesture;
    if (this.draws || isUnderWay) return undefined;
    const { review, selection } = this.survey;
    const selected = selection.length === 1 ? selection[0] : undefined;
    return this.isStepping ? selected : ((pointer && review.at(pointer)) ?? selected);
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.chosen = tool;
    this.gesture = this.#newGesture();
    this.isStepping = false;
    if (this.draws) this.survey.select([]);
    else surveyChanged.send();
  }

  /**
   * @param {Point} point
   * @param {boolean} addsToSelection
   */
  release(point, addsToSelection) {
    if (!this.gesture.isUnderWay) return;
    const outlines = this.gesture.release(point);
    if (this.draws) return this.#keep(outlines);
    const { survey } = this;
    const [area] = outlines;
    const under = area ? survey.review.within(area) : [survey.review.at(point) ?? []].flat();
    // Rejecting the proposals in an area must not also remove the cover that was accepted there.
    const proposed = under.filter(({ state }) => state === "proposed");
    const picked = proposed.length ? proposed : under;
    this.isStepping = false;
    if (this.chosen === "click" && area) return survey.outlineIn(area);
    if (this.chosen === "click" && picked[0]?.state !== "accepted") return survey.outlineAt(point);
    survey.select([...(addsToSelection ? survey.selection : []), ...picked].map(({ id }) => id));
  }

  /** Closes the polygon that is being drawn, or else accepts the selected proposals. */
  confirm() {
    if (this.gesture.isUnderWay) return this.#keep(this.gesture.finish());
    this.survey.review.accept(this.#selectedIds());
    this.#moveOn();
  }

  /** Takes back the last corner that was drawn, or else rejects or removes what is selected. */
  discard() {
    if (this.gesture.isUnderWay) {
      this.gesture.back();
      return surveyChanged.send();
    }
    this.survey.review.reject(this.#selectedIds());
    this.#moveOn();
  }

  /** @returns {boolean} Whether there was a half-drawn shape or a selection to let go of. */
  letGo() {
    const hadAny = this.gesture.isUnderWay || this.survey.selection.length > 0;
    this.gesture.cancel();
    this.isStepping = false;
    this.survey.select([]);
    return hadAny;
  }

  undo() {
    this.gesture.cancel();
    this.survey.review.undo();
    if (this.isStepping) this.#moveOn();
  }

  /** @param {number} step */
  cycle(step) {
    for (const id of this.#selectedIds()) this.survey.review.cycle(id, step);
  }

  /** @param {string} preset */
  setPreset(preset) {
    if (this.draws) this.preset = preset;
    this.survey.review.setPreset(this.#selectedIds(), preset);
  }

  startStepping() {
    this.choose("select");
    this.isStepping = true;
    this.#moveOn();
  }

  #moveOn() {
    const [best] = this.isStepping ? this.survey.review.offered : [];
    this.isStepping = !!best;
    this.survey.select(best ? [best.id] : []);
  }

  #selectedIds() {
    return this.survey.selection.map(({ id }) => id);
  }

  /** @param {Outline[]} outlines */
  #keep(outlines) {
    this.survey.message = this.gesture instanceof Polygon && this.gesture.isTangled ? t("Outlining.tangled") : "";
    this.survey.review.draw(this.preset, outlines);
  }

  #newGesture() {
    const { type, size } = this.survey.storey.scene.grid;
    return new TOOLS[this.chosen]({ type, size });
  }
}
