/**
 * The fields of other modules that the bridge reads, and the only ones that it is sent. They are read as they are
 * stored, so they count while their module is switched off. The bridge's foundry/neighbours/ says what they mean.
 */

import { isRecord } from "../shared/fields.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @typedef {Record<string, string[]>} Scopes  The paths that are read in each scope of flags. */

const COVER_LEVELS = ["coverLevel", "coverLevelDead", "coverLevelProne"];
const PILE = ["data.enabled", "data.type"];

/** @type {Scopes} Those of walls, tokens, tiles and regions. */
export const PLACED_FLAGS = {
  "wall-height": ["bottom", "top", "tokenHeight"],
  wallHeight: ["wallHeightBottom", "wallHeightTop"],
  levels: ["rangeBottom", "rangeTop", "noCollision", "blockSightMovement", "tokenHeight"],
  "simbuls-cover-calculator": COVER_LEVELS,
  "dnd5e-helpers": ["coverLevel"],
  tokencover: ["maximumCoverGrant"],
  levelsautocover: ["ducking"],
  "item-piles": PILE,
  terrainmapper: [
    ...["elevationAlgorithm", "plateauElevation", "rampFloor", "rampDirection", "rampStepSize", "splitPolygons"],
    ...["wallRestrictions", "isFloor"],
  ],
};

/** @type {Scopes} */
export const SCENE_FLAGS = {
  "wall-height": ["advancedVision"],
  levels: ["sceneLevels", "backgroundElevation"],
  terrainmapper: ["backgroundElevation"],
  "terrain-height-tools": ["heightData"],
  core: ["legacyHex"],
};

/** @type {Scopes} */
export const ACTOR_FLAGS = {
  dnd5e: ["helpersIgnoreCover", "helpersReduceCover"],
  tokencover: ["ignoreCoverAll", "ignoreCoverMWAK", "ignoreCoverRWAK", "ignoreCoverMSAK", "ignoreCoverRSAK"],
  simplecover5e: [
    ...["ignoreHalfCover", "ignoreThreeQuartersCover", "ignoreAllCover"],
    ...["upgradeCover.all", "upgradeCover.attack", "upgradeCover.save"],
  ],
  levelsautocover: ["noae"],
  "item-piles": PILE,
};

/** @type {Scopes} The paths in the `system` of each type of behaviour. Other types hold scripts and texts. */
export const BEHAVIOR_FIELDS = {
  defineSurface: ["placement", "sight", "move"],
  modifyMovementCost: ["difficulties.walk"],
  "terrainmapper.blockingWalls": ["types.sight", "types.move", "types.cover"],
  "tokencover.setCover": ["cover", "distance", "appliesToAttackers", "exclusive"],
};

export const TERRAIN_TYPES_SETTING = "terrain-height-tools.terrainTypes";
/** The only objects inside any of these fields are the painted terrain of Terrain Height Tools, and its types. */
const TERRAIN_KEY =
  /^(v|data|shapes|position|terrainTypeId|height|elevation|polygon|holes|x|y|-?\d+\|-?\d+|id|name|usesHeight|isSolid)$/;
/** No text that is read is longer than the name of a storey. */
const LONGEST_TEXT = 100;

/**
 * Returns a copy of the flags that has only these paths. A scope that has none of its paths is left out.
 * @param {Source | undefined} flags
 * @param {Scopes} scopes
 */
export function pickFlags(flags, scopes) {
  const present = Object.keys(scopes).filter(scope => flags?.[scope]);
  const paths = present.flatMap(scope => scopes[scope].map(path => `${scope}.${path}`));
  return pickPaths(flags, paths);
}

/**
 * @param {Source | undefined} source
 * @param {string[]} paths
 * @returns {Source}
 */
export function pickPaths(source, paths) {
  const picked = {};
  for (const path of paths) {
    const value = path.split(".").reduce((group, key) => group?.[key], source);
    if (value !== undefined) foundry.utils.setProperty(picked, path, plainData(value));
  }
  return picked;
}

/**
 * A damaged value is passed on, though cut short, so that the bridge can name it.
 * @param {unknown} value
 * @returns {unknown}
 */
function plainData(value) {
  if (typeof value === "string") return value.slice(0, LONGEST_TEXT);
  if (Array.isArray(value)) return value.map(plainData);
  if (!isRecord(value)) return value;
  const kept = Object.entries(/** @type {Source} */ (value)).filter(([key]) => TERRAIN_KEY.test(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, plainData(inner)]));
}

/** Returns the world's types of terrain. A module that is off registers no settings, so they are read from storage. */
export function terrainTypes() {
  const stored = game.settings.storage.get("world")?.getItem(TERRAIN_TYPES_SETTING);
  try {
    return plainData(typeof stored === "string" ? JSON.parse(stored) : stored);
  } catch {
    return plainData(stored);
  }
}
