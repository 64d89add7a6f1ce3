/** Every client reaches the bridge through the GM tab with the lease, over Foundry's module socket. */

import { CallError, codeOf, Pending, UNREACHABLE } from "../portable/rpc.mjs";
import { Code } from "../shared/protocol.mjs";
import { emit, listen, TAB } from "./channel.mjs";
import { connection } from "./connection.mjs";
import { presence, setServer } from "./presence.mjs";
import { patienceFor } from "./rpc.mjs";
import { serve } from "./service.mjs";

/** @import { Calls } from "../shared/protocol.mjs" */
/** @import { Relayed } from "./service.mjs" */

const pending = new Pending();

export function joinRelay() {
  listen(receive);
  emit({ type: "who" });
}

/**
 * @template {Relayed} M
 * @param {M} method
 * @param {Calls[M][0]} params
 * @returns {Promise<Calls[M][1]>}
 */
export async function request(method, params) {
  if (connection.lease) return serveHere(method, params, game.user);
  const { server } = presence;
  try {
    if (!server) throw new CallError(UNREACHABLE, "No GM is connected to the bridge.");
    const send = (/** @type {number} */ id) =>
      emit({ type: "request", to: server.tab, id, method, params }, server.user);
    return await pending.open(send, patienceFor(method));
  } catch (error) {
    // This client may have missed an announcement.
    if (codeOf(error) === UNREACHABLE) emit({ type: "who" });
    throw error;
  }
}

/** Tell everyone whether this tab serves. */
export function announce() {
  const { welcome, lease } = connection;
  if (welcome && lease) {
    const { identifiers, presets } = welcome;
    emit({ type: "serving", identifiers, presets });
    changeServer({ tab: TAB, user: game.user.id, identifiers, presets });
  } else if (presence.server?.tab === TAB) {
    emit({ type: "stopped" });
    changeServer(null);
  }
}

/**
 * @param {User} user
 * @param {boolean} connected
 */
export function onUserConnected(user, connected) {
  if (!connected && user.id === presence.server?.user) loseServer();
}

function loseServer() {
  changeServer(null);
  emit({ type: "who" });
}

/** @param {typeof presence.server} server */
function changeServer(server) {
  if (server?.tab !== presence.server?.tab) pending.failAll();
  setServer(server);
}

/**
 * @param {any} message
 * @param {User.Stored} sender
 */
async function receive(message, sender) {
  const { type, from, to } = message;
  if (type === "who" && connection.lease) announce();
  if (type === "request" && to)
    emit({ type: "reply", to: from, id: message.id, ...(await answer(message, sender)) }, sender.id);
  if (!sender.isGM) return;
  if (type === "reply") pending.settle(message);
  if (type === "changed") presence.unrecordedChange.send();
  if (type === "stopped" && from === presence.server?.tab) loseServer();
  if (type === "serving" && !connection.lease) {
    changeServer({ tab: from, user: sender.id, identifiers: message.identifiers, presets: message.presets });
  }
}

/**
 * @param {{method: Relayed, params: any}} message
 * @param {User} sender
 */
async function answer({ method, params }, sender) {
  try {
    return { result: await serveHere(method, params, sender) };
  } catch (error) {
    const { message, phrase } = /** @type {CallError} */ (error);
    return { error: { code: codeOf(error) ?? Code.INVALID_PARAMS, message, data: phrase } };
  }
}

/** @type {typeof serve} */
async function serveHere(method, params, user) {
  if (!connection.lease) throw new CallError(UNREACHABLE, "This tab does not serve the table.");
  return serve(method, params, user);
}

/** Tells every client that its answers may be out of date, though no document has changed. */
export function announceUnrecordedChange() {
  emit({ type: "changed" });
  presence.unrecordedChange.send();
}
