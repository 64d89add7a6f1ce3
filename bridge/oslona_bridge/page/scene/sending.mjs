/** Taking a prepared scene to Foundry: through the GM's tab, which shows the changes first, or as a file. */

import { button, fill, html } from "../dom.mjs";
import { Failure, isCancelled } from "../failures.mjs";
import { download } from "../files.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";

/** @import {CoverChange, Sent} from "../protocol.mjs" */

export class Sending {
  #counts = html("div");
  #status = html("div", { class: "sending-status", role: "status" });
  #save = button(t("sending.save"), () => this.#saveFile());
  /** @type {AbortController | undefined} It withdraws the latest request. */
  #request;
  /** What the status is about. It is cleared when the scene or its cover is no longer that. */
  #subject = "";

  element = html(
    "section",
    { class: "sending" },
    html("h2", {}, t("sending.title")),
    html("p", { class: "hint" }, t("sending.what")),
    this.#counts,
    html(
      "div",
      { class: "sending-actions" },
      button(t("sending.send"), () => this.#ask("send"), { class: "primary" }),
      button(t("sending.undo"), () => this.#ask("undo")),
    ),
    this.#status,
    html("h3", {}, t("sending.file_title")),
    html("p", { class: "hint" }, t("sending.file_hint")),
    this.#save,
  );

  /** Says what has been changed in the open scene. A request that shows an older state in Foundry is withdrawn. */
  async show() {
    const { baseline, changes } = await link.call("sending.preparation", {});
    const counts = Object.entries(countsOf(changes)).filter(([, count]) => count);
    const lines = counts.map(([kind, count]) => html("li", {}, t(`sending.count.${kind}`, { count })));
    fill(this.#counts, changes.length ? html("ul", {}, ...lines) : html("p", {}, t("sending.none")));
    this.#save.disabled = !changes.length;
    const subject = JSON.stringify([baseline, changes]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#withdraw();
  }

  /** A request stays open while the GM looks at another tab of the page. */
  hide() {}

  /** @param {"send" | "undo"} action */
  async #ask(action) {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    fill(
      this.#status,
      html("p", {}, t("sending.waiting")),
      button(t("sending.withdraw"), () => this.#withdraw()),
    );
    const words = await link.call("sending.ask", { action }, { signal }).then(inWords, error => {
      if (!(error instanceof Failure)) throw error;
      return isCancelled(error) ? "" : error.message;
    });
    // A request that ends after a newer one has begun has nothing to say.
    if (signal !== this.#request.signal) return;
    fill(this.#status, words && html("p", {}, words));
  }

  #withdraw() {
    fill(this.#status);
    this.#request?.abort();
  }

  async #saveFile() {
    const preparation = await link.call("sending.preparation", {});
    const name = preparation.scene.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
    download(`${name.slice(0, 80) || "scene"}.oslona.json`, new Blob([JSON.stringify(preparation)]));
  }
}

/** @param {Sent} sent */
function inWords({ outcome, scene, left_out: count }) {
  return [t(`sending.${outcome}`, { scene }), count ? t("sending.left_out", { count }) : ""].join(" ").trim();
}

/**
 * Counts changes as the GM made them. An outline that moved to a region of another kind is one change.
 * @param {CoverChange[]} changes
 */
function countsOf(changes) {
  const counts = { defaults: 0, tagged: 0, walls: 0, outlines: 0 };
  const outlines = new Set();
  for (const { collection, before, after } of changes) {
    const paths = Object.keys(after ?? {});
    if (collection === "scene") counts.defaults += paths.length;
    else if (collection === "regions") {
      const [had, has] = [before, after].map(shapesIn);
      if (!had.size && !has.size) counts.outlines++;
      for (const shape of [...had, ...has]) if (had.has(shape) !== has.has(shape)) outlines.add(shape);
    } else if (before && after && paths.every(path => path.startsWith("flags.oslona."))) counts.tagged++;
    else counts.walls++;
  }
  return { ...counts, outlines: counts.outlines + outlines.size };
}

/** @param {CoverChange["after"]} fields */
function shapesIn(fields) {
  const shapes = /** @type {{hole?: boolean}[]} */ (fields?.shapes ?? []);
  return new Set(shapes.filter(shape => !shape.hole).map(shape => JSON.stringify(shape)));
}
