/** Calls about a scene that any paired GM's tab makes itself, such as searches. No player can make them. */

import { Code } from "../portable/protocol.mjs";
import { codeOf } from "../portable/rpc.mjs";
import { call, connection } from "./connection.mjs";
import { request } from "./relay.mjs";
import { askAbout } from "./stream.mjs";

/** @import { Watcher } from "../portable/rpc.mjs" */
/** @import { Calls } from "../shared/protocol.mjs" */

/**
 * Makes a call about a scene, which the bridge is sent first if it lacks it.
 * @template {keyof Calls} M
 * @param {M} method
 * @param {Calls[M][0] & {scene: string}} params
 * @param {Watcher} [watcher]
 * @returns {Promise<Calls[M][1]>}
 */
export async function callOnScene(method, params, watcher) {
  if (connection.lease) return askAbout(method, params.scene, params, watcher);
  try {
    return await call(method, params, watcher);
  } catch (error) {
    if (codeOf(error) !== Code.RESEND) throw error;
    // Only the serving tab may send a scene, and it does so at any question about it.
    await request("overlay", { scene: params.scene });
    return call(method, params, watcher);
  }
}
