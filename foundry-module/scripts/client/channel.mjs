/** Foundry's module socket, with messages addressed to a tab, since one user may have several. */

import { Pending } from "../portable/rpc.mjs";
import { guarded } from "../shared/guard.mjs";

const CHANNEL = "module.oslona";
const PING_PATIENCE_MS = 3000;

export const TAB = crypto.getRandomValues(new Uint32Array(2)).join("-");

const pings = new Pending();

/**
 * @param {object} message  With `to`, only that tab reads it.
 * @param {string} [userId]  Everyone gets it otherwise.
 */
export function emit(message, userId) {
  game.socket.emit(CHANNEL, { ...message, from: TAB }, ...(userId ? [{ recipients: [userId] }] : []));
}

/** @param {(message: any, sender: User.Stored) => unknown} receive  The sender is named by Foundry's server. */
export function listen(receive) {
  game.socket.on(CHANNEL, (message, userId) => {
    const { type, from, to, id } = message ?? {};
    const sender = game.users.get(userId);
    if (!sender || from === TAB || (to && to !== TAB)) return;
    if (type === "ping") emit({ type: "pong", to: from, id }, sender.id);
    else if (type === "pong") pings.settle({ id });
    else guarded(() => receive(message ?? {}, sender));
  });
}

/**
 * Whether a message gets to another user and back, for the self-test.
 * @param {string} userId
 */
export function answersPing(userId) {
  return pings
    .open(id => emit({ type: "ping", id }, userId), PING_PATIENCE_MS)
    .then(
      () => true,
      () => false,
    );
}
