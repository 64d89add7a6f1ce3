/**
 * The page's socket to the bridge: its calls, jobs and files. It dispatches "open", "closed" and "refused", and each
 * notice by its name. The bridge's server/transfers.py describes how a file travels.
 */

import { because, Failure } from "./failures.mjs";
import { inWords, t } from "./portable/words.mjs";
import { Code } from "./protocol.mjs";
import { redraw } from "./redraw.mjs";

/** @import {Calls, JobProgress, PageWelcome} from "./protocol.mjs" */
/**
 * @typedef {object} Watcher  Whoever waits for a job, or for a file.
 * @property {AbortSignal} [signal]  Aborting it gives up the job, or the sending of the file.
 * @property {(done: number) => void} [onProgress]  It takes the share that is done, from 0 to 1.
 */
/**
 * @typedef {object} WaitingCall
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {Blob[]} parts  What has come of the file that the call returns.
 * @property {Watcher["onProgress"]} onProgress
 */

const RETRY_MS = 1500;
const PART_BYTES = 2 ** 20;

export class Link extends EventTarget {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, WaitingCall>} By the call's id, which is also its asker if it is a job. */
  #waiting = new Map();
  #lastId = 0;
  /** Whether the bridge is there, and has accepted the key. */
  isOpen = false;
  #isRefused = false;
  /** @type {PageWelcome | undefined} What the bridge last said of itself. */
  welcome;

  /** @param {string} key */
  connect(key) {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/review`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      this.call("hello", { key }).then(
        welcome => {
          [this.isOpen, this.welcome] = [true, welcome];
          this.#tell("open", welcome);
        },
        error => {
          this.#isRefused = error.number === Code.WRONG_CODE;
          if (this.#isRefused) this.#tell("refused");
        },
      );
    socket.onmessage = ({ data }) => {
      redraw();
      if (data instanceof ArrayBuffer) this.#receivePart(new Uint8Array(data));
      else this.#receive(JSON.parse(data));
    };
    socket.onclose = () => {
      redraw();
      for (const { reject } of this.#waiting.values()) failAsClosed(reject);
      this.#waiting.clear();
      this.isOpen = false;
      if (this.#isRefused) return;
      this.#tell("closed");
      setTimeout(() => this.connect(key), RETRY_MS);
    };
  }

  /**
   * A job that is given up fails with the error CANCELLED, unless it has just ended.
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M][0]} params
   * @param {Watcher} [watcher]
   * @returns {Promise<Calls[M][1]>}
   */
  async call(method, params, watcher) {
    const id = ++this.#lastId;
    const asker = watcher && String(id);
    // If the bridge is gone, so is the job.
    const cancel = () => asker && this.call("cancel", { method, asker }).catch(() => {});
    watcher?.signal?.addEventListener("abort", cancel);
    try {
      return await this.#send(id, method, { asker, ...params }, watcher?.onProgress);
    } finally {
      watcher?.signal?.removeEventListener("abort", cancel);
    }
  }

  /**
   * Makes a call that takes a file. Returns nothing if the sending was given up.
   * @template {"scene.open_file" | "scene.give_picture" | "backup.restore_file"} M
   * @param {M} method
   * @param {File} file
   * @param {Watcher} [watcher]
   * @returns {Promise<Calls[M][1]>}
   */
  async upload(method, file, { signal, onProgress } = {}) {
    const { name, size } = file;
    let [offset, result] = [0, null];
    do {
      const part = await file
        .slice(offset, offset + PART_BYTES)
        .arrayBuffer()
        .catch(() => Promise.reject(new Failure(because(t("bench.unreadable", { name })))));
      if (signal?.aborted) return null;
      onProgress?.((offset + part.byteLength) / (size || 1));
      result = await this.#send(++this.#lastId, method, { name, size, offset }, undefined, part);
    } while ((offset += PART_BYTES) < size);
    return result;
  }

  /**
   * @param {string} name
   * @param {(detail: any) => unknown} listener
   */
  on(name, listener) {
    this.addEventListener(name, event =>
      Promise.resolve(listener(/** @type {CustomEvent} */ (event).detail)).finally(redraw),
    );
  }

  /**
   * @param {number} id
   * @param {string} method
   * @param {object} params
   * @param {Watcher["onProgress"]} onProgress
   * @param {ArrayBuffer} [part]
   * @returns {Promise<any>}
   */
  #send(id, method, params, onProgress, part) {
    return new Promise((resolve, reject) => {
      if (this.#isRefused) throw new Failure(t("link.refused"));
      if (this.#socket?.readyState !== WebSocket.OPEN) return failAsClosed(reject);
      this.#waiting.set(id, { resolve, reject, parts: [], onProgress });
      const text = JSON.stringify({ jsonrpc: "2.0", id, method, params });
      this.#socket.send(part ? binaryFrame(text, part) : text);
    });
  }

  /** @param {any} message */
  #receive({ id, method, params, result, error }) {
    if (method === "progress") return this.#advance(params);
    if (method) return this.#tell(method, params);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new Failure(because(inWords(error.data)), error.code));
    else waiting?.resolve(result?.media_type ? new Blob(waiting.parts, { type: result.media_type }) : result);
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  #receivePart(frame) {
    const end = frame.indexOf(0);
    const { id, done } = JSON.parse(new TextDecoder().decode(frame.subarray(0, end)));
    const waiting = this.#waiting.get(id);
    // A browser may keep a Blob on the disk, and never does so with an array.
    waiting?.parts.push(new Blob([frame.subarray(end + 1)]));
    waiting?.onProgress?.(done);
  }

  /** @param {JobProgress} progress */
  #advance({ asker, done }) {
    this.#waiting.get(Number(asker))?.onProgress?.(done);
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
 * @param {string} text
 * @param {ArrayBuffer} part
 */
function binaryFrame(text, part) {
  const heading = new TextEncoder().encode(`${text}\0`);
  const frame = new Uint8Array(heading.length + part.byteLength);
  frame.set(heading);
  frame.set(new Uint8Array(part), heading.length);
  return frame;
}

/**
 * Firefox closes the socket of a page that is being left, which is no failure. Such a page runs no more timers.
 * @param {(error: Error) => void} reject
 */
function failAsClosed(reject) {
  setTimeout(() => reject(new Failure(t("link.closed"))));
}

export const link = new Link();
