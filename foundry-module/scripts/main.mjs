import { HOOKS } from "./hooks.mjs";
import { guarded } from "./shared/guard.mjs";

for (const { names, listener } of HOOKS) {
  // A listener that returned false would veto what the hook announces. Foundry awaits no listener, but midi-qol does.
  for (const name of names)
    Hooks.on(name, async (/** @type {unknown[]} */ ...args) => void (await guarded(() => listener(...args))));
}
