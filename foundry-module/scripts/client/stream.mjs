/** The tab with the lease keeps the bridge's scenes current: each one whole, once, and then its numbered changes. */

import { CallError, causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { inWords } from "../portable/words.mjs";
import { report } from "../shared/guard.mjs";
import { notifyOnce } from "../shared/notices.mjs";
import { knownOf } from "../shared/obstacles.mjs";
import { Code } from "../shared/protocol.mjs";
import { worldSettings } from "../shared/settings.mjs";
import { Signal } from "../shared/signal.mjs";
import { call, connection } from "./connection.mjs";
import { wholeScene } from "./documents.mjs";

/** @import { Watcher } from "../portable/rpc.mjs" */
/** @import { Accepted, Calls, DocumentUpdate } from "../shared/protocol.mjs" */
/** @typedef {{seq: number, unsent: Map<string, DocumentUpdate>}} Stream  The latest update of each thing waits. */

/** @type {Map<string, Stream>} */
const streams = new Map();

/** A scene was sent whole. */
export const sceneSent = new Signal();

/** The bridge holds no scene after a new lease. */
export function forgetStreams() {
  streams.clear();
}

/** @param {string} sceneId */
export function isStreamed(sceneId) {
  return streams.has(sceneId);
}

/**
 * Bring the bridge's copy of a scene up to date.
 * @param {Scene} scene
 * @returns {Stream}
 */
export function sync(scene) {
  const id = /** @type {string} */ (scene.id);
  let stream = streams.get(id);
  if (!stream) {
    knownOf(scene);
    stream = { seq: 0, unsent: new Map() };
    warnOfProblems(call("scene.put", { scene: wholeScene(scene), seq: 0 }));
    streams.set(id, stream);
    sceneSent.send();
  } else if (stream.unsent.size) {
    const changes = [...stream.unsent.values()];
    stream.unsent.clear();
    warnOfProblems(call("scene.change", { scene: id, seq: ++stream.seq, changes }));
  }
  return stream;
}

/**
 * @param {Scene} scene
 * @param {DocumentUpdate} update
 */
export function streamChange(scene, update) {
  const stream = streams.get(/** @type {string} */ (scene.id));
  if (!stream) return;
  // One operation fires a hook for each of its documents: they leave together. A timer would sleep in a hidden tab.
  if (!stream.unsent.size) queueMicrotask(() => connection.lease && sync(scene));
  stream.unsent.set(`${update.collection} ${update.id}`, update);
}

/**
 * Send a scene whole again, or drop it if it was deleted.
 * @param {string} sceneId
 */
export function restream(sceneId) {
  if (!streams.delete(sceneId)) return;
  const scene = game.scenes.get(sceneId);
  if (scene) sync(scene);
  else warnOfProblems(call("scene.drop", { scene: sceneId }));
}

/**
 * Ask about a scene as it is now. If the bridge has missed a change, it gets the scene whole and is asked again.
 * @template {keyof Calls} M
 * @param {M} method
 * @param {string} sceneId
 * @param {Calls[M][0]} params
 * @param {Watcher} [watcher]
 * @returns {Promise<Calls[M][1]>}
 */
export async function askAbout(method, sceneId, params, watcher) {
  const scene = game.scenes.get(sceneId);
  if (!scene) throw new CallError(Code.NOT_FOUND, "There is no such scene.");
  const ask = () => call(method, { ...params, seq: sync(scene).seq, settings: worldSettings() }, watcher);
  const used = sync(scene);
  try {
    return await ask();
  } catch (error) {
    if (codeOf(error) !== Code.RESEND) throw error;
    if (streams.get(sceneId) === used) restream(sceneId);
    return ask();
  }
}

/**
 * Tells the GM, once, what the bridge could not read in a scene, or why it refused the scene.
 * @param {Promise<Accepted | null>} sent
 */
async function warnOfProblems(sent) {
  try {
    const warnings = (await sent)?.coded_warnings ?? [];
    if (warnings.length) notifyOnce("warn", "Notice.skipped", { count: warnings.length, first: inWords(warnings[0]) });
  } catch (error) {
    // A change that went missing is noticed at the next question.
    const code = codeOf(error);
    if (code === UNREACHABLE || code === Code.RESEND) return;
    report(error);
    notifyOnce("error", "Notice.failed", { message: causeOf(error) });
  }
}
