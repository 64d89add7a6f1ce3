/** Answers the review page's "Send to Foundry" and its undo. Nothing is written until the GM agrees to it here. */

import {
  checked,
  lastSendingOf,
  PreparationError,
  receivedParts,
  scenesLike,
  sendingOf,
} from "../changes/preparations.mjs";
import { carryOut, isEmpty } from "../changes/writing.mjs";
import { call, connection } from "../client/connection.mjs";
import { guarded } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { previewSendingAll, previewUndoingAll } from "./preview-all.mjs";
import { previewSending, previewUndoing } from "./preview.mjs";

/** @import { SendingNotice } from "../shared/protocol.mjs" */
/** @import { Result } from "./preview.mjs" */

/** @type {Map<string, AbortController>} The requests that are being shown, by their ids. */
const shown = new Map();

/** @param {SendingNotice} notice */
export async function onSending(notice) {
  const { id } = notice;
  if (notice.action === "withdraw") return shown.get(id)?.abort();
  const withdrawal = new AbortController();
  shown.set(id, withdrawal);
  const result = (await guarded(() => resultOf(notice, withdrawal.signal))) ?? { outcome: "failed" };
  shown.delete(id);
  // If the bridge has gone, so has the page that was waiting.
  await call("sending.answer", { id, ...result }).catch(() => {});
}

/**
 * @param {SendingNotice} notice
 * @param {AbortSignal} withdrawn
 * @returns {Promise<Result>}
 */
async function resultOf(notice, withdrawn) {
  let preparations;
  try {
    preparations = (notice.preparations ?? [notice.preparation]).map(checked);
  } catch (error) {
    if (!(error instanceof PreparationError)) throw error;
    notify("error", "Changes.failed", { cause: error.message });
    return { outcome: "failed" };
  }
  if (notice.preparations)
    return notice.action === "undo" ? previewUndoingAll(withdrawn) : previewSendingAll(preparations, withdrawn);
  const [preparation] = preparations;
  if (notice.action === "undo") {
    const entry = lastSendingOf(preparation);
    const scene = entry && game.scenes.get(entry.scene);
    return scene ? previewUndoing(scene, entry, withdrawn) : { outcome: "nothing_to_undo" };
  }
  // Where there is nothing to choose and nothing to show, the GM need not leave the page.
  const [scene, rival] = scenesLike(preparation.scene);
  const plan = scene && !rival ? sendingOf(scene, preparation) : undefined;
  if (!plan || !isEmpty(plan) || plan.mismatches.length) return previewSending(preparation, withdrawn);
  await carryOut(() => plan, { baseline: preparation.baseline });
  return { outcome: "unchanged", scene: scene.name };
}

/** Tells the bridge what this world has been sent, so that the page knows of a sending that was undone here. */
export function reportReceived() {
  if (connection.welcome) call("sending.received", { ids: receivedParts() }).catch(() => {});
}

/** @type {(scene: Scene, changed: Record<string, any>) => void} */
export function onSceneUpdated(_scene, changed) {
  if (changed.flags?.oslona?.received) reportReceived();
}
