/** The trunk and the crown that a thing gets when it is named a tree. The bridge's finder makes the same of one. */

import { THICK_CANOPY_SQUARES, TRUNKS } from "../portable/presets.mjs";
import { inUnits } from "./kinds.mjs";
import { areaOf, circleAround, middleOf } from "./outlines.mjs";

/** @import { Item } from "./items.mjs" */
/** @import { Outline } from "./outlines.mjs" */
/** @import { Grid } from "./spaces.mjs" */
/** @typedef {keyof typeof TRUNKS} TrunkKind */
/** @typedef {{preset: string, outline?: Outline}} Part  With no outline, it keeps the one that it has. */

const FEET_PER_SQUARE = 5;
const TRUNK_CORNERS = 8;
/** A trunk that was outlined alone gets a crown that is this many times as wide. */
const CROWN_TO_TRUNK = 6;

/** @type {(kind: string) => kind is TrunkKind} */
export const isTrunk = kind => kind in TRUNKS;

/**
 * @param {Item[]} parts  A thing, and its trunk if it is a tree already.
 * @param {string} kind  That of a trunk, or else the crown's width chooses one.
 * @param {Grid} grid
 * @returns {{crown: Part, trunk: Part}}
 */
export function treeOf([thing, trunk], kind, grid) {
  const square = (inUnits(FEET_PER_SQUARE, grid) / grid.distance) * grid.size;
  const isThick = 2 * Math.sqrt(areaOf(thing.outline) / Math.PI) >= THICK_CANOPY_SQUARES * square;
  const own = (trunk ?? thing).fields.preset;
  const preset = [kind, own].find(isTrunk) ?? (isThick ? "thick_trunk" : "narrow_trunk");
  const [middle, radius] = [middleOf((trunk ?? thing).outline), TRUNKS[preset].radius * square];
  const isBare = !trunk && (isTrunk(own) || thing.outline.length < 3);
  return {
    crown: {
      preset: trunk ? thing.fields.preset : TRUNKS[preset].crown,
      outline: isBare ? circleAround(middle, CROWN_TO_TRUNK * radius) : undefined,
    },
    trunk: { preset, outline: trunk && preset === own ? undefined : circleAround(middle, radius, TRUNK_CORNERS) },
  };
}
