/** Foundry places a window for what it holds at first, and does not move it when our part makes it taller. */

/** @typedef {{element: HTMLElement, rendered?: boolean, setPosition?: (position: {}) => unknown}} FoundryWindow */

/** @type {WeakSet<HTMLElement>} */
const watched = new WeakSet();

/**
 * Has Foundry move a window up whenever it grows past the bottom of the screen, where its buttons would be out of reach.
 * @param {FoundryWindow} app
 */
export function keepOnScreen(app) {
  const { element } = app;
  if (watched.has(element)) return;
  watched.add(element);
  new ResizeObserver(() => {
    // From Foundry 14 on, it may be in a browser window of its own.
    const { clientHeight } = element.ownerDocument.documentElement;
    if (app.rendered && element.getBoundingClientRect().bottom > clientHeight) app.setPosition?.({});
  }).observe(element);
}
