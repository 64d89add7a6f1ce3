/** The page's address. It holds the key, the tab, the open decision and the filters, so reloads, Back and links work. */

export function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * Changes some parts of the address and keeps the rest. The page follows when it hears `hashchange`.
 * @param {Record<string, string>} changes  An empty value takes its part out.
 * @param {{replace?: boolean}} options  With `replace`, Back does not return to the address as it was.
 */
export function changeAddress(changes, { replace = false } = {}) {
  const parts = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) parts.set(name, value);
    else parts.delete(name);
  }
  if (replace) location.replace(`#${parts}`);
  else location.hash = parts.toString();
}

/**
 * Turns to a tab, or to a decision. The filters stay as they are.
 * @param {{tab?: string, decision?: string}} place
 */
export function goTo(place) {
  changeAddress({ tab: "", decision: "", ...place });
}
