/** `game`, `foundry`, `CONFIG` and the other globals. */

import { ApplicationV2, DialogV2 } from "./applications.mjs";
import { placeables } from "./canvas.mjs";
import { chatLog, ChatMessage } from "./chat.mjs";
import { Combatant } from "./combatant.mjs";
import { Roll, terms } from "./dice.mjs";
import { apply, build, COLLECTIONS, Document, fromUuidSync } from "./document.mjs";
import { schemas } from "./fields.mjs";
import { Hooks } from "./hooks.mjs";
import { notifications, renderPlayers } from "./interface.mjs";
import * as placed from "./scene.mjs";
import { handlers, socket } from "./server.mjs";
import { Settings } from "./settings.mjs";
import * as utils from "./utils.mjs";

const WORLD_DOCUMENTS = ["User", "Actor", "Scene", "ChatMessage", "Combat"];

class User extends Document {
  targets = new Set();
  get isGM() {
    return this.role >= 3;
  }
  get isSelf() {
    return this === game.user;
  }
  get character() {
    return game.actors.get(this._source.characterId) ?? null;
  }
  testUserPermission(user) {
    return user === this;
  }
}

class Combat extends Document {
  static embedded = ["Combatant"];

  get started() {
    return this.round > 0;
  }
  get scene() {
    return game.scenes.get(this.sceneId);
  }
  get combatant() {
    return { token: this.scene.tokens.get(this.order[this.turn]) };
  }
}

function translator({ lang, words }) {
  const has = key => typeof utils.getProperty(words, key) === "string";
  const localize = key => {
    if (!has(key) && key.startsWith("OSLONA.")) console.error(`No translation of ${key}`);
    return has(key) ? utils.getProperty(words, key) : key;
  };
  return {
    lang,
    has,
    localize,
    format: (key, data = {}) => localize(key).replace(/{(\w+)}/g, (_, name) => data[name]),
  };
}

/** Returns what Foundry keeps of the keyboard: the codes of the keys that are held. */
function keyboard() {
  const downKeys = new Set();
  addEventListener("keydown", ({ code }) => downKeys.add(code));
  addEventListener("keyup", ({ code }) => downKeys.delete(code));
  return { downKeys };
}

export function installCore({ start, fields }, userId, language) {
  Object.assign(schemas, fields);
  // Foundry puts smooth graphics in the place of PIXI's own.
  Object.assign(PIXI, { LegacyGraphics: PIXI.Graphics, Graphics: PIXI.smooth.SmoothGraphics });
  const generation = start.foundry;
  const classes = { ...placed, ChatMessage, Combat, Combatant, User };
  Set.prototype.first = function () {
    return [...this][0];
  };
  String.prototype.slugify = function () {
    return this.normalize("NFD")
      .toLowerCase()
      .trim()
      .replace(/[\s-]+/g, "-")
      .replace(/[^a-z0-9-]/g, "");
  };
  Object.assign(
    globalThis,
    { fromUuidSync, Hooks, Roll, ...(generation >= 14 && { _del: utils.DELETION }) },
    {
      CONFIG: {
        Dice: {},
        ...Object.fromEntries(Object.entries(classes).map(([name, documentClass]) => [name, { documentClass }])),
      },
      CONST: {
        DEFAULT_TOKEN: "icons/svg/mystery-man.svg",
        REGION_VISIBILITY: { LAYER: 0, GAMEMASTER: 1, ALWAYS: 2 },
        TOKEN_DISPLAY_MODES: { NONE: 0, CONTROL: 10, OWNER_HOVER: 20, HOVER: 30, OWNER: 40, ALWAYS: 50 },
        TOKEN_DISPOSITIONS: { SECRET: -2, HOSTILE: -1, NEUTRAL: 0, FRIENDLY: 1 },
      },
      foundry: {
        applications: { api: { ApplicationV2, DialogV2 } },
        canvas: { placeables },
        dice: { terms },
        utils: { ...utils },
      },
      game: {
        ready: false,
        release: { generation },
        version: `${generation} (test host)`,
        system: { id: "dnd5e", version: `${start.dnd5e} (test host)` },
        world: { id: start.id, title: start.id },
        modules: new utils.Collection(),
        settings: new Settings(start.settings),
        i18n: translator(language),
        clipboard: { copyPlainText: async text => (game.clipboard.text = text) },
        keyboard: keyboard(),
        socket,
        get user() {
          return game.users?.get(userId);
        },
        get combat() {
          return game.combats.contents.at(-1) ?? null;
        },
      },
      ui: { chat: chatLog, notifications },
    },
  );
}

/** The world's documents exist only after `init`. */
export function loadWorld({ start, operations, active }) {
  for (const name of WORLD_DOCUMENTS) game[COLLECTIONS[name]] = new utils.Collection();
  for (const name of WORLD_DOCUMENTS) {
    for (const source of start[COLLECTIONS[name]] ?? []) game[COLLECTIONS[name]].set(source._id, build(name, source));
  }
  for (const user of game.users) user.active = active.includes(user.id);
  Object.defineProperty(game.users, "activeGM", { get: () => game.users.find(it => it.active && it.isGM) ?? null });
  const operate = (operation, hooks) =>
    operation.action === "set" ? game.settings.apply(operation, hooks) : apply(operation, hooks);
  for (const operation of operations) operate(operation, false);
  handlers.operation = operation => operate(operation, true);
  handlers.presence = ({ user, active: isActive }) => {
    game.users.get(user).active = isActive;
    Hooks.callAll("userConnected", game.users.get(user), isActive);
    renderPlayers();
  };
}
