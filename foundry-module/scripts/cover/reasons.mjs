/** Rulings in the user's own language, with only the names that this user may know. */

import { barriersOn } from "../dnd5e/barriers.mjs";
import { knownName, tokenAt } from "../dnd5e/tokens.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { branchesClause, changeClause, degreeName, MEASURING_STEPS, riseClause } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { obstaclesOf } from "../shared/obstacles.mjs";
import { shownOutcome } from "./secrets.mjs";

/** @import { Outcome, SeenObstacle } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */
/** @import { Ruled } from "./secrets.mjs" */

/**
 * Returns a degree with its bonus, such as "Half cover, +2".
 * @param {Degree} degree
 * @param {number} bonus
 * @param {boolean} blocked
 */
export function headline(degree, bonus, blocked) {
  return bonus && !blocked ? t("verdict.bonus", { degree: degreeName(degree), bonus }) : degreeName(degree);
}

/**
 * Returns a ruling with its reasons, such as "Half cover, +2: Goblin in the way".
 * Its `outcome` is null if the roll is unchecked, and the GM's `change` replaces the outcome.
 * @param {Ruled & {
 *   blocked: boolean, kept?: Degree | null, change?: {degree: Degree, allowed?: boolean, leftOut?: boolean},
 * }} ruling
 */
export function explain(ruling) {
  const { change, blocked, kept } = ruling;
  const outcome = shownOutcome(ruling);
  if (change) return `${headline(change.degree, DEGREES[change.degree].bonus, blocked)}: ${changeClause(change)}`;
  if (!outcome && kept) return `${headline(kept, DEGREES[kept].bonus, blocked)}: ${t("step.kept")}`;
  if (!outcome) return t("Card.unchecked");
  const reasons = reasonsFor(outcome, ruling).join("; ");
  return headline(outcome.degree, outcome.bonus, outcome.blocked) + (reasons && `: ${reasons}`);
}

/**
 * @param {Outcome} outcome
 * @param {Ruled} ruled
 */
function reasonsFor({ obstacles, steps, close_call: isClose, rise, branches }, ruled) {
  if (steps.some(({ kind }) => kind === "override")) return [t("step.kept")];
  // In these two steps the first obstacle decides alone.
  const placing = steps.find(({ kind }) => kind === "inside" || kind === "right_behind")?.kind;
  const list = obstacleList(placing ? obstacles.slice(0, 1) : obstacles, ruled.scene);
  const told = steps.filter(({ kind }) => !MEASURING_STEPS.includes(kind));
  const isExplained = told.some(({ kind }) => ["doubt", "guess", "unknown_height", "unknown_side"].includes(kind));
  return [
    branches ? branchesClause(branches) : list && t(`reason.${placing ?? "in_the_way"}`, { obstacles: list }),
    rise && riseClause(rise, namesIn(ruled)),
    ...told.map(({ kind, name, feet }) => t(`step.${kind}`, { name: name ?? "", feet: feet ?? 0 })),
    isClose && !isExplained && t("reason.close_call"),
  ].filter(Boolean);
}

/** @param {Ruled} ruled  A player's own attacker is "you". */
function namesIn({ scene, attacker, from, target }) {
  const source = tokenAt({ scene, token: from ?? attacker });
  const isOwn = !game.user.isGM && !from && source?.isOwner;
  return { source: isOwn ? t("party.you") : knownName(source), target: knownName(tokenAt({ scene, token: target })) };
}

/**
 * @param {SeenObstacle[]} obstacles
 * @param {string} scene
 */
export function obstacleList(obstacles, scene) {
  return new Intl.ListFormat(game.i18n.lang).format(new Set(obstacles.map(obstacle => obstacleName(obstacle, scene))));
}

/**
 * Returns the drawn obstacle that a ruling names, to a GM alone: its name and its far side may be secrets.
 * @param {string} sceneId
 * @param {string | null} [id]
 */
export function outlineAt(sceneId, id) {
  const scene = game.scenes.get(sceneId);
  return id && scene && game.user.isGM ? obstaclesOf(scene).get(id) : undefined;
}

/**
 * @param {SeenObstacle} obstacle
 * @param {string} scene
 */
export function obstacleName({ kind, token, name, outline }, scene) {
  const own = kind === "spell" ? secretSpellAt(scene, outline) : outlineAt(scene, outline)?.name;
  return name || own || knownName(tokenAt({ scene, token })) || t(`obstacle.${kind}`);
}

/**
 * A ruling does not name a spell that was cast in secret. A GM reads that from its area, for as long as it is there.
 * @param {string} sceneId
 * @param {string | null} [id]
 */
function secretSpellAt(sceneId, id) {
  const scene = game.user.isGM && game.scenes.get(sceneId);
  return scene && barriersOn(scene).find(it => it._id === id)?.flags.oslona.barrier.name;
}
