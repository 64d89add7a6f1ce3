/** Brings a card's rolls and its list of targets into line with the ledger. */

import { findRows, newRow, OUT_OF_REACH } from "../dnd5e/rows.mjs";
import { actorOf, tokenAt } from "../dnd5e/tokens.mjs";
import { t } from "../portable/words.mjs";
import { notesIn, notesOf, rollsOf } from "./notes.mjs";
import { acWith, dcWith } from "./scoring.mjs";

/** @import { Row } from "../dnd5e/types.mjs" */
/** @import { Note } from "./notes.mjs" */

/**
 * Gives a roll the AC or DC of each note that the GM has changed.
 * @param {ChatMessage} message
 */
export function rescore(message) {
  return follow(message, message, written => {
    const notes = withLoneActor(written, findRows(message.toObject())?.rows ?? []);
    return { ...scoredRolls(message, notes), ...scoredRows(message, notes) };
  });
}

/**
 * An older note does not name its actor. If its token is gone too, a lone row is taken for its own.
 * @param {Note[]} notes
 * @param {Row[]} rows
 */
function withLoneActor(notes, rows) {
  if (notes.length !== 1 || rows.length !== 1) return notes;
  return [{ ...notes[0], actor: actorUuid(notes[0]) ?? rows[0].uuid }];
}

/**
 * Lists on a spell's card those of its dropped targets that the GM has allowed.
 * @param {ChatMessage} cast
 * @param {ChatMessage} refusal
 */
export function retarget(cast, refusal) {
  return follow(cast, refusal, notes =>
    withRows(cast, notes, ({ scene, target }, row) => {
      const token = tokenAt({ scene, token: target });
      return row.ac ?? (token && actorOf(token))?.system.attributes?.ac?.value ?? null;
    }),
  );
}

/**
 * Rolls and targets are written whole, so an update is made again if another GM has spoken while it was on its way.
 * @param {ChatMessage} message
 * @param {ChatMessage} source  The message that holds the notes.
 * @param {(notes: Note[]) => object} updateFor
 */
async function follow(message, source, updateFor) {
  for (let written; game.messages.has(message.id ?? "");) {
    const notes = notesOf(source);
    if (written === JSON.stringify(notes) || !notes.some(note => note.amended)) return;
    written = JSON.stringify(notes);
    await message.update(updateFor(notes));
  }
}

/**
 * @param {ChatMessage} message
 * @param {Note[]} notes
 */
function scoredRows(message, notes) {
  if (!notes.some(note => note.armor)) return {};
  return withRows(message, notes, ({ armor, bonus }, row) => (armor ? acWith(armor, bonus) : row.ac));
}

/**
 * Returns the update after which each changed note has its row, unless it is blocked.
 * @param {ChatMessage} message
 * @param {Note[]} notes
 * @param {(note: Note, row: Row) => number | null} acOf
 */
function withRows(message, notes, acOf) {
  const found = findRows(message.toObject());
  if (!found) return {};
  let { rows } = found;
  for (const [index, note] of notes.entries()) {
    if (!note.amended) continue;
    const own = rowOf(note, rows);
    const row = own ?? rowFor(note, index, found.path);
    if (note.blocked || !row) rows = rows.filter(it => it !== own);
    else rows = (own ? rows : [...rows, row]).map(it => (it === row ? { ...it, ac: acOf(note, it) } : it));
  }
  return { [found.path]: rows };
}

/**
 * A roll has a target number of its own if it is a save, or an attack on one creature.
 * @param {ChatMessage} message
 * @param {Note[]} notes
 */
function scoredRolls(message, notes) {
  const rows = findRows(message.toObject())?.rows ?? [];
  /** @param {Note} note */
  const numberOf = note => {
    const { save, armor, blocked, bonus } = note;
    if (save) return dcWith(save, bonus);
    const isAlone = notes.length === 1 && rows.every(row => row === rowOf(note, rows));
    return armor && isAlone ? (blocked ? OUT_OF_REACH : acWith(armor, bonus)) : null;
  };
  const rolls = rollsOf(message).map(roll => {
    const data = JSON.parse(JSON.stringify(roll));
    const note = notes.find(({ id, amended }) => amended && notesIn(roll).some(it => it.id === id));
    const target = note ? numberOf(note) : null;
    if (target !== null) data.options.target = data.terms[0].options.target = target;
    return JSON.stringify(data);
  });
  return { rolls };
}

/**
 * Returns the row of a note's target, though its token may have been deleted.
 * @param {Note} note
 * @param {Row[]} rows
 */
function rowOf(note, rows) {
  const [token, actor] = [tokenUuid(note), actorUuid(note)];
  // An older note does not name its actor, but the uuid of an unlinked one begins with its token's.
  const isOwn = (/** @type {string | undefined} */ uuid) => uuid === actor || !!uuid?.startsWith(`${token}.`);
  return rows.find(row => (row.token ? row.token === token : isOwn(row.uuid ?? row.actor)));
}

/**
 * Returns a new row for a note's target. A deleted one goes by its number, as it does in our part of the card.
 * @param {Note} note
 * @param {number} index
 * @param {string} path
 */
function rowFor(note, index, path) {
  const [token, actor] = [tokenAt({ scene: note.scene, token: note.target }), actorUuid(note)];
  const name = token?.name ?? t("Card.target", { number: index + 1 });
  return actor ? newRow({ name, img: token?.actor?.img, actor, token: tokenUuid(note) }, path) : undefined;
}

const tokenUuid = (/** @type {Note} */ { scene, target }) => `Scene.${scene}.Token.${target}`;
const actorUuid = (/** @type {Note} */ { actor, scene, target }) =>
  actor ?? tokenAt({ scene, token: target })?.actor?.uuid;
