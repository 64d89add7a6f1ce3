/**
 * The spells whose areas are obstacles. What a spell makes is written into its area as that is placed, and nowhere
 * else, so nothing is left when the area goes. The bridge's foundry/barriers.py stands it on the map.
 */

import { DEGREES } from "../portable/palette.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { identifiersOf } from "./identity.mjs";
import { tokenOf } from "./tokens.mjs";

/** @import { Degree } from "../portable/terms.mjs" */
/** @import { Source } from "../shared/documents.mjs" */
/** @import { Activity, Item5e } from "./types.mjs" */

/**
 * @typedef {"wall" | "ring" | "dome"} Form  A wall stands along a line, a ring round an area, and a dome has a roof.
 * @typedef {{cover: Degree, feet: number}} Build  The most that a barrier gives, and its height.
 * @typedef {Build & {form: Form, name: string, secret: boolean, castAt: number}} Barrier
 */

/**
 * By their identifiers in both editions. Of a spell's rows the first counts that fits the form and the size of its area.
 * Fog, darkness, fire and wind are not here, because they stop no blow.
 * @type {Record<string, Array<Build & {form?: Form, upTo?: number}>>}
 */
const BARRIER_SPELLS = {
  "blade-barrier": [{ cover: "three_quarters", feet: 20 }],
  // The small one is a solid box, and the large one has bars.
  forcecage: [
    { upTo: 10, cover: "total", feet: 10 },
    { cover: "three_quarters", feet: 20 },
  ],
  "prismatic-wall": [{ cover: "total", feet: 30 }],
  "wall-of-force": [{ cover: "total", feet: 10 }],
  "wall-of-ice": [{ cover: "total", feet: 10 }],
  "wall-of-stone": [{ cover: "total", feet: 10 }],
  // The spell names no degree. It blocks sight, but a creature can push through it, so it refuses nothing.
  "wall-of-thorns": [
    { form: "ring", cover: "three_quarters", feet: 20 },
    { cover: "three_quarters", feet: 10 },
  ],
};

/** @type {Record<string, Form>} By dnd5e's type of area. Any other type is a ring. */
const FORMS = { wall: "wall", line: "wall", sphere: "dome", radius: "dome", cube: "dome" };
/** A homebrew barrier is this high, unless its sheet says otherwise. */
const USUAL_FEET = 10;

/**
 * Returns what an activity's area is to be, or nothing if it is no obstacle. The item's sheet wins over the list.
 * @param {Activity} activity
 * @param {ChatMessage} [card]  The one that announced the cast.
 * @returns {Barrier | undefined}
 */
export function barrierOf({ item, actor, target }, card) {
  const { type = "", size, units } = target?.template ?? {};
  const form = FORMS[type] ?? "ring";
  const side = () => dnd5e.utils.convertLength(Number(size), units || "ft", "ft", { strict: false });
  const spell = identifiersOf(item).find(identifier => Object.hasOwn(BARRIER_SPELLS, identifier)) ?? "";
  const listed = BARRIER_SPELLS[spell]?.find(it => (it.form ?? form) === form && (!it.upTo || side() <= it.upTo));
  const own = item.flags.oslona?.barrier;
  const cover = Object.hasOwn(DEGREES, own?.cover) ? own.cover : listed?.cover;
  if (!type || !cover || cover === "none") return undefined;
  const feet = own?.feet > 0 ? Number(own.feet) : (listed?.feet ?? USUAL_FEET);
  const isAnnounced = actor?.hasPlayerOwner || (card && !card.whisper.length);
  const caster = tokenOf(actor);
  return { cover, feet, form, name: item.name, secret: !isAnnounced, castAt: caster ? sourceOf(caster).elevation : 0 };
}

/** @param {{_source: object}} area  A template or a region. */
export const isBarrier = area => !!sourceOf(area).flags.oslona?.barrier;

/**
 * Returns the areas of a scene that are barriers.
 * @param {Scene} scene
 * @returns {Source[]}
 */
export function barriersOn(scene) {
  const areas = game.release.generation < 14 ? scene.templates.contents : scene.regions.contents;
  return areas.filter(isBarrier).map(sourceOf);
}

/**
 * Returns the ids of the barriers that an item has placed, or nothing if there are none.
 * @param {Scene} scene
 * @param {Item5e} item
 * @returns {string[] | undefined}
 */
export function barriersOfItem(scene, item) {
  const own = barriersOn(scene).filter(({ flags }) => flags.dnd5e?.item === item.uuid);
  return own.length ? own.map(({ _id: id }) => id) : undefined;
}
