import { guarded } from "./guard.mjs";

/** Something that happens inside the module. Unlike a hook, it is no promise to other packages. */
export class Signal {
  /** @type {Set<() => unknown>} */
  #listeners = new Set();

  /** @param {() => unknown} listener */
  listen(listener) {
    this.#listeners.add(listener);
  }

  /** @returns {Promise<void>} When it next happens. */
  next() {
    return new Promise(resolve => {
      const once = () => {
        this.#listeners.delete(once);
        resolve();
      };
      this.#listeners.add(once);
    });
  }

  send() {
    for (const listener of [...this.#listeners]) guarded(listener);
  }
}
