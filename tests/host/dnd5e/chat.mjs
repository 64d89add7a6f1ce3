import { ChatMessage } from "../foundry/chat.mjs";
import { escapeHTML, fromMarkup } from "../foundry/utils.mjs";
import { aboutMessage, isSix } from "./version.mjs";

export class ChatMessage5e extends ChatMessage {
  getAssociatedActivity() {
    return fromUuidSync(aboutMessage(this).activity?.uuid);
  }

  async renderHTML() {
    const html = await super.renderHTML();
    const [roll] = this.rolls;
    if (roll?.d20.options.target)
      html.querySelector(".dice-total")?.classList.add(roll.isSuccess ? "success" : "failure");
    if (roll) this.enrichTargets(html);
    html
      .querySelector("[data-action]")
      ?.addEventListener("click", event => this.getAssociatedActivity().onButton(event, this));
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
