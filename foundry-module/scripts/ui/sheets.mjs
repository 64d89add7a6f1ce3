/** Fields for `flags.oslona` in Foundry's sheets. A sheet saves any input that is named after a flag. */

import { presence } from "../client/presence.mjs";
import { degreeName, degreeOptions, presetName, WALL_KINDS } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { PRESETS } from "../portable/presets.mjs";
import { element, field, select } from "./dom.mjs";
import { keepOnScreen } from "./placing.mjs";

/** @typedef {{flags: Record<string, any>}} Flagged */
/** @typedef {{document: Flagged, element: HTMLElement}} Sheet */

/** What each preset gives is the bridge's to say. */
export function presetOptions() {
  return Object.keys(PRESETS).map(id => {
    const degree = presence.server?.presets.find(preset => preset.id === id)?.degree;
    return [id, presetName(id) + (degree ? ` (${degreeName(degree).toLowerCase()})` : "")];
  });
}

/** @type {(value: unknown, options: string[][]) => string[][]} Saving a sheet must keep what a macro has spelt its own way. */
const unlisted = (value, options) =>
  value && typeof value === "string" && options.every(([id]) => id !== value) ? [[value, value]] : [];

/**
 * Inputs for the keys of one document's flags.
 * @param {Record<string, any> | undefined} flags
 */
export function flagInputs(flags) {
  const name = (/** @type {string} */ key) => `flags.oslona.${key}`;
  const value = (/** @type {string} */ key) => /** @type {any} */ (foundry.utils.getProperty(flags?.oslona ?? {}, key));
  return {
    choice: (/** @type {string} */ key, /** @type {string[][]} */ options, blank = t("Sheet.automatic")) =>
      select({ name: name(key) }, [["", blank], ...options, ...unlisted(value(key), options)], value(key)),
    number: (/** @type {string} */ key) =>
      element("input", { type: "number", step: "any", name: name(key), value: value(key) }),
    text: (/** @type {string} */ key) => element("input", { type: "text", name: name(key), value: value(key) }),
    tick: (/** @type {string} */ key) => element("input", { type: "checkbox", name: name(key), checked: !!value(key) }),
  };
}

/** @param {Record<string, any> | undefined} flags */
function kindFields(flags) {
  const { choice } = flagInputs(flags);
  return [
    field(t("Sheet.preset"), choice("preset", presetOptions(), t("Sheet.noPreset"))),
    field(t("Sheet.cover"), choice("cover", degreeOptions()), t("Sheet.coverHint")),
  ];
}

/** @param {Record<string, any> | undefined} flags  Those of a wall, a tile or a region. */
export function obstacleFields(flags) {
  const { number } = flagInputs(flags);
  return [
    ...kindFields(flags),
    field(t("Sheet.height"), number("height"), t("Sheet.obstacleHeightHint")),
    field(t("Sheet.bottom"), number("bottom")),
    field(t("Sheet.top"), number("top"), t("Sheet.topHint")),
  ];
}

/** @param {Record<string, any> | undefined} flags  A guess is ticked until the GM changes another of the fields. */
function fieldsWithGuess(flags) {
  const fields = obstacleFields(flags);
  if (flags?.oslona?.destroyed) fields.unshift(field(t("Sheet.destroyed"), flagInputs(flags).tick("destroyed")));
  if (!flags?.oslona?.guessed) return fields;
  const guess = flagInputs(flags).tick("guessed");
  for (const it of fields) it.addEventListener("change", () => (guess.checked = false));
  return [...fields, field(t("Sheet.guessed"), guess, t("Sheet.guessedHint"))];
}

/**
 * Add a group of fields to a sheet's first tab, or to its end if it has no tabs.
 * @param {{element: HTMLElement}} app
 * @param {HTMLElement[]} fields
 * @param {string} [tab]  Another tab, without which nothing is added.
 */
export function addFields(app, fields, tab) {
  const html = app.element;
  // A palette of Foundry 14 extends the sheet of its kind, but has no stored document to tag.
  if (html.classList.contains("placeable-palette")) return;
  // A sheet may draw only some of its parts again.
  if (html.querySelector(".oslona-fields")) return;
  const group = element("fieldset", { class: "oslona-fields" }, element("legend", {}, t("Cover")), ...fields);
  const page = html.querySelector(tab ? `.tab[data-tab="${tab}"]` : ".tab[data-tab]");
  const door = html.querySelector('[name="door"]')?.closest("fieldset");
  if (page) page.append(group);
  else if (door) door.after(group);
  else if (!tab) html.querySelector(".form-footer")?.before(group);
  keepOnScreen(app);
}

/** @param {Sheet} app  Of a wall or a tile. */
export function onRenderObstacleSheet(app) {
  addFields(app, fieldsWithGuess(app.document.flags));
}

/** @param {Sheet} app */
export function onRenderRegionSheet(app) {
  const { number, tick } = flagInputs(app.document.flags);
  addFields(app, [
    ...fieldsWithGuess(app.document.flags),
    ...["ground", "groundTo", "direction", "step"].map(key =>
      field(t(`Sheet.${key}`), number(key), t(`Sheet.${key}Hint`)),
    ),
    field(t("Sheet.deck"), tick("deck"), t("Sheet.deckHint")),
  ]);
}

/** @param {{token?: Flagged, document?: Flagged, element: HTMLElement}} app  A prototype token is no document. */
export function onRenderTokenSheet(app) {
  if (!game.user.isGM) return;
  const flags = (app.token ?? app.document)?.flags;
  const height = field(t("Sheet.height"), flagInputs(flags).number("height"), t("Sheet.heightHint"));
  addFields(app, [...kindFields(flags), height]);
}

/** @param {Sheet} app */
export function onRenderSceneSheet(app) {
  const { choice, number, tick } = flagInputs(app.document.flags);
  addFields(app, [
    field(t("Scene.disabled"), tick("disabled")),
    field(t("Scene.wallHeight"), number("wallHeight"), t("Scene.wallHeightHint")),
    ...WALL_KINDS.map(kind => field(t(`Scene.${kind}`), choice(`kinds.${kind}`, degreeOptions()))),
  ]);
}
