import { HOOKS } from "./hooks.mjs";
import { guarded } from "./shared/guard.mjs";

for (const { names, listener } of HOOKS) {
  // A listener that returned false would veto what the hook announces.
  for (const name of names) Hooks.on(name, (/** @type {unknown[]} */ ...args) => void guarded(() => listener(...args)));
}
