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

export function mergeObject(original, other = {}, { inplace = true } = {}) {
  const merged = inplace ? original : deepClone(original);
  for (const [key, value] of Object.entries(expandObject(other))) {
    merged[key] = isPlain(value) && isPlain(merged[key]) ? mergeObject(merged[key], value) : value;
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
