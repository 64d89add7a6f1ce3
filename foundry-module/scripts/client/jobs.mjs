/** Maps and plans, which may take long. This tab has one of each under way at most, and its user may cancel them. */

import { codeOf } from "../portable/rpc.mjs";
import { Code } from "../shared/protocol.mjs";
import { Signal } from "../shared/signal.mjs";
import { TAB } from "./channel.mjs";
import { request } from "./relay.mjs";

/** @import { Calls } from "../shared/protocol.mjs" */
/** @typedef {"map" | "plan" | "hiding"} JobMethod */

/** A job has started or ended. */
export const jobsChanged = new Signal();

/** @type {Map<JobMethod, Promise<unknown>>} */
const running = new Map();

export const runningJobs = () => [...running.keys()];

/**
 * Asks for a map or a plan. The bridge gives up this tab's older one.
 * @template {JobMethod} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @returns {Promise<Calls[M][1] | undefined>} Nothing if it was cancelled, or if a newer one took its place.
 */
export async function runJob(method, params) {
  const reply = request(method, { ...params, asker: TAB });
  running.set(method, reply);
  jobsChanged.send();
  try {
    const result = await reply;
    return running.get(method) === reply ? result : undefined;
  } catch (error) {
    if (codeOf(error) === Code.CANCELLED) return undefined;
    throw error;
  } finally {
    if (running.get(method) === reply) running.delete(method);
    jobsChanged.send();
  }
}

/** @param {JobMethod} method */
export function cancelJob(method) {
  if (!running.delete(method)) return;
  jobsChanged.send();
  // If the bridge is gone, it is enough that the result is thrown away.
  request("cancel", { method, asker: TAB }).catch(() => {});
}
