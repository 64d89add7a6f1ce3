/** The GM changes a ruling after the roll, and the hit or the save is scored again. */

import { keepDegree, keptFor, releaseDegree } from "../cover/kept.mjs";
import { findRows, isRowOf, newRow, OUT_OF_REACH } from "../dnd5e/rows.mjs";
import { hitPointsOf, idOf, tokenAt } from "../dnd5e/tokens.mjs";
import { editLedger, pairOf, placesOf } from "../shared/ledger.mjs";
import { notify } from "../shared/notices.mjs";
import { logChange } from "./log.mjs";
import { notesOf, publicPart, rollOf, rollsOf, withChange, writtenNotes } from "./notes.mjs";
import { acWith, dcWith } from "./scoring.mjs";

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
  const isRolled = !!rollOf(message, note);
  const token = tokenAt({ scene: note.scene, token: note.target });
  const changed = withChange(note, choice);
  const change = { ...choice, allowed: !changed.blocked && (note.blocked || !!note.change?.allowed) };
  const damaged = isRolled && mayBeHurt(note, token);
  logChange(note, change);
  await editLedger(({ entries }) => {
    const spent = entries[id]?.pass?.spent ?? false;
    const pass = isRolled ? undefined : { pair, card: idOf(message), places: placesOf(pair), spent };
    const time = Math.max(Date.now(), ...Object.values(entries).map(entry => (entry.time || 0) + 1));
    entries[id] = { ...publicPart(change), damaged, time, pass };
  });
  if (isRolled) await message.update(rescored(message, changed, token));
  else await overrideRollsOfPass(id, { degree: choice.degree });
  if (choice.keep ?? keptFor(pair)?.decision === id) await keepDegree(pair, choice.degree, id);
  else if (choice.keep === false) await releaseDegree(pair);
  if (damaged) notify("warn", "Card.damage");
}

/**
 * A note of version 0.1.0 does not say how many hit points the target had.
 * @param {Note} note
 * @param {TokenDocument | undefined} token
 */
function mayBeHurt({ hitPoints }, token) {
  return hitPoints === undefined || (hitPointsOf(token) ?? 0) < (hitPoints ?? 0);
}

/**
 * The last word on a refusal holds for the rolls that have already been made with its pass.
 * @param {string} pass
 * @param {Change} change
 */
async function overrideRollsOfPass(pass, change) {
  for (const message of game.messages) {
    const index = writtenNotes(message).findIndex(note => note.change?.passId === pass && note.id !== pass);
    if (index >= 0) await override(message, notesOf(message)[index], change);
  }
}

/**
 * Returns the update of a message that gives its roll and its list of targets the changed note's AC or DC.
 * @param {ChatMessage} message
 * @param {Note} note
 * @param {TokenDocument | undefined} token
 */
function rescored(message, note, token) {
  const { armor, save, bonus, blocked } = note;
  if (save) {
    const dc = dcWith(save, bonus);
    return dc === null ? {} : withTarget(message, note, dc);
  }
  if (!armor) return {};
  const ac = acWith(armor, bonus);
  const found = findRows(message.toObject());
  const others = found?.rows.filter(row => !token || !isRowOf(row, token)) ?? [];
  const isAlone = notesOf(message).length === 1 && (!token || !others.length);
  const update = isAlone ? withTarget(message, note, blocked ? OUT_OF_REACH : ac) : {};
  if (!found || !token?.actor) return update;
  const rows = found.rows.length > others.length ? found.rows : [...others, newRow(token, found.path)];
  return { ...update, [found.path]: blocked ? others : rows.map(row => (isRowOf(row, token) ? { ...row, ac } : row)) };
}

/**
 * @param {ChatMessage} message
 * @param {Note} note
 * @param {number} target
 */
function withTarget(message, note, target) {
  const rolls = rollsOf(message).map(roll => {
    const data = JSON.parse(JSON.stringify(roll));
    if (roll === rollOf(message, note)) data.options.target = data.terms[0].options.target = target;
    return JSON.stringify(data);
  });
  return { rolls };
}
