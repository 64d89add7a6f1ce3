/** A GM tab's connection to the bridge. It reconnects by itself. */

import { CallError, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { guarded } from "../shared/guard.mjs";
import { Code, PROTOCOL, VERSION } from "../shared/protocol.mjs";
import { Signal } from "../shared/signal.mjs";
import { RpcSocket } from "./rpc.mjs";

/** @import { Watcher } from "../portable/rpc.mjs" */
/** @import { Calls, Welcome } from "../shared/protocol.mjs" */
/** @typedef {"unpaired" | "unreachable" | "wrong_code" | "revoked" | "version" | "address"} Failure */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

export const connection = {
  /** @type {Welcome | null} Set while the bridge has accepted this tab. */
  welcome: null,
  /** Whether this is the one tab that streams scenes and relays questions. */
  lease: false,
  /** @type {Failure | null} Why the last try failed. */
  failure: "unpaired",
  changed: new Signal(),
};

/** @type {RpcSocket | undefined} */
let socket;
let retry = 0;
let delay = FIRST_RETRY_MS;
/** @type {Array<() => void>} */
const waiting = [];
/** @type {Array<[string, (params: any) => unknown]>} */
const listeners = [["lease", ({ held }) => connection.welcome && update({ ...connection.welcome, lease: held }, null)]];

/**
 * Listens to the bridge's notices of one name, on this connection and on every later one.
 * @param {string} name
 * @param {(params: any) => unknown} listener
 */
export function onNotice(name, listener) {
  listeners.push([name, listener]);
}

/**
 * Connect afresh with the stored address, and the token or the code.
 * @returns {Promise<void>} Once the first try has succeeded or failed.
 */
export async function connect() {
  if (!game.user.isGM) return;
  if (!game.settings.get("oslona", "code") && !game.settings.get("oslona", "token")) return fail("unpaired");
  const tried = new Promise(resolve => waiting.push(() => resolve(undefined)));
  delay = FIRST_RETRY_MS;
  hangUp();
  update(null, null);
  // A new key reaches every GM tab as a change of the setting, and each then connects.
  if (game.settings.get("oslona", "table")) open();
  else await game.settings.set("oslona", "table", foundry.utils.randomID());
  return tried;
}

/** A tab that is closed hangs up first, so that the others hear that it has stopped serving. */
export function hangUpOnLeaving() {
  window.addEventListener("pagehide", () => connection.welcome && fail("unreachable"));
}

/**
 * @template {keyof Calls} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @param {Watcher} [watcher]  It makes the call a job.
 * @returns {Promise<Calls[M][1]>}
 */
export async function call(method, params, watcher) {
  if (!socket || !connection.welcome) throw new CallError(UNREACHABLE, "The bridge is not connected.");
  return socket.call(method, params, watcher);
}

function open() {
  try {
    const address = game.settings.get("oslona", "address");
    socket = new RpcSocket(address, { open: greet, notice, close: () => fail("unreachable") });
  } catch (error) {
    fail(failureToOpen(error));
  }
}

/**
 * A browser throws at once for a malformed address, and for one that it forbids.
 * @param {unknown} error
 */
export function failureToOpen(error) {
  return /** @type {Error} */ (error).name === "SyntaxError" ? "address" : "unreachable";
}

async function greet() {
  const mine = /** @type {RpcSocket} */ (socket);
  const table = { world: game.world.id, key: game.settings.get("oslona", "table"), title: game.world.title };
  const [code, token] = [game.settings.get("oslona", "code"), game.settings.get("oslona", "token")];
  try {
    const welcome = await mine.call("hello", { protocol: PROTOCOL, version: VERSION, code, token, table });
    if (welcome.version !== VERSION) return fail("version");
    delay = FIRST_RETRY_MS;
    update(welcome, null);
  } catch (error) {
    if (socket !== mine) return;
    if (codeOf(error) === Code.WRONG_CODE) fail(token ? "revoked" : "wrong_code");
    else fail(codeOf(error) === Code.VERSION ? "version" : "unreachable");
  }
}

/**
 * @param {string} method
 * @param {any} params
 */
function notice(method, params) {
  for (const [name, listener] of listeners) if (name === method) guarded(() => listener(params));
}

/** @param {Failure} failure */
function fail(failure) {
  hangUp();
  if (failure === "unreachable" || failure === "version") {
    retry = window.setTimeout(open, delay);
    delay = Math.min(delay * 2, SLOWEST_RETRY_MS);
  }
  update(null, failure);
}

function hangUp() {
  clearTimeout(retry);
  socket?.close();
  socket = undefined;
}

/**
 * @param {Welcome | null} welcome
 * @param {Failure | null} failure
 */
function update(welcome, failure) {
  const isNews = welcome !== connection.welcome || failure !== connection.failure;
  Object.assign(connection, { welcome, failure, lease: welcome?.lease ?? false });
  if (isNews) connection.changed.send();
  if (welcome || failure) for (const resolve of waiting.splice(0)) resolve();
}
