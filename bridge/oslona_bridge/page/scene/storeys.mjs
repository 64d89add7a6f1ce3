/** The storey that is shown: choosing it, its picture, and the part of the map that it takes up. */

import { field } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading, Task } from "../loading.mjs";
import { boundsAround } from "../map/viewport.mjs";
import { html } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";
import { list } from "./fields.mjs";
import { amend, map, scene, take, turnTo } from "./open-scene.mjs";

/** @import {NamedStorey, StoreyPicture} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

const MARGIN_SPACES = 2;

/** @type {Promise<unknown>} It settles when the bridge has looked for the picture that was asked for last. */
let arrival = Promise.resolve();
/** @type {Loading<{storey: string, hash?: string}, StoreyPicture & {storey: string}>} */
const pictures = new Loading(async ({ storey }, { signal }) => {
  const asking = link.call("scene.storey_picture", {});
  arrival = Promise.allSettled([asking]);
  const found = await asking;
  if (!signal?.aborted && storey === shownStorey()) amend({ picture: found.picture });
  // The map may have asked too early, as when an answer from before the bridge was restarted named the same picture.
  map.retryPicture();
  return { ...found, storey };
});
const giving = new Task();
/** The bounds of a storey, as they were when the GM turned to it. */
let fitted = { storey: "", bounds: [0, 0, 1, 1] };

/** Returns what tells the storey that is shown from every other, also of another scene. */
const shownStorey = () => `${scene?.visit} ${scene?.shown}`;

/** @param {NamedStorey} storey */
export const storeyName = ({ name, elevation }) =>
  name || (elevation ? t("scene.storey_at", { elevation }) : t("scene.ground"));

/** @param {OpenScene} scene  The highest storey is at the top of the list, as it is in the house. */
export const storeyOptions = ({ storeys }) => storeys.map((it, index) => [String(index), storeyName(it)]).reverse();

/** @param {OpenScene} scene */
export function picker(scene) {
  const choice = list({ name: "storey", value: scene.shown }, storeyOptions(scene), it =>
    turnTo(scene.storeys[Number(it)]),
  );
  return scene.storeys.length > 1 && field(t("scene.storey"), choice);
}

/**
 * Returns the storey's picture, once the bridge has said that it can be fetched.
 * @param {OpenScene} scene
 */
export function pictureOf({ picture }) {
  pictures.read({ storey: shownStorey(), hash: picture?.hash });
  return pictures.latest?.picture?.hash === picture?.hash ? picture : null;
}

/** Waits until `scene.picture` tells whether the storey has a picture. */
export async function pictureArrival() {
  if (scene) pictureOf(scene);
  await arrival;
}

/** @param {File} file  It is given to the storey that is shown, unless the GM turns to another while it is sent. */
export function givePicture(file) {
  const storey = shownStorey();
  return giving.run(async ({ signal }) => {
    const onProgress = () => storey === shownStorey() || giving.cancel();
    const changed = await link.upload("scene.give_picture", file, { signal, onProgress });
    if (changed) take(changed);
  });
}

export const loadingNote = () =>
  (giving.isBusy || (!map.pictureView && (pictures.isBusy || map.isFetchingPicture))) &&
  html("span", { class: "loading" }, t("scene.reading_picture"));

/** Says which of the storey's picture files could not be shown. */
export function missingPictures() {
  const [first, ...others] = pictures.latest?.storey === shownStorey() ? pictures.latest.left_out : [];
  const more = others.length > 0 && ` ${t("scene.more_left_out", { count: others.length })}`;
  return first && html("p", { class: "hint problem left-out" }, t("scene.left_out", { cause: inWords(first) }), more);
}

/** @param {OpenScene} scene  An attic is a small part of its map, so the view is fitted to what is on the storey. */
export function fittedBounds(scene) {
  if (scene.storeys.length < 2) return scene.drawing.bounds;
  if (fitted.storey !== shownStorey()) fitted = { storey: shownStorey(), bounds: boundsOfStorey(scene) };
  return fitted.bounds;
}

/** @param {OpenScene} scene */
function boundsOfStorey({ drawing: { walls, solids, tokens, bounds, space }, elsewhere }) {
  const away = new Set(elsewhere);
  const isHere = (/** @type {{id: string}} */ { id }) => !away.has(id);
  const built = walls.filter(isHere).flatMap(({ c }) => [c.slice(0, 2), c.slice(2)]);
  // A floor tile may be as large as the map, so the floor counts only on a roof, which has no walls.
  const areas = solids.filter(solid => isHere(solid) && (solid.kind !== "floor" || !built.length));
  const points = built.concat(areas.flatMap(({ rings }) => rings.flat()));
  if (!points.length) return bounds;
  const around = boundsAround(points.concat(tokens.filter(isHere).map(({ x, y }) => [x, y])), MARGIN_SPACES * space);
  const [left, top, right, bottom] = around.map((edge, at) => (at < 2 ? Math.max : Math.min)(edge, bounds[at]));
  return left < right && top < bottom ? [left, top, right, bottom] : bounds;
}
