/** The module's calls. A game must never hang on the bridge, so each has its patience, and the socket a watchdog. */

import { RpcClient } from "../portable/rpc.mjs";
import { Watchdog } from "./watchdog.mjs";

/** @import { Watcher } from "../portable/rpc.mjs" */
/** @import { Calls } from "../shared/protocol.mjs" */

/** The code of a call that the serving tab would not relay. */
export const FORBIDDEN = -2;

/**
 * Returns how long a call may take before it counts as lost, in milliseconds.
 * @param {keyof Calls} method
 */
export function patienceFor(method) {
  // A search or a download may take any time. The GM sees its progress, and can cancel it.
  if (/^(find|lesson)/.test(method) || method === "model.set_up") return undefined;
  const slow = ["map", "plan", "hiding", "scene.put", "picture.place", "picture.put", "model.status"];
  return slow.includes(method) ? 60_000 : 8_000;
}

export class RpcSocket extends RpcClient {
  /** @type {Watchdog | undefined} It watches from the first call on. */
  #watchdog;
  /** While the bridge reads a whole scene it answers nothing else, so its silence then means nothing. */
  #scenesBeingRead = 0;

  /**
   * @template {keyof Calls} M
   * @param {M} method
   * @param {Calls[M][0]} params
   * @param {Watcher} [watcher]
   * @returns {Promise<Calls[M][1]>}
   */
  call(method, params, watcher) {
    this.#watchdog ??= new Watchdog({
      // There is no such map to cancel, so this call does nothing but get an answer.
      ask: () => this.call("cancel", { method: "map", asker: "watchdog" }).catch(() => {}),
      giveUp: () => (this.#scenesBeingRead ? this.#watchdog?.heard() : this.lose()),
    });
    const scenes = method === "scene.put" ? 1 : 0;
    this.#scenesBeingRead += scenes;
    const reply = this.request(method, params, { ...watcher, patience: patienceFor(method) });
    return reply.finally(() => (this.#scenesBeingRead -= scenes));
  }

  /** @param {unknown} message */
  receive(message) {
    this.#watchdog?.heard();
    super.receive(message);
  }

  close() {
    this.#watchdog?.stop();
    super.close();
  }
}
