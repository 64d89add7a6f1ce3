/** The terms that every layer uses: the degrees of cover, the kinds of roll that it affects, and a ruling's steps. */

import { DEGREES } from "./palette.mjs";
import { capitalised, t } from "./words.mjs";

/** @import { Length, Rise } from "./protocol.mjs" */
/** @typedef {keyof typeof DEGREES} Degree */
/** @typedef {"mwak" | "rwak" | "msak" | "rsak" | "save"} Action */

/** These are dnd5e's names for melee and ranged attacks with weapons and spells, and ours for a Dexterity save. */
export const ACTIONS = ["mwak", "rwak", "msak", "rsak", "save"];

/** The kinds of wall for which a scene may have a default degree. */
export const WALL_KINDS = ["wall", "door", "terrain", "window", "curtain", "see_through"];

/** @param {Degree} degree */
export const degreeName = degree => t(`degree.${degree}`);

/** Returns a value and a label for each degree, lowest first. */
export const degreeOptions = () => Object.values(DEGREES).map(({ id }) => [id, degreeName(id)]);

/**
 * Returns the name of a preset, such as "Low wall", to stand by itself.
 * @param {string} preset
 */
export function presetName(preset) {
  return capitalised(t(`kind.${preset}`));
}

/** In these steps of a ruling, the first obstacle gives a degree by where it stands. */
export const PLACING_STEPS = ["in_the_way", "inside", "right_behind", "woods"];

/** These steps measure the map. The list of obstacles speaks for them, so a card gives them no clause. */
export const MEASURING_STEPS = ["geometry", "corners", ...PLACING_STEPS];

/**
 * Returns a clause such as "a creature gives at most half", if an obstacle's highest degree decided.
 * @param {{capped_by?: string | null, steps: Array<{degree: Degree}>}} ruling
 */
export function capClause({ capped_by: kind, steps }) {
  return kind ? t(`at_most.${steps[0].degree}`, { obstacle: t(`obstacle.${kind}`) }) : "";
}

/** @param {Length} length */
export const lengthWords = ({ value, units }) => t("length", { value, units });

/** @param {Length[]} heights  That of level ground, or the two of a ramp. */
export const heightsWords = heights => heights.map(lengthWords).join(" → ");

/**
 * Returns a clause such as "Orc is 20 ft above you". Whoever has no name here is called by their part in the shot.
 * @param {Rise} rise
 * @param {{source?: string | null, target?: string | null}} [names]
 */
export function riseClause({ value, units, from_area: isFromArea }, { source, target } = {}) {
  return t(value > 0 ? "reason.above" : "reason.below", {
    target: target ?? t("party.target"),
    length: lengthWords({ value: Math.abs(value), units }),
    source: isFromArea ? t("party.area") : (source ?? t("party.attacker")),
  });
}

/** @param {Length} branches */
export const branchesClause = branches => t("step.woods", { length: lengthWords(branches) });

/**
 * Returns a clause that says what the GM did to a ruling.
 * @param {{allowed?: boolean, leftOut?: boolean}} change
 */
export function changeClause({ allowed, leftOut }) {
  return t(leftOut ? "step.left_out_by_gm" : allowed ? "step.allowed" : "step.override");
}
