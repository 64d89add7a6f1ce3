import { ChatMessage } from "../foundry/chat.mjs";
import { escapeHTML, expandObject, fromMarkup } from "../foundry/utils.mjs";
import { damageTray, drawSummaries, prepareSystem, refreshOrigin } from "./summaries.mjs";
import { aboutMessage, isSix } from "./version.mjs";

export class ChatMessage5e extends ChatMessage {
  getAssociatedActivity() {
    return fromUuidSync(aboutMessage(this).activity?.uuid);
  }

  getAssociatedToken() {
    return game.scenes.get(this.speaker.scene)?.tokens.get(this.speaker.token);
  }

  /** Returns the messages that were rolled from this card, or those of one type. */
  getAssociatedRolls(type) {
    return game.messages.filter(other => other.system.origin === this && (!type || other.type === type));
  }

  prepare() {
    super.prepare();
    if (isSix()) prepareSystem(this);
  }

  /** A change to a message's rolls or flags does not reach the card that it was rolled from. */
  onChange(action, details) {
    super.onChange(action, details);
    const isNoticed = action !== "update" || "system" in expandObject(details.changed);
    if (isSix() && details.hooks && isNoticed) refreshOrigin(this);
  }

  async renderHTML() {
    const html = await super.renderHTML();
    const [roll] = this.rolls;
    if (roll?.d20.options.target)
      html.querySelector(".dice-total")?.classList.add(roll.isSuccess ? "success" : "failure");
    if (roll) this.enrichTargets(html);
    if (this.type === "damage") html.querySelector(".message-content").append(damageTray(this));
    if (isSix() && game.settings.get("dnd5e", "chatCardSummary")) drawSummaries(this, html);
    html.addEventListener("click", event => {
      const action = event.target.closest("[data-action]")?.dataset.action;
      if (action) this.getAssociatedActivity().onChatAction(action, event, this);
    });
    Hooks.callAll("dnd5e.renderChatMessage", this, html);
    return html;
  }

  /** A null AC is a hit on 5, and a miss on 6 even for a critical. */
  enrichTargets(html) {
    const visibility = game.user.isGM ? "all" : game.settings.get("dnd5e", "attackRollVisibility");
    if (visibility === "none") return;
    const [roll] = this.rolls;
    const rows = (aboutMessage(this).targets ?? []).map(({ name, ac }) => {
      const isMiss = (isSix() && ac === null) || (!roll.isCritical && (roll.total < ac || roll.isFumble));
      const shown = visibility === "all" ? `<div class="ac">${ac ?? "∞"}</div>` : "";
      return `<li class="target ${isMiss ? "miss" : "hit"}"><div class="name">${escapeHTML(name)}</div>${shown}</li>`;
    });
    html.querySelector(".message-content").append(fromMarkup(`<ul class="evaluation">${rows.join("")}</ul>`));
  }
}
