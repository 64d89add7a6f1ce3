import { t } from "../portable/words.mjs";
import { element } from "./dom.mjs";
import { keepOnScreen } from "./placing.mjs";

/** @import { Child } from "../portable/views.mjs" */

/**
 * Show a form with one button.
 * @param {string} title  A key under `OSLONA`, as is `label`.
 * @param {string} label
 * @param {...Child} children
 * @returns {Promise<FormData | null>} Null if it was closed instead.
 */
export async function showForm(title, label, ...children) {
  const result = await foundry.applications.api.DialogV2.wait({
    window: { title: t(title) },
    classes: ["oslona-dialog"],
    position: { width: 460 },
    content: element("div", {}, ...children),
    buttons: [
      {
        action: "ok",
        label: t(label),
        default: true,
        callback: (_event, button) => new FormData(/** @type {HTMLFormElement} */ (button.form)),
      },
    ],
    render: (_event, dialog) => keepOnScreen(dialog),
    rejectClose: false,
  });
  return result instanceof FormData ? result : null;
}

/**
 * Shows a window whose content keeps its listeners. A dialog is built from its content's markup, which loses them, so
 * the content is put in once the dialog has been drawn.
 * @param {string} title  A key under `OSLONA`, as is `leave`.
 * @param {string} leave  The label of the button that closes it.
 * @param {(close: () => void) => HTMLElement} draw
 * @returns {Promise<unknown>} Once it has been closed.
 */
export function showWindow(title, leave, draw) {
  return foundry.applications.api.DialogV2.wait({
    window: { title: t(title) },
    classes: ["oslona-dialog"],
    position: { width: 460 },
    content: element("div", {}, element("div", { class: "oslona-window" })),
    buttons: [{ action: "leave", label: t(leave) }],
    render: (_event, dialog) => {
      dialog.element.querySelector(".oslona-window")?.replaceChildren(draw(() => void dialog.close()));
      keepOnScreen(dialog);
    },
    rejectClose: false,
  });
}

/**
 * @param {FormData} form
 * @param {string} name
 */
export function textIn(form, name) {
  return String(form.get(name) ?? "").trim();
}

/**
 * A button among the module's settings. Foundry wants a window class for it.
 * @param {string} key
 * @param {string} icon
 * @param {() => unknown} open
 */
export function registerMenu(key, icon, open) {
  class Menu extends foundry.applications.api.ApplicationV2 {
    /** @override */
    async render() {
      open();
      return this;
    }
  }
  const [name, label, hint] = ["name", "label", "hint"].map(part => `OSLONA.Menu.${key}.${part}`);
  game.settings.registerMenu("oslona", key, { name, label, hint, icon, type: Menu, restricted: true });
}
