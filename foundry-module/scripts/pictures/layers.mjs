/** Which pictures make up a storey, and where Foundry shows each. */

import { boxOf } from "../editor/outlines.mjs";
import { sourceOf } from "../shared/documents.mjs";

/** @import { Point } from "../editor/outlines.mjs" */
/** @import { Source } from "../shared/documents.mjs" */
/** @import { Storey } from "./storeys.mjs" */

/**
 * @typedef {object} Layer  A picture fitted to a box, scaled, hung by its anchor on a point and turned about it.
 * @property {string} src
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {string} fit  One of Foundry's modes: fill, contain, cover, width or height.
 * @property {number} scaleX  A negative scale mirrors the picture.
 * @property {number} scaleY
 * @property {number} anchorX  From 0 at the picture's left to 1 at its right.
 * @property {number} anchorY
 * @property {number} rotation  In degrees, clockwise.
 * @property {number} alpha
 */

/** @typedef {{width: number, height: number}} Size */

/**
 * Returns the storey's background, if it has one.
 * @param {Storey} storey
 * @returns {Layer | undefined}
 */
export function backgroundOf({ scene, level, hasBackground }) {
  const source = sourceOf(scene);
  const own = source.levels?.find((/** @type {Source} */ { _id }) => _id === level);
  const src = (own ?? source).background?.src;
  if (!src || !hasBackground) return undefined;
  // The scene's rectangle allows for its padding and its shift, which up to Foundry 13 is the background's offset.
  const { sceneX, sceneY, sceneWidth: width, sceneHeight: height } = scene.dimensions;
  const texture = own
    ? (own.textures ?? {})
    : { ...source.background, anchorX: 0.5, anchorY: 0.5, offsetX: 0, offsetY: 0 };
  const [x, y] = [sceneX + width / 2 + (texture.offsetX ?? 0), sceneY + height / 2 + (texture.offsetY ?? 0)];
  return { ...fittingOf(texture), src, x, y, width, height, rotation: texture.rotation ?? 0, alpha: 1 };
}

/**
 * Returns the tiles that lie fixed on a storey, the lowest first. Hidden tiles, roofs and canopies are not among them.
 * @param {Storey} storey
 */
export function fixedTilesOf(storey) {
  /** @param {Source} tile */
  const liesOnIt = ({ elevation = 0, levels, occlusion }) => {
    const isOverhead = elevation > storey.elevation && (occlusion?.modes?.length ?? occlusion?.mode);
    // A tile that names no Level is on all of them.
    const isHere = storey.level && levels?.length ? levels.includes(storey.level) : elevation >= storey.elevation;
    return isHere && !isOverhead && elevation < storey.overhead;
  };
  return storey.scene.tiles.contents
    .filter(tile => !tile.hidden && tile.texture?.src && liesOnIt(sourceOf(tile)))
    .sort((one, other) => one.elevation - other.elevation || one.sort - other.sort);
}

/**
 * @param {TileDocument} tile
 * @returns {Layer}
 */
export function layerOfTile(tile) {
  const { x, y, width, height, rotation = 0, alpha = 1, texture } = sourceOf(tile);
  const size = { width: Math.abs(width), height: Math.abs(height) };
  // From Foundry 14 on a tile's place is that of its anchor. Before, it was its top left corner.
  const place = game.release.generation >= 14 ? { x, y } : { x: x + size.width / 2, y: y + size.height / 2 };
  return { ...fittingOf(texture), src: texture.src, ...place, ...size, rotation, alpha };
}

/** @param {Source} texture */
function fittingOf({ fit = "fill", scaleX = 1, scaleY = 1, anchorX = 0.5, anchorY = 0.5 }) {
  return { fit, scaleX, scaleY, anchorX, anchorY };
}

/**
 * Returns the transform that takes a square of side 1 at the origin to where the layer's picture is shown.
 * @param {Layer} layer
 * @param {Size} natural  The picture's own size.
 */
export function placementOf(layer, natural) {
  const [across, down] = [layer.width / natural.width, layer.height / natural.height];
  const both = { contain: Math.min(across, down), cover: Math.max(across, down), width: across, height: down }[
    layer.fit
  ];
  return new DOMMatrix()
    .translate(layer.x, layer.y)
    .rotate(layer.rotation)
    .scale((both ?? across) * natural.width * layer.scaleX, (both ?? down) * natural.height * layer.scaleY)
    .translate(-layer.anchorX, -layer.anchorY);
}

/**
 * Returns the upright box around some placed pictures.
 * @param {DOMMatrix[]} placements
 */
export function boxAround(placements) {
  const corners = placements.flatMap(placement =>
    [0, 1].flatMap(x => [0, 1].map(y => placement.transformPoint({ x, y }))),
  );
  return boxOf(corners.map(({ x, y }) => /** @type {Point} */ ([x, y])));
}
