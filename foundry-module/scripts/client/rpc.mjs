/** JSON-RPC 2.0 over one WebSocket. */

import { inWords } from "../portable/words.mjs";
import { Watchdog } from "./watchdog.mjs";

/** @import { Calls, Phrase } from "../shared/protocol.mjs" */

/** Codes of the module's own, beside the bridge's. */
export const UNREACHABLE = -1;
export const FORBIDDEN = -2;

const DAY_MS = 86_400_000;

export class CallError extends Error {
  /**
   * @param {number} code
   * @param {string} message  In English, for the console.
   * @param {Phrase} [phrase]  The same as a code with values, if the error is the bridge's.
   */
  constructor(code, message, phrase) {
    super(message);
    this.code = code;
    this.phrase = phrase;
  }
}

/** @param {unknown} error */
export function codeOf(error) {
  return error instanceof CallError ? error.code : undefined;
}

/**
 * Returns why a call failed, in the user's language where that is possible.
 * @param {unknown} error
 */
export function causeOf(error) {
  const { phrase, message } = /** @type {CallError} */ (error);
  return phrase ? inWords(phrase) : message;
}

/** Calls that await their replies. */
export class Pending {
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void, timer: number}>} */
  #calls = new Map();
  #lastId = 0;

  /**
   * @param {(id: number) => void} send
   * @param {number} patience  Milliseconds.
   * @returns {Promise<any>}
   */
  open(send, patience) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = window.setTimeout(() => this.#fail(id), patience);
      this.#calls.set(id, { resolve, reject, timer });
      send(id);
    });
  }

  /** @param {{id: number, result?: unknown, error?: {code: number, message: string, data?: Phrase}}} reply */
  settle({ id, result, error }) {
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    clearTimeout(call.timer);
    if (error) call.reject(new CallError(error.code, error.message, error.data));
    else call.resolve(result);
  }

  failAll() {
    for (const id of this.#calls.keys()) this.#fail(id);
  }

  /** @param {number} id */
  #fail(id) {
    this.settle({ id, error: { code: UNREACHABLE, message: "The bridge did not answer." } });
  }
}

/**
 * How long a call may take before it counts as lost, in milliseconds.
 * @param {keyof Calls} method
 */
export function patienceFor(method) {
  // A search or a download may take any time. The GM sees its progress, and can cancel it.
  if (/^(find|lesson)/.test(method) || method === "model.set_up") return DAY_MS;
  return ["map", "plan", "scene.put", "picture.place", "picture.put", "model.status"].includes(method) ? 60_000 : 8_000;
}

export class RpcSocket {
  #pending = new Pending();
  #socket;
  /** @type {Watchdog | undefined} */
  #watchdog;
  /** While the bridge reads a whole scene it answers nothing else, so its silence then means nothing. */
  #scenesBeingRead = 0;

  /**
   * @param {string} address
   * @param {{open: () => void, notice: (method: string, params: any) => void, close: () => void}} on
   */
  constructor(address, on) {
    const lose = () => {
      this.close();
      on.close();
    };
    this.#socket = new WebSocket(address);
    this.#socket.onopen = () => {
      this.#watchdog = new Watchdog({
        // There is no such map to cancel, so this call does nothing but get an answer.
        ask: () => this.call("cancel", { method: "map", asker: "watchdog" }).catch(() => {}),
        giveUp: () => (this.#scenesBeingRead ? this.#watchdog?.heard() : lose()),
      });
      on.open();
    };
    this.#socket.onmessage = ({ data }) => {
      this.#watchdog?.heard();
      const message = JSON.parse(data);
      if (message.method) on.notice(message.method, message.params);
      else this.#pending.settle(message);
    };
    this.#socket.onclose = lose;
  }

  /**
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M][0]} params
   * @returns {Promise<Calls[M][1]>}
   */
  async call(method, params) {
    const send = (/** @type {number} */ id) =>
      this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
    const scenes = method === "scene.put" ? 1 : 0;
    this.#scenesBeingRead += scenes;
    try {
      return await this.#pending.open(send, patienceFor(method));
    } finally {
      this.#scenesBeingRead -= scenes;
    }
  }

  /** Nothing more is heard from a socket that was closed here. */
  close() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#watchdog?.stop();
    this.#pending.failAll();
  }
}
