/** The side panel's tools: one at a time, run again whenever the scene changes. */

import { showAudit, showCover, showPlan } from "./bench-layers.mjs";
import { button, field, fill, html } from "./dom.mjs";
import { Failure } from "./failures.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { Code } from "./protocol.mjs";

/** @import {Settings} from "./protocol.mjs" */
/** @import {SceneMap} from "./scene-map.mjs" */
/** @typedef {{map: SceneMap, attacker: string, target: string, settings: Settings}} Situation */

export class BenchTools {
  #speed = html("input", { type: "number", value: 30, min: 0, step: 5, change: () => this.run() });
  #speedField = field(t("tool.speed"), this.#speed);
  #buttons = ["map", "side", "plan", "audit"].map(tool => button(t(`tool.${tool}`), () => this.choose(tool), { value: tool }));
  #progress = html("progress", { "aria-label": t("working") });
  #working = html("div", { class: "working", hidden: true }, this.#progress, button(t("tool.cancel"), () => this.choose("")));
  #result = html("div", { class: "result" });
  #tool = "";
  /** @type {Promise<unknown> | undefined} The newest run, until it ends. What an older one brings is thrown away. */
  #running;
  #isBehind = false;

  /** @param {() => Situation | undefined} situation */
  constructor(situation) {
    this.situation = situation;
    this.element = html(
      "section",
      {},
      html("h3", {}, t("tool.title")),
      html("div", { class: "tools" }, ...this.#buttons),
      this.#speedField,
      this.#working,
      this.#result,
    );
    link.on("progress", ({ done }) => (this.#progress.value = done));
  }

  /** @param {string} tool Choosing the one in use, or none, puts it away. */
  choose(tool) {
    this.#tool = tool === this.#tool ? "" : tool;
    return this.run();
  }

  /** The scene or the tool has changed. The bridge gives up the run that is under way. */
  async run() {
    this.#speedField.hidden = this.#tool !== "plan";
    for (const it of this.#buttons) it.setAttribute("aria-pressed", String(it.value === this.#tool));
    const now = this.situation();
    if (!now) return;
    for (const layer of [now.map.under, now.map.over, this.#result]) fill(layer);
    const wasRunning = !!this.#running;
    [this.#running, this.#working.hidden] = [undefined, !this.#tool];
    await Promise.all([wasRunning && link.call("bench.cancel", {}), this.#tool && this.#show(now)]);
  }

  /** A dragged token has moved on. A cover map that is under way is let finish, or a slow one would never be seen. */
  async follow() {
    const now = this.situation();
    if (!now || !["map", "side"].includes(this.#tool)) return;
    if (this.#running) this.#isBehind = true;
    else await this.#show(now);
  }

  /** @param {Situation} situation */
  async #show(situation) {
    this.#isBehind = false;
    this.#progress.removeAttribute("value");
    const running = (this.#running = this.#work(situation));
    try {
      const show = await running;
      if (this.#running === running) fill(this.#result, show());
    } catch (error) {
      if (!(error instanceof Failure && error.number === Code.CANCELLED)) throw error;
    } finally {
      if (this.#running === running) [this.#running, this.#working.hidden] = [undefined, true];
    }
    if (this.#isBehind) await this.follow();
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
    if (this.#tool === "plan") {
      if (!target) return () => html("p", { class: "hint" }, t("tool.needs_target"));
      const { moves } = await link.call("bench.plan", { ...call, token: target, speed: Number(this.#speed.value) });
      return () => showPlan(map, moves);
    }
    if (!attacker) return () => html("p", { class: "hint" }, t("tool.needs_attacker"));
    const { tokens } = map.drawing;
    const side = tokens.find(token => token.id === attacker)?.side;
    const allies = this.#tool === "side" ? tokens.filter(token => token.active && token.side === side) : [];
    // The map is of where the target might stand, so the target is no obstacle on it, and no enemy of its own.
    const token = target && target !== attacker ? target : null;
    const enemies = [attacker, ...allies.map(({ id }) => id).filter(id => id !== token)];
    const cover = await link.call("bench.map", { ...call, enemies, token });
    return () => showCover(map, cover);
  }
}
