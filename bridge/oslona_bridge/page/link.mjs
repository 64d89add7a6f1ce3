/** The page's socket to the bridge. It dispatches "open", "closed" and "refused", and each notice by its name. */

import { because, Failure, inWords } from "./failures.mjs";
import { t } from "./language.mjs";
import { Code } from "./protocol.mjs";

/** @import {Calls} from "./protocol.mjs" */

const RETRY_MS = 1500;

export class Link extends EventTarget {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  /** Whether the bridge is there, and has accepted the key. */
  isOpen = false;
  #isRefused = false;

  /** @param {string} key */
  connect(key) {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/review`));
    socket.onopen = () =>
      this.call("hello", { key }).then(
        welcome => {
          this.isOpen = true;
          this.#tell("open", welcome);
        },
        error => {
          this.#isRefused = error.number === Code.WRONG_CODE;
          if (this.#isRefused) this.#tell("refused");
        },
      );
    socket.onmessage = event => this.#receive(JSON.parse(event.data));
    socket.onclose = () => {
      for (const { reject } of this.#waiting.values()) failAsClosed(reject);
      this.#waiting.clear();
      this.isOpen = false;
      if (this.#isRefused) return;
      this.#tell("closed");
      setTimeout(() => this.connect(key), RETRY_MS);
    };
  }

  /**
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M][0]} params
   * @returns {Promise<Calls[M][1]>}
   */
  call(method, params) {
    return new Promise((resolve, reject) => {
      if (this.#isRefused) throw new Failure(t("link.refused"));
      if (this.#socket?.readyState !== WebSocket.OPEN) return failAsClosed(reject);
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id: this.#lastId, method, params }));
    });
  }

  /**
   * @param {string} name
   * @param {(detail: any) => unknown} listener
   */
  on(name, listener) {
    this.addEventListener(name, event => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {any} message */
  #receive({ id, method, params, result, error }) {
    if (method) return this.#tell(method, params);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new Failure(because(inWords(error.data)), error.code));
    else waiting?.resolve(result);
  }

  /**
   * @param {string} name
   * @param {unknown} [detail]
   */
  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/**
 * Firefox closes the socket of a page that is being left, which is no failure. Such a page runs no more timers.
 * @param {(error: Error) => void} reject
 */
function failAsClosed(reject) {
  setTimeout(() => reject(new Failure(t("link.closed"))));
}

export const link = new Link();
