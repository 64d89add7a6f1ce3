/**
 * Accepted outlines as Foundry's documents. An outline is one shape of a region, which it shares with others of its
 * kind. A drawn line has two ends instead of corners, and is a wall that restricts nothing.
 */

import { circleAround } from "../editor/outlines.mjs";
import { isOnLevel, spans } from "../pictures/storeys.mjs";
import { presetName } from "../portable/terms.mjs";
import { pick, sourceOf } from "../shared/documents.mjs";
import { PRESETS } from "../portable/presets.mjs";

/** @import { Outline, Point } from "../editor/outlines.mjs" */
/** @import { CoverChange, Entry } from "../editor/review.mjs" */
/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/**
 * @typedef {object} Origin  How an outline stood in the scene, so that undo can put it back as it was.
 * @property {Source} fields  Those of its document, without the id and the geometry.
 * @property {Source} [shape]
 */

/** Foundry redraws a whole region when one shape changes, so more shapes than this start another. */
const MOST_SHAPES = 200;
export const REGION_COLOUR = "#7b4fc9";
const REGION_FIELDS = ["name", "color", "elevation", "levels", "visibility", "flags"];
const UNRESTRICTED = { move: 0, sight: 0, light: 0, sound: 0 };

/**
 * Returns each outline on the storey that may be retagged or removed by itself.
 * @param {Storey} storey
 * @returns {Array<{preset: string, outline: Outline, origin: Origin}>}
 */
export function obstaclesOn(storey) {
  const shapes = plainRegions(storey).flatMap(region =>
    region.shapes.flatMap((/** @type {Source} */ shape) => {
      const outline = outlineOf(shape);
      return outline
        ? { preset: presetOf(region), outline, origin: { fields: pick(region, REGION_FIELDS), shape } }
        : [];
    }),
  );
  const lines = plainWalls(storey).map(wall => ({
    preset: presetOf(wall),
    outline: pointsOf(wall.c),
    origin: { fields: pick(wall, ["levels", "flags"]) },
  }));
  return [...shapes, ...lines];
}

/**
 * Makes a change in the scene. What is new is written first, so that a failure half way loses nothing.
 * @param {Storey} storey
 * @param {CoverChange} change
 */
export async function writeChange(storey, { removed, added }) {
  const isLine = (/** @type {Entry} */ { outline }) => outline.length === 2;
  const isArea = (/** @type {Entry} */ entry) => !isLine(entry);
  await writeRegions(storey, removed.filter(isArea), added.filter(isArea));
  await writeWalls(storey, removed.filter(isLine), added.filter(isLine));
}

/**
 * @param {Storey} storey
 * @param {Entry[]} removed
 * @param {Entry[]} added
 */
async function writeRegions(storey, removed, added) {
  /** @type {Source[]} */
  const drafts = plainRegions(storey).map(region => ({ ...region, shapes: [...region.shapes] }));
  /** @type {Set<Source>} */
  const touched = new Set();
  for (const { preset, outline } of removed) {
    const isIt = (/** @type {Source} */ shape) => String(outlineOf(shape)) === String(outline);
    const draft = drafts.find(region => presetOf(region) === preset && region.shapes.some(isIt));
    if (!draft) continue;
    draft.shapes.splice(draft.shapes.findIndex(isIt), 1);
    touched.add(draft);
  }
  for (const entry of added) {
    const fields = regionFieldsFor(storey, entry);
    let draft = drafts.find(region => kindOf(region) === kindOf(fields) && region.shapes.length < MOST_SHAPES);
    if (!draft) drafts.push((draft = { ...fields, shapes: [] }));
    const { shape } = originOf(entry) ?? {};
    const isAsItWas = shape && String(outlineOf(shape)) === String(entry.outline);
    draft.shapes.push(isAsItWas ? shape : { type: "polygon", points: entry.outline.flat(), hole: false });
    touched.add(draft);
  }
  const created = [...touched].filter(({ _id }) => !_id);
  const updated = [...touched].filter(({ _id, shapes }) => _id && shapes.length);
  const emptied = [...touched].filter(({ shapes }) => !shapes.length).map(({ _id }) => _id);
  const { scene } = storey;
  if (created.length) await scene.createEmbeddedDocuments("Region", /** @type {any[]} */ (created));
  if (updated.length) {
    await scene.updateEmbeddedDocuments(
      "Region",
      updated.map(({ _id, shapes }) => ({ _id, shapes })),
    );
  }
  if (emptied.length) await scene.deleteEmbeddedDocuments("Region", emptied);
}

/**
 * @param {Storey} storey
 * @param {Entry[]} removed
 * @param {Entry[]} added
 */
async function writeWalls(storey, removed, added) {
  const walls = plainWalls(storey);
  const ids = removed.flatMap(({ preset, outline }) => {
    const index = walls.findIndex(wall => presetOf(wall) === preset && String(wall.c) === String(outline));
    return index < 0 ? [] : walls.splice(index, 1)[0]._id;
  });
  const heights = storey.isBand ? { bottom: storey.elevation, top: finiteTop(storey) } : {};
  const created = added.map(entry => {
    const fields = originOf(entry)?.fields ?? { ...levelsOf(storey), flags: { oslona: heights } };
    return { ...fields, ...UNRESTRICTED, flags: retagged(fields.flags, entry.preset), c: entry.outline.flat() };
  });
  if (created.length) await storey.scene.createEmbeddedDocuments("Wall", /** @type {any[]} */ (created));
  if (ids.length) await storey.scene.deleteEmbeddedDocuments("Wall", ids);
}

/**
 * @param {Storey} storey
 * @param {Entry} entry
 * @returns {Source}
 */
function regionFieldsFor(storey, entry) {
  const before = originOf(entry)?.fields;
  if (before && presetOf(before) === entry.preset) return before;
  const fields = before ?? {
    color: REGION_COLOUR,
    elevation: storey.isBand ? { bottom: storey.elevation, top: finiteTop(storey) } : { bottom: null, top: null },
    ...levelsOf(storey),
    // It is shown only to a GM on the Regions layer. A region that is `hidden` would give no cover.
    visibility: CONST.REGION_VISIBILITY.LAYER,
  };
  return { ...fields, name: presetName(entry.preset), flags: retagged(before?.flags, entry.preset) };
}

/**
 * Returns flags with a preset. A degree that was set for another preset would win over this one, so it goes.
 * @param {Source | undefined} flags
 * @param {string} preset
 */
function retagged(flags, preset) {
  const { cover, ...others } = flags?.oslona ?? {};
  return { ...flags, oslona: { ...others, ...(cover && others.preset === preset && { cover }), preset } };
}

/**
 * Two regions of the same kind differ only in their shapes, and so their shapes can share one document.
 * @param {Source} region
 */
function kindOf({ name, elevation, levels = [], visibility, flags: { oslona } }) {
  const declared = ["preset", "cover", "bottom", "top"].map(key => oslona[key] ?? "");
  return JSON.stringify([name, elevation.bottom, elevation.top, levels, visibility, declared]);
}

/**
 * A region with holes or behaviours is the GM's own work, and is left to its sheet.
 * @param {Storey} storey
 */
function plainRegions(storey) {
  return storey.scene.regions
    .filter(region => !region.behaviors.size)
    .map(sourceOf)
    .filter(region => !region.hidden && !region.shapes.some((/** @type {Source} */ shape) => shape.hole))
    .filter(region => isTaggedOn(storey, region));
}

/**
 * A wall that restricts anything was not drawn for cover alone.
 * @param {Storey} storey
 */
function plainWalls(storey) {
  return storey.scene.walls
    .map(sourceOf)
    .filter(wall => !wall.door && Object.keys(UNRESTRICTED).every(sense => !wall[sense]) && isTaggedOn(storey, wall));
}

/**
 * @param {Storey} storey
 * @param {Source} source
 */
function isTaggedOn(storey, source) {
  if (!Object.keys(PRESETS).includes(presetOf(source)) || !isOnLevel(storey, source)) return false;
  const bottom = source.flags.oslona.bottom ?? source.elevation?.bottom;
  return !storey.isBand || (typeof bottom === "number" ? spans(storey, bottom) : storey.hasBackground);
}

/**
 * Returns nothing for a kind of shape that Oslona's own tools have never drawn.
 * @param {Source} shape
 * @returns {Outline | undefined}
 */
export function outlineOf({ type, points, x, y, width, height, radius, rotation, anchorX, anchorY, gridBased }) {
  if (type === "polygon" && points.length >= 6) return pointsOf(points);
  if (rotation || anchorX || anchorY || gridBased) return undefined;
  if (type === "rectangle") return pointsOf([x, y, x + width, y, x + width, y + height, x, y + height]);
  return type === "circle" ? circleAround([x, y], radius) : undefined;
}

/**
 * @param {number[]} numbers  An x and a y in turn.
 * @returns {Point[]}
 */
function pointsOf(numbers) {
  return Array.from({ length: numbers.length / 2 }, (_, index) => [numbers[2 * index], numbers[2 * index + 1]]);
}

const presetOf = (/** @type {Source} */ source) => source.flags?.oslona?.preset;
const originOf = (/** @type {Entry} */ entry) => /** @type {Origin | undefined} */ (entry.origin);
const levelsOf = (/** @type {Storey} */ { level }) => (level ? { levels: [level] } : {});
const finiteTop = (/** @type {Storey} */ { top }) => (Number.isFinite(top) ? top : null);
