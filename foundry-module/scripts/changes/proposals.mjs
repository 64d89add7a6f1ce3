/** What searches have found in a scene. The bridge keeps it in the scene's draft, and this is the tab's copy. */

import { callOnScene } from "../client/searches.mjs";
import { codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { withoutUnset } from "../shared/fields.mjs";
import { report } from "../shared/guard.mjs";
import { Signal } from "../shared/signal.mjs";

/** @import { Change } from "../editor/changes.mjs" */
/** @import { Proposal } from "../editor/obstacles.mjs" */
/** @import { SceneProposals } from "../shared/protocol.mjs" */

/** @type {Map<string | null, ReadonlyMap<string, Proposal>>} By the scene's id. */
const copies = new Map();
/** @type {Map<string | null, Change[]>} What the GM has decided of each scene's proposals while the bridge was away. */
const unsent = new Map();
/** @type {ReadonlyMap<string, Proposal>} */
const NONE = new Map();

export const proposalsChanged = new Signal();

/** @param {Scene} scene */
export const proposalsOf = scene => copies.get(scene.id) ?? NONE;

/**
 * Has the bridge send a scene's proposals, now and whenever they change. With no bridge, the copy stays as it is.
 * @param {Scene} scene
 */
export async function loadProposals(scene) {
  await send(scene, []);
  await callOnScene("proposals.watch", { scene: /** @type {string} */ (scene.id) }).catch(unlessUnreachable);
}

/** @param {SceneProposals} notice */
export function onProposals({ scene, changed, is_whole: isWhole }) {
  keep(scene, isWhole ? NONE : (copies.get(scene) ?? NONE), changed);
}

/**
 * @param {Scene} scene
 * @param {Change[]} changes
 */
export async function changeProposals(scene, changes) {
  if (!changes.length) return;
  const proposals = proposalsOf(scene);
  const fitting = changes.filter(({ id, before }) => !before || proposals.has(id));
  keep(
    scene.id,
    proposals,
    Object.fromEntries(fitting.map(it => [it.id, it.after && { ...proposals.get(it.id), ...it.after }])),
  );
  await send(scene, changes);
}

/**
 * @param {string | null} scene
 * @param {ReadonlyMap<string, Proposal>} before
 * @param {Record<string, object | null>} changed
 */
function keep(scene, before, changed) {
  const proposals = new Map(before);
  for (const [id, proposal] of Object.entries(changed)) {
    if (proposal) proposals.set(id, /** @type {Proposal} */ (withoutUnset(proposal)));
    else proposals.delete(id);
  }
  copies.set(scene, proposals);
  proposalsChanged.send();
}

/**
 * @param {Scene} scene
 * @param {Change[]} latest
 */
async function send(scene, latest) {
  const changes = [...(unsent.get(scene.id) ?? []), ...latest];
  unsent.delete(scene.id);
  if (!changes.length) return;
  await callOnScene("proposals.change", { scene: /** @type {string} */ (scene.id), changes }).catch(error => {
    unlessUnreachable(error);
    if (codeOf(error) === UNREACHABLE) unsent.set(scene.id, [...changes, ...(unsent.get(scene.id) ?? [])]);
  });
}

/** @param {unknown} error */
function unlessUnreachable(error) {
  if (codeOf(error) !== UNREACHABLE) report(error);
}
