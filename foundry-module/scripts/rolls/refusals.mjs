import { keepDegree } from "../cover/kept.mjs";
import { targetedTokens } from "../dnd5e/tokens.mjs";
import { t } from "../portable/words.mjs";
import { logDecision } from "./log.mjs";
import { rememberRefusal } from "./retries.mjs";

/** @import { Check } from "./check.mjs" */

/**
 * Tell the roller and the GMs that targets are in total cover, in a message from which a GM can allow the roll.
 * @param {Check[]} checks
 * @param {() => unknown} [retry]
 * @param {{isDropped?: boolean}} [more]  For their notes.
 */
export async function refuse(checks, retry, more) {
  const notes = checks.map(check => check.note({ blocked: true, ...more }));
  for (const check of checks) rememberRefusal(check, retry);
  const message = await ChatMessage.create({
    content: t(checks[0].area ? "Card.leftOut" : "Card.refused"),
    speaker: { alias: "Oslona" },
    whisper: game.users.filter(user => user.isGM || user.isSelf).map(user => user.id),
    flags: { oslona: { notes: Object.fromEntries(notes.map(note => [note.id, note])) } },
  });
  checks.forEach((check, index) => logDecision(check, notes[index], { message }));
  // A GM may have chosen total cover in their own dialog, and asked to keep it.
  for (const { id, pair, change } of checks) if (change?.keep) await keepDegree(pair, change.degree, id);
  return message;
}

/**
 * A retry that holds only while the user's targets are the same as now.
 * @param {() => unknown} retry
 * @param {TokenDocument[]} [ignored]  These may come and go.
 */
export function whileTargeted(retry, ignored = []) {
  const targets = () =>
    targetedTokens()
      .filter(token => !ignored.includes(token))
      .map(token => token.uuid)
      .sort()
      .join();
  const then = targets();
  return () => targets() === then && retry();
}
