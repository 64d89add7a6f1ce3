/** Asking the bridge to look at the picture: the consent to the model's download, progress, and cancelling. */

import { button, fill, html } from "../dom.mjs";
import { isCancelled } from "../failures.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";

/** @import {Calls, ModelState} from "../protocol.mjs" */

/** Each asker has one job under way at most. A click is answered while a long search goes on. */
const ASKERS = /** @type {const} */ (["search", "click", "prepare"]);
/** @typedef {typeof ASKERS[number]} Asker */

export class CoverSearch {
  #label = html("span", { role: "status" });
  #progress = html("progress", { "aria-label": t("working") });
  #working = html(
    "div",
    { class: "card", hidden: true },
    this.#label,
    html(
      "div",
      { class: "working" },
      this.#progress,
      button(t("Outlining.cancel"), () => this.cancel()),
    ),
  );
  #consent = html("div", { class: "card consent", role: "group", hidden: true });
  element = html("div", { class: "search" }, this.#consent, this.#working);
  /** @type {Map<Asker, {label: string, done?: number, stopper: AbortController}>} */
  #running = new Map();
  /** @type {((agreed: boolean | undefined) => void) | undefined} It settles the question that is being asked. */
  #answer;

  /** @param {() => void} onChange  It is called when `isBusy` may have changed. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Whether a long search, a download or the question before one is under way. */
  get isBusy() {
    return this.#running.has("search") || Boolean(this.#answer);
  }

  /**
   * Downloads the model if it is missing and the user agrees.
   * @returns {Promise<boolean | undefined>} Whether the model can run, or nothing if the user cancelled.
   */
  async withModel() {
    const model = await link.call("model.status", {});
    if (model.ready) return true;
    if (this.isBusy) return undefined;
    const agreed = await this.#ask(model);
    return agreed && (await this.run("model.set_up", { agreed }, "search", "download"))?.ready;
  }

  /**
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Omit<Calls[M][0], "scene">} params
   * @param {Asker} asker
   * @param {string} doing  The last part of the key of the words for it.
   * @returns {Promise<Calls[M][1] | undefined>} Nothing if it was cancelled, or if a newer job took its place.
   */
  async run(method, params, asker, doing) {
    const job = { label: t(`Outlining.busy.${doing}`), done: 0, stopper: new AbortController() };
    const onProgress = (/** @type {number} */ done) => {
      job.done = done;
      this.#showProgress();
    };
    this.#running.get(asker)?.stopper.abort();
    this.#running.set(asker, job);
    this.#changed();
    try {
      const call = /** @type {Calls[M][0]} */ ({ ...params, scene: "bench" });
      const result = await link.call(method, call, { signal: job.stopper.signal, onProgress });
      return this.#running.get(asker) === job ? result : undefined;
    } catch (error) {
      if (isCancelled(error)) return undefined;
      throw error;
    } finally {
      if (this.#running.get(asker) === job) this.#running.delete(asker);
      this.#changed();
    }
  }

  /** Gives up every job, and the question if one is being asked. */
  cancel() {
    for (const { stopper } of this.#running.values()) stopper.abort();
    this.#running.clear();
    this.#answer?.(undefined);
    this.#changed();
  }

  /**
   * @param {ModelState} model
   * @returns {Promise<boolean | undefined>}
   */
  async #ask({ download_bytes: bytes, source }) {
    const { promise, resolve } = Promise.withResolvers();
    const megabytes = Math.round(bytes / 1e6);
    const agree = button(t("Outlining.consent.agree", { megabytes }), () => resolve(true), { class: "primary" });
    fill(
      this.#consent,
      html("p", {}, t("Outlining.consent.text", { megabytes, source })),
      html(
        "div",
        { class: "row" },
        agree,
        button(t("Outlining.consent.decline"), () => resolve(false)),
      ),
    );
    this.#answer = resolve;
    this.#changed();
    const agreed = await promise;
    this.#answer = undefined;
    this.#changed();
    return agreed;
  }

  #changed() {
    this.#consent.hidden = !this.#answer;
    this.#showProgress();
    this.onChange();
  }

  #showProgress() {
    const [job] = ASKERS.flatMap(asker => this.#running.get(asker) ?? []);
    this.#working.hidden = !job;
    if (job && this.#label.textContent !== job.label) fill(this.#label, job.label);
    if (job?.done) this.#progress.value = job.done;
    else this.#progress.removeAttribute("value");
  }
}
