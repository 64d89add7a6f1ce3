/** dnd5e 6 hides the message of a save, and sums it up in the card that it was rolled from. */

import { escapeHTML, fromMarkup } from "../foundry/utils.mjs";

/** `system.origin` is stored as an id, and read as the message itself. */
export function prepareSystem(message) {
  const { system, type } = message;
  const originId = system.origin;
  Object.defineProperty(system, "origin", { get: () => game.messages.get(originId) ?? null });
  if (type === "save") system.summaryTemplate = "save-summary.hbs";
  if (type !== "usage") return;
  let outcomes;
  Object.defineProperties(system, {
    rendersSummaries: { value: true },
    // The card works out who saved once, and keeps that until it is told to forget it.
    outcomes: { get: () => (outcomes ??= outcomesOf(message)) },
    onDescendentRefresh: {
      async value(descendent) {
        if (descendent.type !== system.activity.type) return;
        outcomes = undefined;
        await Promise.all(message.getAssociatedRolls("damage").map(damage => ui.chat.updateMessage(damage)));
      },
    },
  });
}

function outcomesOf(card) {
  const outcomes = new Map();
  for (const save of card.getAssociatedRolls(card.system.activity.type)) {
    const uuid = save.getAssociatedToken()?.uuid;
    if (uuid && save.rolls.length) outcomes.set(uuid, save.rolls[0].isSuccess ? "success" : "failure");
  }
  return outcomes;
}

export async function refreshOrigin(message) {
  const { origin } = message.system;
  if (!origin) return;
  await origin.system.onDescendentRefresh?.(message);
  await ui.chat.updateMessage(origin);
}

/** No hook fires for a summary. A module meets it only as a part of the card that holds it. */
export function drawSummaries(message, html) {
  const { summaryTemplate, origin, rendersSummaries } = message.system;
  if (summaryTemplate && origin?.system.rendersSummaries) html.hidden = true;
  if (!rendersSummaries) return;
  const saves = message.getAssociatedRolls().filter(save => save.visible && save.system.summaryTemplate);
  html.querySelector(".message-content").append(...saves.map(summaryOf));
}

function summaryOf(save) {
  const [roll] = save.rolls;
  const token = save.getAssociatedToken();
  const result = save.isContentVisible
    ? `<div class="dice-total ${roll.isSuccess ? "success" : "failure"}">${roll.total}</div>`
    : "???";
  return fromMarkup(`
    <div class="card-summary" data-message-id="${save.id}" data-target-uuid="${token?.uuid ?? ""}">
      <section class="save-summary">${escapeHTML(token?.name ?? "")}${result}</section>
    </div>`);
}

/** The tray halves the damage of those who saved, going by the outcomes that the spell's card has kept. */
export function damageTray(message) {
  const rows = Array.from(
    message.system.origin?.system.outcomes ?? [],
    ([uuid, outcome]) => `<li data-target-uuid="${uuid}">${outcome === "success" ? "half" : "full"}</li>`,
  );
  return fromMarkup(`<damage-application><ul>${rows.join("")}</ul></damage-application>`);
}
