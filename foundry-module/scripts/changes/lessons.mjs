/** What the bridge proposes when the GM has overruled a roll, so that the scene itself gives that degree next time. */

import { onceLogged } from "../client/outbox.mjs";
import { currentStoreys, sendPicture } from "../client/pictures.mjs";
import { callOnScene } from "../client/searches.mjs";
import { tileFilesOf } from "../pictures/files.mjs";
import { storeyAt } from "../editor/storeys.mjs";
import { causeOf } from "../portable/rpc.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { Signal } from "../shared/signal.mjs";
import { history } from "./history.mjs";
import { planOf } from "./planning.mjs";
import { allOrNone, carryOut } from "./writing.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { Lesson } from "../shared/protocol.mjs" */
/** @import { Degree } from "../portable/terms.mjs" */

/**
 * @typedef {object} Overruling
 * @property {Scene} scene
 * @property {string} decision
 * @property {string} target
 * @property {Degree} degree  The GM's.
 * @property {boolean} isRaised  Whether the GM gave more cover than the rules did.
 */

/** @typedef {{degree: Degree, lesson?: Lesson, failure?: string}} Enquiry  It has neither while it is under way. */

/** @type {Map<string, Enquiry>} By decision. */
const enquiries = new Map();
let isNewsDue = false;

export const lessonsChanged = new Signal();

/** A failure may pass with a new connection. One operation fires many hooks, and the cards are told once. */
export function forgetLessons() {
  if (isNewsDue) return;
  isNewsDue = true;
  enquiries.clear();
  queueMicrotask(() => {
    isNewsDue = false;
    lessonsChanged.send();
  });
}

/**
 * An offer was checked against the obstacles as they were. Doors and tokens count as they were at the roll.
 * @param {{documentName: string, flags: object}} document
 * @param {object} changed
 */
export function onCoverUpdated(document, changed) {
  const { flags } = /** @type {Source} */ (changed);
  const geometry = ["c", "shapes", "sight", "move", "x", "y", "width", "height", "rotation", "hidden"];
  const isGeometry = document.documentName !== "Token" && geometry.some(key => key in changed);
  if (flags?.oslona || isGeometry) onCoverAddedOrRemoved(document);
}

/** @param {{documentName: string, flags: object}} document  A spell's area may be a region too, but has no tag. */
export function onCoverAddedOrRemoved({ documentName, flags }) {
  const tag = /** @type {Source} */ (flags).oslona ?? {};
  const bearsOnCover =
    ["Wall", "Scene"].includes(documentName) || ["cover", "preset", "ground", "obstacles"].some(key => key in tag);
  if (enquiries.size && bearsOnCover) forgetLessons();
}

/** @param {{decision: string, degree: Degree}} overruling */
export function enquiryOf({ decision, degree }) {
  const enquiry = enquiries.get(decision);
  return enquiry?.degree === degree ? enquiry : undefined;
}

/** @param {string} decision */
export const learntFrom = decision => history().findLast(entry => entry.decision === decision);

/**
 * Asks the bridge for the lesson of an overruling. `enquiryOf` then tells how that is going.
 * @param {Overruling} overruling
 */
export async function enquire(overruling) {
  /** @type {Enquiry} */
  const enquiry = { degree: overruling.degree };
  enquiries.set(overruling.decision, enquiry);
  try {
    enquiry.lesson = await lessonOf(overruling);
  } catch (error) {
    enquiry.failure = causeOf(error);
  }
  lessonsChanged.send();
}

/**
 * Makes a lesson's changes, all or none. Returns false if the scene has changed under it, and then asks again.
 * @param {Overruling} overruling
 * @param {Pick<Lesson, "changes">} lesson
 */
export async function learn(overruling, { changes }) {
  const { scene, decision, degree } = overruling;
  const { steps, mismatches } = await carryOut(() => allOrNone(planOf(scene, changes)), { decision, degree });
  if (!steps.length) await enquire(overruling);
  return !mismatches.length;
}

/**
 * Confirms the guesses that a roll's total cover rested on. Where that cannot be done, `enquiryOf` says why.
 * @param {Overruling} confirmation
 */
export async function confirmGuesses(confirmation) {
  await enquire(confirmation);
  const lesson = enquiryOf(confirmation)?.lesson;
  if (lesson?.verdict === "offer") await learn(confirmation, lesson);
}

/**
 * @param {Overruling} overruling
 * @returns {Promise<Lesson>}
 */
async function lessonOf({ scene, decision, target, degree, isRaised }) {
  if (isRaised) await sendPictureUnder(scene, target);
  const params = { scene: /** @type {string} */ (scene.id), decision, degree, asker: decision };
  return onceLogged(() => callOnScene("lesson", { ...params, tile_files: isRaised ? tileFilesOf(scene) : {} }));
}

/**
 * A picture that cannot be read leaves the bridge to propose something that needs none.
 * @param {Scene} scene
 * @param {string} id  A token's.
 */
async function sendPictureUnder(scene, id) {
  const token = scene.tokens.get(id);
  const { level, elevation } = token ? sourceOf(token) : { level: null, elevation: 0 };
  await sendPicture(storeyAt(await currentStoreys(scene), level, elevation), false).catch(() => {});
}
