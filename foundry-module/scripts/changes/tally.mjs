/** A plan in words: how many of each kind of change, and what is left out. */

import { degreeName, presetName } from "../portable/terms.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { isTagged, RECEIVED, TAG_PATHS } from "../shared/fields.mjs";
import { fieldsOf } from "./planning.mjs";

/** @import { Change, Fields } from "../editor/changes.mjs" */
/** @import { Mismatch, Plan } from "./planning.mjs" */

/** @typedef {{key: string, tag?: string}} Kind  The key of a kind of change's words, and the tag that they name. */

/**
 * Returns a line for each kind of change, with the number of documents or outlines.
 * @param {Plan} plan
 */
export function tallyOf({ scene, steps }) {
  const kinds = steps.flatMap(step => kindsOf(step, fieldsOf(scene, step) ?? {}));
  /** @type {Map<string, Kind & {count: number}>} */
  const counts = new Map();
  for (const kind of kinds) {
    const id = JSON.stringify(kind);
    counts.set(id, { ...kind, count: (counts.get(id)?.count ?? 0) + 1 });
  }
  const ofScene = steps.filter(step => step.collection === "scene").flatMap(step => Object.entries(step.after ?? {}));
  const defaults = ofScene.filter(([path]) => !path.startsWith(RECEIVED));
  return [...defaults.map(defaultInWords), ...[...counts.values()].map(({ key, ...values }) => t(key, values))];
}

/**
 * @param {Change} step
 * @param {Fields} fields  Those of its document now.
 * @returns {Kind[]}
 */
function kindsOf({ collection, before, after }, fields) {
  if (collection === "scene") return [];
  if (collection === "obstacles" || collection === "regions") {
    const isRetagged = Object.keys(after ?? {}).some(path =>
      /(cover|preset|bottom|top|height|guessed|ground|groundTo|step|deck)$/.test(path),
    );
    const kind = !after ? "Removed" : !before ? "Added" : isRetagged ? "Retagged" : "Altered";
    return [{ key: `Tally.outlines${kind}`, tag: tagInWords({ ...fields, ...after }) }];
  }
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
  const keys = ["cover", "preset", "bottom", "top", "height", "ground"];
  const [cover, preset, bottom, top, height, ground] = keys.map(
    key => fields[`flags.oslona.${key}`] ?? fields[key] ?? "",
  );
  const words = [
    preset && presetName(preset),
    cover && degreeName(cover),
    ground !== "" && t("kind.ground"),
    height !== "" && t("Tally.high", { height }),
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
  const [x, y] = place ?? fields.c ?? fields.outline?.[0] ?? shape?.points ?? [shape?.x, shape?.y];
  const noun = t(`Mismatch.${collection}`);
  const what = typeof x === "number" ? t("Mismatch.at", { noun, x: Math.round(x), y: Math.round(y) }) : noun;
  return `${capitalised(what)}: ${t(`Mismatch.${cause}`)}`;
}
