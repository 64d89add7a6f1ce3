/** Which GM tab serves the table, as every client knows it. */

import { Signal } from "../shared/signal.mjs";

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
  /** The GM kept or released a degree, or a floor tile's picture was read. No document records either. */
  unrecordedChange: new Signal(),
};

/** Returns the identifiers of the items that the serving bridge's rules know, or none if no bridge serves. */
export function knownIdentifiers() {
  return presence.server?.identifiers ?? [];
}

/** @param {Server | null} server */
export function setServer(server) {
  if (server?.tab === presence.server?.tab) return;
  presence.server = server;
  presence.changed.send();
}
