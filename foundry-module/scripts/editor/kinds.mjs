/**
 * What an outline stands for, and how high that is. A thing has a preset and a height above the ground. Ground has
 * neither, but is level or runs from one height to another. All heights here are in the scene's units.
 */

import { FEET_PER_UNIT, PRESETS, TALLEST_ROCK } from "../portable/presets.mjs";
import { presetName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { leastWidthOf } from "./outlines.mjs";

/** @import { Fields } from "./changes.mjs" */
/** @import { EditedScene } from "./editor.mjs" */
/** @import { Outline } from "./outlines.mjs" */
/** @import { Grid } from "./spaces.mjs" */

const WOODS = ["foliage", "dense_foliage", "canopy"];
const GROUNDS = ["ground", "ramp", "stairs", "bridge"];
/** A tree is two outlines, so it cannot be drawn. What is unnamed gives nothing, and cannot be accepted. */
export const [TREE, UNNAMED] = ["tree", "unnamed"];
/** The kinds that can be chosen, by their groups, whose words are under `Outlining.group`. */
export const KINDS = {
  things: Object.keys(PRESETS).filter(it => !WOODS.includes(it)),
  woods: [TREE, ...WOODS],
  ground: GROUNDS,
};

/** New ground is this high, and so is each of its stairs. */
const [TERRACE_FEET, STAIR_FEET] = [10, 1];
const NO_THING = { preset: null, cover: null, height: null, guessed: null };
const NO_GROUND = { ground: null, groundTo: null, direction: null, step: null, deck: null };

/** @type {(value: unknown) => boolean} A height of 0 is set. */
export const isSet = value => (value ?? "") !== "";
/** @type {(fields: Fields) => boolean} */
export const isGround = ({ ground, preset, cover }) => isSet(ground) && !preset && !cover;
/** @type {(fields: Fields) => boolean} */
export const isSlope = fields => isGround(fields) && isSet(fields.groundTo);
/** @type {(fields: Fields) => boolean} */
export const isWoods = ({ preset }) => WOODS.includes(preset);

/** @type {(fields: Fields) => string} An obstacle that a lesson made may be of no kind that can be chosen. */
export function kindOf(fields) {
  const { preset, cover, step, deck } = fields;
  if (isGround(fields)) return deck ? "bridge" : !isSlope(fields) ? "ground" : step ? "stairs" : "ramp";
  return preset === "foliage" && cover === "three_quarters"
    ? "dense_foliage"
    : (preset ?? (cover ? "object" : UNNAMED));
}

/** @param {string} kind */
export const kindName = kind => (kind in PRESETS || kind === "object" ? presetName(kind) : t(`Outlining.kind.${kind}`));

/**
 * Returns the fields that make an outline another kind. A degree or a height that was set for the old kind would win
 * over the new one's, so they go. Ground keeps its height from one form to another.
 * @type {(kind: string, fields: Fields, scene: EditedScene) => Fields}
 */
export function asKind(kind, fields, { grid, storey }) {
  if (kind === kindOf(fields)) return {};
  if (kind === "dense_foliage") return { ...NO_THING, ...NO_GROUND, preset: "foliage", cover: "three_quarters" };
  if (!GROUNDS.includes(kind)) return { ...NO_THING, ...NO_GROUND, preset: kind };
  // Its bottom may be all that says which storey it is on.
  const floor = isSet(fields.bottom) && !isSet(fields.floor) && !storey.level && { floor: storey.elevation };
  const bare = { ...NO_THING, ...NO_GROUND, bottom: null, top: null, ...floor };
  const height = (isGround(fields) ? Number(fields.groundTo) || fields.ground : null) ?? inUnits(TERRACE_FEET, grid);
  if (kind === "ground" || kind === "bridge") return { ...bare, ground: height, deck: kind === "bridge" || null };
  const { ground, groundTo, direction = null } = isSlope(fields) ? fields : { ground: 0, groundTo: height };
  return { ...bare, ground, groundTo, direction, step: kind === "stairs" ? inUnits(STAIR_FEET, grid) : null };
}

/** @type {(fields: Fields, scene: EditedScene) => number | undefined} The one that it was given, in either way. */
export function ownHeightOf({ height, top, bottom, floor }, { storey }) {
  if (isSet(top)) return inHundredths(top - [bottom, floor, storey.elevation].find(isSet));
  return height > 0 ? Number(height) : undefined;
}

/**
 * Returns the height of a thing that has none of its own. Some kinds reach the ceiling, and have none at all.
 * @type {(fields: Fields, outline: Outline | undefined, grid: Grid) => number | undefined}
 */
export function usualHeightOf({ preset }, outline, grid) {
  const feet = PRESETS[/** @type {"rock"} */ (preset)]?.feet;
  if (preset !== "rock" || !outline) return feet ? inUnits(feet, grid) : undefined;
  const width = (leastWidthOf(outline) / grid.size) * grid.distance * feetPerUnit(grid);
  return inUnits(Math.min(TALLEST_ROCK, Math.max(feet, Math.round(width) / 2)), grid);
}

/** @param {Grid} grid  Where its units are not known, a space is taken as 5 ft, as the bridge does. */
const feetPerUnit = ({ units, distance }) =>
  FEET_PER_UNIT.get(units.trim().replace(/\.+$/, "").toLowerCase().replace("ß", "ss")) ?? 5 / distance;

/** @type {(feet: number, grid: Grid) => number} */
export const inUnits = (feet, grid) => inHundredths(feet / feetPerUnit(grid));

/** @type {(fields: Fields, from: Grid, to: Grid) => Fields} Returns its heights in the units of another scene. */
export function convertedHeights(fields, from, to) {
  const keys = ["height", "ground", "groundTo", "step"].filter(key => isSet(fields[key]));
  return Object.fromEntries(keys.map(key => [key, inUnits(fields[key] * feetPerUnit(from), to)]));
}

/** @param {number} height */
export const inHundredths = height => Math.round(100 * height) / 100 || 0;
