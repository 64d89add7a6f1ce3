/** Gives the bridge's queue every scene of this world with its pictures, so that it needs no browser to search them. */

import { copyOf, forgetCopyOf } from "../pictures/copies.mjs";
import { PictureError, tileFilesOf } from "../pictures/files.mjs";
import { readMask } from "../pictures/masks.mjs";
import { storeysOf } from "../pictures/storeys.mjs";
import { CallError, causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { call } from "./connection.mjs";
import { wholeScene } from "./documents.mjs";
import { uploadCopy } from "./pictures.mjs";
import { isStreamed } from "./stream.mjs";

/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { HandedStorey } from "../shared/protocol.mjs" */

/** @type {Promise<void> | undefined} */
let underWay;

/** A second call meanwhile only waits for the first. */
export function handOverScenes() {
  return (underWay ??= handOverAll().finally(() => (underWay = undefined)));
}

async function handOverAll() {
  const { compare } = new Intl.Collator(game.i18n.lang, { numeric: true });
  const scenes = game.scenes.contents.toSorted((one, other) => compare(one.name, other.name));
  try {
    for (const [index, scene] of scenes.entries()) {
      await call("adventure.expect", { count: scenes.length - index });
      await handOver(scene);
    }
  } finally {
    await call("adventure.expect", { count: 0 }).catch(() => {});
  }
}

/** @param {Scene} scene  It is not streamed, since the bridge would then hold it for as long as the game runs. */
async function handOver(scene) {
  // The storeys of some maps show only in the shapes of their floor tiles. One that cannot be read is a rectangle.
  for (const tile of scene.tiles.contents) await readMask(tile).catch(() => {});
  const whole = wholeScene(scene);
  // A scene that the bridge cannot read is handed over all the same, so that the list says why it is passed over.
  const offered = await call("adventure.offer", { scene: whole }).catch(error => {
    if (codeOf(error) === UNREACHABLE) throw error;
  });
  const [all, storeys] = [storeysOf(scene, offered?.storeys), /** @type {HandedStorey[]} */ ([])];
  for (const index of offered?.wanted ?? []) storeys.push(await pictured(all[index]));
  await call("adventure.hand_over", { scene: whole, storeys, tile_files: tileFilesOf(scene) });
}

/**
 * Sends a storey's picture, if it has one that can be read.
 * @param {Storey} storey
 * @returns {Promise<HandedStorey>}
 */
async function pictured(storey) {
  const { level, elevation, scene } = storey;
  try {
    const copy = await copyOf(storey, true);
    if (copy) await uploadCopy(copy);
    return { level, elevation, picture: copy?.placed, problem: copy?.leftOut[0]?.message };
  } catch (error) {
    const isOfPicture = error instanceof PictureError || (error instanceof CallError && codeOf(error) !== UNREACHABLE);
    if (!isOfPicture) throw error;
    return { level, elevation, problem: causeOf(error) };
  } finally {
    if (!isStreamed(/** @type {string} */ (scene.id))) forgetCopyOf(storey);
  }
}
