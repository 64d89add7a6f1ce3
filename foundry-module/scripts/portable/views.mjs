/**
 * Describing elements, and making the document match a description. An element that a new description still has is
 * kept, and with it a click that is under way, the focus, typed text and the scroll. Nothing is ever parsed, so users'
 * text stays text.
 */

/**
 * @typedef {object} View  The description of one element. Drawing the very same one again costs nothing.
 * @property {string} tag
 * @property {Attributes} attributes
 * @property {Child[]} children
 * @property {boolean} [isSvg]
 */

/**
 * A function listens to the event of its name, but `afterDraw` is given the element each time that it has been drawn.
 * An element is known again by its `data-key`, or else by its place among its siblings.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * A child that is left out keeps its place, and a list counts as one, so neither shifts its siblings. A node is put
 * there as it is.
 * @typedef {View | Node | string | null | undefined | false | ChildList} Child
 * @typedef {{[index: number]: Child, length: number}} ChildList
 */

/** These attributes say something else by being false than by being absent. */
const TWO_STATES = /^aria-(pressed|expanded|selected|checked)$/;

/** Nothing may be drawn while one of these is pressed, or it could move from under the pointer and lose its click. */
export const PRESSED = ":is(button, summary, a, [type=checkbox], [type=radio]):active";
/** Whoever waits for its release looks again after this long. */
export const PRESSED_WAIT_MS = 50;

/** @type {WeakMap<Node, {identity: string, view: View | string}>} How each node was last drawn. */
const drawn = new WeakMap();
/** @type {Array<() => unknown>} What waits for the end of the drawing that is under way. */
const followUps = [];
let isDrawing = false;
/** @type {WeakSet<EventTarget>} Fields that may show something other than their value, until the user leaves them. */
const unsettled = new WeakSet();
/** @type {(listen: () => unknown, event: Event) => unknown} */
let handle = listen => listen();

/** @param {typeof handle} handler  It is given every event, with the function that calls its listener. */
export function handleEventsWith(handler) {
  handle = handler;
}

/** @type {(tag: keyof HTMLElementTagNameMap, attributes?: Attributes, ...children: Child[]) => View} */
export const html = (tag, attributes = {}, ...children) => ({ tag, attributes, children });

/** @type {(tag: keyof SVGElementTagNameMap, attributes?: Attributes, ...children: Child[]) => View} */
export const svg = (tag, attributes = {}, ...children) => ({ tag, attributes, children, isSvg: true });

/** @type {(label: Child, click: (event: MouseEvent) => unknown, attributes?: Attributes) => View} */
export const button = (label, click, attributes) => html("button", { type: "button", click, ...attributes }, label);

/**
 * @param {Attributes} attributes
 * @param {Array<string[] | {label: string, options: string[][]}>} options  Each a value and its label, or a group.
 * @param {string | null | undefined} chosen
 */
export function select(attributes, options, chosen) {
  const option = (/** @type {string[]} */ [value, label]) =>
    html("option", { "data-key": value, value, selected: value === chosen }, label);
  const group = (/** @type {{label: string, options: string[][]}} */ { label, options }) =>
    options.length > 0 && html("optgroup", { "data-key": label, label }, options.map(option));
  return html("select", attributes, ...options.map(it => (Array.isArray(it) ? option(it) : group(it))));
}

/**
 * Makes an element's children match these.
 * @param {Element} parent
 * @param {...Child} children
 */
export function draw(parent, ...children) {
  // A field reports its change as it is taken away, and its listener may ask for a drawing in the middle of this one.
  if (isDrawing) return void followUps.push(() => draw(parent, ...children));
  isDrawing = true;
  try {
    patchChildren(parent, children);
  } finally {
    isDrawing = false;
  }
  for (const followUp of followUps.splice(0)) followUp();
}

/**
 * Returns a new element, for a place that is drawn only once.
 * @param {View} view
 */
export function elementOf(view) {
  const element = /** @type {Element} */ (nodeFor(view));
  patch(element, "", view);
  if (!isDrawing) for (const followUp of followUps.splice(0)) followUp();
  return element;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function patchChildren(parent, children) {
  const spare = new Map([...parent.childNodes].map(node => [drawn.get(node)?.identity, node]));
  const nodes = placesOf(children, "").map(([place, child]) => {
    if (child instanceof Node) return child;
    const key = typeof child === "string" ? undefined : child.attributes["data-key"];
    const identity = `${typeof child === "string" ? "" : child.tag} ${key === undefined ? place : `=${key}`}`;
    const node = spare.get(identity) ?? nodeFor(child);
    spare.delete(identity);
    patch(node, identity, child);
    return node;
  });
  // What has gone is taken out first, so that what stays need not be moved, which would cost it the focus.
  const staying = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!staying.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    // The one with the focus stays where it is, and those that it passes are moved behind it in their turn.
    if (node === next || (node.parentNode === parent && node.contains(document.activeElement))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Child[]} children
 * @param {string} path  The place of the list that they are in.
 * @returns {Array<[string, View | Node | string]>}
 */
function placesOf(children, path) {
  return children.flatMap((child, index) => {
    if (Array.isArray(child)) return placesOf(child, `${path}${index}.`);
    return child ? [[path + index, /** @type {View | Node | string} */ (child)]] : [];
  });
}

/** @param {View | string} view */
function nodeFor(view) {
  if (typeof view === "string") return document.createTextNode("");
  const namespace = view.isSvg ? "http://www.w3.org/2000/svg" : "http://www.w3.org/1999/xhtml";
  return document.createElementNS(namespace, view.tag);
}

/**
 * @param {Node} node
 * @param {string} identity
 * @param {View | string} view
 */
function patch(node, identity, view) {
  const last = drawn.get(node)?.view;
  if (last === view) return;
  drawn.set(node, { identity, view });
  if (typeof view === "string") return void (node.nodeValue = view);
  const [element, before] = [/** @type {Element} */ (node), /** @type {View | undefined} */ (last)?.attributes ?? {}];
  for (const name of Object.keys({ ...before, ...view.attributes })) {
    const value = view.attributes[name];
    if (typeof value === "function") {
      if (name === "afterDraw") followUps.push(() => value(element));
      else element.addEventListener(name, dispatch);
    } else if (value === before[name]) continue;
    else if (typeof value === "boolean" && TWO_STATES.test(name)) element.setAttribute(name, String(value));
    else if (value === false || value === null || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  patchChildren(element, view.children);
  showValue(element, view.attributes, before);
}

/**
 * A field shows its value when that changes, and when the user has entered another and left, but never while they are
 * typing. A choice always shows what is described.
 * @param {Element} element
 * @param {Attributes} attributes
 * @param {Attributes} before
 */
function showValue(element, { value, checked }, before) {
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.options].findIndex(option => option.defaultSelected);
    if (element.selectedIndex !== Math.max(chosen, 0)) element.selectedIndex = Math.max(chosen, 0);
  } else if (element instanceof HTMLInputElement && checked !== undefined) element.checked = !!checked;
  else if (
    (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) &&
    (value ?? before.value) !== undefined
  ) {
    const [hasFocus, isNew] = [element === document.activeElement, value !== before.value];
    const isTyping = hasFocus && element.value !== String(before.value ?? "");
    if (isNew && isTyping) unsettled.add(element);
    else if (isNew || (!hasFocus && unsettled.delete(element))) element.value = String(value ?? "");
  }
}

/** @param {Event} event */
function dispatch(event) {
  const view = /** @type {View} */ (drawn.get(/** @type {Node} */ (event.currentTarget))?.view);
  const listener = view.attributes[event.type];
  if (event.type === "change" && event.target) unsettled.add(event.target);
  if (typeof listener === "function") handle(() => listener(event), event);
}

/**
 * Returns a function that gives its last result again while it is called with the very same arguments.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function memoised(compute) {
  /** @type {{values: Arguments, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last?.values.every((value, index) => value === values[index])) last = { values, result: compute(...values) };
    return last.result;
  };
}
