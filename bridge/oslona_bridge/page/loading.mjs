/** Work that the page waits for, kept as state that a view can read: whether it is under way, how far, and its result. */

import { link } from "./link.mjs";
import { Failure, isOutdated } from "./notices.mjs";
import { codeOf } from "./portable/rpc.mjs";
import { Code } from "./protocol.mjs";
import { redraw } from "./redraw.mjs";

/** @import {Watcher} from "./portable/rpc.mjs" */

/** One piece of work at a time, such as a search or an upload. Starting another gives up the one before. */
export class Task {
  /** @type {AbortController | undefined} */
  #running;
  /** @type {number | undefined} The share that is done, from 0 to 1, once that is known. */
  progress;

  get isBusy() {
    return Boolean(this.#running);
  }

  /**
   * @template T
   * @param {(watcher: Watcher) => Promise<T>} work
   * @returns {Promise<T | undefined>} Nothing if the work was given up, however it ended.
   */
  async run(work) {
    this.cancel();
    const { signal } = (this.#running = new AbortController());
    const onProgress = (/** @type {number} */ done) => {
      if (!signal.aborted) this.progress = done;
    };
    try {
      const result = await work({ signal, onProgress });
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (signal.aborted || codeOf(error) === Code.CANCELLED) return undefined;
      throw error;
    } finally {
      if (!signal.aborted) this.#running = undefined;
      redraw();
    }
  }

  cancel() {
    this.#running?.abort();
    this.#running = this.progress = undefined;
    redraw();
  }
}

/**
 * A result from the bridge. It is asked for only while a view reads it: at first, when the view's question changes,
 * when it is outdated, and when the bridge comes back.
 * @template Question, Result
 */
export class Loading extends Task {
  #ask;
  /** @type {string | undefined} The newest question, as JSON. */
  #asked;
  /** @type {string | undefined} The question that `latest` answers. */
  #answered;
  #isOutdated = false;
  /** @type {Result | undefined} The last result, whatever its question. Shown meanwhile, it spares a flicker. */
  latest;
  /** @type {Failure | undefined} Why the newest question has no answer. */
  failure;

  /**
   * @param {(question: Question, watcher: Watcher) => Promise<Result>} ask
   * @param {string[]} notices  Those of the bridge that outdate the result.
   */
  constructor(ask, notices = []) {
    super();
    this.#ask = ask;
    for (const name of ["open", ...notices]) link.on(name, () => this.outdate());
  }

  /**
   * Returns the result for this very question, if it has come. An outdated one stands until the next is there.
   * @param {Question} question  Plain data, which holds all that the result depends on.
   */
  read(question) {
    const key = JSON.stringify([question]);
    // Work on the same question is left to finish, or a stream of news would keep any result from coming.
    if (link.isOpen && (key !== this.#asked || (this.#isOutdated && !this.isBusy))) this.#load(question, key);
    return key === this.#answered ? this.latest : undefined;
  }

  /** Whether `latest` answers the newest question, and no news has come since it was asked. */
  get isCurrent() {
    return this.#answered === this.#asked && !this.#isOutdated && !this.isBusy;
  }

  outdate() {
    this.#isOutdated = true;
    redraw();
  }

  /** Gives up the work, and drops the result. The next view that reads it asks again. */
  forget() {
    this.cancel();
    this.latest = this.#asked = this.#answered = undefined;
  }

  /**
   * A failure is thrown on for the page to report, unless the bridge has gone, or what the question named.
   * @param {Question} question
   * @param {string} key
   */
  async #load(question, key) {
    [this.#asked, this.#isOutdated, this.failure] = [key, false, undefined];
    try {
      const answer = await this.run(async watcher => ({ result: await this.#ask(question, watcher) }));
      if (answer) [this.latest, this.#answered] = [answer.result, key];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!link.isOpen) return;
      [this.latest, this.#answered, this.failure] = [undefined, undefined, error];
      if (!isOutdated(error)) throw error;
    }
  }
}
