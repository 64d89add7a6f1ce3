/** A whole adventure in Foundry: handing the world's scenes to the bridge's queue, and their list over the canvas. */

import { call, connection } from "../client/connection.mjs";
import { handOverScenes } from "../client/handing-over.mjs";
import { AdventureList } from "../portable/adventure.mjs";
import { button, draw } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { guarded } from "../shared/guard.mjs";
import { element } from "./dom.mjs";
import { editedStorey, failInWords, showQuestions } from "./editor.mjs";

/** @type {HTMLElement | undefined} */
let panel;

const list = new AdventureList({
  call: (/** @type {any} */ method, params, watcher) =>
    call(method, params, watcher).catch(error =>
      watcher?.signal?.aborted ? Promise.reject(error) : failInWords(error),
    ),
  shown() {
    const storey = editedStorey();
    return storey && { id: storey.scene.id, storey };
  },
  async open({ id }, storey) {
    const scene = game.scenes.get(id);
    if (!scene) throw new Error(t("Adventure.sceneGone"));
    const level = storey?.level ?? undefined;
    const viewed = /** @type {{level?: {id: string}}} */ (canvas).level?.id;
    // Only Foundry 14 has Levels, and takes one here.
    if (scene !== canvas.scene || (level && level !== viewed)) await /** @type {any} */ (scene).view({ level });
    await showQuestions(storey);
  },
  redraw: () => guarded(drawAdventure),
});

const handOver = () => handOverScenes().catch(failInWords);

/** Shows the list. If that has none of this world's scenes yet, they are all queued at once. */
export async function findInAllScenes() {
  show();
  await list.refresh();
  if (!list.state?.scenes.length) await list.begin(handOver);
}

/** The GM has asked for it on the page, and has agreed to any download there. */
export function onHandOverWanted() {
  show();
  return list.attempt(handOver);
}

export function refreshAdventure() {
  if (panel && connection.welcome) list.refresh();
}

function show() {
  panel ??= document.body.appendChild(element("div", { id: "oslona-adventure" }));
  list.isUnfolded = true;
  drawAdventure();
}

function close() {
  panel?.remove();
  panel = undefined;
}

function drawAdventure() {
  const [inBar, underList] = [
    button(t("Adventure.close"), close),
    button(t("Adventure.begin"), () => list.begin(handOver)),
  ];
  if (panel) draw(panel, list.view({ inBar, underList }));
}
