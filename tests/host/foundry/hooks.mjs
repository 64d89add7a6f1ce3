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
  off(name, id) {
    listeners.get(name)?.delete(id);
  },
  call(name, ...args) {
    return [...(listeners.get(name)?.values() ?? [])].every(listener => run(listener, args) !== false);
  },
  callAll(name, ...args) {
    for (const listener of [...(listeners.get(name)?.values() ?? [])]) run(listener, args);
  },
};
