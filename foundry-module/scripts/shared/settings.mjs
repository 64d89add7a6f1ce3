import { DEFAULT_ADDRESS } from "./bridge-address.mjs";
import { Signal } from "./signal.mjs";

/** @import { Settings } from "./protocol.mjs" */

export const rulesChanged = new Signal();
export const tableChanged = new Signal();

/** The world's house rules. The first choice is the default. */
const CHOICES = /** @type {const} */ ([
  ["mode", ["apply", "advise"]],
  ["method", ["body", "corners"]],
  ["creatures", ["always", "not_allies", "not_melee", "never"]],
  ["areas", ["reach", "book"]],
]);

export function registerSettings() {
  /** @param {string} key */
  const shown = key => ({
    name: `OSLONA.Setting.${key}.name`,
    hint: `OSLONA.Setting.${key}.hint`,
    config: true,
    onChange: () => rulesChanged.send(),
  });
  for (const [key, values] of CHOICES) {
    // The methods are among the terms of cover, because the review page offers them too.
    const group = key === "method" ? "method" : `Setting.${key}`;
    const choices = Object.fromEntries(values.map(value => [value, `OSLONA.${group}.${value}`]));
    game.settings.register("oslona", key, { ...shown(key), scope: "world", type: String, choices, default: values[0] });
  }
  game.settings.register("oslona", "badges", { ...shown("badges"), scope: "client", type: Boolean, default: true });
  // A tool on the canvas switches this one.
  game.settings.register("oslona", "showTagged", {
    scope: "world",
    config: false,
    type: Boolean,
    default: false,
    onChange: () => rulesChanged.send(),
  });
  game.settings.register("oslona", "table", {
    scope: "world",
    config: false,
    type: String,
    default: "",
    onChange: () => tableChanged.send(),
  });
  // The code and the token are secrets, and the client scope is the only one that stays in this browser.
  game.settings.register("oslona", "code", { scope: "client", config: false, type: String, default: "" });
  game.settings.register("oslona", "token", { scope: "client", config: false, type: String, default: "" });
  game.settings.register("oslona", "address", {
    scope: "client",
    config: false,
    type: String,
    default: DEFAULT_ADDRESS,
  });
  for (const key of /** @type {const} */ (["reasons", "stealth", "moves"]))
    game.settings.register("oslona", key, {
      scope: "client",
      config: false,
      type: /** @type {any} */ (Object),
      default: {},
    });
  game.settings.register("oslona", "greeted", { scope: "client", config: false, type: Boolean, default: false });
}

export function worldSettings() {
  return /** @type {Settings} */ ({
    method: game.settings.get("oslona", "method"),
    creatures: game.settings.get("oslona", "creatures"),
    areas: game.settings.get("oslona", "areas"),
  });
}

export function showsTagged() {
  return game.settings.get("oslona", "showTagged");
}

export function advisesOnly() {
  return game.settings.get("oslona", "mode") === "advise";
}
