/** A whole adventure on the Scene tab: the button that queues its scenes, and their list above the map. */

import { link } from "../link.mjs";
import { AdventureList } from "../portable/adventure.mjs";
import { button, memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { redraw } from "../redraw.mjs";
import { on, place, refresh, scene, setMode } from "./open-scene.mjs";
import { loneGame, open } from "./sources.mjs";

/** @import {SceneOrigin} from "../protocol.mjs" */

const list = new AdventureList({
  call: (/** @type {any} */ method, params, watcher) => link.call(method, params, watcher),
  shown: () => (scene && place.mode === "cover" ? { draft: scene.draft.key, storey: scene.storey } : undefined),
  async open({ draft }, storey) {
    if (await open({ source: "draft", draft, storey })) setMode("cover");
  },
  afterSending: () => scene && refresh(),
  redraw,
});

/** @returns {Pick<SceneOrigin, "source" | "title" | "game"> | undefined} What the GM has chosen the scenes of. */
function chosen() {
  if (scene) return scene.listing || scene.origin.source === "live" ? scene.origin : undefined;
  const game = loneGame();
  return game && { source: "live", game: game.game, title: game.title };
}

export function beginButton() {
  const origin = chosen();
  if (!origin) return undefined;
  const add = () =>
    origin.source === "live"
      ? link.call("adventure.add_game", { game: origin.game })
      : link.call("adventure.add", origin);
  return button(t("Adventure.begin"), () => list.begin(add), {
    title: t("Adventure.beginIn", { title: origin.title }),
  });
}

/** @type {(...causes: unknown[]) => unknown} An answer changes how many questions are left. */
const refreshIfChanged = memoised(() => link.isOpen && list.refresh());

export function view() {
  refreshIfChanged(link.welcome, scene?.proposals, scene?.obstacles, scene?.drawing.walls);
  return !list.isEmpty && list.view({ isAlone: !scene });
}

on("opened", () => (list.isUnfolded = false));
for (const notice of ["adventure", "replaced"]) link.on(notice, () => list.refresh());
// Questions may have been answered in Foundry, or a sending undone there.
addEventListener("focus", () => link.isOpen && list.refresh());
