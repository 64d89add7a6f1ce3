/** The module's tools among Foundry's scene controls. */

import { coverMap } from "../canvas/cover-map.mjs";
import { overlay } from "../canvas/overlay.mjs";
import { guarded } from "../shared/guard.mjs";
import { planMove } from "./planner.mjs";
import { paintObstacles, tagSelectedWalls } from "./tagging.mjs";

/** @import { LiveDrawing } from "../canvas/live-drawing.mjs" */

/**
 * A tool either switches a drawing on and off, or runs once.
 * @type {Array<{
 *   control: string, name: string, icon: string, forAll?: boolean, drawing?: LiveDrawing<any>, run?: () => unknown,
 * }>}
 */
const TOOLS = [
  { control: "tokens", name: "map", icon: "shield-halved", forAll: true, drawing: coverMap },
  { control: "tokens", name: "plan", icon: "route", run: planMove },
  { control: "walls", name: "overlay", icon: "shield-halved", drawing: overlay },
  { control: "walls", name: "tag", icon: "tags", run: tagSelectedWalls },
  { control: "walls", name: "paint", icon: "paintbrush", run: () => paint() },
];

/** What is painted blocks nothing, and could not be seen without the overlay. */
async function paint() {
  const wasOn = overlay.isOn;
  overlay.toggle(true);
  await paintObstacles();
  overlay.toggle(wasOn);
}

/** @param {Record<string, {tools: Record<string, object>}>} controls */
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
