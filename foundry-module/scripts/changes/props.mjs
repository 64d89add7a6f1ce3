/** The things that a fight can change: obstacles, and tagged walls, tiles and regions. Ground is none of them. */

import { isSet, isWoods, TREE } from "../editor/kinds.mjs";
import { holderId, reframed, turned } from "../editor/obstacles.mjs";
import {
  areaOf,
  boxOf,
  cornersOf,
  distance,
  distanceToSide,
  holds,
  middleOf,
  sidesOf,
  turn,
} from "../editor/outlines.mjs";
import { isTrunk } from "../editor/trees.mjs";
import { WALL_KINDS } from "../portable/terms.mjs";
import { sourceOf } from "../shared/documents.mjs";
import { holderOf, obstaclesOf, oldOutlinesOf } from "../shared/obstacles.mjs";

/** @import { Fields } from "../editor/changes.mjs" */
/** @import { Outline, Point } from "../editor/outlines.mjs" */
/** @import { Ruled } from "../cover/secrets.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/**
 * @typedef {object} Prop
 * @property {Scene} scene
 * @property {"obstacles" | "walls" | "tiles" | "regions"} collection
 * @property {string[]} ids  A tree has its trunk's and its crown's, and a small thing may be several walls.
 * @property {Fields} tag  That of the first.
 * @property {string} [kind]  Its preset, or "tree".
 * @property {string} name  The GM's own for it, if there is one.
 * @property {Outline[]} outlines  Where each of its documents lies now. Two points make a line.
 * @property {string[]} levels
 * @property {number} floor
 */

/** Joined walls are one thing, such as a crate, if they fit into this many spaces. A longer fence breaks by the piece. */
const LARGEST_JOINED = 3;
/** Foliage that is more spaces across than this is a wood, and no tree's crown. */
const WIDEST_CROWN = 12;
/** A trunk is at most this share of its crown's width from the crown's middle. */
const OFF_CENTRE = 1 / 6;
/** A click this many spaces from a line is on it. */
const NEAR_A_LINE = 0.12;

/** @type {(prop: Pick<Prop, "collection" | "ids">) => string} No other prop of its scene has this. */
export const keyOf = ({ collection, ids }) => `${collection} ${ids[0]}`;

/** @type {(tag: Fields | undefined) => boolean} */
const isProp = tag => !!(tag?.preset || tag?.cover || tag?.destroyed) && !isSet(tag?.ground);

/**
 * Returns a scene's props, with each wall, trunk and crown by itself.
 * @param {Scene} scene
 * @param {(tag: Fields, key: string) => boolean} [isWanted]  The others are not worked out.
 * @returns {Prop[]}
 */
export function propsOn(scene, isWanted = () => true) {
  /** @type {Prop[]} */
  const props = [];
  /** @type {(collection: Prop["collection"], id: string, tag: Fields, read: () => Source | false) => void} */
  const add = (collection, id, tag, read) => {
    const found = isProp(tag) && isWanted(tag, keyOf({ collection, ids: [id] })) && read();
    if (!found) return;
    const { name = "", outline, levels = [], floor } = found;
    const bottom = Number([tag.bottom, floor].find(isSet)) || 0;
    props.push({
      scene,
      collection,
      ids: [id],
      tag,
      kind: tag.preset,
      name,
      outlines: [outline],
      levels,
      floor: bottom,
    });
  };
  for (const [id, it] of obstaclesOf(scene)) {
    add("obstacles", id, it, () => {
      const holder = holderOf(scene, holderId(id));
      if (!holder || holder.hidden) return false;
      const [outline, floor] = [reframed(it.outline, it.frame, holder.frame), it.floor ?? holder.elevation];
      return { name: it.name, outline, levels: holder.levels?.length ? holder.levels : it.levels, floor };
    });
  }
  for (const { _id: id, c, levels, flags } of scene.walls.contents.map(sourceOf))
    add("walls", id, flags.oslona, () => ({ outline: pointsOf(c), levels, floor: flags["wall-height"]?.bottom }));
  for (const { _id: id, levels, elevation: floor, flags } of scene.tiles.contents.map(sourceOf)) {
    add("tiles", id, flags.oslona, () => {
      const { frame, hidden } = holderOf(scene, id) ?? {};
      if (!frame || hidden) return false;
      const corners = cornersOf([-frame.width / 2, -frame.height / 2], [frame.width / 2, frame.height / 2]);
      const outline = corners.map(it => turned(it, frame.rotation ?? 0)).map(([x, y]) => [frame.x + x, frame.y + y]);
      return { outline, levels, floor };
    });
  }
  for (const region of scene.regions) {
    const { _id: id, name, hidden, levels, elevation, behaviors, flags } = sourceOf(region);
    add("regions", id, flags.oslona, () => {
      // A region in several pieces holds several things, and one with behaviours is also a floor, a trap or a stairway.
      if (hidden || behaviors.length || region.polygons.length !== 1) return false;
      if (Object.keys(oldOutlinesOf(region)).length) return false;
      return { name, outline: pointsOf(region.polygons[0].points), levels, floor: elevation.bottom };
    });
  }
  return props;
}

/**
 * Returns a prop whole, as it is now. It may have gone.
 * @param {Prop} prop
 * @returns {Prop | undefined}
 */
export function current(prop) {
  const [now] = propsOn(prop.scene, (_, key) => key === keyOf(prop));
  if (now?.collection === "obstacles" && isPartOfTree(now.tag)) return withRestOfTree(now);
  return now?.collection === "walls" ? withJoinedWalls(now) : now;
}

/**
 * Returns the smallest prop at a point, on the storey that is nearest to an elevation.
 * @param {Scene} scene
 * @param {Point} point
 * @param {{level?: string, elevation: number}} viewer
 */
export function propAt(scene, point, { level, elevation }) {
  const isAtPoint = (/** @type {Outline} */ outline) =>
    outline.length > 2 ? holds(outline, point) : distanceToSide(point, outline) <= NEAR_A_LINE * scene.grid.size;
  const away = (/** @type {Prop} */ { floor }) => (level ? 0 : Math.abs(floor - elevation));
  const [found] = propsOn(scene)
    .filter(it => isOnLevel(it, level) && it.outlines.some(isAtPoint))
    .sort((one, other) => away(one) - away(other) || areaOf(one.outlines[0]) - areaOf(other.outlines[0]));
  return found && current(found);
}

/**
 * Returns the props that a roll's ruling names. It gives the ids of obstacles alone, since a wall's might betray a
 * secret door. Any other prop is known by its kind, and by a sight line that meets it.
 * @param {Ruled} ruled
 * @returns {Prop[]}
 */
export function propsNamedBy({ scene: sceneId, target, outcome }) {
  const scene = game.scenes.get(sceneId);
  if (!scene || !outcome?.obstacles.length) return [];
  const keys = outcome.obstacles.flatMap(({ outline }) => (outline ? `obstacles ${outline}` : []));
  const kinds = outcome.obstacles.flatMap(({ kind, outline }) => (outline ? [] : kind));
  const isPlainKindNamed = kinds.some(kind => kind === "object" || WALL_KINDS.includes(kind));
  const ends = outcome.lines.map(([x, y]) => /** @type {Point} */ ([x, y]));
  const lines = ends.length ? [...ends, middleOf(ends)].map(end => [outcome.vantage, end]) : [];
  const isMet = (/** @type {Outline} */ outline) =>
    lines.some(line => holds(outline, line[1]) || sidesOf(outline).some(side => cross(side, line)));
  const token = scene.tokens.get(target);
  const mayBeNamed = (/** @type {Fields} */ { preset }) => (preset ? kinds.includes(preset) : isPlainKindNamed);
  const named = propsOn(scene, (tag, key) => keys.includes(key) || mayBeNamed(tag)).filter(
    it => keys.includes(keyOf(it)) || (isOnLevel(it, token && sourceOf(token).level) && isMet(it.outlines[0])),
  );
  return [...new Map(named.flatMap(it => current(it) ?? []).map(it => [keyOf(it), it])).values()];
}

/** @type {(prop: Prop, level: string | undefined) => boolean} */
export const isOnLevel = ({ levels }, level) => !level || !levels.length || levels.includes(level);

/** @type {(tag: Fields) => boolean} */
const isPartOfTree = tag => isTrunk(tag.preset) || isWoods(tag);

/**
 * A scene keeps no link between a trunk and its crown, so the two are those that fit each other best.
 * @param {Prop} part
 * @returns {Prop}
 */
function withRestOfTree(part) {
  const site = (/** @type {Prop} */ { collection, ids, levels, tag }) =>
    String([collection, holderId(ids[0]), levels, tag.floor, !tag.destroyed]);
  const parts = propsOn(part.scene, isPartOfTree).filter(it => site(it) === site(part));
  const bestFor = (/** @type {Prop} */ one) =>
    parts
      .filter(it => isTrunk(it.tag.preset) !== isTrunk(one.tag.preset))
      .map(it => ({ it, gap: isTrunk(one.tag.preset) ? gapBetween(one, it) : gapBetween(it, one) }))
      .filter(({ gap }) => gap < Infinity)
      .sort((first, second) => first.gap - second.gap)[0]?.it;
  const other = bestFor(part);
  if (!other || keyOf(bestFor(other)) !== keyOf(part)) return part;
  const [trunk, crown] = isTrunk(part.tag.preset) ? [part, other] : [other, part];
  const [ids, outlines] = [trunk.ids.concat(crown.ids), trunk.outlines.concat(crown.outlines)];
  return { ...trunk, ids, outlines, kind: TREE, name: crown.name || trunk.name };
}

/** @type {(trunk: Prop, crown: Prop) => number} Returns how far apart their middles are, if they may be one tree. */
function gapBetween(trunk, crown) {
  const { left, top, right, bottom } = boxOf(crown.outlines[0]);
  const width = Math.max(right - left, bottom - top);
  const gap = distance(middleOf(trunk.outlines[0]), [(left + right) / 2, (top + bottom) / 2]);
  return width <= WIDEST_CROWN * crown.scene.grid.size && gap <= OFF_CENTRE * width ? gap : Infinity;
}

/** @type {(wall: Prop) => Prop} */
function withJoinedWalls(wall) {
  const look = (/** @type {Fields} */ { preset, cover, destroyed }) => String([preset, cover, destroyed || ""]);
  const alike = propsOn(wall.scene, (tag, key) => key.startsWith("walls") && look(tag) === look(wall.tag)).filter(
    it => it.floor === wall.floor && String(it.levels) === String(wall.levels),
  );
  const joined = new Map([[wall.ids[0], wall.outlines[0]]]);
  for (const ends of joined.values()) {
    const touches = (/** @type {Point} */ end) => ends.some(it => String(it) === String(end));
    for (const { ids, outlines } of alike) if (outlines[0].some(touches)) joined.set(ids[0], outlines[0]);
    const { left, top, right, bottom } = boxOf([...joined.values()].flat());
    if (Math.max(right - left, bottom - top) > LARGEST_JOINED * wall.scene.grid.size) return wall;
  }
  const ids = [...joined.keys()].sort();
  return { ...wall, ids, outlines: ids.map(id => joined.get(id) ?? []) };
}

/** @type {(one: Point[], other: Point[]) => boolean} Whether two lines meet. */
const cross = ([a, b], [c, d]) => turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) < 0;

/** @type {(numbers: number[]) => Outline} */
const pointsOf = numbers => numbers.flatMap((x, at) => (at % 2 ? [] : [/** @type {Point} */ ([x, numbers[at + 1]])]));
