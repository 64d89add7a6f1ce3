/** The clauses that say why a ruling is what it is, for a chat card and for the page alike. */

import { t } from "./words.mjs";

/** @import { Step } from "./protocol.mjs" */

/** In these steps of a ruling, the first obstacle gives a degree by where it stands. */
export const PLACING_STEPS = ["in_the_way", "inside", "right_behind"];

/** These steps measure the map. The list of obstacles speaks for them, so a card gives them no clause. */
export const MEASURING_STEPS = ["geometry", "corners", ...PLACING_STEPS];

/**
 * Returns a clause such as "a creature gives at most half", if an obstacle's highest degree decided.
 * @param {{capped_by?: string | null, steps: Step[]}} ruling
 */
export function capClause({ capped_by: kind, steps }) {
  return kind ? t(`at_most.${steps[0].degree}`, { obstacle: t(`obstacle.${kind}`) }) : "";
}

/**
 * Returns a clause that says what the GM did to a ruling.
 * @param {{allowed?: boolean, leftOut?: boolean}} change
 */
export function changeClause({ allowed, leftOut }) {
  return t(leftOut ? "step.left_out_by_gm" : allowed ? "step.allowed" : "step.override");
}
