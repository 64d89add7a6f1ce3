import { create, Document } from "./document.mjs";
import { escapeHTML, fromMarkup } from "./utils.mjs";

/** Every client gets every message, whispers too. It only hides them. */
export class ChatMessage extends Document {
  static defaults = { type: "base", content: "", rolls: [], whisper: [], speaker: {}, system: {}, blind: false };

  static async create(data) {
    const rolls = (data.rolls ?? []).map(roll => (typeof roll === "string" ? roll : JSON.stringify(roll)));
    const [message] = await create("ChatMessage", null, [{ ...data, rolls, author: game.user.id }]);
    return message;
  }

  static getSpeaker({ actor, token }) {
    const tokens = actor.getActiveTokens(false, true);
    token ??= actor.token ?? tokens.find(candidate => candidate.object.controlled) ?? tokens[0];
    return {
      scene: token?.parent.id ?? null,
      token: token?.id ?? null,
      actor: actor.id,
      alias: token?.name ?? actor.name,
    };
  }

  get visible() {
    return !this.whisper.length || this.isOwner || this.whisper.includes(game.user.id);
  }
  get isContentVisible() {
    return this.visible && (!this.blind || game.user.isGM);
  }

  testUserPermission(user) {
    return user.isGM || this.author === user;
  }

  prepare() {
    super.prepare();
    this.author = game.users.get(this._source.author);
    this.rolls = this._source.rolls.map(json => Roll.fromData(JSON.parse(json)));
  }

  onChange(action, { time }) {
    if (action === "create") this._source.timestamp = time;
  }

  afterHooks() {
    show(this);
  }

  async renderHTML() {
    const rolls = this.rolls.map(({ formula, total }) =>
      this.isContentVisible
        ? `<div class="dice-roll"><div class="dice-formula">${formula}</div><div class="dice-total">${total}</div></div>`
        : "???",
    );
    const html = fromMarkup(`
      <li class="chat-message message" data-message-id="${this.id}">
        <header class="message-header">${escapeHTML(this.speaker.alias ?? this.author.name)}</header>
        <div class="message-content">${escapeHTML(this.flavor ?? "")}${this.content}${rolls.join("")}</div>
      </li>`);
    html.addEventListener("contextmenu", event => {
      event.preventDefault();
      showMenu(html);
    });
    Hooks.callAll("renderChatMessageHTML", this, html, {});
    return html;
  }
}

const menuEntries = [];

/** Foundry 14 renamed the fields of an entry. */
function showMenu(item) {
  const isOld = game.release.generation < 14;
  const menu = fromMarkup('<nav id="context-menu"></nav>');
  for (const entry of menuEntries.filter(({ condition, visible }) => (isOld ? condition : visible)(item))) {
    const button = menu.appendChild(
      fromMarkup(`<button>${game.i18n.localize(isOld ? entry.name : entry.label)}</button>`),
    );
    button.onclick = event => {
      menu.remove();
      if (isOld) entry.callback(item);
      else entry.onClick(event, item);
    };
  }
  document.body.append(menu);
}

async function show(message) {
  if (!message.visible) return;
  const html = await message.renderHTML();
  const log = document.getElementById("chat");
  const old = log.querySelector(`.message[data-message-id="${message.id}"]`);
  if (old) old.replaceWith(html);
  else log.append(html);
  log.scrollTop = log.scrollHeight;
}

export const chatLog = { updateMessage: show };

export async function renderChatLog() {
  Hooks.callAll("getChatMessageContextOptions", {}, menuEntries);
  for (const message of game.messages) await show(message);
}
