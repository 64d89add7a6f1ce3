/** A GM's look over the outlines of one storey: what is proposed, what they have accepted, and how to take it back. */

import { areaOf, holds, likeness, middleOf } from "./outlines.mjs";

/** @import { Outline, Point } from "./outlines.mjs" */
/** @typedef {{preset: string, outline: Outline, confidence: number}} Proposal */

/**
 * @typedef {object} Entry  One outline. It is never changed in place, so the same object means that nothing changed.
 * @property {number} id
 * @property {"proposed" | "accepted" | "rejected"} state  Only what is accepted counts as cover.
 * @property {string} preset
 * @property {Outline} outline
 * @property {number} confidence  From 0 to 1.
 * @property {Outline[]} choices  The outlines that a click gave, its own among them. It is empty if a search found it.
 * @property {unknown} [origin]  Whatever the caller gave to `adopt`.
 */

/**
 * @typedef {object} CoverChange  What the caller must do to the scene. A changed outline is in both lists.
 * @property {Entry[]} removed
 * @property {Entry[]} added
 */

/** @typedef {{id: number, before?: Entry, after?: Entry}} Edit */

/** Two outlines that are more alike than this are taken for the same object. */
const SAME_OBJECT = 0.5;

export class Review {
  /** @type {Map<number, Entry>} */
  #entries = new Map();
  /** @type {Edit[][]} */
  #history = [];
  #lastId = 0;
  #threshold = 0;
  #onChange;

  /**
   * @param {(change: CoverChange, step?: Edit[]) => void} onChange  It is called after every change, even if both lists
   *   are empty. `step` is given if the change is a new step of undo.
   */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The confidence below which a search's proposals are held back. */
  get threshold() {
    return this.#threshold;
  }

  set threshold(confidence) {
    this.#threshold = confidence;
    this.#apply([]);
  }

  /** The proposals that await a decision and reach the threshold, best first. A clicked outline always reaches it. */
  get offered() {
    return this.#inState("proposed").filter(entry => !this.#isHeldBack(entry));
  }

  /** The proposals that await a decision but fall short of the threshold. */
  get heldBack() {
    return this.#inState("proposed").filter(entry => this.#isHeldBack(entry));
  }

  get accepted() {
    return this.#inState("accepted");
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** @param {number} id */
  get(id) {
    return this.#entries.get(id);
  }

  /**
   * Returns the smallest offered or accepted outline that holds a point.
   * @param {Point} point
   * @returns {Entry | undefined}
   */
  at(point) {
    return [...this.offered, ...this.accepted]
      .filter(({ outline }) => holds(outline, point))
      .sort((one, other) => areaOf(one.outline) - areaOf(other.outline))[0];
  }

  /**
   * Returns the offered and accepted outlines whose middle is in an area.
   * @param {Outline} area
   */
  within(area) {
    return [...this.offered, ...this.accepted].filter(({ outline }) => holds(area, middleOf(outline)));
  }

  /**
   * Adds what a search found, less what is proposed, accepted or rejected already. Undo does not take a search back.
   * @param {Proposal[]} proposals
   * @returns {number[]} The ids of the new ones.
   */
  propose(proposals) {
    const known = [...this.#entries.values()];
    const edits = proposals
      .filter(({ outline }) => !known.some(entry => likeness(entry.outline, outline) > SAME_OBJECT))
      .map(proposal => this.#creation("proposed", proposal));
    this.#apply(edits);
    return edits.map(({ id }) => id);
  }

  /**
   * Adds the twins of an example. One that a search has proposed already takes the example's preset instead.
   * @param {Proposal[]} twins
   * @returns {number[]} The ids of the proposals that stand for them, new or not.
   */
  proposeTwins(twins) {
    const proposed = this.#inState("proposed");
    const edits = twins.flatMap(({ preset, outline }) => {
      const before = proposed.find(entry => likeness(entry.outline, outline) > SAME_OBJECT);
      return before ? { id: before.id, before, after: { ...before, preset } } : [];
    });
    this.#do(edits.filter(({ before, after }) => before.preset !== after.preset));
    return [...edits.map(({ id }) => id), ...this.propose(twins)];
  }

  /**
   * Proposes the first of the outlines that a click or a dragged box gave, and keeps the others for `cycle`.
   * It takes the place of any proposal for the same object.
   * @param {Proposal[]} choices  At least one.
   * @param {number} [replaced]  The id of another proposal that it takes the place of.
   * @returns {number} Its id.
   */
  proposeChoices(choices, replaced) {
    const made = this.#creation("proposed", choices[0], { choices: choices.map(({ outline }) => outline) });
    const stale = this.#inState("proposed").filter(
      ({ id, outline }) => id === replaced || likeness(outline, choices[0].outline) > SAME_OBJECT,
    );
    this.#do([...stale.map(before => ({ id: before.id, before })), made]);
    return made.id;
  }

  /**
   * Adds outlines that the GM drew, which need no accepting.
   * @param {string} preset
   * @param {Outline[]} outlines
   * @returns {number[]} Their ids.
   */
  draw(preset, outlines) {
    const edits = outlines.map(outline => this.#creation("accepted", { preset, outline, confidence: 1 }));
    this.#do(edits);
    return edits.map(({ id }) => id);
  }

  /**
   * Tells the review what cover the scene holds now, so that the GM can retag or remove it. Nothing is reported as
   * added or removed. An accepted outline that the scene has lost is forgotten, with the steps of undo that touch it.
   * @param {Array<{preset: string, outline: Outline, origin?: unknown}>} standing
   */
  adopt(standing) {
    const keyOf = (/** @type {{preset: string, outline: Outline}} */ { preset, outline }) => `${preset} ${outline}`;
    const unmatched = this.accepted;
    for (const { preset, outline, origin } of standing) {
      const index = unmatched.findIndex(entry => keyOf(entry) === keyOf({ preset, outline }));
      const entry =
        index < 0
          ? this.#creation("accepted", { preset, outline, confidence: 1 }).after
          : unmatched.splice(index, 1)[0];
      this.#entries.set(entry.id, entry.origin === origin ? entry : { ...entry, origin });
    }
    const lost = new Set(unmatched.map(({ id }) => id));
    for (const id of lost) this.#entries.delete(id);
    this.#history = this.#history.map(step => step.filter(({ id }) => !lost.has(id))).filter(step => step.length);
    this.#apply([]);
  }

  /** @param {number[]} ids */
  accept(ids) {
    this.#edit(ids, entry => (entry.state === "proposed" ? { ...entry, state: "accepted" } : entry));
  }

  /**
   * Rejects proposals, and removes accepted outlines. Another search does not propose them again.
   * @param {number[]} ids
   */
  reject(ids) {
    this.#edit(ids, entry => (entry.state === "rejected" ? entry : { ...entry, state: "rejected" }));
  }

  /** Accepts every proposal that reaches the threshold. */
  acceptAll() {
    this.accept(this.offered.map(({ id }) => id));
  }

  /** Drops all that is not accepted, so that another search starts afresh. */
  rejectAll() {
    const unwanted = [...this.#inState("proposed"), ...this.#inState("rejected")];
    this.#do(unwanted.map(before => ({ id: before.id, before })));
  }

  /**
   * @param {number[]} ids
   * @param {string} preset
   */
  setPreset(ids, preset) {
    this.#edit(ids, entry => (entry.preset === preset ? entry : { ...entry, preset }));
  }

  /**
   * Gives a clicked object the next of its outlines, or with a step of -1 the one before.
   * @param {number} id
   */
  cycle(id, step = 1) {
    this.#edit([id], entry => {
      const { choices, outline } = entry;
      if (choices.length < 2) return entry;
      return { ...entry, outline: choices[(choices.indexOf(outline) + step + choices.length) % choices.length] };
    });
  }

  undo() {
    this.retrace(this.#history.pop() ?? [], false);
  }

  /**
   * Takes a step back or makes it again, for a caller whose own undo holds other things too.
   * @param {Edit[]} step
   * @param {boolean} forwards
   */
  retrace(step, forwards) {
    this.#apply(
      step.map(({ id, before, after }) => ({ id, before: this.#entries.get(id), after: forwards ? after : before })),
    );
  }

  /** @param {Entry["state"]} state */
  #inState(state) {
    return [...this.#entries.values()]
      .filter(entry => entry.state === state)
      .sort((one, other) => other.confidence - one.confidence);
  }

  /** @param {Entry} entry */
  #isHeldBack({ confidence, choices }) {
    return confidence < this.#threshold && !choices.length;
  }

  /**
   * @param {Entry["state"]} state
   * @param {Proposal} proposal
   * @param {Partial<Entry>} [more]
   * @returns {{id: number, after: Entry}}
   */
  #creation(state, { preset, outline, confidence }, more) {
    const id = ++this.#lastId;
    return { id, after: { id, state, preset, outline, confidence, choices: [], ...more } };
  }

  /**
   * @param {number[]} ids
   * @param {(entry: Entry) => Entry} change
   */
  #edit(ids, change) {
    const entries = ids.flatMap(id => this.#entries.get(id) ?? []);
    const edits = entries.map(before => ({ id: before.id, before, after: change(before) }));
    this.#do(edits.filter(({ before, after }) => before !== after));
  }

  /** @param {Edit[]} edits  They make one step of undo. */
  #do(edits) {
    if (edits.length) this.#history.push(edits);
    this.#apply(edits, edits.length > 0);
  }

  /** @param {Edit[]} edits */
  #apply(edits, isNewStep = false) {
    /** @type {CoverChange} */
    const change = { removed: [], added: [] };
    for (const { id, before, after } of edits) {
      if (after) this.#entries.set(id, after);
      else this.#entries.delete(id);
      if (before?.state === "accepted") change.removed.push(before);
      if (after?.state === "accepted") change.added.push(after);
    }
    this.#onChange(change, isNewStep ? edits : undefined);
  }
}
