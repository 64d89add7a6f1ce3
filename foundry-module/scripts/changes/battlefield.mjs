/** What a fight does to props. Each deed is one entry of the kept history, which names its combat. */

import { only } from "../editor/changes.mjs";
import { inTenths } from "../editor/items.mjs";
import { holderId } from "../editor/obstacles.mjs";
import { areaOf, shifted } from "../editor/outlines.mjs";
import { t } from "../portable/words.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { heldBy, holderOf } from "../shared/obstacles.mjs";
import { history } from "./history.mjs";
import { fieldsOf, planOf } from "./planning.mjs";
import { current, keyOf } from "./props.mjs";
import { allOrNone, carryOut, takeBack } from "./writing.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */
/** @import { Point } from "../editor/outlines.mjs" */
/** @import { Source } from "../shared/documents.mjs" */
/** @import { Deed, HistoryEntry } from "./history.mjs" */
/** @import { Prop } from "./props.mjs" */
/** @typedef {HistoryEntry & {deed: Deed}} DeedEntry */

const TIPPING = ["furniture", "tall_furniture"];
/** A tile is the picture of its only prop if it is no more than this many times as large. */
const LARGEST_PICTURE = 4;

/** @param {Prop} prop */
export const canTip = ({ tag }) => TIPPING.includes(tag.preset) && !tag.destroyed;

/** @param {Prop} prop  A region's spaces, and what it keeps round a token, have no place of their own. */
export function canMove({ scene, collection, ids, tag }) {
  const shapes = collection === "regions" ? fieldsOf(scene, { collection, id: ids[0] })?.shapes : [];
  return !tag.destroyed && shapes.every((/** @type {Source} */ it) => !it.offsets && !it.base);
}

/** @param {Prop} prop */
export const destroy = prop => carryOutDeed(prop, "destroyed", now => retagging(now, { destroyed: true }));

/**
 * A degree or a height of its own would win over the low wall's. A wall's top may be all that keeps it on its storey.
 * @param {Prop} prop
 */
export function tip(prop) {
  const top = prop.collection === "walls" ? {} : { top: null };
  const tag = { preset: "low_wall", cover: null, height: null, guessed: null, ...top };
  return carryOutDeed(prop, "tipped", now => retagging(now, tag));
}

/** @type {(prop: Prop, by: Point) => Promise<void>} */
export const move = (prop, [dx, dy]) => carryOutDeed(prop, "moved", now => moving(now, Math.round(dx), Math.round(dy)));

/**
 * Takes back the destruction. If the history has none, as when a macro destroyed it, restoring is a deed itself.
 * @param {Prop} prop
 */
export async function restore(prop) {
  const last = lastDeedOn(prop);
  if (last?.deed.kind === "destroyed") await takeBackDeeds([last]);
  await carryOutDeed(prop, "restored", now => retagging(now, { destroyed: null }));
}

/** Returns the deeds of every scene, the oldest first. */
export const deeds = () => /** @type {DeedEntry[]} */ (history().filter(it => it.deed));

/** @param {Prop} prop */
export const lastDeedOn = prop => deeds().findLast(it => it.scene === prop.scene.id && it.deed.prop === keyOf(prop));

/**
 * Returns the deeds of each combat that has changed a scene, the latest combat first. Those outside combat make one
 * group. A combat may have gone on in other scenes, and their deeds are with it.
 * @param {Scene} scene
 */
export function deedsByCombat(scene) {
  const groups = Map.groupBy(deeds().toReversed(), it => it.deed.combat ?? `outside ${it.scene}`).values();
  return [...groups].filter(own => own.some(it => it.scene === scene.id)).map(own => own.toReversed());
}

/**
 * Takes deeds back, the latest first. Returns how many things were left as they are, for having been changed since.
 * @param {HistoryEntry[]} entries  The oldest first.
 */
export async function takeBackDeeds(entries) {
  let left = 0;
  for (const entry of entries.toReversed()) {
    const scene = game.scenes.get(entry.scene);
    if (scene) left += (await takeBack(scene, entry)).mismatches.length;
  }
  return left;
}

/**
 * @param {Prop} prop
 * @param {Deed["kind"]} kind
 * @param {(now: Prop) => Change[]} changesOf
 */
async function carryOutDeed(prop, kind, changesOf) {
  const { scene, name } = prop;
  const combats = [game.combat, ...game.combats.filter(it => it.scene === scene && it.started)];
  const combat = combats.find(it => it && (it.scene ?? scene) === scene);
  const deed = { kind, prop: keyOf(prop), name, preset: prop.kind, combat: combat?.id, round: combat?.round };
  const plan = () => {
    const now = current(prop);
    if (!now) throw new Error(t("Battlefield.gone"));
    return allOrNone(planOf(scene, changesOf(now)));
  };
  if ((await carryOut(plan, { deed })).mismatches.length) throw new Error(t("Changes.meanwhile"));
}

/** @type {(prop: Prop, tag: Fields) => Change[]} */
function retagging({ scene, collection, ids }, tag) {
  const start = collection === "obstacles" ? "" : "flags.oslona.";
  const fields = Object.fromEntries(Object.entries(tag).map(([key, it]) => [start + key, it]));
  return ids.map(id => setting(scene, collection, id, fields));
}

/** @type {(prop: Prop, dx: number, dy: number) => Change[]} */
function moving(prop, dx, dy) {
  const { scene, collection, ids, outlines } = prop;
  const [[id], tile] = [ids, tileOf(prop)];
  if (tile) return [setting(scene, "tiles", tile._id, { x: tile.x + dx, y: tile.y + dy })];
  if (collection === "walls")
    return ids.map((wall, at) => setting(scene, collection, wall, { c: shifted(outlines[at], dx, dy).flat() }));
  if (collection === "obstacles") {
    const frame = holderOf(scene, holderId(id))?.frame;
    return ids.map((part, at) =>
      setting(scene, collection, part, { outline: inTenths(shifted(outlines[at], dx, dy)), frame }),
    );
  }
  const shapes = fieldsOf(scene, { collection, id })?.shapes.map((/** @type {Source} */ it) =>
    it.points
      ? {
          ...it,
          points: it.points.map((/** @type {number} */ value, /** @type {number} */ at) => value + [dx, dy][at % 2]),
        }
      : { ...it, x: it.x + dx, y: it.y + dy },
  );
  return [setting(scene, collection, id, { shapes })];
}

/** @type {(prop: Prop) => Source | undefined} Returns the tile that is a prop, or that shows it and nothing else. */
function tileOf({ scene, collection, ids, tag, outlines }) {
  const [id] = ids;
  const tile = scene.tiles.get(collection === "tiles" ? id : holderId(id));
  if (!tile || collection === "tiles") return tile && sourceOf(tile);
  const isItsPicture = Math.abs(tile.width * tile.height) <= LARGEST_PICTURE * Math.max(...outlines.map(areaOf));
  // An outline with no frame would stay behind.
  return tag.frame && isItsPicture && Object.keys(heldBy(tile)).length === ids.length ? sourceOf(tile) : undefined;
}

/** @type {(scene: Scene, collection: Change["collection"], id: string, after: Fields) => Change} */
function setting(scene, collection, id, after) {
  const paths = Object.keys(after);
  return { collection, id, before: only(fieldsOf(scene, { collection, id }, paths) ?? {}, paths), after };
}
