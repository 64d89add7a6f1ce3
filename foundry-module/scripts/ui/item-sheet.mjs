/** Cover in an item's sheet, for translated and homebrew items. */

import { ACTIONS, degreeOptions } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { button, element, field, select } from "./dom.mjs";
import { addFields, flagInputs } from "./sheets.mjs";

/** @import { Item5e } from "../dnd5e/types.mjs" */

const TYPES = ["weapon", "spell", "feat", "equipment", "consumable"];
const FEATURES = ["sharpshooter", "spell-sniper", "sacred-flame", "wand-of-the-war-mage"];

/** @param {{document: Item5e, element: HTMLElement}} app */
export function onRenderItemSheet(app) {
  const item = app.document;
  if (!TYPES.includes(item.type) || !item.isOwner) return;
  addFields(app, itemFields(item), "details");
  // dnd5e has disabled its own inputs by now, if the sheet is in play mode.
  app.element.querySelector(".oslona-fields")?.toggleAttribute("disabled", !app.element.classList.contains("editable"));
}

/** @param {Item5e} item */
function itemFields(item) {
  const { choice, number, text, tick } = flagInputs(item.flags);
  const origin = field(t("Item.measureFrom"), text("measureFrom"), t("Item.measureFromHint"));
  if (!game.user.isGM) return [origin];
  const features = FEATURES.map(id => [id, t(`Feature.${id}`)]);
  const ignores = button(t(item.flags.oslona?.ignores ? "Item.editIgnores" : "Item.addIgnores"), () =>
    editIgnores(item),
  );
  return [
    field(t("Item.feature"), choice("feature", features), t("Item.featureHint")),
    element("div", { class: "form-group" }, ignores),
    field(t("Item.noClearPath"), tick("noClearPath")),
    field(t("Item.spreads"), tick("spreads")),
    field(t("Item.barrier"), choice("barrier.cover", degreeOptions()), t("Item.barrierHint")),
    field(t("Item.barrierFeet"), number("barrier.feet"), t("Item.barrierFeetHint")),
    origin,
  ];
}

/** @param {Item5e} item */
async function editIgnores(item) {
  const { degree = "three_quarters", actions = ACTIONS, scope = "actor" } = item.flags.oslona?.ignores ?? {};
  const options = (/** @type {string[]} */ values) => values.map(value => [value, t(`Ignores.${value || "nothing"}`)]);
  const form = await showForm(
    "Ignores.title",
    "Ignores.submit",
    field(t("Ignores.degree"), select({ name: "degree" }, options(["", "half", "three_quarters"]), degree)),
    field(t("Ignores.scope"), select({ name: "scope" }, options(["actor", "item"]), scope)),
    ...ACTIONS.map(name =>
      field(t(`Action.${name}`), element("input", { type: "checkbox", name, checked: actions.includes(name) })),
    ),
  );
  if (!form) return;
  const ignores = {
    degree: textIn(form, "degree"),
    scope: textIn(form, "scope"),
    actions: ACTIONS.filter(name => form.has(name)),
  };
  await item.setFlag("oslona", "ignores", ignores.degree ? ignores : null);
}
