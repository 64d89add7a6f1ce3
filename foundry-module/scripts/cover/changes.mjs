/** Notices what changes cover. Every client counts such changes, and the serving tab streams them. */

import { sceneFrame, trimmed } from "../client/documents.mjs";
import { isStreamed, restream, streamChange } from "../client/stream.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { Signal } from "../shared/signal.mjs";

/** @import { Placed } from "../client/documents.mjs" */

export const changes = {
  /** An answer holds for as long as this stays what it was when the question was asked. */
  counter: 0,
  happened: new Signal(),
};

/**
 * The scenes that this client has asked about, and how each and its tokens last looked. Spending a spell slot changes
 * an actor but no cover, and should not make the roll wait for a new answer.
 * @type {Map<string, WeakMap<object, string>>}
 */
const watched = new Map();

/** Resizing or shifting a scene rewrites what is on it, without a hook for each thing. */
const MOVES_CONTENTS = ["walls", "tokens", "tiles", "regions", "background", "shiftX", "shiftY"];

export function raiseCounter() {
  changes.counter++;
  changes.happened.send();
}

/** What counts as a change depends on the items that the bridge knows, so a new bridge starts afresh. */
export function forgetScenes() {
  watched.clear();
  raiseCounter();
}

/** @param {Scene} scene */
export function watch(scene) {
  if (watched.has(idOf(scene))) return;
  const looks = new WeakMap().set(scene, JSON.stringify(sceneFrame(scene)));
  for (const token of scene.tokens) looks.set(token, JSON.stringify(trimmed(token)));
  watched.set(idOf(scene), looks);
}

/** @param {Scene} scene */
function matters(scene) {
  return watched.has(idOf(scene)) || isStreamed(idOf(scene));
}

/**
 * @param {Placed} document
 * @param {boolean} exists
 */
function placedChanged(document, exists) {
  const scene = document.parent;
  if (!scene || !matters(scene)) return;
  const looks = watched.get(idOf(scene));
  const look = exists ? JSON.stringify(trimmed(document)) : "";
  if (looks?.get(document) === look) return;
  looks?.set(document, look);
  streamChange(scene, document, exists);
  raiseCounter();
}

/** @param {Placed} document */
export const onPlaced = document => placedChanged(document, true);

/** @param {Placed} document */
export const onRemoved = document => placedChanged(document, false);

/** @param {RegionBehavior} behavior */
export const onBehavior = behavior => behavior.parent && onPlaced(behavior.parent);

/**
 * An actor changed, or one of its items or effects did.
 * @param {{documentName: string, id: string | null, parent: any} | null} document
 */
export function onActorPart(document) {
  while (document && document.documentName !== "Actor") document = document.parent;
  if (!document) return;
  for (const scene of game.scenes.filter(matters)) {
    for (const token of scene.tokens) if (token.actorId === document.id) onPlaced(token);
  }
}

/**
 * Other modules update scenes all the time, mostly in ways that do not matter here.
 * @param {Scene} scene
 * @param {object} changed
 */
export function onScene(scene, changed) {
  const isSame = watched.get(idOf(scene))?.get(scene) === JSON.stringify(sceneFrame(scene));
  if (!isSame || MOVES_CONTENTS.some(key => key in changed)) startOver(scene);
}

/** @param {{parent: Scene}} level */
export const onLevel = level => startOver(level.parent);

/** @param {Scene} scene */
export function startOver(scene) {
  if (!matters(scene)) return;
  watched.delete(idOf(scene));
  restream(idOf(scene));
  raiseCounter();
}
