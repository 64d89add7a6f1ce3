/** The Scene tab, where a GM prepares: the open scene's map, and a side panel with one job at a time. */

import { hint } from "../controls.mjs";
import { button, html, memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import * as adventure from "./adventure.mjs";
import * as check from "./check.mjs";
import * as cover from "./cover.mjs";
import * as drafts from "./drafts.mjs";
import { fileChooser, pictureDialog } from "./dropped-files.mjs";
import * as fight from "./fight.mjs";
import { map, place, redo, scene, setMode, undo } from "./open-scene.mjs";
import * as sending from "./sending.mjs";
import { open, packageField, packagesProblem, sceneField } from "./sources.mjs";
import * as storeys from "./storeys.mjs";
import * as walls from "./walls.mjs";

export { openFiles } from "./dropped-files.mjs";
export { hasUnsavedWork } from "./open-scene.mjs";

/** @import {Shown} from "../map/map.mjs" */
/** @import {Controls} from "../map/viewport.mjs" */
/** @import {Child} from "../portable/views.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */
/**
 * @typedef {object} Mode  One job of the tab.
 * @property {(scene: OpenScene) => Child} panel
 * @property {(scene: OpenScene) => Partial<Shown & Controls>} [onMap]  What it draws on the map, and hears from it.
 * @property {(event: KeyboardEvent) => unknown} [takeKey]
 */

/** @type {Record<string, Mode>} */
const MODES = { fight, walls, cover: { ...cover, onMap: () => ({ tool: cover.pointer() }) }, check, send: sending };

const idsIn = memoised((/** @type {string} */ json) => new Set(/** @type {string[]} */ (JSON.parse(json))));

/** @param {string} id */
export const openDecision = id => open({ source: "decision", id });

export function view() {
  const { mode } = place;
  const sources = html(
    "div",
    { class: "row sources" },
    sceneField(),
    packageField(),
    fileChooser(),
    adventure.beginButton(),
    scene && [
      drafts.listButton(),
      storeys.picker(scene),
      // The panel of that mode has the same button.
      mode !== "cover" && button(t("scene.find"), cover.find, { class: "primary find" }),
    ],
  );
  const empty = !scene && [drafts.list(), html("p", { class: "hint drop" }, t("scene.empty")), packagesProblem()];
  const modes = Object.keys(MODES).map(it =>
    button(t(`scene.mode.${it}`), () => setMode(it), { value: it, "aria-pressed": it === mode }),
  );
  return html(
    "div",
    { class: "scene-tab", "data-mode": mode },
    html("div", { class: "stage" }, sources, adventure.view(), empty, scene && stage(scene)),
    scene && html("aside", {}, html("div", { class: "modes" }, modes), MODES[mode].panel(scene)),
    scene && drafts.listDialog(scene),
    pictureDialog(),
  );
}

/** @param {OpenScene} scene */
function stage(scene) {
  const { drawing, elsewhere, storey, floor, draft } = scene;
  const shown = MODES[place.mode].onMap?.(scene) ?? {};
  const deciding = idsIn(JSON.stringify(shown.account?.deciders.map(({ id }) => id) ?? []));
  const history = html(
    "div",
    { class: "history" },
    button(t("scene.undo"), undo, { title: "Ctrl+Z", disabled: !draft.can_undo }),
    button(t("scene.redo"), redo, { title: "Ctrl+Y", disabled: !draft.can_redo }),
  );
  const picture = storeys.pictureOf(scene);
  const notes = html("div", { class: "map-notes" }, drafts.savedNote(scene), storeys.loadingNote());
  return [
    drafts.unsavedWarning(scene),
    map.view({
      drawing,
      elsewhere,
      picture,
      storey: { elevation: storey.elevation ?? 0, floor },
      fitted: storeys.fittedBounds(scene),
      obstacles: cover.layer({ isEditing: place.mode === "cover", deciding }),
      hasObstacles: scene.obstacles.size > 0,
      doorHandle: fight.doorHandle,
      overlay: [place.mode !== "cover" && history, notes],
      ...shown,
    }),
    storeys.missingPictures(),
    ["fight", "walls"].includes(place.mode) && hint(t(`scene.help.${place.mode}`)),
  ];
}

/** @param {KeyboardEvent} event  The mode has the first say. */
export function takeKey(event) {
  const { target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isTyping = target instanceof Element && target.matches("textarea, input:is([type=text], [type=number])");
  if (!scene || isTyping || document.querySelector("dialog[open]")) return undefined;
  const work = MODES[place.mode].takeKey?.(event);
  const key = event.key.toLowerCase();
  if (event.defaultPrevented || !(ctrlKey || metaKey) || altKey || !["z", "y"].includes(key)) return work;
  event.preventDefault();
  return key === "y" || shiftKey ? redo() : undo();
}
