/** A plan in words: how many of each kind of change, and what is left out. */

import { degreeName, presetName } from "../portable/terms.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { Draft } from "./drafts.mjs";
import { isTagged, shapeKey, TAG_PATHS } from "./fields.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @import { CoverChange } from "../shared/protocol.mjs" */
/** @import { Mismatch } from "./drafts.mjs" */
/** @import { Fields } from "./fields.mjs" */
/** @import { Plan } from "./writing.mjs" */

/** @typedef {{shape: Source, tag: string}} Outline */
/** @typedef {{key: string, tag?: string}} Kind  The key of a kind of change's words, and the tag that they name. */

/**
 * Returns a line for each kind of change, with the number of documents or outlines.
 * @param {Plan} plan
 */
export function tallyOf({ scene, steps }) {
  const { documents } = new Draft(scene);
  const { added, removed } = outlinesOf(scene, steps);
  const kinds = [
    ...steps.flatMap(step => kindsOf(step, documents[step.collection].get(step.id) ?? {})),
    ...[...added].map(([key, { tag }]) => ({
      key: removed.has(key) ? "Tally.outlinesRetagged" : "Tally.outlinesAdded",
      tag,
    })),
    ...[...removed].flatMap(([key, { tag }]) => (added.has(key) ? [] : { key: "Tally.outlinesRemoved", tag })),
  ];
  /** @type {Map<string, Kind & {count: number}>} */
  const counts = new Map();
  for (const kind of kinds) {
    const id = JSON.stringify(kind);
    counts.set(id, { ...kind, count: (counts.get(id)?.count ?? 0) + 1 });
  }
  const defaults = steps.filter(step => step.collection === "scene").flatMap(step => Object.entries(step.after ?? {}));
  return [...defaults.map(defaultInWords), ...[...counts.values()].map(({ key, ...values }) => t(key, values))];
}

/**
 * Returns the outlines that steps add and remove, by their geometry. One that gets another tag is in both, and one
 * that only moves to another region is in neither.
 * @param {Scene} scene
 * @param {CoverChange[]} steps  They have not been made yet.
 */
export function outlinesOf(scene, steps) {
  const { regions } = new Draft(scene).documents;
  const [removed, added] = /** @type {const} */ (["before", "after"]).map(side => {
    const own = steps.filter(step => step.collection === "regions" && step[side]);
    return new Map(own.flatMap(step => outlinesIn({ ...regions.get(step.id), ...step[side] })));
  });
  for (const [key, { tag }] of added) {
    if (removed.get(key)?.tag === tag) for (const outlines of [added, removed]) outlines.delete(key);
  }
  return { added, removed };
}

/**
 * @param {Fields} region
 * @returns {Array<[string, Outline]>}
 */
function outlinesIn(region) {
  const storey = [region.levels ?? [], region["elevation.bottom"] ?? "", region["elevation.top"] ?? ""].join();
  const shapes = /** @type {Source[]} */ (region.shapes).filter(shape => !shape.hole);
  return shapes.map(shape => [`${storey} ${shapeKey(shape)}`, { shape, tag: tagInWords(region) }]);
}

/**
 * @param {CoverChange} step
 * @param {Fields} fields  Those of its document now.
 * @returns {Kind[]}
 */
function kindsOf({ collection, before, after }, fields) {
  if (collection === "scene") return [];
  if (collection === "regions") return before && after && "name" in after ? [{ key: "Tally.renamed" }] : [];
  if (!after) return [{ key: "Tally.wallsRemoved" }];
  if (!before)
    return [isTagged(after) ? { key: "Tally.linesAdded", tag: tagInWords(after) } : { key: "Tally.wallsAdded" }];
  const paths = Object.keys(after);
  return [
    paths.some(path => TAG_PATHS.includes(path)) && {
      key: `Tally.${collection}`,
      tag: tagInWords({ ...fields, ...after }),
    },
    paths.includes("c") && { key: "Tally.wallsMoved" },
    paths.some(path => path !== "c" && !TAG_PATHS.includes(path)) && { key: "Tally.wallsAltered" },
  ].filter(kind => kind !== false);
}

/** @param {Fields} fields */
function tagInWords(fields) {
  const [cover, preset, bottom, top] = TAG_PATHS.map(path => fields[path] ?? "");
  const words = [
    preset && presetName(preset),
    cover && degreeName(cover),
    bottom !== "" && t("Tally.from", { height: bottom }),
    top !== "" && t("Tally.upTo", { height: top }),
  ];
  return words.filter(Boolean).join(", ").toLowerCase() || t("Tally.noTag");
}

/** @param {[string, any]} field  A path of the scene's flags, and its new value. */
function defaultInWords([path, value]) {
  if (path.endsWith(".wallHeight")) return t("Tally.wallHeight", { height: value ?? t("Tally.asUsual") });
  const degree = value ? degreeName(value).toLowerCase() : t("Tally.asUsual");
  return t("Tally.kind", { kind: t(`kind.${path.split(".").at(-1)}`), degree });
}

/**
 * Returns a sentence that names what a change was for, where that is, and why it is left out.
 * @param {Mismatch} mismatch
 */
export function mismatchInWords({ change: { collection, before, after, place }, cause }) {
  const fields = /** @type {Fields} */ ({ ...before, ...after });
  const [shape] = fields.shapes ?? [];
  const [x, y] = place ?? fields.c ?? shape?.points ?? [shape?.x, shape?.y];
  const noun = t(`Mismatch.${collection}`);
  const what = typeof x === "number" ? t("Mismatch.at", { noun, x: Math.round(x), y: Math.round(y) }) : noun;
  return `${capitalised(what)}: ${t(`Mismatch.${cause}`)}`;
}
