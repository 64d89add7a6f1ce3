/** The tools that plan a fight: one at a time, run again whenever the scene changes. */

import { button, field, fill, html } from "../dom.mjs";
import { isCancelled, isOutdated } from "../failures.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { AreaChoice, showSaves } from "./bench-area.mjs";
import { showCover, showPlan, showSidePlan } from "./bench-layers.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Watcher} from "../link.mjs" */
/** @import {Placement} from "../protocol.mjs" */
/** @import {SceneMap} from "../map/scene-map.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */
/** @typedef {() => HTMLElement} Result  It draws on the map, and returns the tool's part of the side panel. */

const TOOLS = ["map", "side", "plan", "plan_side", "area"];

export class BenchTools {
  #speed = html("input", { type: "number", value: 30, min: 0, step: 5, change: () => this.run() });
  #speedField = field(t("tool.speed"), this.#speed);
  #area = new AreaChoice(() => this.run());
  #buttons = TOOLS.map(tool => button(t(`tool.${tool}`), () => this.choose(tool), { value: tool }));
  #progress = html("progress", { "aria-label": t("working") });
  #working = html(
    "div",
    { class: "working", hidden: true },
    this.#progress,
    button(t("tool.cancel"), () => this.choose("")),
  );
  #result = html("div", { class: "result" });
  element = html(
    "section",
    { class: "planning" },
    html("h3", {}, t("tool.title")),
    html("div", { class: "tools" }, ...this.#buttons),
    this.#speedField,
    this.#area.element,
    this.#working,
    this.#result,
  );
  #tool = "";
  /** @type {Promise<unknown> | undefined} The newest run, until it ends. What an older one brings is thrown away. */
  #running;
  #isBehind = false;
  #stopper = new AbortController();

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  /** Whether a click on the bare map is meant for the tool. */
  get takesClicks() {
    return this.#tool === "area";
  }

  /** Whether the tool draws lines of its own, among which those of the shot would be lost. */
  get hidesShot() {
    return this.takesClicks || this.#tool.startsWith("plan");
  }

  /** @returns {Watcher} */
  get #watcher() {
    return { signal: this.#stopper.signal, onProgress: done => (this.#progress.value = done) };
  }

  /** Another scene has been opened. */
  reset() {
    [this.#tool, this.#area.at] = ["", undefined];
  }

  /** @param {string} tool Choosing the one in use, or none, puts it away. */
  async choose(tool) {
    const hidShot = this.hidesShot;
    const chosen = (this.#tool = tool === this.#tool ? "" : tool);
    if (hidShot !== this.hidesShot) this.bench.fight.draw();
    await this.run();
    // On a narrow window the map is above the panel, and scrolling would take it out of view.
    if (chosen && chosen === this.#tool && matchMedia("(width >= 860px)").matches)
      this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Point} point */
  aim(point) {
    this.#area.at = point;
    return this.run();
  }

  /** The scene or the tool has changed. The bridge gives up the run that is under way. */
  async run() {
    const { map } = this.bench;
    this.#speedField.hidden = !this.#tool.startsWith("plan");
    this.#area.element.hidden = !this.takesClicks;
    for (const it of this.#buttons) it.setAttribute("aria-pressed", String(it.value === this.#tool));
    if (!map) return;
    // An area is quick, and its list would otherwise shrink and lose its place at each click.
    for (const layer of [map.under, map.over, ...(this.takesClicks ? [] : [this.#result])]) fill(layer);
    this.stop();
    this.#working.hidden = !this.#tool || this.takesClicks;
    if (this.#tool) await this.#show(map);
  }

  /** Gives up the run that is under way. */
  stop() {
    [this.#running, this.#working.hidden, this.#isBehind] = [undefined, true, false];
    this.#stopper.abort();
    this.#stopper = new AbortController();
  }

  /** A dragged token has moved on. A cover map that is under way is let finish, or a slow one would never be seen. */
  async follow() {
    const { map } = this.bench;
    if (!map || !["map", "side", "area"].includes(this.#tool)) return;
    if (this.#running) this.#isBehind = true;
    else await this.#show(map);
  }

  /** @param {SceneMap} map */
  async #show(map) {
    this.#isBehind = false;
    this.#progress.removeAttribute("value");
    const running = (this.#running = this.#work(map));
    try {
      const show = await running;
      if (this.#running === running) fill(this.#result, show());
    } catch (error) {
      if (!isCancelled(error) && !isOutdated(error)) throw error;
    } finally {
      if (this.#running === running) [this.#running, this.#working.hidden] = [undefined, true];
    }
    if (this.#isBehind) await this.follow();
  }

  /**
   * @param {SceneMap} map
   * @returns {Promise<Result>}
   */
  #work(map) {
    if (this.takesClicks) return this.#saves(map);
    return this.#tool.startsWith("plan") ? this.#plan(map) : this.#coverMap(map);
  }

  /** @param {SceneMap} map */
  async #coverMap(map) {
    const { attacker, target } = this.bench.fight.standingPair;
    if (!attacker) return hint("tool.needs_attacker");
    const { tokens } = map.drawing;
    const side = tokens.find(token => token.id === attacker)?.side;
    const allies = this.#tool === "side" ? tokens.filter(token => token.active && token.side === side) : [];
    // The map is of where the target might stand, so the target is no obstacle on it, and no enemy of its own.
    const token = target && target !== attacker ? target : null;
    if (this.#isElsewhere(token ?? attacker)) return hint(token ? "tool.target_elsewhere" : "tool.needs_target");
    const enemies = [attacker, ...allies.map(({ id }) => id).filter(id => id !== token)];
    const call = { scene: "bench", settings: this.bench.settings, enemies, token };
    const cover = await link.call("scene.map", call, this.#watcher);
    return () => showCover(map, cover);
  }

  /** @param {SceneMap} map */
  async #plan(map) {
    const { target } = this.bench.fight.standingPair;
    if (!target) return hint("tool.needs_target");
    const call = { scene: "bench", settings: this.bench.settings, token: target, speed: Number(this.#speed.value) };
    if (this.#tool === "plan_side") {
      const moves = await link.call("scene.plan_side", call, this.#watcher);
      return () =>
        showSidePlan(
          map,
          moves,
          id => this.#isElsewhere(id),
          places => this.#make(places),
        );
    }
    if (this.#isElsewhere(target)) return hint("tool.target_elsewhere");
    const { moves } = await link.call("scene.plan", call, this.#watcher);
    return () => showPlan(map, moves);
  }

  /** @param {SceneMap} map  Until the GM clicks it, the area is put on the target. */
  async #saves(map) {
    const { attacker, target } = this.bench.fight.standingPair;
    const { shape, feet, isAimed } = this.#area;
    if (isAimed && !attacker) return hint("tool.needs_attacker");
    const token = map.drawing.tokens.find(({ id }) => id === target && !this.#isElsewhere(id));
    const at = (this.#area.at ??= token ? [token.x, token.y] : map.viewport.centre);
    const call = { shape, feet, at, caster: attacker || null, settings: this.bench.settings };
    const area = await link.call("scene.area", call, this.#watcher);
    return () => showSaves(map, area, isAimed);
  }

  /** @param {string} token */
  #isElsewhere(token) {
    const { state } = this.bench;
    return state?.token_storeys[token] !== state?.shown;
  }

  /** @param {Placement[]} places  The plan is put away, or the next round's would take its place at once. */
  #make(places) {
    this.#tool = "";
    return this.bench.changed(link.call("scene.place", { places }));
  }
}

/**
 * @param {string} key
 * @returns {Result}
 */
function hint(key) {
  return () => html("p", { class: "hint" }, t(key));
}
