import { operate } from "./server.mjs";

/** World settings go to every client, and only a GM sets them. Client settings stay in this browser's storage. */
export class Settings {
  settings = new Map();
  menus = new Map();

  constructor(world) {
    this.world = world;
    this.storage = new Map([["world", { getItem: name => world[name] ?? null }]]);
  }

  register(scope, key, config) {
    this.settings.set(`${scope}.${key}`, config);
  }
  registerMenu(scope, key, config) {
    this.menus.set(`${scope}.${key}`, config);
  }

  #config(name) {
    if (!this.settings.has(name)) throw new Error(`"${name}" is not a registered game setting`);
    return this.settings.get(name);
  }

  get(scope, key) {
    const name = `${scope}.${key}`;
    const config = this.#config(name);
    return (config.scope === "client" ? JSON.parse(localStorage.getItem(name)) : this.world[name]) ?? config.default;
  }

  async set(scope, key, value) {
    const name = `${scope}.${key}`;
    const config = this.#config(name);
    if (config.scope === "client") {
      localStorage.setItem(name, JSON.stringify(value));
      config.onChange?.(value);
    } else if (game.user.isGM) await operate({ action: "set", name, value });
    else throw new Error(`${game.user.name} may not set ${name}`);
  }

  apply({ name, value }, hooks) {
    this.world[name] = value;
    if (!hooks) return;
    this.settings.get(name)?.onChange?.(value);
    Hooks.callAll("updateSetting", { key: name, value });
  }
}
