/** Keeps what this user sees, and the answers that their next roll needs, in step with the table. */

import { dragBadges, drawBadges } from "./canvas/badges.mjs";
import { markBattlefield } from "./canvas/battlefield.mjs";
import { coverMap, followSight } from "./canvas/cover-map.mjs";
import { eraseAll } from "./canvas/drawing.mjs";
import { overlay } from "./canvas/overlay.mjs";
import { tagged } from "./canvas/tagged.mjs";
import { watch } from "./cover/changes.mjs";
import { prefetch } from "./cover/prefetch.mjs";
import { guarded } from "./shared/guard.mjs";
import { redrawCards } from "./ui/chat-card.mjs";
import { followHider, hidingMap } from "./ui/hiding.mjs";
import { refreshRollDialogs } from "./ui/roll-dialog.mjs";

/** Sight is refreshed in every frame of a move. */
const SIGHT_DELAY_MS = 100;

const LIVE_DRAWINGS = [coverMap, hidingMap, overlay, tagged, dragBadges];

let isDue = false;
let sightTimer = 0;

/** One operation fires many hooks, and is answered once. */
export function refreshView() {
  if (isDue || !game.ready) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    if (canvas.scene) guarded(() => watch(/** @type {Scene} */ (canvas.scene)));
    for (const step of [prefetch, refreshRollDialogs, drawBadges, markBattlefield]) guarded(step);
    for (const drawing of LIVE_DRAWINGS) guarded(() => drawing.reload());
  });
}

export function followDrag() {
  const wereShown = dragBadges.isOn;
  drawBadges();
  if (wereShown) guarded(() => dragBadges.follow());
  guarded(() => coverMap.follow());
}

export function onSightRefresh() {
  clearTimeout(sightTimer);
  const steps = [drawBadges, followSight, followHider, () => tagged.redraw(), redrawCards];
  sightTimer = window.setTimeout(() => steps.forEach(guarded), SIGHT_DELAY_MS);
}

export function onCanvasTearDown() {
  for (const drawing of LIVE_DRAWINGS) drawing.forget();
  eraseAll();
}
