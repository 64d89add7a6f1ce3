/** Calls to the bridge: JSON-RPC 2.0 over one WebSocket, with its errors, and jobs that report and can be cancelled. */

import { Code } from "./protocol.mjs";
import { inWords } from "./words.mjs";

/** @import { Phrase } from "./protocol.mjs" */

/**
 * @typedef {object} Watcher  Whoever waits for a job, or for a file.
 * @property {AbortSignal} [signal]  Aborting it makes the call fail as CANCELLED, unless that has just ended.
 * @property {(done: number) => void} [onProgress]  It takes the share that is done, from 0 to 1.
 */

/** @typedef {{id: number, result?: any, error?: {code: number, message: string, data?: Phrase}}} Reply */

/** The code of a call that got no answer. The others are the bridge's. */
export const UNREACHABLE = -1;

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
  /** @type {Map<number, {settle: (reply: Reply) => void} & Watcher>} */
  #calls = new Map();
  #lastId = 0;

  /**
   * @param {(id: number) => void} send
   * @param {number} [patience]  After this many milliseconds the call counts as lost.
   * @param {Watcher["onProgress"]} [onProgress]
   * @returns {Promise<any>}
   */
  async open(send, patience, onProgress) {
    const id = ++this.#lastId;
    const timer = patience && setTimeout(() => this.#fail(id), patience);
    try {
      /** @type {Reply} */
      const { result, error } = await new Promise(settle => {
        this.#calls.set(id, { settle, onProgress });
        send(id);
      });
      if (error) throw new CallError(error.code, error.message, error.data);
      return result;
    } finally {
      this.#calls.delete(id);
      clearTimeout(timer);
    }
  }

  /** @type {(id: number, done: number) => void} */
  advance = (id, done) => this.#calls.get(id)?.onProgress?.(done);

  /** @param {Reply} reply */
  settle(reply) {
    this.#calls.get(reply.id)?.settle(reply);
  }

  failAll() {
    for (const id of this.#calls.keys()) this.#fail(id);
  }

  /** @param {number} id */
  #fail(id) {
    this.settle({ id, error: { code: UNREACHABLE, message: "The bridge did not answer." } });
  }
}

export class RpcClient {
  pending = new Pending();
  #socket;

  /**
   * @param {string} address
   * @param {{open: () => void, notice: (name: string, params: any) => void, close: () => void}} on
   */
  constructor(address, on) {
    this.on = on;
    this.#socket = new WebSocket(address);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => on.open();
    this.#socket.onmessage = ({ data }) => this.receive(typeof data === "string" ? JSON.parse(data) : data);
    this.#socket.onclose = () => this.lose();
  }

  /**
   * A call that is watched is a job, and its id is its asker.
   * @param {string} method
   * @param {object} params
   * @param {Watcher & {patience?: number, frameOf?: (text: string) => string | BufferSource}} options
   */
  async request(method, params, { signal, onProgress, patience, frameOf = text => text } = {}) {
    if (this.#socket.readyState !== WebSocket.OPEN) throw new CallError(UNREACHABLE, "The bridge is not connected.");
    if (signal?.aborted) throw new CallError(Code.CANCELLED, "The job was cancelled.");
    /** @type {string | undefined} */
    let asker;
    const send = (/** @type {number} */ id) => {
      if (signal || onProgress) asker = String(id);
      this.#socket.send(frameOf(JSON.stringify({ jsonrpc: "2.0", id, method, params: { asker, ...params } })));
    };
    // If the bridge is gone, so is the job.
    const cancel = () => this.request("cancel", { method, asker }).catch(() => {});
    signal?.addEventListener("abort", cancel);
    return this.pending.open(send, patience, onProgress).finally(() => signal?.removeEventListener("abort", cancel));
  }

  /** @param {any} message  A reply or a notice. Only a subclass knows what to do with a binary frame. */
  receive(message) {
    const { method, params } = message;
    if (method === "progress") this.pending.advance(Number(params.asker), params.done);
    if (method) this.on.notice(method, params);
    else this.pending.settle(message);
  }

  /** Nothing more is heard from a socket that was closed here. */
  close() {
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.pending.failAll();
  }

  lose() {
    this.close();
    this.on.close();
  }
}
