/** Keeps decisions, overrides and reasons in this browser until the bridge has stored them. */

import { codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { t } from "../portable/words.mjs";
import { guarded, report } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { Code } from "../shared/protocol.mjs";
import { presence } from "./presence.mjs";
import { request } from "./relay.mjs";

/** @import { Calls } from "../shared/protocol.mjs" */

/** Foundry's own settings share the browser's storage, so this many characters of it are left free for them. */
const SPARE_CHARACTERS = 1_000_000;
/** So few entries crowd nothing out, and are stored without the slow test for room. */
const FEW_ENTRIES = 100;
const RETRY_MS = 3000;
/** Any other failure would come again, and hold up everything behind it. */
const PASSING = [UNREACHABLE, Code.LOG_FAILED, Code.LIMIT];

/** A player's decision reaches the log a moment after its card reaches the others. */
const WAITS_FOR_THE_LOG_MS = [100, 400, 1000, 2000, 4000];

/** @type {Map<string, string>} The entries for which the storage had no room. They last as long as the tab. */
const unstored = new Map();
/** @type {Set<string>} The warnings that this tab has given. */
const told = new Set();
let lastPlace = 0;
let sending = false;
let retry = 0;

/** An entry has a key of its own, so that two tabs cannot overwrite each other's. */
const prefix = () => `oslona.outbox.${game.world.id}.${game.user.id}.`;

/** Returns the keys of what is waiting, oldest first. */
export function waitingKeys() {
  const start = prefix();
  return [...Object.keys(localStorage).filter(key => key.startsWith(start)), ...unstored.keys()].sort();
}

/**
 * @template {"log.decision" | "log.override" | "log.reason"} M
 * @param {M} method
 * @param {Calls[M][0]} params
 */
export function post(method, params) {
  const waiting = waitingKeys();
  // The clock may have been put back since an entry that still waits was made.
  const newest = parseInt(waiting.at(-1)?.slice(prefix().length) ?? "") || 0;
  lastPlace = Math.max(Date.now(), lastPlace + 1, newest + 1);
  const key = `${prefix()}${lastPlace}.${params.id}`;
  const entry = JSON.stringify({ method, params });
  try {
    // No browser says how much room it has left, so the entry is first stored with the spare room on its end.
    if (waiting.length >= FEW_ENTRIES) localStorage.setItem(key, entry + " ".repeat(SPARE_CHARACTERS));
    localStorage.setItem(key, entry);
  } catch {
    unstored.set(key, entry);
  }
  sendOutbox();
}

/** Hands over all that waits, in order, and warns if what is left would be lost with this tab. */
export async function sendOutbox() {
  if (sending) return;
  sending = true;
  clearTimeout(retry);
  try {
    for (let keys; presence.server && (keys = waitingKeys()).length;) {
      for (const key of keys) await send(key);
    }
  } catch {
    retry = window.setTimeout(sendOutbox, RETRY_MS);
  } finally {
    sending = false;
  }
  if (unstored.size) tellGM("Notice.outboxFull");
}

/**
 * Makes a call about a decision, and makes it again for a while if the log lacks that.
 * @template T
 * @param {() => Promise<T>} ask
 */
export async function onceLogged(ask) {
  for (const wait of WAITS_FOR_THE_LOG_MS) {
    try {
      return await ask();
    } catch (error) {
      if (codeOf(error) !== Code.NOT_FOUND) throw error;
      await new Promise(resolve => setTimeout(resolve, wait));
    }
  }
  return ask();
}

/**
 * Removes an entry once it is stored, or can never be. Throws if it is worth another try.
 * @param {string} key
 */
async function send(key) {
  const entry = localStorage.getItem(key) ?? unstored.get(key);
  // Another tab has sent it meanwhile.
  if (entry === undefined) return;
  try {
    const { method, params } = JSON.parse(entry);
    await request(method, params);
  } catch (error) {
    if (PASSING.some(code => code === codeOf(error))) throw error;
    report(error);
    tellGM("Notice.notLogged");
  }
  localStorage.removeItem(key);
  unstored.delete(key);
}

/**
 * Gives a warning once. A player's is a whisper, which waits for a GM who is away.
 * @param {string} key
 */
function tellGM(key) {
  if (told.has(key)) return;
  told.add(key);
  const values = { name: game.user.name };
  if (game.user.isGM) return notify("warn", key, values);
  const content = foundry.utils.escapeHTML(t(key, values));
  const whisper = game.users.filter(user => user.isGM).map(user => user.id);
  guarded(() => ChatMessage.create({ content, speaker: { alias: "Oslona" }, whisper }));
}
