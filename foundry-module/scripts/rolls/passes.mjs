/**
 * "Allow anyway" gives a pass for one more try of a refused roll. The pass is in the GM's ledger. The roller cannot
 * write there, so they mark it as spent on the card of the refusal, and a GM's tab then copies that mark.
 */

import { idOf } from "../dnd5e/tokens.mjs";
import { isSamePair, ledger, placesOf } from "../shared/ledger.mjs";

/** @import { Entry, Pair } from "../shared/ledger.mjs" */
/** @import { Change } from "./notes.mjs" */

/** @type {Set<string>} The passes that this tab has spent, since a second roll may start before the mark is stored. */
const spentHere = new Set();

/**
 * Returns what has become of a pass, or nothing if the GM has given none or has taken it back.
 * @param {string} refusal  The id of the refused decision, which is that of its pass too.
 * @param {Entry | undefined} [entry]
 * @returns {"open" | "spent" | "lapsed" | undefined}
 */
export function stateOfPass(refusal, entry = ledger().entries[refusal]) {
  if (!entry?.pass) return undefined;
  const { pair, places, spent } = entry.pass;
  const card = game.messages.get(entry.pass.card);
  if (spent || spentHere.has(refusal) || card?.getFlag("oslona", "spent")?.[refusal]) return "spent";
  if (!entry.allowed) return undefined;
  return card && places === placesOf(pair) ? "open" : "lapsed";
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
 * @param {Pair} pair
 */
export function spendPasses(pair) {
  const marks = openPasses(pair).map(({ id, card }) => {
    spentHere.add(id);
    return card.setFlag("oslona", "spent", { [id]: true });
  });
  return Promise.all(marks);
}
