/** The window that shows what the sending of a whole adventure, or its undo, would change in each of its scenes. */

import { history } from "../changes/history.mjs";
import { sendingOf, surestScenesFor } from "../changes/preparations.mjs";
import { mismatchInWords, tallyOf } from "../changes/tally.mjs";
import { carryOut, isEmpty, takeBack, undoingOf } from "../changes/writing.mjs";
import { t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { button, element, field, select } from "./dom.mjs";
import { agreedIn, tellingOfFailure } from "./preview.mjs";

/** @import { Plan } from "../changes/planning.mjs" */
/** @import { Preparation } from "../shared/protocol.mjs" */
/** @import { Result } from "./preview.mjs" */

const MOST_MISMATCHES_LISTED = 3;

/**
 * Each scene gets a sending of its own, which can also be undone by itself.
 * @param {Preparation[]} preparations
 * @param {AbortSignal} withdrawn
 * @returns {Promise<Result>}
 */
export async function previewSendingAll(preparations, withdrawn) {
  if (!preparations.length) return { outcome: "unchanged" };
  const chosen = surestScenesFor(preparations.map(it => it.scene));
  const scenes = game.scenes.contents.toSorted((one, other) => one.name.localeCompare(other.name, game.i18n.lang));
  const options = [["", t("SendAll.leaveOut")], ...scenes.map(it => [it.id ?? "", it.name])];

  /** @type {(preparation: Preparation, index: number) => HTMLElement} */
  function row(preparation, index) {
    const body = element("div", {});
    const show = (/** @type {Scene | undefined} */ scene) => {
      chosen[index] = scene;
      body.replaceChildren(...(scene ? linesOf(sendingOf(scene, preparation)) : [aside(t("SendAll.noScene"))]));
    };
    const list = select({ change: () => show(game.scenes.get(list.value)) }, options, chosen[index]?.id ?? "");
    show(chosen[index]);
    return element("li", {}, field(preparation.scene.name, list), body);
  }

  const agreed = await agreedIn("Send.title", withdrawn, agree => [
    element("p", {}, t("SendAll.prepared", { count: preparations.length })),
    element("ul", { class: "oslona-batch" }, preparations.map(row)),
    button(t("Send.apply"), () => agree(true)),
  ]);
  if (!agreed) return { outcome: "cancelled" };
  const batch = foundry.utils.randomID();
  const writes = preparations.flatMap((preparation, index) => {
    const scene = chosen[index];
    return scene ? () => carryOut(() => sendingOf(scene, preparation), { baseline: preparation.baseline, batch }) : [];
  });
  return written(writes, "applied");
}

/**
 * @param {AbortSignal} withdrawn
 * @returns {Promise<Result>}
 */
export async function previewUndoingAll(withdrawn) {
  const sendings = history().flatMap(entry => {
    const scene = game.scenes.get(entry.scene);
    return scene && entry.batch ? { scene, entry } : [];
  });
  const latest = sendings.filter(({ entry }) => entry.batch === sendings.at(-1)?.entry.batch);
  if (!latest.length) return { outcome: "nothing_to_undo" };
  const rows = latest.map(({ scene, entry }) =>
    element("li", {}, element("strong", {}, scene.name), linesOf(undoingOf(scene, entry))),
  );
  const agreed = await agreedIn("Send.undoTitle", withdrawn, agree => [
    element("p", {}, t("SendAll.undoing", { count: latest.length })),
    element("ul", { class: "oslona-batch", tabindex: 0 }, rows),
    button(t("Send.undo"), () => agree(true)),
  ]);
  if (!agreed) return { outcome: "cancelled" };
  const writes = latest.toReversed().map(it => () => takeBack(it.scene, it.entry));
  return written(writes, "undone");
}

/** @type {(text: string, isWarning?: boolean) => HTMLElement} */
const aside = (text, isWarning = false) => element("p", { class: "oslona-aside", "data-failed": isWarning }, text);

/** @param {Plan} plan */
function linesOf(plan) {
  const { mismatches } = plan;
  const leftOut = mismatches.slice(0, MOST_MISMATCHES_LISTED).map(mismatchInWords);
  const rest = mismatches.length - leftOut.length;
  return [
    isEmpty(plan) ? t("Send.nothing") : tallyOf(plan).join("; "),
    ...(leftOut.length ? [t("Send.leftOut", { count: mismatches.length }), ...leftOut] : []),
    ...(rest ? [t("Mismatch.more", { count: rest })] : []),
  ].map((line, index) => aside(line, index > 0));
}

/**
 * Makes the writes in turn. One that fails does not keep the others from being made.
 * @param {Array<() => Promise<Plan>>} writes
 * @param {"applied" | "undone"} intended
 * @returns {Promise<Result>}
 */
async function written(writes, intended) {
  const plans = [];
  for (const write of writes) plans.push(await tellingOfFailure(write()));
  const done = plans.filter(plan => plan !== undefined);
  const count = done.filter(plan => intended === "undone" || !isEmpty(plan)).length;
  if (count) notify("info", `SendAll.${intended}`, { count });
  const outcome = done.length < plans.length ? "failed" : count ? intended : "unchanged";
  return { outcome, scenes: count, left_out: done.reduce((sum, plan) => sum + plan.mismatches.length, 0) };
}
