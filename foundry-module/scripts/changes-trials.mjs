/** The self-test's trials of what lessons and prepared cover assume of Foundry. None of them writes anything. */

import { history } from "./changes/history.mjs";
import { flagUpdate } from "./changes/storing.mjs";
import { sourceOf } from "./shared/documents.mjs";
import { showWindow } from "./ui/dialogs.mjs";
import { element } from "./ui/dom.mjs";

const PATIENCE_MS = 10_000;

export const CHANGES_TRIALS = {
  "A dialog can be filled once it is drawn, and moves up when it grows": tryWindow,
  "A scene says where its map lies on the canvas": () => {
    if (!canvas.scene) return undefined;
    const { width, height, padding, grid } = sourceOf(canvas.scene);
    return (
      [width, height, padding, grid?.size, canvas.scene.dimensions.sceneX].every(Number.isFinite) || "another shape"
    );
  },
  "The canvas says which of its layers is active": () => (canvas.ready ? !!canvas.activeLayer || "none is" : undefined),
  "An update deletes a key of the flags": () => {
    const copy = /** @type {any} */ (canvas.scene)?.clone({ "flags.oslona.trial": { kept: 1, gone: 2 } });
    if (!copy) return undefined;
    copy.updateSource(Object.fromEntries([flagUpdate("flags.oslona.trial.gone", null)]));
    return String(Object.keys(sourceOf(copy).flags.oslona.trial)) === "kept" || "it is still there";
  },
  "The wall that was added last kept its id": () => {
    const steps = history().flatMap(({ scene, steps }) => steps.map(step => ({ ...step, scene })));
    const last = steps.findLast(it => it.collection === "walls" && !it.before);
    const scene = last && game.scenes.get(last.scene);
    return scene && (scene.walls.has(last.id) || "it is not there; that is no fault if you deleted it");
  },
};

/** Opens a window, makes it as tall as the screen, and closes it again. */
async function tryWindow() {
  const content = element("div", {});
  /** @type {true | string} */
  let result = "its render callback did not run";
  const closed = showWindow("Menu.selfTest.name", "Close", close => {
    setTimeout(async () => {
      content.style.height = "100vh";
      // A change of size is noticed between two frames, and a tab that is out of view has none.
      if (!document.hidden) for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      const bottom = content.closest(".application")?.getBoundingClientRect().bottom;
      if (bottom) result = document.hidden || bottom <= innerHeight + 1 || "its buttons are below the screen";
      close();
    });
    return content;
  });
  await Promise.race([closed, new Promise(resolve => setTimeout(resolve, PATIENCE_MS))]);
  return result;
}
