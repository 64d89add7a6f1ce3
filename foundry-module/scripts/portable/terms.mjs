/** The terms that every layer uses: the degrees of cover, and the kinds of roll that cover affects. */

import { DEGREES } from "./palette.mjs";
import { capitalised, t } from "./words.mjs";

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
