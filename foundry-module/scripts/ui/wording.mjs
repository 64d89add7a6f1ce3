/** Rulings in the user's own language, with only the names that this user may know. */

import { BONUS, DEGREES } from "../cover/outcomes.mjs";
import { knownName, tokenAt } from "../dnd5e/tokens.mjs";

/** @import { Outcome, SeenObstacle } from "../bridge/protocol.mjs" */
/** @import { Degree } from "../cover/outcomes.mjs" */
/** @import { Change } from "../rolls/notes.mjs" */

/**
 * @param {string} key  Under `OSLONA`.
 * @param {Record<string, string | number>} [data]
 */
export function t(key, data = {}) {
  return game.i18n.format(`OSLONA.${key}`, /** @type {Record<string, string>} */ (data));
}

/**
 * A notification is markup, so what goes into it is escaped.
 * @param {"info" | "warn" | "error"} level
 * @param {string} key
 * @param {Record<string, string | number>} [data]
 */
export function notify(level, key, data) {
  ui.notifications[level](foundry.utils.escapeHTML(t(key, data)));
}

/** @type {Set<string>} */
const said = new Set();

/** @type {typeof notify} */
export function notifyOnce(level, key, data) {
  const words = t(key, data);
  if (!said.has(words)) notify(level, key, data);
  said.add(words);
}

/** @param {Degree} degree */
export const degreeName = degree => t(`Degree.${degree}`);

export const degreeOptions = () => DEGREES.map(degree => [degree, degreeName(degree)]);

/**
 * "Half cover, +2".
 * @param {Degree} degree
 * @param {number} bonus
 * @param {boolean} blocked
 */
export function headline(degree, bonus, blocked) {
  return bonus && !blocked ? `${degreeName(degree)}, +${bonus}` : degreeName(degree);
}

/**
 * "Half cover, +2: Goblin in the way".
 * @param {{outcome: Outcome | null, change?: Change, blocked: boolean, scene: string}} ruling
 */
export function explain({ outcome, change, blocked, scene }) {
  if (change) {
    const reason = t(change.allowed ? "Step.allowed" : "Step.override");
    return `${headline(change.degree, BONUS[change.degree], blocked)}: ${reason}`;
  }
  if (!outcome) return t("Card.unchecked");
  const reasons = reasonsFor(outcome, scene).join("; ");
  return headline(outcome.degree, outcome.bonus, outcome.blocked) + (reasons && `: ${reasons}`);
}

/**
 * @param {Outcome} outcome
 * @param {string} scene
 */
function reasonsFor({ obstacles, steps, close_call: isClose }, scene) {
  if (steps.some(({ kind }) => kind === "override")) return [t("Step.override")];
  const isInside = steps.some(({ kind }) => kind === "inside");
  const list = obstacleList(obstacles, scene);
  const told = steps.filter(({ kind }) => game.i18n.has(`OSLONA.Step.${kind}`));
  const isExplained = told.some(({ kind }) => kind === "doubt" || kind === "unknown_height");
  return [
    ...(list ? [t(isInside ? "Reason.inside" : "Reason.inTheWay", { obstacles: list })] : []),
    ...told.map(({ kind, name }) => t(`Step.${kind}`, { name: name ?? "" })),
    ...(isClose && !isExplained ? [t("Reason.closeCall")] : []),
  ];
}

/**
 * @param {SeenObstacle[]} obstacles
 * @param {string} scene
 */
export function obstacleList(obstacles, scene) {
  return new Intl.ListFormat(game.i18n.lang).format(new Set(obstacles.map(obstacle => obstacleName(obstacle, scene))));
}

/**
 * @param {SeenObstacle} obstacle
 * @param {string} scene
 */
export function obstacleName({ kind, token, name }, scene) {
  const known = game.i18n.has(`OSLONA.Obstacle.${kind}`) ? kind : "object";
  return name || knownName(tokenAt({ scene, token })) || t(`Obstacle.${known}`);
}
