/** The fields that a change of cover may touch, what each may hold, and when two values are the same. */

import { DEGREES } from "../portable/palette.mjs";
import { WALL_KINDS } from "../portable/terms.mjs";
import { PRESETS } from "../portable/presets.mjs";

/** @import { Fields } from "../editor/changes.mjs" */
/** @import { Source } from "./documents.mjs" */
/** @typedef {(value: any) => boolean} Test */

const LARGEST_NUMBER = 1e7;
const MOST_POINTS = 40_000;
const MOST_SHAPES = 1000;
const LONGEST_TEXT = 2000;

/** With the id of a part of a draft, this is the path at which a scene notes that it has been sent that part. */
export const RECEIVED = "flags.oslona.received.";

/** @type {Test} */
export const isNumber = value => typeof value === "number" && Math.abs(value) <= LARGEST_NUMBER;
/** @type {Test} */
export const isText = value => typeof value === "string" && value.length <= LONGEST_TEXT;
/** @type {Test} */
export const isRecord = value => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {(most: number, test: Test) => Test} */
export const listOf = (most, test) => value => Array.isArray(value) && value.length <= most && value.every(test);
/** @type {Test} */
export const isFourNumbers = value => listOf(4, isNumber)(value) && value.length === 4;
/** @type {(values: readonly unknown[]) => Test} */
const oneOf = values => value => values.includes(value);
/** @type {Test} Forms and other modules leave heights as text. */
const isHeight = value => isNumber(value) || (isText(value) && !Number.isNaN(Number(value)));

const SHAPE_NUMBERS = [
  ...["x", "y", "width", "height", "length", "rotation", "angle", "radius", "radiusX", "radiusY"],
  ...["innerWidth", "outerWidth", "anchorX", "anchorY"],
];

/** @type {Test} */
const isShape = shape =>
  isRecord(shape) &&
  isText(shape.type) &&
  SHAPE_NUMBERS.every(key => isNumber(shape[key] ?? 0)) &&
  listOf(MOST_POINTS, isNumber)(shape.points ?? []);

const isDegree = oneOf(Object.keys(DEGREES));
const isRestriction = oneOf([0, 10, 20, 30, 40]);
const isLevels = listOf(200, isText);
const isPoint = (/** @type {any} */ value) => listOf(2, isNumber)(value) && value.length === 2;
/** @type {Test} */
export const isFrame = frame =>
  isRecord(frame) &&
  [frame.x, frame.y, frame.width, frame.height, frame.rotation ?? 0].every(isNumber) &&
  frame.width * frame.height !== 0 &&
  listOf(10, isNumber)(frame.dimensions ?? []);
const isYesOrNo = oneOf([true, false]);
const TAG_KEYS = {
  ...{ cover: isDegree, preset: oneOf(Object.keys(PRESETS)) },
  ...{ bottom: isHeight, top: isHeight, height: isHeight, guessed: isYesOrNo, destroyed: isYesOrNo },
};
const GROUND_KEYS = { ground: isHeight, groundTo: isHeight, direction: isHeight, step: isHeight, deck: isYesOrNo };
/** @param {Record<string, Test>} keys */
const asFlags = keys => Object.fromEntries(Object.entries(keys).map(([key, test]) => [`flags.oslona.${key}`, test]));
const TAG = asFlags(TAG_KEYS);
export const TAG_PATHS = Object.keys(TAG);

/**
 * Each path that may be written, with the test of a value that is set. The bridge's foundry/changes.py has the same.
 * @type {Record<string, Record<string, Test>>}
 */
export const PATHS = {
  scene: {
    ...Object.fromEntries(WALL_KINDS.map(kind => [`flags.oslona.kinds.${kind}`, isDegree])),
    "flags.oslona.wallHeight": isHeight,
  },
  walls: {
    c: isFourNumbers,
    ...{ move: isRestriction, sight: isRestriction, light: isRestriction, sound: isRestriction },
    ...{ dir: oneOf([0, 1, 2]), door: oneOf([0, 1, 2]), "threshold.sight": isNumber, "threshold.light": isNumber },
    ...{ levels: isLevels, "flags.wall-height.bottom": isHeight, "flags.wall-height.top": isHeight },
    ...TAG,
  },
  tiles: TAG,
  regions: {
    name: isText,
    shapes: listOf(MOST_SHAPES, isShape),
    ...{ "elevation.bottom": isNumber, "elevation.top": isNumber, levels: isLevels },
    ...TAG,
    ...asFlags(GROUND_KEYS),
  },
  tokens: { "flags.oslona.cover": isDegree },
  obstacles: {
    outline: outline => listOf(MOST_POINTS / 2, isPoint)(outline) && outline.length >= 2,
    ...{ frame: isFrame, name: isText, levels: isLevels, floor: isHeight, ceiling: isHeight },
    ...TAG_KEYS,
    ...GROUND_KEYS,
  },
};

/** @type {Test} Whether a stored obstacle can be drawn and edited. */
export const isObstacle = obstacle =>
  isRecord(obstacle) &&
  "outline" in withoutUnset(obstacle) &&
  Object.entries(withoutUnset(obstacle)).every(
    ([key, it]) => !Object.hasOwn(PATHS.obstacles, key) || PATHS.obstacles[key](it),
  );

/**
 * Returns a copy without the keys that are null, empty text or an empty list.
 * @param {Fields} fields
 * @returns {Fields}
 */
export function withoutUnset(fields) {
  return Object.fromEntries(
    Object.entries(fields).filter(([, it]) => it !== null && it !== undefined && it.length !== 0),
  );
}

/**
 * Returns a frame with every key, since an update would keep the old value of one that it leaves out.
 * @param {Source} frame
 */
export function wholeFrame({ x, y, width, height, rotation = 0, dimensions = null }) {
  return { x, y, width, height, rotation, dimensions };
}

/** @type {Fields} Any other field is unset by a null. */
const DEFAULTS = { move: 20, sight: 20, light: 20, sound: 20, dir: 0, door: 0, levels: [], shapes: [] };

/**
 * Returns what is to be stored for a value that may be unset.
 * @param {string} path
 * @param {unknown} value
 */
export function orDefault(path, value) {
  return value === undefined || value === null || value === "" ? (DEFAULTS[path] ?? null) : value;
}

/**
 * Whether two sets of fields agree on these paths.
 * @param {Fields} one
 * @param {Fields} other
 * @param {string[]} paths
 */
export function agree(one, other, paths) {
  return paths.every(path => one[path] === other[path] || plain(path, one[path]) === plain(path, other[path]));
}

/**
 * Returns a text that is the same for two spellings of one value.
 * @param {string} path
 * @param {unknown} given
 */
function plain(path, given) {
  const value = orDefault(path, given);
  if (path === "shapes") {
    // Only a hole gives the order of shapes a meaning.
    const keys = value.map(shapeKey);
    return String(value.some((/** @type {Source} */ shape) => shape.hole) ? keys : keys.sort());
  }
  if (path === "frame" || path === "outline")
    return JSON.stringify(path === "frame" && value ? wholeFrame(value) : value);
  if (path === "name") return value;
  if (path === "c") return String(value?.map(Math.round));
  if (path === "levels") return String([...value].sort());
  const text = String(value).trim().toLowerCase();
  return Number.isNaN(Number(text)) ? text.replace(/[- ]/g, "_") : String(Number(text));
}

/**
 * Returns a text that tells shapes apart. It overlooks the fields that Foundry fills in when it stores one.
 * @param {Source} shape
 */
export function shapeKey(shape) {
  const numbers = [...SHAPE_NUMBERS.map(key => shape[key] ?? 0), ...(shape.points ?? [])];
  return `${shape.type} ${!!shape.hole} ${numbers.map(Math.round).join(" ")}`;
}

/**
 * Returns a shape with nothing but its geometry.
 * @param {Source} shape
 * @returns {Source}
 */
export function bareShape(shape) {
  const set = [...SHAPE_NUMBERS, "points"].filter(key => shape[key] !== undefined && shape[key] !== null);
  return { type: shape.type, hole: !!shape.hole, ...Object.fromEntries(set.map(key => [key, shape[key]])) };
}

/** @param {Fields} fields */
export const isTagged = fields => !!(fields["flags.oslona.cover"] || fields["flags.oslona.preset"]);
