/** The Send mode: taking a prepared scene to Foundry, through the GM's tab, which shows the changes first, or as a file. */

import { download, hint } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading, Task } from "../loading.mjs";
import { Failure } from "../notices.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { on, refresh } from "./open-scene.mjs";

/** @import {Calls} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

const COUNTED = /** @type {const} */ (["defaults", "tagged", "walls", "obstacles"]);

/** @type {Loading<number, Calls["sending.unsent"][1]>} */
const unsent = new Loading(() => link.call("sending.unsent", {}));
/** It lasts while Foundry shows the changes, also if the GM turns to another mode or tab of the page. */
const request = new Task();
/** What came of the last request. */
let outcome = "";

/** @param {OpenScene} scene */
export function panel({ revision }) {
  const counts = unsent.read(revision) ?? unsent.latest;
  const lines = COUNTED.flatMap(kind =>
    counts?.[kind] ? html("li", {}, t(`sending.count.${kind}`, { count: counts[kind] })) : [],
  );
  const status = request.isBusy
    ? [html("p", {}, t("sending.waiting")), button(t("sending.withdraw"), () => request.cancel())]
    : outcome && html("p", {}, outcome);
  return html(
    "section",
    { class: "sending" },
    html("h2", {}, t("sending.title")),
    hint(t("sending.what")),
    counts &&
      (lines.length ? html("ul", {}, lines) : html("p", {}, t(counts.was_sent ? "sending.all_sent" : "sending.none"))),
    !!counts?.left_out && html("p", { class: "problem" }, t("sending.no_longer_fit", { count: counts.left_out })),
    html(
      "div",
      { class: "row" },
      button(t("sending.send"), () => ask("send"), { class: "primary" }),
      button(t("sending.undo"), () => ask("undo")),
    ),
    html("div", { class: "sending-status", role: "status" }, status),
    html("h3", {}, t("sending.file_title")),
    hint(t("sending.file_hint")),
    button(t("sending.save"), saveFile, { disabled: !lines.length && !counts?.was_sent }),
  );
}

/** @param {"send" | "undo"} action */
async function ask(action) {
  outcome = "";
  try {
    const sent = await request.run(watcher => link.call("sending.ask", { action }, watcher));
    if (!sent) return;
    const leftOut = sent.left_out ? ` ${t("sending.left_out", { count: sent.left_out })}` : "";
    outcome = t(`sending.${sent.outcome}`, { scene: sent.scene }) + leftOut;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    outcome = error.message;
    return;
  }
  unsent.outdate();
  await refresh();
}

async function saveFile() {
  const preparation = await link.call("sending.preparation", {});
  const name = preparation.scene.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  download(`${name.slice(0, 80) || "scene"}.oslona.json`, new Blob([JSON.stringify(preparation)]));
}

on("opened", () => request.cancel());
on("left", () => {
  outcome = "";
  unsent.forget();
});
