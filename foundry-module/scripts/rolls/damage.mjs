/** Whether damage may have followed a roll. Time is told by chat messages, because the clients' clocks differ. */

/** @type {Map<string, number>} By actor: the time of the newest message when its hit points last changed. */
const hurt = new Map();
/** This tab saw nothing of what followed older messages. */
let watchingSince = 0;

const newestMessageTime = () => game.messages.contents.at(-1)?.timestamp ?? 0;

export function watchDamage() {
  watchingSince = newestMessageTime();
}

/**
 * @param {Actor} actor
 * @param {object} changed
 */
export function noticeDamage(actor, changed) {
  if (foundry.utils.hasProperty(changed, "system.attributes.hp")) hurt.set(actor.uuid, newestMessageTime());
}

/**
 * @param {ChatMessage} message
 * @param {TokenDocument | undefined} token
 */
export function mayBeHurtSince(message, token) {
  return (message.timestamp ?? 0) <= Math.max(watchingSince, hurt.get(token?.actor?.uuid ?? "") ?? 0);
}
