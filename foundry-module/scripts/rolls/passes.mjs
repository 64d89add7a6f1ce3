/**
 * "Allow anyway" gives a pass for one more try of a refused roll. The pass is in the GM's ledger. The roller cannot
 * write there, so they mark it as spent on the card of the refusal, and a GM's tab then copies that mark. A pass
 * lapses when either token moves, or when the cover that it answered has changed.
 */

import { keptFor } from "../cover/kept.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { isSamePair, ledger, placesOf } from "../shared/ledger.mjs";

/** @import { Entry, Pair } from "../shared/ledger.mjs" */
/** @import { Outcome } from "../shared/protocol.mjs" */
/** @import { Change, Note } from "./notes.mjs" */

/** @type {Set<string>} The passes that this tab has spent, since a second roll may start before the mark is stored. */
const spentHere = new Set();

/**
 * Returns what has become of a pass, or nothing if the GM has given none or has taken it back.
 * @param {string} refusal  The id of the refused decision, which is that of its pass too.
 * @param {Entry | undefined} [entry]
 * @returns {"open" | "spent" | "lapsed" | "outdated" | "joined" | undefined}
 */
export function stateOfPass(refusal, entry = ledger().entries[refusal]) {
  if (!entry?.pass) return undefined;
  const { pair, places, spent } = entry.pass;
  const card = game.messages.get(entry.pass.card);
  if (entry.allowed && castOf(refusal)) return "joined";
  if (spent || spentHere.has(refusal) || card?.getFlag("oslona", "spent")?.[refusal]) return "spent";
  if (!entry.allowed) return undefined;
  if (entry.pass.isOutdated) return "outdated";
  return card && places === placesOf(pair) ? "open" : "lapsed";
}

/**
 * Returns the note of the refusal that a pass answers, unless its card has been deleted.
 * @param {string} pass
 * @returns {Note | undefined}
 */
export function refusalBehind(pass) {
  return game.messages.get(ledger().entries[pass]?.pass?.card ?? "")?.getFlag("oslona", "notes")?.[pass];
}

/**
 * Returns the card of the cast that a refused target was dropped from, and which its pass lets it join.
 * @param {string} pass
 */
export function castOf(pass) {
  const note = refusalBehind(pass);
  if (!note?.isDropped) return undefined;
  return game.messages.contents.find(card => card.getFlag("oslona", "allowed")?.[note.target] === pass);
}

/**
 * Whether the cover that a pass answered has changed: it is no longer total, or something else now gives it.
 * @param {string} pass
 * @param {Outcome} now
 */
export function isOutdated(pass, now) {
  const [then, pair] = [refusalBehind(pass)?.outcome, ledger().entries[pass]?.pass?.pair];
  // The GM's own word may have refused the roll, or have been kept along with the pass.
  if (!then?.blocked || !pair || keptFor(pair)?.decision === pass) return false;
  const [before, after] = [then, now].map(it => it.obstacles.filter(({ token }) => !token).map(({ kind }) => kind));
  return now.degree !== "total" || (before.length > 0 && !before.some(kind => after.includes(kind)));
}

/**
 * Returns the passes that this user may spend on a pair, each with its card, the newest first.
 * @param {Pair} pair
 */
export function openPasses(pair) {
  return Object.entries(ledger().entries)
    .sort(([, one], [, other]) => other.time - one.time)
    .flatMap(([id, entry]) => {
      const card = entry.pass && isSamePair(entry.pass.pair, pair) && game.messages.get(entry.pass.card);
      return card && card.isOwner && stateOfPass(id, entry) === "open" ? [{ id, card }] : [];
    });
}

/**
 * Returns the degree that a pass lets a roll through with, as the GM last set it.
 * @param {string | undefined} pass
 * @param {TokenDocument} target
 * @returns {Change | undefined}
 */
export function grantedChange(pass, target) {
  const entry = ledger().entries[pass ?? ""];
  if (!entry?.allowed || entry.pass?.pair.target !== idOf(target)) return undefined;
  return { degree: entry.degree, allowed: true, passId: pass };
}

/**
 * A roll that was refused twice and allowed twice still goes through once, so it spends all of the pair's passes.
 * @param {{pair: Pair, outcome: Outcome | null}} check
 */
export function spendPasses({ pair, outcome }) {
  const used = openPasses(pair).filter(({ id }) => !outcome || !isOutdated(id, outcome));
  const marks = used.map(({ id, card }) => {
    spentHere.add(id);
    return card.setFlag("oslona", "spent", { [id]: true });
  });
  return Promise.all(marks);
}
