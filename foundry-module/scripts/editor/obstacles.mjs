/**
 * An obstacle as it is stored, and where that puts it on the canvas. The bridge's foundry/outlines.py reads the same.
 *
 * A scene holds its obstacles under `flags.oslona.obstacles`, by id. So does a tile, and the id of such an obstacle is
 * the tile's id, a dot, and its own.
 */

/** @import { Point } from "./outlines.mjs" */

/**
 * @typedef {object} Frame  Where the picture of a scene, or a tile, lies on the canvas.
 * @property {number} x
 * @property {number} y  With `x`, the middle of the picture.
 * @property {number} width
 * @property {number} height  Each of the two is negative if the picture is mirrored that way.
 * @property {number} [rotation]  In degrees, clockwise.
 * @property {number[]} [dimensions]  What put a scene's picture there: its width, height and padding, its grid's type
 *   and size, and the picture's shift across and down.
 */

/**
 * @typedef {object} Obstacle
 * @property {Point[]} outline  In canvas pixels, as they were in its frame. Two points make a line.
 * @property {Frame} [frame]  That of its scene or tile, when the outline was last set.
 * @property {string} [preset]
 * @property {string} [cover]  A degree, which wins over the preset's.
 * @property {string} [name]
 * @property {number} [bottom]
 * @property {number} [top]  With `bottom`, the elevations that the GM gave it. They win over the preset and the storey.
 * @property {number} [height]  Above the ground that it stands on. A top wins over it.
 * @property {boolean} [guessed]  The model chose its kind or its height, and the GM has not named them.
 * @property {boolean} [destroyed]  It gives nothing until it is restored.
 * @property {number} [ground]  The height of the ground inside it, from its storey's floor.
 * @property {number} [groundTo]  A ramp runs from `ground` to this height, away from the outline's first side.
 * @property {number} [direction]  In degrees, clockwise from up the screen. It wins over the first side.
 * @property {number} [step]  The height of one stair.
 * @property {boolean} [deck]  The ground is a bridge, which is open beneath.
 * @property {string[]} [levels]  The ids of the Levels that it stands on. With none it is on all of them.
 * @property {number} [floor]
 * @property {number} [ceiling]  With `floor`, the elevations of its storey, where only those tell storeys apart.
 */

/**
 * @typedef {object} Finding
 * @property {number} confidence  From 0 to 1.
 * @property {boolean} [rejected]
 * @property {Point[][]} [choices]  The outlines that a click gave, its own among them. They are in its frame too.
 * @property {number} [group]  Like things of one search and storey share it. The lowest matters most.
 * @property {boolean} [stray]  The GM has taken it out of its group.
 * @property {boolean} [answered]  The GM has named it. By this the bridge knows of an answer that was given in Foundry.
 * @property {string} [guess]  The kind that it was taken for, once its group has been answered.
 * @property {string} [crown]  It is the trunk of the tree that has the proposal of this id for its crown.
 * @property {Obstacle} [origin]  Its outline and frame before the GM changed them. A search knows it by those too.
 * @property {boolean} [interim]  Its search had not ended. If that was broken off, the next one replaces it.
 * @typedef {Obstacle & Finding} Proposal  It is accepted while the scene has an obstacle of the same id.
 */

/** The keys that a proposal has, and an obstacle never does. */
export const BOOKKEEPING = [
  "confidence",
  "rejected",
  "choices",
  "group",
  "stray",
  "answered",
  "guess",
  "crown",
  "origin",
  "interim",
];

/**
 * @typedef {object} Holder  The scene or the tile that holds an obstacle, as it is now.
 * @property {Frame | null} frame  A scene that has no size has none.
 * @property {boolean} [hidden]  What is on a hidden tile gives no cover.
 * @property {string[]} [levels]  A tile's Levels win over those of its obstacles.
 * @property {number | null} [elevation]  A tile's is the floor of those of its obstacles that have none.
 */

/** @param {string} id  An obstacle's. The result is its tile's id, or "" if the scene itself holds it. */
export const holderId = id => id.slice(0, Math.max(0, id.indexOf(".")));

/**
 * Returns where points of an obstacle lie now that its scene or its tile has this frame.
 * @param {Point[]} points
 * @param {Frame | null | undefined} then
 * @param {Frame | null | undefined} now
 * @returns {Point[]}
 */
export function reframed(points, then, now) {
  // A file does not tell exactly where the picture lies on hexes, so the same dimensions count as the same place.
  if (!then || !now || (then.dimensions && String(then.dimensions) === String(now.dimensions))) return points;
  return points.map(([x, y]) => {
    const [across, down] = turned([x - then.x, y - then.y], -(then.rotation ?? 0));
    const [dx, dy] = turned([(across * now.width) / then.width, (down * now.height) / then.height], now.rotation ?? 0);
    return [now.x + dx, now.y + dy];
  });
}

/**
 * Returns a point turned clockwise about the origin.
 * @param {Point} point
 * @param {number} degrees
 * @returns {Point}
 */
export function turned([x, y], degrees) {
  const [sine, cosine] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
  return [x * cosine - y * sine, x * sine + y * cosine];
}
