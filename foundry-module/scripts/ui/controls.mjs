/** The module's tools among Foundry's scene controls. */

import { coverMap } from "../canvas/cover-map.mjs";
import { overlay } from "../canvas/overlay.mjs";
import { guarded } from "../shared/guard.mjs";
import { showsTagged } from "../shared/settings.mjs";
import { findInAllScenes } from "./adventure.mjs";
import { showBattlefield } from "./battlefield.mjs";
import { drawCover, findCover } from "./editor.mjs";
import { hidingMap } from "./hiding.mjs";
import { planMove } from "./planner.mjs";
import { showPrepared } from "./prepared.mjs";
import { tagSelectedWalls } from "./tagging.mjs";

/** @typedef {{isOn: boolean, toggle: (isOn: boolean) => unknown}} Switch */

/** @type {Switch} This one switches a drawing for the whole table. */
const taggedForAll = {
  get isOn() {
    return showsTagged();
  },
  toggle: isOn => game.settings.set("oslona", "showTagged", isOn),
};

/**
 * A tool either switches a drawing on and off, or runs once.
 * @type {Array<{
 *   control: string, name: string, icon: string, forAll?: boolean, drawing?: Switch, run?: () => unknown,
 * }>}
 */
const TOOLS = [
  { control: "tokens", name: "map", icon: "shield-halved", forAll: true, drawing: coverMap },
  { control: "tokens", name: "hiding", icon: "user-ninja", forAll: true, drawing: hidingMap },
  { control: "tokens", name: "plan", icon: "route", run: planMove },
  { control: "tokens", name: "tagged", icon: "eye", drawing: taggedForAll },
  { control: "tokens", name: "battlefield", icon: "rotate-left", run: showBattlefield },
  { control: "tokens", name: "find", icon: "wand-magic-sparkles", run: findCover },
  { control: "tokens", name: "adventure", icon: "layer-group", run: findInAllScenes },
  { control: "walls", name: "overlay", icon: "shield-halved", drawing: overlay },
  { control: "walls", name: "tag", icon: "tags", run: tagSelectedWalls },
  { control: "walls", name: "paint", icon: "paintbrush", run: drawCover },
  { control: "walls", name: "prepared", icon: "file-import", run: showPrepared },
];

/** @param {Record<string, {tools?: Record<string, object>}>} controls */
export function addTools(controls) {
  for (const { control, name, icon, forAll, drawing, run } of TOOLS) {
    const tools = controls[control]?.tools;
    if (!tools || !(forAll || game.user.isGM)) continue;
    tools[`oslona-${name}`] = {
      name: `oslona-${name}`,
      title: `OSLONA.Tool.${name}`,
      icon: `fa-solid fa-${icon}`,
      order: Object.keys(tools).length + 100,
      ...(drawing ? { toggle: true, active: drawing.isOn } : { button: true }),
      onChange: (/** @type {Event} */ _event, /** @type {boolean} */ active) =>
        guarded(() => (drawing ? drawing.toggle(active) : run?.())),
    };
  }
}
