import { PRESSED, PRESSED_WAIT_MS } from "../portable/views.mjs";

/** @import { Card, MessageConfig, RollProcess } from "./types.mjs" */

/**
 * The chat card that asked for a save. A save from a sheet, a journal or a macro has none.
 * @param {RollProcess} config
 * @param {MessageConfig} message
 * @returns {Card | undefined}
 */
export function sourceCard(config, message) {
  const data = foundry.utils.expandObject(message.data ?? {});
  // A detached chat window has an `Element` class of its own, so `instanceof` would fail there.
  const clicked = /** @type {Element | undefined} */ (config.event?.target)?.closest?.("[data-message-id]");
  const ids = [
    foundry.utils.getProperty(data, "system.origin"),
    foundry.utils.getProperty(data, "flags.dnd5e.originatingMessage"),
    config.midiOptions?.itemCardUuid?.split(".").at(-1),
    clicked?.getAttribute("data-message-id"),
  ];
  return ids.map(id => game.messages.get(String(id))).find(card => card !== undefined);
}

/**
 * dnd5e 6 hides the message of a save, and sums it up in the spell's card. Returns each such summary with its message.
 * @param {HTMLElement} html  A chat message's.
 * @returns {Array<{message: ChatMessage, html: HTMLElement}>}
 */
export function summariesIn(html) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (html.querySelectorAll(".card-summary[data-message-id]"))].flatMap(
    summary => {
      const message = game.messages.get(summary.dataset.messageId ?? "");
      return message ? [{ message, html: summary }] : [];
    },
  );
}

/**
 * Draws the card that a roll came from again. In dnd5e 6 that card remembers who saved, for the damage tray, and does
 * not notice that a roll has been scored again.
 * @param {ChatMessage} message
 */
export async function refreshOrigin(message) {
  /** @typedef {ChatMessage & {system: {onDescendentRefresh?: (roll: ChatMessage) => Promise<unknown>}}} Origin */
  const { origin } = /** @type {{origin?: Origin | null}} */ (message.system ?? {});
  if (!origin?.system) return;
  await handsOff();
  await origin.system.onDescendentRefresh?.(message);
  await redrawMessage(origin);
}

/** Returns what can be searched for a part of the chat. From Foundry 14 on, that may be in a window of its own. */
export const allWindows = () =>
  /** @type {{detached?: {querySelectorAll(selector: string): Element[]}}} */ (foundry.applications).detached ??
  document;

/** Foundry replaces a card whole, which would lose a click that is half made, close an open list, and move its neighbours. */
async function handsOff() {
  while (allWindows().querySelectorAll(`[data-message-id] :is(${PRESSED}, select:open)`).length)
    await new Promise(resolve => setTimeout(resolve, PRESSED_WAIT_MS));
}

/** @param {ChatMessage} message */
export async function redrawMessage(message) {
  await handsOff();
  return /** @type {{updateMessage?: (message: ChatMessage) => Promise<void>}} */ (ui.chat)?.updateMessage?.(message);
}
