/** The side panel of the fight: its tokens, the ruling between two of them, and the tools that plan it. */

import { rowButton } from "../decisions/list.mjs";
import { button, field, fill, html, offer, offerGroups } from "../dom.mjs";
import { isOutdated } from "../failures.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { badge, silhouette, stepList } from "../ruling.mjs";
import { BenchTools } from "./bench-tools.mjs";
import { storeyName } from "./storey-names.mjs";
import { TokenCard } from "./token-card.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Account, Changed, DrawnToken, Opened, Placement, Settings} from "../protocol.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */

const LATEST = 3;
/** The bridge is told where a dragged token is at most once in this many milliseconds. */
const DRAG_PAUSE_MS = 60;

export class FightPanel {
  pair = { attacker: "", target: "" };
  /** @type {HTMLSelectElement} */
  #attacker = html("select", { name: "attacker", change: () => this.#choose(this.#attacker.value, "attacker") });
  /** @type {HTMLSelectElement} */
  #target = html("select", { name: "target", change: () => this.#choose(this.#target.value, "target") });
  #method = html("select", { name: "method", change: () => this.show() });
  #ruling = html("div", { class: "ruling", "aria-live": "polite" });
  #roll = button(t("bench.roll"), () => this.#rule("roll"));
  #latest = html("section", { class: "latest" });
  /** The id of the token whose card is shown. */
  #selected = "";
  /** @type {Account | null} The latest ruling. */
  #account = null;
  /** @type {Settings} */
  #worldSettings = {};
  /** @type {Placement | undefined} Where a dragged token is, if the bridge has not been told yet. */
  #carried;
  #isCarrying = false;

  /**
   * @param {Bench} bench
   * @param {(id: string) => unknown} openDecision
   */
  constructor(bench, openDecision) {
    this.bench = bench;
    this.openDecision = openDecision;
    this.card = new TokenCard(bench);
    this.tools = new BenchTools(bench);
    this.element = html(
      "div",
      { class: "rulings" },
      html(
        "div",
        { class: "tools" },
        button(t("bench.add_friend"), () => this.#add(1)),
        button(t("bench.add_foe"), () => this.#add(-1)),
      ),
      this.card.element,
      html(
        "div",
        { class: "tools" },
        field(t("bench.attacker"), this.#attacker),
        field(t("bench.target"), this.#target),
      ),
      this.#ruling,
      this.tools.element,
      html("div", { class: "tools trial" }, field(t("bench.method"), this.#method), this.#roll),
      this.#latest,
    );
  }

  get settings() {
    return { ...this.#worldSettings, method: /** @type {Settings["method"]} */ (this.#method.value) };
  }

  /**
   * Starts on a scene, with the pair that the GM had, that of its decision, or else two foes on the storey in view.
   * @param {Opened} opened
   * @param {{attacker: string, target: string} | null} earlier
   */
  open({ settings, question, state }, earlier) {
    this.#worldSettings = settings;
    offer(
      this.#method,
      ["body", "corners"].map(name => [name, t(`method.${name}`)]),
      settings.method,
    );
    const here = state.tokens.filter(({ id }) => state.token_storeys[id] === state.shown);
    const tokens = here.length > 1 ? here : state.tokens;
    const first = tokens.find(token => token.side > 0 && token.active) ?? tokens[0];
    const others = tokens.filter(token => token !== first);
    const likely = { attacker: first?.id, target: (others.find(token => token.side !== first.side) ?? others[0])?.id };
    const asked = question && { attacker: question.measure_from ?? question.attacker, target: question.target };
    const { attacker, target } = earlier ?? asked ?? likely;
    [this.pair, this.#selected] = [{ attacker: attacker ?? "", target: target ?? "" }, ""];
    this.tools.reset();
  }

  /** @param {Changed} changed */
  follow({ tokens, storeys, token_storeys: storeyOf }) {
    const groups = storeys.map((storey, index) => ({
      label: storeys.length > 1 ? storeyName(storey) : "",
      options: tokens.filter(({ id }) => storeyOf[id] === index).map(({ id, name }) => [id, name || id]),
    }));
    const all = [{ label: "", options: [["", t("bench.choose")]] }, ...groups.reverse()];
    offerGroups(this.#attacker, all, this.pair.attacker);
    offerGroups(this.#target, all, this.pair.target);
  }

  /** The attacker and the target, of which a deleted one is "". `pair` keeps its id, for when Undo brings it back. */
  get standingPair() {
    return { attacker: this.#attacker.value, target: this.#target.value };
  }

  /** The demo's log is a scratch one, so it takes every ruling. A real log takes only rolls. */
  async show() {
    this.card.show(this.#token(this.#selected));
    await this.#rule(this.bench.sources.demo ? "ruling" : null);
    if (!this.element.hidden) await this.tools.run();
  }

  draw() {
    const { attacker, target } = this.standingPair;
    const account = this.tools.hidesShot ? null : this.#account;
    if (!this.element.hidden) this.bench.draw({ ends: [attacker, target], selected: this.#selected, account });
  }

  hide() {
    return this.tools.stop();
  }

  /** @param {Point} point */
  tap(point) {
    if (this.tools.takesClicks) return this.tools.aim(point);
    this.#selected = "";
    this.card.show();
    return this.draw();
  }

  /** @param {KeyboardEvent} event */
  takeKey({ key, target }) {
    const isOnMap = target === document.body || (target instanceof Element && target.closest(".viewport"));
    if (key === "Delete" && isOnMap && this.#token(this.#selected)) this.card.remove();
  }

  /**
   * Selects a token on the map, and makes it the target or the attacker.
   * @param {string} id
   * @param {boolean} attacks
   */
  pick(id, attacks) {
    this.#selected = id;
    return this.#choose(id, attacks ? "attacker" : "target");
  }

  /** @param {Placement} where  A place that a dragged token passes over. Its ruling is shown, and never logged. */
  async carry(where) {
    this.#carried = where;
    if (this.#isCarrying) return;
    this.#isCarrying = true;
    try {
      while (this.#carried) {
        const next = this.#carried;
        this.#carried = undefined;
        await Promise.all([this.#passOver(next), new Promise(resolve => setTimeout(resolve, DRAG_PAUSE_MS))]);
      }
    } finally {
      this.#isCarrying = false;
    }
  }

  /** @param {Placement} where */
  place(where) {
    this.#carried = undefined;
    return this.bench.changed(link.call("scene.place", { places: [where] }));
  }

  /** @param {string} id */
  toggle(id) {
    return this.bench.changed(link.call("scene.door", { id }));
  }

  async showLatest() {
    const rows = (await link.call("decisions", { filter: { game: "workbench" } })).slice(0, LATEST);
    fill(
      this.#latest,
      rows.length > 0 && html("h3", {}, t("bench.latest")),
      ...rows.map(row => rowButton(row, this.openDecision)),
    );
  }

  /**
   * @param {string} id
   * @returns {DrawnToken | undefined}
   */
  #token(id) {
    return this.bench.map?.drawing.tokens.find(token => token.id === id);
  }

  /**
   * @param {string} id
   * @param {"attacker" | "target"} role  If the token has the other role, the two change places.
   */
  #choose(id, role) {
    const other = role === "attacker" ? "target" : "attacker";
    if (id && this.pair[other] === id) this.pair[other] = this.pair[role];
    this.pair[role] = id;
    if (this.bench.state) this.follow(this.bench.state);
    this.bench.rememberPlace();
    return this.show();
  }

  /** @param {Placement} where */
  async #passOver(where) {
    const placed = await link.call("scene.carry", where);
    const known = this.#token(placed.id);
    if (!known || (known.x === placed.x && known.y === placed.y)) return;
    Object.assign(known, placed);
    await this.#rule(null);
    // The next place does not wait for the map.
    this.tools.follow();
  }

  /** @param {-1 | 1} side  Heroes come to the left of the view's centre, and monsters to the right. */
  #add(side) {
    const { map } = this.bench;
    if (!map) return undefined;
    const [x, y] = map.viewport.centre;
    /** @type {Point} */
    const near = [x - 2 * side * map.drawing.space, y];
    const added = link.call("scene.add", { side, near, language }).then(changed => {
      const token = changed.tokens[changed.tokens.length - 1];
      this.#selected = this.pair[side > 0 ? "attacker" : "target"] = token.id;
      map.viewport.reveal([token.x, token.y]);
      return changed;
    });
    return this.bench.changed(added);
  }

  /** @param {"ruling" | "roll" | null} log */
  async #rule(log) {
    const { attacker, target } = this.standingPair;
    this.#roll.disabled = !attacker || !target || attacker === target;
    const question = { scene: "bench", attacker, target };
    try {
      this.#account = this.#roll.disabled
        ? null
        : await link.call("scene.rule", { question, settings: this.settings, action: "rwak", log });
    } catch (error) {
      if (isOutdated(error)) return undefined;
      throw error;
    }
    this.draw();
    const account = this.#account;
    if (!account) return fill(this.#ruling, html("p", { class: "hint" }, t("bench.pair")));
    fill(
      this.#ruling,
      html(
        "h2",
        {},
        badge(account.degree),
        account.close_call && html("span", { class: "mark" }, t("mark.close_call")),
      ),
      stepList(account),
      account.silhouette && silhouette(account.silhouette),
    );
  }
}
