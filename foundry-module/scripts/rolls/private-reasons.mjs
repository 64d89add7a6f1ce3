/** The GM's reasons are in the bridge's log. This browser keeps its latest ones too, to show them again in a form. */

const MOST_REASONS = 200;

const stored = () => /** @type {Record<string, string>} */ (game.settings.get("oslona", "reasons"));

/** @param {string} decision */
export const reasonFor = decision => stored()[decision] ?? "";

/**
 * @param {string} decision
 * @param {string} reason
 */
export function rememberReason(decision, reason) {
  const latest = Object.entries({ ...stored(), [decision]: reason }).slice(-MOST_REASONS);
  return game.settings.set("oslona", "reasons", Object.fromEntries(latest));
}
