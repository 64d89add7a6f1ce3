/**
 * The page's link to the bridge, which it finds again by itself. It tells of "open", "closed" and "refused", and of each
 * notice by its name. The bridge's server/transfers.py describes how a file travels.
 */

import { because, Failure } from "./notices.mjs";
import { causeOf, codeOf, RpcClient, UNREACHABLE } from "./portable/rpc.mjs";
import { t } from "./portable/words.mjs";
import { Code } from "./protocol.mjs";
import { drawnAfter, redraw } from "./redraw.mjs";

/** @import {Watcher} from "./portable/rpc.mjs" */
/** @import {Calls, PageWelcome} from "./protocol.mjs" */

const RETRY_MS = 1500;
const PART_BYTES = 2 ** 20;

/** A socket on which a call may return a file, and whose every message is followed by a drawing. */
class PageSocket extends RpcClient {
  /** @type {Map<number, Blob[]>} What has come of each file, by its call's id. */
  #parts = new Map();

  /** @param {any} message */
  receive(message) {
    redraw();
    if (message instanceof ArrayBuffer) return this.#receivePart(new Uint8Array(message));
    const [parts, type] = [this.#parts.get(message.id), message.result?.media_type];
    this.#parts.delete(message.id);
    super.receive(type ? { ...message, result: new Blob(parts, { type }) } : message);
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  #receivePart(frame) {
    const end = frame.indexOf(0);
    const { id, done } = JSON.parse(new TextDecoder().decode(frame.subarray(0, end)));
    // A browser may keep a Blob on the disk, and never does so with an array.
    this.#parts.set(id, [...(this.#parts.get(id) ?? []), new Blob([frame.subarray(end + 1)])]);
    this.pending.advance(id, done);
  }
}

class Link {
  /** @type {PageSocket | undefined} */
  #socket;
  #news = new EventTarget();
  /** @type {"open" | "closed" | "refused" | undefined} It is open while the bridge is there, and has accepted the key. */
  status;
  /** @type {PageWelcome | undefined} What the bridge last said of itself. */
  welcome;

  get isOpen() {
    return this.status === "open";
  }

  /** @param {string} key */
  connect(key) {
    const socket = (this.#socket = new PageSocket(`${location.origin.replace(/^http/, "ws")}/review`, {
      open: () =>
        socket.request("hello", { key }).then(
          welcome => this.#become("open", (this.welcome = welcome)),
          error => codeOf(error) === Code.WRONG_CODE && this.#become("refused"),
        ),
      notice: (name, detail) => this.#news.dispatchEvent(new CustomEvent(name, { detail })),
      close: () => {
        if (this.status === "refused") return;
        this.#become("closed");
        setTimeout(() => this.connect(key), RETRY_MS);
      },
    }));
  }

  /**
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M][0]} params
   * @param {Parameters<RpcClient["request"]>[2]} [watcher]
   * @returns {Promise<Calls[M][1]>}
   */
  async call(method, params, watcher) {
    if (this.status === "refused") throw new Failure(t("link.refused"));
    try {
      return await /** @type {PageSocket} */ (this.#socket).request(method, params, watcher);
    } catch (error) {
      if (codeOf(error) !== UNREACHABLE) throw new Failure(because(causeOf(error)), codeOf(error));
      // Firefox closes the socket of a page that is being left, which is no failure. Such a page runs no more timers.
      await new Promise(resolve => setTimeout(resolve));
      throw new Failure(t("link.closed"), UNREACHABLE);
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
    let [offset, result] = [0, /** @type {Calls[M][1]} */ (null)];
    do {
      const part = await file
        .slice(offset, offset + PART_BYTES)
        .arrayBuffer()
        .catch(() => Promise.reject(new Failure(because(t("scene.unreadable", { name })))));
      if (signal?.aborted) return null;
      onProgress?.((offset + part.byteLength) / (size || 1));
      const heading = /** @type {any} */ ({ name, size, offset });
      result = await this.call(method, heading, { frameOf: text => binaryFrame(text, part) });
    } while ((offset += PART_BYTES) < size);
    return result;
  }

  /**
   * @param {string} name
   * @param {(detail: any) => unknown} listener
   */
  on(name, listener) {
    this.#news.addEventListener(name, event => drawnAfter(() => listener(/** @type {CustomEvent} */ (event).detail)));
  }

  /**
   * @param {"open" | "closed" | "refused"} status
   * @param {PageWelcome} [detail]
   */
  #become(status, detail) {
    this.status = status;
    this.#news.dispatchEvent(new CustomEvent(status, { detail }));
    redraw();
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

export const link = new Link();
