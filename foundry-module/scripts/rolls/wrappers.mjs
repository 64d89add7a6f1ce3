/** dnd5e awaits none of its hooks, so the places where a roll can wait for the bridge are wrapped instead. */

import { AIMED_TYPES } from "../dnd5e/aim.mjs";
import { isActive } from "../dnd5e/neighbours.mjs";
import { aroundConfigure } from "./process.mjs";
import { aroundUse } from "./use.mjs";

/** @type {Map<string, boolean>} Whether each method was found, for the self-test. */
export const wrappedMethods = new Map();

export function installWrappers() {
  wrap("CONFIG.Dice.D20Roll", "buildConfigure", aroundConfigure);
  for (const type of AIMED_TYPES) wrap(`CONFIG.DND5E.activityTypes.${type}.documentClass.prototype`, "use", aroundUse);
}

/**
 * @param {string} path
 * @param {string} name
 * @param {(this: any, wrapped: (...args: any[]) => any, ...args: any[]) => unknown} wrapper
 */
function wrap(path, name, wrapper) {
  const owner = path.split(".").reduce((/** @type {any} */ object, key) => object?.[key], globalThis);
  const original = owner?.[name];
  wrappedMethods.set(`${path}.${name}`, typeof original === "function");
  if (typeof original !== "function") return;
  if (isActive("lib-wrapper")) {
    libWrapper.register("oslona", `${path}.${name}`, wrapper, "MIXED");
    return;
  }
  owner[name] = function (/** @type {unknown[]} */ ...args) {
    return wrapper.call(this, original.bind(this), ...args);
  };
}
