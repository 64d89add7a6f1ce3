/** The targets of an attack in its chat message. dnd5e 6 moved them and changed their shape. */

/** @import { Actor5e, Row } from "./types.mjs" */

/** An AC that only a critical hit reaches. A null AC would be scored as a hit on 5.x. */
export const OUT_OF_REACH = 999;

/**
 * @param {object | undefined} message  A chat message, or the data for one.
 * @returns {{path: string, rows: Row[]} | undefined}
 */
export function findRows(message) {
  for (const path of ["system.targets", "flags.dnd5e.targets"]) {
    const rows = foundry.utils.getProperty(message ?? {}, path);
    if (Array.isArray(rows)) return { path, rows };
  }
  return undefined;
}

/**
 * @param {Row} row
 * @param {TokenDocument} token
 */
export function isRowOf(row, token) {
  return row.token ? row.token === token.uuid : (row.uuid ?? row.actor) === token.actor?.uuid;
}

/**
 * @param {{name: string, img?: string | null, actor: string, token: string}} target  With the uuids of both.
 * @param {string} path  As from `findRows`.
 * @returns {Row}
 */
export function newRow({ name, img, actor, token }, path) {
  return {
    name,
    img: img ?? CONST.DEFAULT_TOKEN,
    ac: null,
    ...(path === "system.targets" ? { actor, token } : { uuid: actor }),
  };
}

/**
 * Returns the rows of these tokens, with a new one for each that has none.
 * @param {TokenDocument[]} tokens
 * @param {{path: string, rows: Row[]}} found  As from `findRows`.
 */
export function rowsFor(tokens, { path, rows }) {
  /** @type {Row[]} */
  const own = [];
  for (const token of tokens) {
    const { name, actor } = token;
    if (!actor || own.some(row => isRowOf(row, token))) continue;
    const target = { name, img: actor.img, actor: String(actor.uuid), token: String(token.uuid) };
    own.push(rows.find(row => isRowOf(row, token)) ?? newRow(target, path));
  }
  return own;
}

/**
 * An AC taken apart: with a bonus from cover it is `max(floor, bare + bonus)`.
 * @typedef {{bare: number, floor: number, included: number}} Armor
 */

/**
 * @param {Pick<Row, "ac">} row  Its AC may hold other modules' edits, which are kept.
 * @param {Actor5e | null} actor
 * @returns {Armor | null} Null if the target has no AC.
 */
export function armorOf(row, actor) {
  const ac = actor?.system.attributes?.ac;
  const shown = row.ac ?? ac?.value;
  if (!ac || typeof shown !== "number") return null;
  if (ac.calc === "flat" || typeof ac.override === "number") return { bare: shown, floor: 0, included: 0 };
  const included = ac.cover ?? 0;
  if (!ac.min) return { bare: shown - included, floor: 0, included };
  const edits = shown - (ac.value ?? shown);
  return { bare: (ac.base ?? 0) + (ac.shield ?? 0) + (ac.bonus ?? 0) + edits, floor: ac.min + edits, included };
}
