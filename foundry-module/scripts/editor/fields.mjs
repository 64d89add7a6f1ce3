/** What the GM can say of an outline besides its kind: its fields, what each shows, and what an entry in one changes. */

import { degreeOptions } from "../portable/terms.mjs";
import { numeral, t } from "../portable/words.mjs";
import { degreeOf } from "./items.mjs";
import { inHundredths, inUnits, isGround, isSlope, isWoods, kindOf, ownHeightOf, usualHeightOf } from "./kinds.mjs";

/** @import { select } from "../portable/views.mjs" */
/** @import { Fields } from "./changes.mjs" */
/** @import { EditedScene } from "./editor.mjs" */
/** @import { Outline } from "./outlines.mjs" */

/** @typedef {{fields: Fields, outline?: Outline}} Subject  An item, or what is drawn next. */

/**
 * @typedef {object} Field  Its label is under `Outlining.field`.
 * @property {(fields: Fields) => boolean} [isFor]  Whether an outline has it. Without this, all do.
 * @property {(fields: Fields, scene: EditedScene) => string} valueOf
 * @property {(value: string, fields: Fields, scene: EditedScene) => Fields} set  Returns the fields that give an outline
 *   this value. It throws a sentence for the GM if there are none.
 * @property {() => Parameters<typeof select>[1]} [options]  With none, it is typed.
 * @property {(subject: Subject, scene: EditedScene) => string} [placeholderOf]
 * @property {(subject: Subject, scene: EditedScene, notches: number, isFine: boolean) => Fields} [scrolled]  Only a
 *   height has this.
 */

const HIGHEST = 10_000;
/** One notch of the wheel changes the ground by the first, and anything else, or with Shift, by the second. */
const [COARSE_FEET, FINE_FEET] = [5, 1];
/** The wheel starts from this with a thing that reaches the ceiling. */
const FULL_FEET = 10;
/** What the GM has named is no guess. */
export const NAMED = { guessed: null };

/** @type {Record<string, Field>} */
export const FIELDS = {
  height: {
    isFor: fields => !isGround(fields),
    valueOf: (fields, scene) => numeral(ownHeightOf(fields, scene)),
    // A top would win over the height.
    set: (text, _, scene) => ({ height: text.trim() ? positiveIn(text, scene) : null, top: null, ...NAMED }),
    placeholderOf: ({ fields, outline }, { grid }) =>
      numeral(usualHeightOf(fields, outline, grid)) || t("Outlining.fullHeight"),
    scrolled({ fields, outline }, scene, notches) {
      const now = ownHeightOf(fields, scene) ?? usualHeightOf(fields, outline, scene.grid);
      const height = inHundredths((now ?? inUnits(FULL_FEET, scene.grid)) + notches * inUnits(FINE_FEET, scene.grid));
      return height > 0 ? { height, top: null, ...NAMED } : {};
    },
  },
  ground: groundField("ground", fields => isGround(fields) && !isSlope(fields)),
  from: groundField("ground", isSlope),
  to: groundField("groundTo", isSlope),
  step: {
    isFor: fields => kindOf(fields) === "stairs",
    valueOf: ({ step }) => numeral(Number(step)),
    set: (text, _, scene) => ({ step: text.trim() ? positiveIn(text, scene) : null }),
    scrolled({ fields }, { grid }, notches) {
      const step = inHundredths(Number(fields.step) + notches * inUnits(FINE_FEET, grid));
      return step > 0 ? { step } : {};
    },
  },
  cover: {
    // Woods count by their depth, and their kind says how dense they are.
    isFor: fields => !isGround(fields) && !(isWoods(fields) && (!fields.cover || kindOf(fields) === "dense_foliage")),
    valueOf: degreeOf,
    set: (cover, { preset }) => ({
      cover: preset && cover === degreeOf({ preset }) ? null : cover,
      destroyed: null,
      ...NAMED,
    }),
    options: degreeOptions,
  },
  name: { valueOf: ({ name }) => name ?? "", set: name => ({ name: name.trim() || null }) },
};

/** @type {(fields: Fields) => Field} The height that one number stands for. Of a slope, that is its far end's. */
export const mainHeightOf = fields => (isSlope(fields) ? FIELDS.to : isGround(fields) ? FIELDS.ground : FIELDS.height);

/** @type {(key: "ground" | "groundTo", isFor: Field["isFor"]) => Field} */
function groundField(key, isFor) {
  return {
    isFor,
    valueOf: fields => numeral(Number(fields[key])),
    set(text, _, scene) {
      if (!text.trim()) throw new Error(t("Outlining.groundNeedsHeight"));
      return { [key]: numberIn(text, scene), ...NAMED };
    },
    scrolled({ fields }, { grid }, notches, isFine) {
      const rise = notches * inUnits(isFine ? FINE_FEET : COARSE_FEET, grid);
      return { [key]: inHundredths(Number(fields[key]) + rise), ...NAMED };
    },
  };
}

/** @type {(text: string, scene: EditedScene) => number} It may have a decimal comma, and end in the scene's units. */
function numberIn(text, { grid: { units } }) {
  const [, digits, rest] = text.trim().match(/^([-+−]?\d*[.,]?\d+)\s*(.*)$/) ?? [];
  const number = Number(digits?.replace(",", ".").replace("−", "-"));
  if (Number.isNaN(number) || (rest && rest.toLowerCase() !== units.toLowerCase()))
    throw new Error(t("Outlining.noNumber", { text: text.trim(), example: 7.5 }));
  if (Math.abs(number) > HIGHEST) throw new Error(t("Outlining.tooHigh", { most: HIGHEST }));
  return inHundredths(number);
}

/** @type {(text: string, scene: EditedScene) => number} */
function positiveIn(text, scene) {
  const number = numberIn(text, scene);
  if (number <= 0) throw new Error(t("Outlining.notPositive"));
  return number;
}
