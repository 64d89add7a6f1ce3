/** One Undo and Redo for the whole Scene tab. The bridge keeps the scene's steps, and the page those of proposals. */

import { button, html } from "../dom.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";

/** @import {Changed, DraftStatus} from "../protocol.mjs" */
/**
 * @typedef {object} Step
 * @property {boolean} isInScene  Whether the bridge has a step for it. Rejecting a proposal changes no scene.
 * @property {(forwards: boolean) => void} [retrace]  It takes back, or does again, what the step did to proposals.
 */

export class BenchHistory {
  #undo = button(t("Outlining.undo"), () => this.#retrace(false), { title: "Ctrl+Z" });
  #redo = button(t("bench.redo"), () => this.#retrace(true), { title: "Ctrl+Y" });
  element = html("div", { class: "history" }, this.#undo, this.#redo);
  /** @type {Step[]} The steps of this visit. The bridge has earlier ones, which the page need know nothing of. */
  #done = [];
  /** @type {Step[]} */
  #undone = [];
  /** @type {DraftStatus | undefined} */
  #draft;
  /** @type {Promise<unknown>} It settles when the latest change has been answered. */
  #lastChange = Promise.resolve();

  /** @param {(changed: Changed) => Promise<unknown>} show */
  constructor(show) {
    this.show = show;
  }

  /** @param {Step} step */
  record(step) {
    this.#done.push(step);
    this.#undone = [];
    this.#enable();
  }

  /** @param {Promise<unknown>} change  An Undo that is pressed before it has been answered takes it back. */
  waitFor(change) {
    this.#lastChange = Promise.allSettled([change]);
  }

  /** The bridge's steps are no longer those that the page knows: another scene is open, or another tab has made one. */
  forget() {
    [this.#done, this.#undone] = [[], []];
    this.#enable();
  }

  /** @param {DraftStatus} draft */
  follow(draft) {
    this.#draft = draft;
    this.#enable();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether it was one of the keys for Undo and Redo.
   */
  takeKey(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return false;
    event.preventDefault();
    this.#retrace(key === "y" || event.shiftKey);
    return true;
  }

  /** @param {boolean} forwards */
  async #retrace(forwards) {
    await this.#lastChange;
    const [ahead, behind] = forwards ? [this.#undone, this.#done] : [this.#done, this.#undone];
    if ((forwards ? this.#redo : this.#undo).disabled) return;
    const step = ahead.pop() ?? { isInScene: true };
    behind.push(step);
    step.retrace?.(forwards);
    this.#enable();
    if (step.isInScene) await this.show(await link.call(forwards ? "scene.redo" : "scene.undo", {}));
  }

  #enable() {
    this.#undo.disabled = !(this.#draft?.can_undo || this.#done.length);
    this.#redo.disabled = !(this.#draft?.can_redo || this.#undone.length);
  }
}
