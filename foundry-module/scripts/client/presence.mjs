/** Which GM tab serves the table, as every client knows it. */

import { Signal } from "../shared/signal.mjs";
import { emit, TAB } from "./channel.mjs";
import { Watchdog } from "./watchdog.mjs";

/** @import { PresetInfo } from "../shared/protocol.mjs" */

/**
 * @typedef {object} Server
 * @property {string} tab
 * @property {string} user
 * @property {string[]} identifiers  The items that the rules know.
 * @property {PresetInfo[]} presets
 */

export const presence = {
  /** @type {Server | null} */
  server: null,
  /** The server is another one, or gone. */
  changed: new Signal(),
  /** A floor tile's picture was read, which no document records. */
  unrecordedChange: new Signal(),
};

/** Returns the identifiers of the items that the serving bridge's rules know, or none if no bridge serves. */
export function knownIdentifiers() {
  return presence.server?.identifiers ?? [];
}

/** @type {Watchdog | undefined} Foundry says when a user has left, but not when one of their tabs has. */
let watchdog;

/** @param {Server | null} server  The tab that has just said that it serves, or null if none does. */
export function setServer(server) {
  watchdog?.stop();
  if (server && server.tab !== TAB) {
    watchdog = new Watchdog({ ask: () => emit({ type: "who" }), giveUp: () => setServer(null) });
  }
  if (server?.tab === presence.server?.tab) return;
  presence.server = server;
  presence.changed.send();
}
