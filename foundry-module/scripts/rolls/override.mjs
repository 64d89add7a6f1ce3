/** The GM changes a ruling after the roll, and the hit or the save is scored again. */

import { findRows, isRowOf, newRow, OUT_OF_REACH } from "../dnd5e/rows.mjs";
import { tokenAt } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../shared/palette.mjs";
import { notify } from "../shared/words.mjs";
import { mayBeHurtSince } from "./damage.mjs";
import { logChange } from "./log.mjs";
import { notesOf, publicPart, rollOf, rollsOf } from "./notes.mjs";
import { acWith, dcWith } from "./scoring.mjs";

/** @import { Change, Note } from "./notes.mjs" */

/** @type {Map<string, Change>} Refused rolls that this GM has allowed, by `pairOf`. */
const granted = new Map();

const pairOf = (/** @type {Note} */ note) => `${note.attacker}.${note.target}`;

/**
 * @param {ChatMessage} message
 * @param {Note} note
 * @param {Change} choice
 */
export async function override(message, note, choice) {
  const roll = rollOf(message, note);
  const token = tokenAt({ scene: note.scene, token: note.target });
  const blocked = choice.degree === "total" && (!note.save || !!choice.leftOut);
  const damaged = !!roll && mayBeHurtSince(message, token);
  const change = { ...choice, allowed: note.blocked && !blocked };
  const changed = { ...note, change: publicPart(change), blocked, damaged, bonus: DEGREES[choice.degree].bonus };
  const update = { [`flags.oslona.notes.${note.id}`]: changed, ...(roll && rescored(message, changed, token)) };
  logChange(note, change);
  if (!roll && change.allowed) granted.set(pairOf(note), publicPart(change));
  await message.update(update);
  if (damaged) notify("warn", "Card.damage");
}

/**
 * Log the leave that this GM gave on the player's roll that used it.
 * @param {ChatMessage} message
 */
export function logGrantedRolls(message) {
  for (const note of notesOf(message).filter(({ change }) => change?.allowed)) {
    const change = granted.get(pairOf(note));
    granted.delete(pairOf(note));
    if (change && !message.author?.isGM) logChange(note, change);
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
