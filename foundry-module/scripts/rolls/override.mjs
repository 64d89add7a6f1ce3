/** The GM changes a ruling after the roll, and the hit or the save is scored again. */

import { keptFor, replaceKept } from "../cover/kept.mjs";
import { hitPointsOf, idOf, tokenAt } from "../dnd5e/tokens.mjs";
import { editLedger, ledger, nextTime, pairOf, placesOf } from "../shared/ledger.mjs";
import { notify } from "../shared/notices.mjs";
import { logChange } from "./log.mjs";
import { notesOf, publicPart, rollOf, withChange, writtenNotes } from "./notes.mjs";
import { castOf } from "./passes.mjs";
import { rescore, retarget } from "./rescoring.mjs";

/** @import { Change, Note } from "./notes.mjs" */

/**
 * Writes the GM's word into the ledger and the log, and brings the roll into line with it.
 * @param {ChatMessage} message
 * @param {Note} note
 * @param {Change} choice
 */
export async function override(message, note, choice) {
  const { id } = note;
  const pair = pairOf(note, note.action);
  const [time, places] = [nextTime(), placesOf(pair)];
  const isRolled = !!rollOf(message, note);
  const allowed = !withChange(note, choice).blocked && (note.blocked || !!note.change?.allowed);
  const change = { ...choice, allowed };
  const damaged = isRolled && mayBeHurt(note);
  const isKept = choice.keep ?? keptFor(pair)?.decision === id;
  logChange(note, change, time);
  await editLedger(copy => {
    const earlier = copy.entries[id];
    if (earlier?.time > time) return;
    const pass = isRolled ? undefined : { pair, card: idOf(message), places, spent: earlier?.pass?.spent ?? false };
    if (earlier?.time !== time) copy.entries[id] = { ...publicPart(change), damaged, time, pass };
    if (isKept) replaceKept(copy, pair, { pair, degree: choice.degree, decision: id, places });
    else if (choice.keep === false) replaceKept(copy, pair);
  });
  if (isRolled) await rescore(message);
  else await followPass(message, id, time);
  if (damaged) notify("warn", "Card.damage");
}

/**
 * A note of version 0.1.0 does not say how many hit points the target had. Of a deleted one, nothing more is learnt.
 * @param {Note} note
 */
function mayBeHurt({ scene, target, hitPoints, damaged = false }) {
  const token = tokenAt({ scene, token: target });
  if (!token) return damaged;
  return hitPoints === undefined || (hitPointsOf(token) ?? 0) < (hitPoints ?? 0);
}

/**
 * The last word on a refusal holds for the cast that its target was dropped from, and for the rolls that have already
 * been made with its pass.
 * @param {ChatMessage} refusal
 * @param {string} pass
 * @param {number} time  That of the word, which another GM's may have replaced since.
 */
async function followPass(refusal, pass, time) {
  const cast = castOf(pass);
  if (cast) await retarget(cast, refusal);
  for (const message of game.messages) {
    const index = writtenNotes(message).findIndex(note => note.change?.passId === pass && note.id !== pass);
    const entry = index < 0 ? undefined : ledger().entries[pass];
    if (entry?.time === time) await override(message, notesOf(message)[index], { degree: entry.degree });
  }
}
