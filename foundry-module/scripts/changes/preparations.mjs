/** Cover that was prepared on the review page. It may come from any file, so nothing in it is taken on trust. */

import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { isFourNumbers, isNumber, isRecord, isTagged, isText, listOf, PATHS } from "./fields.mjs";
import { history } from "./history.mjs";
import { planOf } from "./writing.mjs";

/** @import { CoverChange, Preparation, SceneMarks } from "../shared/protocol.mjs" */
/** @import { Plan } from "./writing.mjs" */

const FORMAT = "oslona-preparation";
const VERSION = 1;
const MOST_MEGABYTES = 16;
const MOST_CHANGES = 20_000;
const MOST_REGIONS = 2000;
/** Tokens are not among these, so no preparation can reach a token or its actor. */
const PREPARED = ["scene", "walls", "tiles", "regions"];
const FOUNDRY_ID = /^[a-zA-Z0-9]{16}$/;
/** A wall or an outline without these would be no document. */
const NEEDED = ["c", "shapes"];

/** Its message is a whole sentence for the GM. */
export class PreparationError extends Error {}

/**
 * @param {File} file
 * @returns {Promise<Preparation>}
 */
export async function readPreparation(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new PreparationError(t("Import.tooLarge", { most: MOST_MEGABYTES }));
  const content = await file
    .text()
    .then(JSON.parse)
    .catch(() => Promise.reject(new PreparationError(t("Import.unreadable"))));
  return checked(content);
}

/**
 * Returns a preparation if all of it is sound, and throws a PreparationError otherwise.
 * @param {any} content
 * @returns {Preparation}
 */
export function checked(content) {
  const { format, version, scene, baseline, changes, walls } = isRecord(content) ? content : /** @type {any} */ ({});
  if (format !== FORMAT) throw new PreparationError(t(Array.isArray(walls) ? "Import.isScene" : "Import.isOther"));
  if (isNumber(version) && version > VERSION) throw new PreparationError(t("Import.newer"));
  if (version !== VERSION || !isText(baseline) || !areMarks(scene) || !Array.isArray(changes)) {
    throw new PreparationError(t("Import.damaged"));
  }
  if (changes.length > MOST_CHANGES || changes.filter(it => it?.collection === "regions").length > MOST_REGIONS) {
    throw new PreparationError(t("Import.tooMany", { most: MOST_CHANGES, regions: MOST_REGIONS }));
  }
  const bad = changes.findIndex(change => !isSound(change));
  if (bad >= 0) throw new PreparationError(t("Import.badChange", { number: bad + 1 }));
  return { format, version, scene, baseline, changes };
}

/** @param {any} marks */
function areMarks(marks) {
  return (
    isRecord(marks) &&
    [marks.id, marks.name].every(isText) &&
    [marks.width ?? 0, marks.height ?? 0, marks.padding, marks.grid].every(isNumber) &&
    listOf(100, isFourNumbers)(marks.walls)
  );
}

/** @param {any} change */
function isSound(change) {
  if (!isRecord(change) || !PREPARED.includes(change.collection) || !isText(change.id)) return false;
  const { collection, id, before, after, place } = /** @type {CoverChange} */ (change);
  const tests = PATHS[collection];
  // What a field was is only compared, so it may be any text. What it is to be must be valid.
  const holds = (/** @type {any} */ fields, /** @type {boolean} */ isOld) =>
    fields === null ||
    (isRecord(fields) &&
      Object.entries(fields).every(([path, value]) => {
        if (!Object.hasOwn(tests, path)) return false;
        if (value === null) return !NEEDED.includes(path);
        return tests[path](value) || (isOld && path.startsWith("flags.") && isText(value));
      }));
  if (!holds(before, true) || !holds(after, false) || (place && !isFourNumbers(place))) return false;
  if (before && after) return true;
  if (collection !== "walls" && collection !== "regions") return false;
  if (!after) return !!before;
  return FOUNDRY_ID.test(id) && (collection === "walls" ? "c" in after : "shapes" in after && isTagged(after));
}

/**
 * Returns the scenes of this world that may be the prepared one, the likeliest first.
 * @param {SceneMarks} marks
 */
export function scenesLike(marks) {
  const scored = game.scenes.map(scene => ({ scene, score: likeness(scene, marks) })).filter(it => it.score);
  const isViewed = (/** @type {{scene: Scene}} */ { scene }) => Number(scene === canvas.scene);
  return scored.sort((one, other) => other.score - one.score || isViewed(other) - isViewed(one)).map(it => it.scene);
}

/**
 * Returns 0 for a scene that has nothing in common with the marks. Foundry notes where an imported scene came from.
 * @param {Scene} scene
 * @param {SceneMarks} marks
 */
function likeness(scene, marks) {
  const { _id, name, _stats, flags } = sourceOf(scene);
  const origins = [_stats?.compendiumSource, flags?.core?.sourceId];
  const isImported = !!marks.id && origins.some(uuid => typeof uuid === "string" && uuid.endsWith(`.${marks.id}`));
  const wanted = new Set(marks.walls.map(ends => String(ends.map(Math.round))));
  const found = scene.walls.filter(wall => wanted.has(String(sourceOf(wall).c))).length;
  const hasWalls = found > wanted.size / 2;
  return 8 * Number(_id === marks.id) + 4 * Number(isImported) + 2 * Number(hasWalls) + Number(name === marks.name);
}

/**
 * Plans a preparation for a scene. It replaces what was sent of the same preparation before, so what the GM has taken
 * back on the page goes from Foundry too.
 * @param {Scene} scene
 * @param {Preparation} preparation
 * @returns {Plan}
 */
export function sendingOf(scene, { scene: marks, baseline, changes }) {
  const earlier = history().filter(entry => entry.scene === scene.id && entry.baseline === baseline);
  const fits = hasSameFrame(scene, marks);
  // A retagged outline leaves one region for a new one, so it would be lost if only the leaving were done.
  const needsFrame = (/** @type {CoverChange} */ it) => !it.before || "shapes" in it.before || "c" in it.before;
  const [misplaced, placed] = [true, false].map(isOut => changes.filter(it => (!fits && needsFrame(it)) === isOut));
  const plan = planOf(scene, placed, earlier);
  const mismatches = misplaced.map(change => ({ change, cause: /** @type {const} */ ("frame") }));
  return { ...plan, mismatches: [...plan.mismatches, ...mismatches] };
}

/**
 * Returns the latest sending of a preparation. Once the page has opened the scene anew from the world, it has another
 * baseline, so a sending to any scene that looks like it counts too.
 * @param {Preparation} preparation
 */
export function lastSendingOf({ scene: marks, baseline }) {
  const alike = scenesLike(marks).map(scene => scene.id);
  const sendings = history().filter(entry => entry.baseline && game.scenes.has(entry.scene));
  return sendings.findLast(entry => entry.baseline === baseline || alike.includes(entry.scene));
}

/**
 * Whether the map lies on the same part of the canvas. If it does not, anything new would miss what is painted.
 * @param {Scene} scene
 * @param {SceneMarks} marks
 */
function hasSameFrame(scene, marks) {
  const { width, height, padding, grid } = sourceOf(scene);
  const isSameSize = (marks.width ?? width) === width && (marks.height ?? height) === height;
  return isSameSize && marks.padding === padding && (!padding || marks.grid === grid.size);
}
