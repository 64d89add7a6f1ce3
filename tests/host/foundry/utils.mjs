const isPlain = value => value?.constructor === Object;

export class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  [Symbol.iterator]() {
    return this.values();
  }
  find(test) {
    return this.contents.find(test);
  }
  filter(test) {
    return this.contents.filter(test);
  }
  map(change) {
    return this.contents.map(change);
  }
  some(test) {
    return this.contents.some(test);
  }
  getName(name) {
    return this.find(entry => entry.name === name);
  }
}

/** Only plain objects and arrays are copied. */
export function deepClone(value) {
  if (Array.isArray(value)) return value.map(deepClone);
  return isPlain(value)
    ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, deepClone(part)]))
    : value;
}

export const getProperty = (object, path) => path.split(".").reduce((part, key) => part?.[key], object);

export const hasProperty = (object, path) => getProperty(object, path) !== undefined;

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((part, key) => (part[key] ??= {}), object)[last] = value;
}

export function expandObject(object) {
  const expanded = {};
  for (const [path, value] of Object.entries(object))
    setProperty(expanded, path, isPlain(value) ? expandObject(value) : value);
  return expanded;
}

/** What Foundry 14 calls `_del`. It travels to the server as it is. */
export const DELETION = Object.freeze({ operator: "ForcedDeletion" });

/**
 * Objects are merged, and lists replaced. An update deletes a key by `-=key` before Foundry 14, and by `_del` from then
 * on. Each version stores the other's way as an ordinary value.
 */
export function mergeObject(original, other = {}, { inplace = true, performDeletions = false } = {}) {
  const merged = inplace ? original : deepClone(original);
  const hasOperators = game.release.generation >= 14;
  for (const [key, value] of Object.entries(expandObject(other))) {
    if (performDeletions && (hasOperators ? value?.operator === DELETION.operator : key.startsWith("-="))) {
      delete merged[key.replace(/^-=/, "")];
    } else if (!isPlain(value)) merged[key] = value;
    else merged[key] = mergeObject(isPlain(merged[key]) ? merged[key] : {}, value, { performDeletions });
  }
  return merged;
}

export function randomID() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => (byte % 36).toString(36)).join("");
}

export const escapeHTML = text => String(text).replace(/[&<>"']/g, sign => `&#${sign.charCodeAt(0)};`);

export function fromMarkup(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup.trim();
  return template.content.firstElementChild;
}
