/** The window that shows what a sending or an undo would change in a scene, and does it if the GM agrees. */

import { markChanges, unmarkChanges } from "../canvas/changed.mjs";
import { scenesLike, sendingOf } from "../changes/preparations.mjs";
import { mismatchInWords, tallyOf } from "../changes/tally.mjs";
import { carryOut, isEmpty, takeBack, undoingOf } from "../changes/writing.mjs";
import { t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { showWindow } from "./dialogs.mjs";
import { button, element, field, select } from "./dom.mjs";

/** @import { HistoryEntry } from "../changes/history.mjs" */
/** @import { Plan } from "../changes/planning.mjs" */
/** @import { Preparation, SendingAnswer } from "../shared/protocol.mjs" */
/** @typedef {Omit<SendingAnswer, "id">} Result */

const MOST_MISMATCHES_LISTED = 50;

/**
 * Lets the GM choose the scene, look over the changes, and apply them.
 * @param {Preparation} preparation
 * @param {AbortSignal} [withdrawn]  It closes the window.
 * @returns {Promise<Result>}
 */
export async function previewSending(preparation, withdrawn) {
  const likely = scenesLike(preparation.scene);
  const others = game.scenes.filter(scene => !likely.includes(scene));
  const scenes = [...likely, ...others.sort((one, other) => one.name.localeCompare(other.name, game.i18n.lang))];
  const options = [...(likely.length ? [] : [["", t("Send.choose")]]), ...scenes.map(it => [it.id ?? "", it.name])];
  const { name } = preparation.scene;

  /** @type {Scene | undefined} */
  const scene = await agreedIn("Send.title", withdrawn, agree => {
    const body = element("div", { class: "oslona-window" });
    const show = (/** @type {Scene | undefined} */ chosen) =>
      body.replaceChildren(...(chosen ? planPart(sendingOf(chosen, preparation), "Send.apply", agree) : []));
    const list = select({ change: () => show(game.scenes.get(list.value)) }, options, likely[0]?.id);
    show(likely[0]);
    const hint = likely.length === 1 ? undefined : t(likely.length ? "Send.several" : "Send.noScene", { name });
    return [element("p", {}, t("Send.prepared", { name })), field(t("Send.scene"), list, hint), body];
  });
  if (!scene) return { outcome: "cancelled" };
  const written = carryOut(() => sendingOf(scene, preparation), { baseline: preparation.baseline });
  return resultOf(await tellingOfFailure(written), "applied");
}

/**
 * @param {Scene} scene
 * @param {HistoryEntry} entry
 * @param {AbortSignal} [withdrawn]
 * @returns {Promise<Result>}
 */
export async function previewUndoing(scene, entry, withdrawn) {
  const agreed = await agreedIn("Send.undoTitle", withdrawn, agree => [
    element("p", {}, t("Send.undoing", { name: scene.name })),
    ...planPart(undoingOf(scene, entry), "Send.undo", agree),
  ]);
  return agreed ? resultOf(await tellingOfFailure(takeBack(scene, entry)), "undone") : { outcome: "cancelled" };
}

/**
 * Returns the result of a write, or nothing if it failed. The GM is then told why.
 * @template T
 * @param {Promise<T>} written
 */
export async function tellingOfFailure(written) {
  try {
    return await written;
  } catch (error) {
    notify("error", "Changes.failed", { cause: /** @type {Error} */ (error).message });
    return undefined;
  }
}

/**
 * Returns what the GM agreed to, or nothing if the window was closed instead.
 * @template T
 * @param {string} title
 * @param {AbortSignal | undefined} withdrawn
 * @param {(agree: (choice: T) => void) => HTMLElement[]} draw
 */
export async function agreedIn(title, withdrawn, draw) {
  /** @type {T | undefined} */
  let agreed;
  await showWindow(title, "Send.cancel", close => {
    if (withdrawn?.aborted) close();
    withdrawn?.addEventListener("abort", close);
    const children = draw(choice => {
      agreed = choice;
      close();
    });
    return element("div", { class: "oslona-window" }, ...children);
  });
  unmarkChanges();
  return agreed;
}

/**
 * @param {Plan} plan
 * @param {"Send.apply" | "Send.undo"} label
 * @param {(scene: Scene) => void} agree
 */
function planPart(plan, label, agree) {
  const { scene, steps, mismatches } = plan;
  const isMarked = !!markChanges(scene, steps);
  const rest = mismatches.length - MOST_MISMATCHES_LISTED;
  const leftOut = mismatches.slice(0, MOST_MISMATCHES_LISTED).map(mismatchInWords);
  if (rest > 0) leftOut.push(t("Mismatch.more", { count: rest }));
  return [
    !isEmpty(plan)
      ? listed(t("Send.changes"), tallyOf(plan))
      : element("p", { class: "oslona-state" }, t("Send.nothing")),
    mismatches.length > 0 && listed(t("Send.leftOut", { count: mismatches.length }), leftOut, true),
    isMarked && element("p", { class: "oslona-aside" }, t("Send.marked")),
    button(t(label), () => agree(scene)),
  ].filter(part => part !== false);
}

/**
 * @param {string} heading
 * @param {string[]} lines
 */
function listed(heading, lines, isWarning = false) {
  const list = element("ul", { tabindex: 0 }, ...lines.map(line => element("li", {}, line)));
  return element("div", { class: "oslona-state", "data-failed": isWarning }, element("strong", {}, heading), list);
}

/**
 * Tells the GM what was done, and returns the same for the review page.
 * @param {Plan | undefined} done
 * @param {"applied" | "undone"} intended
 * @returns {Result}
 */
function resultOf(done, intended) {
  if (!done) return { outcome: "failed" };
  const outcome = !isEmpty(done) || intended === "undone" ? intended : "unchanged";
  notify("info", `Send.${outcome}`, { name: done.scene.name });
  return { outcome, scene: done.scene.name, left_out: done.mismatches.length };
}
