/** The Scene tab: a copy of a scene on which to move tokens, open doors and see rulings, and to find cover. */

import { handlesFor } from "./bench-handles.mjs";
import { BenchSources } from "./bench-sources.mjs";
import { BenchStoreys } from "./bench-storeys.mjs";
import { BenchTools } from "./bench-tools.mjs";
import { CoverEditor } from "./cover-editor.mjs";
import { rowButton } from "./decision-list.mjs";
import { button, field, fill, html, offer } from "./dom.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { notify } from "./notices.mjs";
import { badge, silhouette, stepList } from "./ruling.mjs";
import { SceneMap } from "./scene-map.mjs";

/** @import {Entry} from "./outlining/review.mjs" */
/** @import {Open, Opened, Placement, Settings} from "./protocol.mjs" */

const LATEST = 3;
/** The bridge is told where a dragged token is at most once in this many milliseconds. */
const DRAG_PAUSE_MS = 60;

export class Bench {
  sources = new BenchSources(this);
  #editor = new CoverEditor({
    redraw: () => this.#isEditing && this.#map?.draw({ elsewhere: this.storeys.elsewhere }),
    tryShot: () => this.#setMode("rulings"),
    choosePicture: () => this.sources.chooseFile(),
  });
  storeys = new BenchStoreys(this.#editor);
  #find = button(t("Outlining.find"), () => this.#findCover(), { class: "primary find" });
  #modes = ["rulings", "cover"].map(mode => button(t(`bench.mode.${mode}`), () => this.#setMode(mode), { value: mode }));
  #help = html("p", { class: "hint" }, t("bench.help"));
  #copyOnly = html("p", { class: "hint" }, t("cover.copy_only"));
  #isEditing = false;
  /** @type {{source: Open, storey: number, accepted: Entry[]} | undefined} Unsaved cover that awaits the bridge. */
  #interrupted;
  #attacker = html("select", { name: "attacker", change: () => this.#update() });
  #target = html("select", { name: "target", change: () => this.#update() });
  #method = html("select", { name: "method", change: () => this.#update() });
  #elevation = html("input", { type: "number", step: "any", change: () => this.#raise() });
  #ruling = html("div", { class: "ruling", "aria-live": "polite" });
  #latest = html("section", { class: "latest" });
  #stage = html("div", { class: "stage" });
  #tools = new BenchTools(() => this.#map && { map: this.#map, ...this.#pair, settings: this.#settings });
  #rulings = html(
    "div",
    { class: "rulings" },
    html(
      "div",
      { class: "tools" },
      field(t("bench.attacker"), this.#attacker),
      field(t("bench.target"), this.#target),
      field(t("bench.elevation"), this.#elevation),
      field(t("bench.method"), this.#method),
      button(t("bench.add_friend"), () => this.#add(1)),
      button(t("bench.add_foe"), () => this.#add(-1)),
    ),
    this.#ruling,
    button(t("bench.roll"), () => this.#rule("roll"), { class: "primary" }),
    this.#tools.element,
    this.#latest,
  );
  #panel = html(
    "aside",
    {},
    html("div", { class: "segments modes" }, ...this.#modes),
    this.#rulings,
    this.#copyOnly,
    this.#editor.panel.element,
  );
  element = html("div", { class: "bench" }, this.#stage, this.#panel);
  /** @type {SceneMap | undefined} */
  #map;
  /** @type {Settings} */
  #worldSettings = {};
  /** @type {Placement | undefined} Where a dragged token is, if the bridge has not been told yet. */
  #carried;
  #isCarrying = false;

  /** @param {(id: string) => unknown} openDecision */
  constructor(openDecision) {
    this.openDecision = openDecision;
    this.sources.element.append(this.storeys.element, this.#find);
    this.close();
  }

  /** The bridge forgets its copy of the scene when the socket closes. */
  close() {
    const source = this.sources.current;
    if (source && this.hasUnsavedCover && !this.#interrupted) {
      this.#interrupted = { source, storey: this.storeys.index, accepted: this.#editor.review.accepted };
    }
    [this.#map, this.sources.current] = [undefined, undefined];
    this.#panel.hidden = this.#find.hidden = this.storeys.element.hidden = true;
    fill(this.#stage, this.sources.element, html("p", { class: "hint drop" }, t("bench.empty")), this.sources.problem);
  }

  /** Opens what there is to show once the bridge is there: the cover that was being edited, or else the demo. */
  async resume() {
    const work = this.#interrupted;
    if (!work) return this.sources.demo && this.sources.open({ source: "demo" });
    this.#interrupted = undefined;
    // A picture that fails a second time must not cost the cover.
    await this.sources.reopen(work.source, work.storey).finally(() => this.#map && this.#editor.restore(work.accepted));
    await this.#setMode("cover");
  }

  /** Whether the user has changed cover that they may want to keep. What they do to the demo is only play. */
  get hasUnsavedCover() {
    if (this.#interrupted) return true;
    return Boolean(this.#map) && this.#editor.isUnsaved && this.sources.current?.source !== "demo";
  }

  get #pair() {
    return { attacker: this.#attacker.value, target: this.#target.value };
  }

  get #settings() {
    return { ...this.#worldSettings, method: /** @type {Settings["method"]} */ (this.#method.value) };
  }

  /** @param {Opened} opened */
  async show(opened) {
    const { drawing, settings, skipped, question } = opened;
    /** @type {SceneMap} */
    const map = new SceneMap(drawing, handlesFor(this, () => map));
    [this.#map, this.#worldSettings, this.#editor.isUnsaved] = [map, settings, false];
    this.#panel.hidden = this.#find.hidden = this.storeys.element.hidden = false;
    const { toolbar, hint } = this.#editor.pointer;
    fill(this.#stage, this.sources.element, toolbar, map.element, this.storeys.leftOut, this.#help, hint);
    offer(this.#method, ["body", "corners"].map(name => [name, t(`method.${name}`)]), settings.method);
    const attacker = drawing.tokens.find(token => token.side > 0 && token.active) ?? drawing.tokens[0];
    const others = drawing.tokens.filter(token => token !== attacker);
    if (question) this.#offerTokens(question.measure_from ?? question.attacker ?? "", question.target);
    else this.#offerTokens(attacker?.id, (others.find(token => token.side !== attacker.side) ?? others[0])?.id);
    if (skipped) notify(t("bench.skipped", { count: skipped }));
    await Promise.all([this.storeys.open(map, opened), this.#setMode("rulings")]);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    if (this.#map && this.#isEditing) this.#editor.pointer.takeKey(event);
  }

  /** @param {string} mode  Whether the side panel and the pointer are for "rulings" or for "cover". */
  async #setMode(mode) {
    if (!this.#map) return;
    const { panel, pointer, bench } = this.#editor;
    const isEditing = (this.#isEditing = this.#map.viewport.isLent = mode === "cover");
    for (const it of this.#modes) it.setAttribute("aria-pressed", String(it.value === mode));
    this.element.classList.toggle("editing", isEditing);
    for (const it of [this.#rulings, this.#help]) it.hidden = isEditing;
    for (const it of [panel.element, pointer.toolbar, pointer.hint]) it.hidden = !isEditing;
    this.#copyOnly.hidden = !isEditing || this.sources.current?.source !== "live";
    if (isEditing) bench.redraw();
    else await this.#update();
  }

  async #findCover() {
    await Promise.all([this.#setMode("cover"), this.storeys.arrival]);
    await this.#editor.find();
  }

  /**
   * @param {string} id
   * @param {boolean} attacks
   */
  pick(id, attacks) {
    const [chosen, other] = attacks ? [this.#attacker, this.#target] : [this.#target, this.#attacker];
    if (other.value === id) other.value = chosen.value;
    chosen.value = id;
    return this.#update();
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
  async #passOver(where) {
    const placed = await link.call("bench.place", where);
    const known = this.#map?.drawing.tokens.find(token => token.id === placed.id);
    if (!known || (known.x === placed.x && known.y === placed.y)) return;
    Object.assign(known, placed);
    await this.#rule(null);
    // The next place does not wait for the map.
    this.#tools.follow();
  }

  /** @param {Placement} where */
  async place(where) {
    this.#carried = undefined;
    const placed = await link.call("bench.place", where);
    const tokens = this.#map?.drawing.tokens ?? [];
    const known = tokens.find(token => token.id === placed.id);
    if (known) Object.assign(known, placed);
    else {
      tokens.push(placed);
      const { attacker, target } = this.#pair;
      this.#offerTokens(placed.side > 0 ? placed.id : attacker, placed.side > 0 ? target : placed.id);
    }
    await this.#update();
  }

  /** @param {string} id */
  async toggle(id) {
    const door = await link.call("bench.door", { id });
    Object.assign(this.#map?.drawing.walls.find(wall => wall.id === id) ?? {}, door);
    await this.#update();
  }

  async showLatest() {
    const rows = (await link.call("decisions", { filter: { game: "workbench" } })).slice(0, LATEST);
    fill(this.#latest, rows.length > 0 && html("h3", {}, t("bench.latest")), ...rows.map(row => rowButton(row, this.openDecision)));
  }

  #offerTokens(attacker = "", target = "") {
    const options = [["", t("bench.choose")], ...(this.#map?.drawing.tokens ?? []).map(it => [it.id, it.name || it.id])];
    offer(this.#attacker, options, attacker);
    offer(this.#target, options, target);
  }

  /** @param {-1 | 1} side */
  async #add(side) {
    if (!this.#map) return;
    const { viewport, drawing } = this.#map;
    const number = drawing.tokens.filter(token => token.side === side).length + 1;
    const [x, y] = [viewport.centre[0] - 2 * side * drawing.space, viewport.centre[1] + ((number - 1) % 5) * drawing.space];
    await this.place({ id: `added-${side}-${number}`, name: t(side > 0 ? "bench.friend" : "bench.foe", { number }), side, x, y });
  }

  async #raise() {
    const token = this.#map?.drawing.tokens.find(it => it.id === this.#attacker.value);
    if (!token) return;
    const [x, y] = [token.x + token.anchor[0], token.y + token.anchor[1]];
    await this.place({ id: token.id, x, y, elevation: Number(this.#elevation.value) });
  }

  /** The demo's log is a scratch one, so it takes every ruling. A real log takes only rolls. */
  async #update() {
    await this.#rule(this.sources.demo ? "ruling" : null);
    await this.#tools.run();
  }

  /** @param {"ruling" | "roll" | null} log */
  async #rule(log) {
    const [map, { attacker, target }] = [this.#map, this.#pair];
    if (!map) return;
    this.#elevation.value = String(map.drawing.tokens.find(token => token.id === attacker)?.elevation ?? 0);
    if (!attacker || !target || attacker === target) {
      map.draw({ ends: [attacker, target] });
      return fill(this.#ruling, html("p", { class: "hint" }, t("bench.pair")));
    }
    const question = { scene: "bench", attacker, target };
    const { account, elsewhere } = await link.call("bench.rule", { question, settings: this.#settings, action: "rwak", log });
    if (!this.#isEditing) map.draw({ ends: [attacker, target], account, elsewhere });
    fill(
      this.#ruling,
      html("h2", {}, badge(account.degree), account.close_call && html("span", { class: "mark" }, t("mark.close_call"))),
      stepList(account),
      account.silhouette && silhouette(account.silhouette),
    );
  }
}
