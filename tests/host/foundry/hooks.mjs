const listeners = new Map();
let lastId = 0;

function run(listener, args) {
  try {
    return listener(...args);
  } catch (error) {
    console.error(error);
    return undefined;
  }
}

/** No listener is awaited, and only a literal false vetoes. */
export const Hooks = {
  on(name, listener) {
    if (!listeners.has(name)) listeners.set(name, new Map());
    listeners.get(name).set(++lastId, listener);
    return lastId;
  },
  once(name, listener) {
    const id = Hooks.on(name, (...args) => {
      Hooks.off(name, id);
      return listener(...args);
    });
    return id;
  },
  off(name, id) {
    listeners.get(name)?.delete(id);
  },
  /** A module that wants to await its listeners calls them from here. */
  get events() {
    return Object.fromEntries([...listeners].map(([name, own]) => [name, [...own].map(([id, fn]) => ({ id, fn }))]));
  },
  call(name, ...args) {
    return [...(listeners.get(name)?.values() ?? [])].every(listener => run(listener, args) !== false);
  },
  callAll(name, ...args) {
    for (const listener of [...(listeners.get(name)?.values() ?? [])]) run(listener, args);
  },
};
