/** Cover that was prepared on the review page. It may come from any file, so nothing in it is taken on trust. */

import { inverse } from "../editor/changes.mjs";
import { reframed } from "../editor/obstacles.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { isFourNumbers, isFrame, isRecord, isTagged, isText, listOf, PATHS, RECEIVED } from "../shared/fields.mjs";
import { holderOf } from "../shared/obstacles.mjs";
import { history } from "./history.mjs";
import { withOldRegionsAsObstacles } from "./old-regions.mjs";
import { finderIn, planOf } from "./planning.mjs";

/** @import { Change } from "../editor/changes.mjs" */
/** @import { Frame } from "../editor/obstacles.mjs" */
/** @import { Source } from "../shared/documents.mjs" */
/** @import { Preparation, SceneMarks } from "../shared/protocol.mjs" */

const FORMAT = "oslona-preparation";
const VERSION = 2;
const MOST_MEGABYTES = 16;
const MOST_CHANGES = 40_000;
const MOST_REGIONS = 2000;
/** Tokens are not among these, so no preparation can reach a token or its actor. */
const PREPARED = ["scene", "walls", "tiles", "regions", "obstacles"];
const FOUNDRY_ID = /^[a-zA-Z0-9]{16}$/;
const OBSTACLE_ID = /^([\w-]+\.)?\w[\w-]*$/;
/** @type {Record<string, string>} The field without which a thing would be nothing, of those that can be made. */
const NEEDED = { walls: "c", regions: "shapes", obstacles: "outline" };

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
  const given = isRecord(content) ? content : {};
  if (given.format !== FORMAT)
    throw new PreparationError(t(Array.isArray(given.walls) ? "Import.isScene" : "Import.isOther"));
  if (given.version > VERSION) throw new PreparationError(t("Import.newer"));
  const { format, version, scene, baseline, parts } = given.version === 1 ? fromVersion1(given) : given;
  const isPart = (/** @type {any} */ part) =>
    Array.isArray(part?.changes) && (given.version === 1 || FOUNDRY_ID.test(part.id));
  if (version !== VERSION || !isText(baseline) || !areMarks(scene) || !listOf(MOST_CHANGES, isPart)(parts)) {
    throw new PreparationError(t("Import.damaged"));
  }
  const changes = /** @type {any[]} */ (parts).flatMap(part => part.changes);
  if (changes.length > MOST_CHANGES || changes.filter(it => it?.collection === "regions").length > MOST_REGIONS) {
    throw new PreparationError(t("Import.tooMany", { most: MOST_CHANGES, regions: MOST_REGIONS }));
  }
  const bad = changes.findIndex(change => !isSound(change));
  if (bad >= 0) throw new PreparationError(t("Import.badChange", { number: bad + 1 }));
  return { format, version, scene, baseline, parts };
}

/**
 * Version 1 had one list of changes, which becomes a part with no id, and only some of the dimensions of its scene.
 * @param {Source} content
 */
function fromVersion1({ scene, changes, ...rest }) {
  const { width, height, padding, grid } = scene ?? {};
  const [x, y] = [width, height].map(side => Math.ceil(padding * side * (1 / grid)) * grid + side / 2);
  const frame = width && height ? { x, y, width, height, dimensions: [width, height, padding, grid] } : null;
  return { ...rest, version: VERSION, scene: { ...scene, frame }, parts: [{ id: "", changes }] };
}

/** @param {any} marks */
function areMarks(marks) {
  const { id, name, frame, walls } = marks ?? {};
  return [id, name].every(isText) && (frame === null || isFrame(frame)) && listOf(100, isFourNumbers)(walls);
}

/** @param {any} change */
function isSound(change) {
  if (!isRecord(change) || !PREPARED.includes(change.collection) || !isText(change.id)) return false;
  const { collection, id, before, after, place } = /** @type {Change} */ (change);
  const [tests, needed] = [PATHS[collection], NEEDED[collection]];
  // What a field was is only compared, so it may be any text. What it is to be must be valid.
  const holds = (/** @type {any} */ fields, /** @type {boolean} */ isOld) =>
    fields === null ||
    (isRecord(fields) &&
      Object.entries(fields).every(([path, value]) => {
        if (!Object.hasOwn(tests, path)) return false;
        if (value === null) return path !== needed;
        return tests[path](value) || (isOld && path.startsWith("flags.") && isText(value));
      }));
  if (!holds(before, true) || !holds(after, false) || (place && !isFourNumbers(place))) return false;
  // An obstacle's id becomes a key in a path.
  if (collection === "obstacles" && (!OBSTACLE_ID.test(id) || id.split(".").some(key => key in {}))) return false;
  if (before && after) return true;
  if (!needed || !after) return !!needed && !!before;
  return (
    needed in after &&
    (collection === "obstacles" || (FOUNDRY_ID.test(id) && (collection === "walls" || isTagged(after))))
  );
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
 * Returns the scene for each of several preparations, where that is plain. The GM will not look at each as closely as at
 * a lone one, so a name alone is not enough, and no scene is taken twice.
 * @param {SceneMarks[]} allMarks
 */
export function surestScenesFor(allMarks) {
  const pairs = allMarks.flatMap((marks, index) => {
    // Comparing walls takes long, and the scene with the same id comes before any other.
    const own = game.scenes.get(marks.id);
    return (own ? [own] : game.scenes.contents).map(scene => ({ index, scene, score: likeness(scene, marks) }));
  });
  /** @type {Array<Scene | undefined>} */
  const chosen = allMarks.map(() => undefined);
  for (const { index, scene, score } of pairs.sort((one, other) => other.score - one.score))
    if (score > 1 && !chosen.includes(scene)) chosen[index] ??= scene;
  return chosen;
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
  const [frame, idsAt] = [frameFor(scene, marks), finderIn(scene)];
  const found = marks.walls.filter(ends => idsAt("walls", moved(scene, ends, frame)).length);
  const hasWalls = found.length > marks.walls.length / 2;
  return 8 * Number(_id === marks.id) + 4 * Number(isImported) + 2 * Number(hasWalls) + Number(name === marks.name);
}

/**
 * Plans those parts of a preparation that a scene has not been sent. So what the GM has since changed in Foundry stays.
 * @param {Scene} scene
 * @param {Preparation} preparation
 */
export function sendingOf(scene, { scene: marks, baseline, parts }) {
  const frame = frameFor(scene, marks);
  const lacking = parts.filter(({ id }) => !id || !foundry.utils.getProperty(sourceOf(scene), RECEIVED + id));
  const changes = lacking.flatMap(({ id, changes }) => {
    const own = withOldRegionsAsObstacles(scene, changes, frame).map(it => onPicture(scene, it, frame));
    if (id) return [...own, { collection: "scene", id: "scene", before: {}, after: { [RECEIVED + id]: true } }];
    // A file of version 1 holds all of its draft's work, and takes the place of what was sent of that before.
    const earlier = history().filter(entry => entry.scene === scene.id && entry.baseline === baseline);
    return [...inverse(earlier.flatMap(entry => entry.steps)), ...own];
  });
  return planOf(scene, /** @type {Change[]} */ (changes));
}

/**
 * Returns the latest sending of a draft, or else the latest to any scene that looks like the draft's.
 * @param {Preparation} preparation
 */
export function lastSendingOf({ scene: marks, baseline }) {
  const alike = scenesLike(marks).map(scene => scene.id);
  const sendings = history().filter(entry => entry.baseline && game.scenes.has(entry.scene));
  return sendings.findLast(entry => entry.baseline === baseline) ?? sendings.findLast(it => alike.includes(it.scene));
}

/** Returns the ids of all the parts that this world's scenes have been sent. */
export function receivedParts() {
  const marks = game.scenes.contents.flatMap(scene => Object.entries(sourceOf(scene).flags.oslona?.received ?? {}));
  return marks.flatMap(([id, isReceived]) => (isReceived === true && FOUNDRY_ID.test(id) ? id : []));
}

/**
 * Returns the frame that a preparation was made in. One of version 1 is the scene's own, if they agree as far as it tells.
 * @param {Scene} scene
 * @param {SceneMarks} marks
 * @returns {Frame | null | undefined}
 */
function frameFor(scene, { frame }) {
  const { width, height, padding, grid } = sourceOf(scene);
  const isOwn = String(frame?.dimensions) === String([width, height, padding, grid.size]);
  return isOwn ? holderOf(scene, "")?.frame : /** @type {Frame | null} */ (frame);
}

/**
 * Returns a change with its walls moved to where this scene has the picture. An obstacle has a frame of its own.
 * @param {Scene} scene
 * @param {Change} change
 * @param {Frame | null | undefined} frame
 * @returns {Change}
 */
function onPicture(scene, change, frame) {
  if (change.collection !== "walls") return change;
  const [before, after] = [change.before, change.after].map(it =>
    it?.c ? { ...it, c: moved(scene, it.c, frame) } : it,
  );
  return { ...change, before, after, place: change.place && moved(scene, change.place, frame) };
}

/** @type {(scene: Scene, ends: number[], frame: Frame | null | undefined) => number[]} */
function moved(scene, [x0, y0, x1, y1], frame) {
  const ends = /** @type {Array<[number, number]>} */ ([
    [x0, y0],
    [x1, y1],
  ]);
  return reframed(ends, frame, holderOf(scene, "")?.frame).flat().map(Math.round);
}
