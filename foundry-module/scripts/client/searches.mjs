/** The calls that find cover. Any paired GM's tab makes them itself, so no player can. */

import { Code } from "../shared/protocol.mjs";
import { call, connection } from "./connection.mjs";
import { request } from "./relay.mjs";
import { codeOf } from "./rpc.mjs";
import { askAbout } from "./stream.mjs";

/** @import { Calls, JobProgress } from "../shared/protocol.mjs" */
/** @typedef {"find" | "find.tiles" | "find.at" | "find.box" | "find.like"} SearchMethod */

/**
 * @typedef {object} Watcher  Whoever waits for a long call.
 * @property {AbortSignal} signal  Aborting it cancels the call in the bridge.
 * @property {(share: number) => void} onProgress
 */

/** @type {Map<string, Watcher>} By asker. */
const watchers = new Map();

/** @param {JobProgress} notice */
export function onProgress({ asker, done }) {
  watchers.get(asker)?.onProgress(done);
}

/**
 * Makes a call about a scene, which the bridge is sent first if it lacks it.
 * @template {SearchMethod | "picture.place" | "lesson" | "proposals.watch" | "proposals.change"} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @returns {Promise<Calls[M][1]>}
 */
export async function callOnScene(method, params) {
  if (connection.lease) return askAbout(method, params.scene, params);
  try {
    return await call(method, params);
  } catch (error) {
    if (codeOf(error) !== Code.RESEND) throw error;
    // Only the serving tab may send a scene, and it does so at any question about it.
    await request("overlay", { scene: params.scene });
    return call(method, params);
  }
}

/**
 * @template {SearchMethod} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @param {Watcher} watcher
 */
export async function search(method, params, watcher) {
  const { proposals } = await watched(method, watcher, asker => callOnScene(method, { ...params, asker }));
  return proposals.map(({ preset, outline, confidence = 1 }) => ({ preset, outline, confidence }));
}

/**
 * Call it only once the GM has agreed to the download.
 * @param {Watcher} watcher
 */
export function downloadModel(watcher) {
  return watched("model.set_up", watcher, asker => call("model.set_up", { agreed: true, asker }));
}

/**
 * @template T
 * @param {SearchMethod | "model.set_up"} method
 * @param {Watcher} watcher
 * @param {(asker: string) => Promise<T>} start
 */
async function watched(method, watcher, start) {
  const { signal } = watcher;
  signal.throwIfAborted();
  const asker = foundry.utils.randomID();
  // If the bridge is gone, so is the job.
  const cancel = () => call("cancel", { method, asker }).catch(() => {});
  watchers.set(asker, watcher);
  signal.addEventListener("abort", cancel);
  try {
    const result = await start(asker);
    signal.throwIfAborted();
    return result;
  } finally {
    watchers.delete(asker);
    signal.removeEventListener("abort", cancel);
  }
}
