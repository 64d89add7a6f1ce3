/** Decisions and overrides wait in this browser until the bridge has stored them. */

import { report } from "../shared/guard.mjs";
import { Code } from "../shared/protocol.mjs";
import { presence } from "./presence.mjs";
import { request } from "./relay.mjs";
import { codeOf, UNREACHABLE } from "./rpc.mjs";

/** @import { Calls } from "../shared/protocol.mjs" */

/** Foundry's own settings share the browser's storage, so it must never fill. The oldest entries make way. */
const MOST_ENTRIES = 1000;
const RETRY_MS = 3000;
/** Any other failure would come again, and hold up everything behind it. */
const PASSING = [UNREACHABLE, Code.LOG_FAILED, Code.LIMIT];

/** @type {Map<string, string>} What the browser would not store. */
const unstored = new Map();
let sending = false;
let retry = 0;

/** An entry has a key of its own, so that two tabs cannot overwrite each other's. */
const prefix = () => `oslona.outbox.${game.world.id}.${game.user.id}.`;

/** The keys of what is waiting, oldest first. */
export function waitingKeys() {
  return [...Object.keys(localStorage).filter(key => key.startsWith(prefix())), ...unstored.keys()].sort();
}

let lastPlace = 0;

/**
 * @template {"log.decision" | "log.override"} M
 * @param {M} method
 * @param {Calls[M][0]} params
 */
export function post(method, params) {
  // The clock may have been put back since an entry that still waits was made.
  const waiting = waitingKeys().map(key => parseInt(key.slice(prefix().length)) || 0);
  lastPlace = Math.max(Date.now(), Math.max(lastPlace, ...waiting) + 1);
  const key = `${prefix()}${lastPlace}.${params.id}`;
  const entry = JSON.stringify({ method, params });
  try {
    localStorage.setItem(key, entry);
  } catch {
    unstored.set(key, entry);
  }
  for (const oldest of waitingKeys().slice(0, -MOST_ENTRIES)) remove(oldest);
  sendOutbox();
}

export async function sendOutbox() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  try {
    for (let key; presence.server && (key = waitingKeys()[0]);) {
      await send(localStorage.getItem(key) ?? unstored.get(key) ?? "");
      remove(key);
    }
  } catch {
    retry = window.setTimeout(sendOutbox, RETRY_MS);
  } finally {
    sending = false;
  }
}

/**
 * Throws if the entry is worth another try.
 * @param {string} entry
 */
async function send(entry) {
  try {
    const { method, params } = JSON.parse(entry);
    await request(method, params);
  } catch (error) {
    if (PASSING.some(code => code === codeOf(error))) throw error;
    report(error);
  }
}

/** @param {string} key */
function remove(key) {
  localStorage.removeItem(key);
  unstored.delete(key);
}
