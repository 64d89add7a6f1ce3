/** Notices what changes cover. Every client counts such changes, and the serving tab streams them. */

import { collectionOf, sceneFrame, trimmed } from "../client/documents.mjs";
import { isStreamed, restream, streamChange } from "../client/stream.mjs";
import { isBarrier } from "../dnd5e/barriers.mjs";
import { TERRAIN_TYPES_SETTING } from "../dnd5e/foreign-fields.mjs";
import { idOf } from "../dnd5e/tokens.mjs";
import { isRecord } from "../shared/fields.mjs";
import { followContents, followScene, heldBy, knownOf } from "../shared/obstacles.mjs";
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
const MOVES_CONTENTS = ["walls", "tokens", "tiles", "regions", "templates", "background", "shiftX", "shiftY"];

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
  knownOf(scene);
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
  const update = {
    collection: collectionOf(document),
    id: idOf(document),
    document: exists ? trimmed(document) : null,
  };
  const look = JSON.stringify(update.document);
  if (looks?.get(document) === look) return;
  looks?.set(document, look);
  streamChange(scene, update);
  raiseCounter();
}

/** @param {Placed} document */
export const onPlaced = document => placedChanged(document, true);

/** @param {Placed} document */
export const onRemoved = document => placedChanged(document, false);

/**
 * A template matters only while it is the barrier of a spell. Foundry 14 keeps a region in its place.
 * @param {MeasuredTemplateDocument} template
 * @param {object} [changed]  An update may have taken the barrier away.
 */
export function onTemplate(template, changed = {}) {
  if (game.release.generation >= 14 || !(isBarrier(template) || "flags" in changed)) return;
  const scene = /** @type {Scene | null} */ (template.parent);
  placedChanged(template, isBarrier(template) && !!scene?.templates.has(idOf(template)));
}

/** @param {RegionBehavior} behavior */
export function onBehavior({ parent }) {
  if (parent) for (const follow of [followContents, onPlaced]) follow(parent);
}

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
  const ids = followScene(scene, changed);
  if (!isSame || MOVES_CONTENTS.some(key => key in changed)) return startOver(scene);
  for (const id of ids) {
    const obstacle = heldBy(scene)[id] ?? null;
    // One that is no object would get the whole message refused, and the bridge names it when it reads the scene.
    if (obstacle && !isRecord(obstacle)) return startOver(scene);
    streamChange(scene, { collection: "obstacles", id, document: obstacle });
  }
  if (ids.length) raiseCounter();
}

/** @param {{key: string}} setting */
export function onSetting({ key }) {
  if (key === TERRAIN_TYPES_SETTING) game.scenes.forEach(startOver);
}

/** @param {{parent: Scene}} level */
export const onLevel = level => startOver(level.parent);

/** @param {Scene} scene */
export function startOver(scene) {
  if (!matters(scene)) return;
  watched.delete(idOf(scene));
  if (game.scenes.has(idOf(scene))) watch(scene);
  restream(idOf(scene));
  raiseCounter();
}
