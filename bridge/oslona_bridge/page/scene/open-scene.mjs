/**
 * The state that all parts of the Scene tab are drawn from: the scene that is open, and the GM's place in it. The work
 * itself is in the bridge's draft, so every change is a call, and its answer is folded in here.
 */

import { link } from "../link.mjs";
import { SceneMap } from "../map/map.mjs";
import { isOutdated } from "../notices.mjs";
import { redraw } from "../redraw.mjs";

/** @import {Change} from "../editor/changes.mjs" */
/** @import {Holder, Obstacle, Proposal} from "../editor/obstacles.mjs" */
/** @import {Calls, Changed, NamedStorey, Opened, SceneOrigin, StoreyName} from "../protocol.mjs" */
/**
 * @typedef {object} Gathered  A Map, and each of its values, is the same object until it changes.
 * @property {ReadonlyMap<string, Obstacle>} obstacles
 * @property {ReadonlyMap<string, Proposal>} proposals
 * @property {ReadonlyMap<string, Holder>} holders
 * @property {NamedStorey} storey  The one that is shown.
 * @property {number} visit  It is new whenever a scene is opened.
 * @property {number} revision  It is new whenever the bridge has told of the scene.
 * @typedef {Omit<Opened, "state"> & Omit<Changed, keyof Gathered | "walls" | "solids" | "tokens"> & Gathered} OpenScene
 */
/**
 * @typedef {object} Place
 * @property {string} mode  "fight", "walls", "cover", "check" or "send".
 * @property {string} [attacker]
 * @property {string} [target]  Each of the two keeps the id of a deleted token, for when Undo brings it back.
 * @typedef {Place & {origin: SceneOrigin, draft: string, storey: StoreyName, view?: number[]}} RememberedPlace
 */
/** @typedef {{[M in keyof Calls]: Calls[M][1] extends Changed ? M : never}[keyof Calls]} ChangingCall */

/** What stands for the open scene in a call that names one. */
export const OPEN_SCENE = "open";
const STORED_PLACE = "oslona.scene";

/** @type {OpenScene | undefined} It is replaced, and never changed in place. */
export let scene;
/** @type {Place} */
export let place = { mode: "fight" };
export const map = new SceneMap();

let lastNumber = 0;
/** @type {Record<"opened" | "left", Array<(mode: string) => unknown>>} */
const listeners = { opened: [], left: [] };

/**
 * @param {keyof typeof listeners} event  A scene has been opened, or a mode has been left, also for another scene.
 * @param {(mode: string) => unknown} listener
 */
export function on(event, listener) {
  listeners[event].push(listener);
}

/** @param {keyof typeof listeners} event */
function tell(event) {
  for (const listener of listeners[event]) listener(place.mode);
  redraw();
}

/** @param {string} mode */
export function setMode(mode) {
  if (mode !== place.mode) tell("left");
  place.mode = mode;
}

/**
 * @param {Opened} opened
 * @param {RememberedPlace} [earlier]  Where the GM was in this scene, if they are coming back to it.
 */
export function show(opened, earlier) {
  tell("left");
  [place, map.viewport.chosen] = [earlier ?? { mode: "fight" }, earlier?.view];
  scene = wholeScene(opened, ++lastNumber);
  tell("opened");
}

/** @type {(opened: Opened, visit: number) => OpenScene} */
function wholeScene({ state, ...opened }, visit) {
  return folded({ ...opened, visit, obstacles: new Map(), proposals: new Map(), holders: new Map() }, state);
}

/**
 * @param {Omit<Opened, "state"> & Omit<Gathered, "storey" | "revision"> & Partial<OpenScene>} before
 * @param {Changed} changed
 * @returns {OpenScene}
 */
function folded(before, { walls, solids, tokens, ...changed }) {
  const { drawing } = before;
  return {
    ...before,
    ...changed,
    drawing: { ...drawing, walls: walls ?? drawing.walls, solids: solids ?? drawing.solids, tokens },
    obstacles: merged(before.obstacles, changed.obstacles),
    proposals: merged(before.proposals, changed.proposals),
    holders: merged(before.holders, changed.holders),
    // The map describes its walls again whenever this list is another object.
    elsewhere: String(before.elsewhere) === String(changed.elsewhere) ? (before.elsewhere ?? []) : changed.elsewhere,
    storey: changed.storeys[changed.shown],
    revision: ++lastNumber,
  };
}

/**
 * @template Value
 * @param {ReadonlyMap<string, Value>} known
 * @param {Record<string, unknown>} news  Null deletes.
 * @returns {ReadonlyMap<string, Value>}
 */
function merged(known, news) {
  if (!Object.keys(news).length) return known;
  const all = new Map(known);
  for (const [id, value] of Object.entries(news)) {
    if (value) all.set(id, /** @type {Value} */ (value));
    else all.delete(id);
  }
  return all;
}

/** @param {Changed} changed  It holds only what differs from the last, so each must come here as it arrives. */
export function take(changed) {
  scene &&= folded(scene, changed);
  return changed;
}

/** @param {Partial<OpenScene>} facts  What the bridge has told that is no change to the scene. */
export function amend(facts) {
  scene &&= { ...scene, ...facts };
}

/**
 * Makes a call that changes the scene, or what is shown of it.
 * @template {ChangingCall} M
 * @param {M} method
 * @param {Calls[M][0]} params
 */
export async function change(method, params) {
  return take(/** @type {Changed} */ (await link.call(method, params)));
}

/** @param {Change[]} changes  They make one step of undo. */
export const edit = changes => change("scene.change", /** @type {Calls["scene.change"][0]} */ ({ changes }));
export const undo = () => change("scene.undo", {});
export const redo = () => change("scene.redo", {});
export const catchUp = () => change("scene.state", {});

/** @param {StoreyName} storey */
export const turnTo = ({ level, elevation }) => change("scene.storey", { level, elevation });

/** Reads the scene from its source again. If that has gone, as when its game has stopped, the scene stays as it is. */
export async function refresh() {
  try {
    const opened = await link.call("scene.refresh", {});
    scene &&= wholeScene(opened, scene.visit);
  } catch (error) {
    if (!isOutdated(error)) throw error;
  }
}

/** Whether there is work that the bridge could not write to the disk. */
export const hasUnsavedWork = () => Boolean(scene?.draft.problem && scene.draft.can_undo);

/** @returns {RememberedPlace | undefined} What this browser tab had open before a reload, or before the bridge went. */
export const rememberedPlace = () => JSON.parse(sessionStorage.getItem(STORED_PLACE) ?? "null") ?? undefined;

function rememberPlace() {
  if (!scene) return;
  const { origin, draft, storey } = scene;
  const remembered = { ...place, origin, draft: draft.key, storey, view: map.viewport.chosen };
  sessionStorage.setItem(STORED_PLACE, JSON.stringify(remembered));
}

for (const event of ["pagehide", "visibilitychange"]) addEventListener(event, rememberPlace);
link.on("scene.outdated", () => scene && catchUp());
// The bridge forgets which scene is open when the socket closes.
link.on("closed", () => {
  rememberPlace();
  tell("left");
  scene = undefined;
});
