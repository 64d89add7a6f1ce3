/** The side panel's tools: one at a time, run again whenever the scene changes. */

import { showAudit, showCover, showPlan } from "./bench-layers.mjs";
import { button, field, fill, html } from "./dom.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";

/** @import {Settings} from "./protocol.mjs" */
/** @import {SceneMap} from "./scene-map.mjs" */
/** @typedef {{map: SceneMap, attacker: string, target: string, settings: Settings}} Situation */

export class BenchTools {
  #speed = html("input", { type: "number", value: 30, min: 0, step: 5, change: () => this.run() });
  #speedField = field(t("tool.speed"), this.#speed);
  #buttons = ["map", "side", "plan", "audit"].map(tool => button(t(`tool.${tool}`), () => this.choose(tool), { value: tool }));
  #progress = html("progress", { hidden: true, "aria-label": t("working") });
  #result = html("div", { class: "result" });
  #tool = "";
  #running = false;
  #again = false;

  /** @param {() => Situation | undefined} situation */
  constructor(situation) {
    this.situation = situation;
    this.element = html(
      "section",
      {},
      html("h3", {}, t("tool.title")),
      html("div", { class: "tools" }, ...this.#buttons),
      this.#speedField,
      this.#progress,
      this.#result,
    );
    link.on("progress", ({ done }) => (this.#progress.value = done));
  }

  /** @param {string} tool Choosing the one in use puts it away. */
  choose(tool) {
    this.#tool = tool === this.#tool ? "" : tool;
    return this.run();
  }

  /** Changes that come while a tool is at work make one more run, not one each. */
  async run() {
    this.#speedField.hidden = this.#tool !== "plan";
    for (const it of this.#buttons) it.setAttribute("aria-pressed", String(it.value === this.#tool));
    const now = this.situation();
    if (!now) return;
    for (const layer of [now.map.under, now.map.over, this.#result]) fill(layer);
    this.#again = this.#running;
    if (this.#running || !this.#tool) return;
    [this.#running, this.#progress.hidden] = [true, false];
    this.#progress.removeAttribute("value");
    try {
      const show = await this.#work(now);
      if (!this.#again) fill(this.#result, show());
    } finally {
      [this.#running, this.#progress.hidden] = [false, true];
      if (this.#again) await this.run();
    }
  }

  /**
   * @param {Situation} situation
   * @returns {Promise<() => HTMLElement>}
   */
  async #work({ map, attacker, target, settings }) {
    const call = { scene: "bench", settings };
    if (this.#tool === "audit") {
      const audit = await link.call("bench.audit", call);
      return () => showAudit(map, audit);
    }
    if (!attacker || !target) return () => html("p", { class: "hint" }, t("bench.pair"));
    if (this.#tool === "plan") {
      const { moves } = await link.call("bench.plan", { ...call, token: target, speed: Number(this.#speed.value) });
      return () => showPlan(map, moves);
    }
    const { tokens } = map.drawing;
    const side = tokens.find(token => token.id === attacker)?.side;
    const allies = this.#tool === "side" ? tokens.filter(token => token.active && token.side === side) : [];
    const cover = await link.call("bench.map", { ...call, enemies: [attacker, ...allies.map(token => token.id)] });
    return () => showCover(map, cover);
  }
}
