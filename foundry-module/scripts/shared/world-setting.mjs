/**
 * A world setting that several GMs may edit at once. Foundry writes a setting whole, so the later of two writes wipes
 * out the earlier's edit. The setting therefore lists its latest edits, and a tab that misses one of its own there makes
 * it again.
 */

import { guarded } from "./guard.mjs";

/** No write is under way for as long as this, nor while this many others are made. */
const WATCHED_MS = 30_000;
const WATCHED_EDITS = 50;
const MOST_EDITS = 100;

/** @template {object} Value */
export class WorldSetting {
  /** @type {"ledger" | "history"} */
  #key;
  /** @type {Value} */
  #empty;
  /** @type {Promise<unknown>} */
  #lastWrite = Promise.resolve();
  /** @type {Map<string, {edit: (copy: Value) => void, until: number}>} This tab's latest edits, by id. */
  #ownEdits = new Map();

  /**
   * @param {"ledger" | "history"} key
   * @param {Value} empty  It stands in for the fields that have never been written.
   */
  constructor(key, empty) {
    this.#key = key;
    this.#empty = empty;
  }

  /** @param {() => void} onWritten  It is called in every tab. */
  register(onWritten) {
    game.settings.register("oslona", this.#key, {
      scope: "world",
      config: false,
      type: /** @type {any} */ (Object),
      default: {},
      onChange: () => {
        this.#redoWipedOut();
        onWritten();
      },
    });
  }

  /** @returns {Value & {edits: string[]}} `edits` has the ids of the latest edits that it holds, the newest last. */
  get stored() {
    return { ...this.#empty, edits: [], ...game.settings.get("oslona", this.#key) };
  }

  /**
   * Stores an edit, if it changes anything.
   * @param {(copy: Value) => void} edit  It is run again if another GM's write wipes it out.
   */
  edit(edit) {
    const id = foundry.utils.randomID();
    this.#ownEdits.set(id, { edit, until: Infinity });
    return this.#write(id);
  }

  #redoWipedOut() {
    const { edits } = this.stored;
    for (const [id, { until }] of this.#ownEdits) {
      if (performance.now() > until || edits.slice(0, -WATCHED_EDITS).includes(id)) this.#ownEdits.delete(id);
      else if (!edits.includes(id)) guarded(() => this.#write(id));
    }
  }

  /**
   * Each of this tab's edits waits for the one before it. One that fails is not tried again.
   * @param {string} id
   */
  #write(id) {
    const attempt = async () => {
      const [own, copy] = [this.#ownEdits.get(id), structuredClone(this.stored)];
      if (!own || copy.edits.includes(id)) return;
      own.until = performance.now() + WATCHED_MS;
      own.edit(copy);
      if (JSON.stringify(copy) === JSON.stringify(this.stored)) return void this.#ownEdits.delete(id);
      await game.settings.set("oslona", this.#key, { ...copy, edits: [...copy.edits, id].slice(-MOST_EDITS) });
    };
    const written = this.#lastWrite.then(attempt);
    this.#lastWrite = written.catch(() => this.#ownEdits.delete(id));
    return written;
  }
}
