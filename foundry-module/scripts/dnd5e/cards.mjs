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
