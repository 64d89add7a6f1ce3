/** Fields for `flags.oslona` in Foundry's sheets. A sheet saves any input that is named after a flag. */

import { presence } from "../client/presence.mjs";
import { degreeName, degreeOptions, presetName, WALL_KINDS } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { PRESETS } from "../portable/presets.mjs";
import { element, field, select } from "./dom.mjs";

/** @typedef {{flags: Record<string, any>}} Flagged */
/** @typedef {{document: Flagged, element: HTMLElement}} Sheet */

/** What each preset gives is the bridge's to say. */
export function presetOptions() {
  return Object.keys(PRESETS).map(id => {
    const degree = presence.server?.presets.find(preset => preset.id === id)?.degree;
    return [id, presetName(id) + (degree ? ` (${degreeName(degree).toLowerCase()})` : "")];
  });
}

/**
 * Inputs for the keys of one document's flags.
 * @param {Record<string, any> | undefined} flags
 */
export function flagInputs(flags) {
  const name = (/** @type {string} */ key) => `flags.oslona.${key}`;
  const value = (/** @type {string} */ key) => /** @type {any} */ (foundry.utils.getProperty(flags?.oslona ?? {}, key));
  return {
    choice: (/** @type {string} */ key, /** @type {string[][]} */ options, blank = t("Sheet.automatic")) =>
      select({ name: name(key) }, [["", blank], ...options], value(key)),
    number: (/** @type {string} */ key) =>
      element("input", { type: "number", step: "any", name: name(key), value: value(key) }),
    text: (/** @type {string} */ key) => element("input", { type: "text", name: name(key), value: value(key) }),
    tick: (/** @type {string} */ key) => element("input", { type: "checkbox", name: name(key), checked: !!value(key) }),
  };
}

/**
 * @param {Record<string, any> | undefined} flags
 * @param {string[]} heights  The keys that give its height.
 */
export function obstacleFields(flags, heights) {
  const { choice, number } = flagInputs(flags);
  return [
    field(t("Sheet.preset"), choice("preset", presetOptions(), t("Sheet.noPreset"))),
    field(t("Sheet.cover"), choice("cover", degreeOptions()), t("Sheet.coverHint")),
    ...heights.map(key => field(t(`Sheet.${key}`), number(key), key === "bottom" ? undefined : t(`Sheet.${key}Hint`))),
  ];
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
}

/** @param {Sheet} app  Of a wall, a tile or a region. */
export function onRenderObstacleSheet(app) {
  addFields(app, obstacleFields(app.document.flags, ["bottom", "top"]));
}

/** @param {{token?: Flagged, document?: Flagged, element: HTMLElement}} app  A prototype token is no document. */
export function onRenderTokenSheet(app) {
  if (game.user.isGM) addFields(app, obstacleFields((app.token ?? app.document)?.flags, ["height"]));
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
