/** The Scene tab, where a GM prepares: the open scene's map, and the side panel with one job at a time. */

import { button, fill, html } from "../dom.mjs";
import { link } from "../link.mjs";
import { SceneMap } from "../map/scene-map.mjs";
import { notify } from "../notices.mjs";
import { inWords, t } from "../portable/words.mjs";
import { BenchDrafts } from "./bench-drafts.mjs";
import { handlesFor } from "./bench-handles.mjs";
import { BenchHistory } from "./bench-history.mjs";
import { remember, remembered } from "./bench-memory.mjs";
import { BenchSources } from "./bench-sources.mjs";
import { BenchStoreys } from "./bench-storeys.mjs";
import { CoverEditor } from "./cover-editor.mjs";
import { FightPanel } from "./fight-panel.mjs";
import { SceneCheck } from "./scene-check.mjs";
import { Sending } from "./sending.mjs";
import { WallPanel } from "./wall-panel.mjs";

/** @import {Remembered} from "./bench-memory.mjs" */
/** @import {Changed, Opened, SceneOrigin, StoreyName} from "../protocol.mjs" */
/** @import {Shown} from "../map/scene-map.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */
/**
 * @typedef {object} Panel  One job of the side panel.
 * @property {HTMLElement} element
 * @property {() => unknown} [show]  It is called when the panel is chosen, and after each change while it is.
 * @property {() => unknown} [hide]
 * @property {(point: Point, event: MouseEvent | KeyboardEvent) => unknown} [tap]  The bare map has been clicked.
 * @property {(event: KeyboardEvent) => unknown} [takeKey]
 */

/** `centreOn` shows this many spaces to each side of its place. */
const CLOSE_UP_SPACES = 3;

export class Bench {
  history = new BenchHistory(changed => this.#follow(changed));
  drafts = new BenchDrafts(this);
  sources = new BenchSources(this);
  #editor = new CoverEditor(this);
  storeys = new BenchStoreys(this, () => this.#editor.refresh());
  /** @type {SceneMap | undefined} */
  map;
  /** @type {SceneOrigin | undefined} Where the open scene came from. */
  origin;
  /** @type {Changed | undefined} What the bridge last said of the open scene. */
  state;
  /** The scene's own name for the units of its elevations. */
  units = "";
  #mode = "fight";
  /** @type {Record<string, Panel>} */
  #panels;
  /** @type {HTMLButtonElement[]} */
  #modes;
  #find = button(t("Outlining.find"), () => this.findCover(), { class: "primary find" });
  #help = html("p", { class: "hint" });
  #stage = html("div", { class: "stage" });
  #aside = html("aside");
  element = html("div", { class: "bench" }, this.#stage, this.#aside, this.drafts.dialog);

  /** @param {(id: string) => unknown} openDecision */
  constructor(openDecision) {
    this.fight = new FightPanel(this, openDecision);
    this.#panels = {
      fight: this.fight,
      walls: new WallPanel(this),
      cover: this.#editor,
      check: new SceneCheck(this),
      send: new Sending(),
    };
    this.#modes = Object.keys(this.#panels).map(mode =>
      button(t(`bench.mode.${mode}`), () => this.setMode(mode), { value: mode }),
    );
    const panels = Object.values(this.#panels).map(({ element }) => element);
    fill(this.#aside, html("div", { class: "segments modes" }, ...this.#modes), ...panels);
    this.sources.element.append(this.drafts.button, this.storeys.element, this.#find);
    link.on("scene.outdated", () => this.#catchUp());
    addEventListener("pagehide", () => this.rememberPlace());
    this.close();
  }

  /** The rules that the scene's world plays by, with the method that is chosen on the page. */
  get settings() {
    return this.fight.settings;
  }

  /** Whether there is work that the bridge could not write to the disk. */
  get hasUnsavedWork() {
    return Boolean(this.drafts.status?.problem && this.drafts.status.can_undo);
  }

  /** The bridge forgets which scene is open when the socket closes. */
  close() {
    this.rememberPlace();
    if (this.map) this.#panels[this.#mode].hide?.();
    this.map = this.origin = this.state = undefined;
    this.drafts.follow();
    this.drafts.dialog.close();
    for (const it of [this.#aside, this.#find, this.storeys.element, this.drafts.button]) it.hidden = true;
    const { sources, drafts } = this;
    fill(
      this.#stage,
      sources.element,
      drafts.list,
      html("p", { class: "hint drop" }, t("bench.empty")),
      sources.problem,
    );
  }

  /** Opens what there is to show once the bridge is there: what this tab had open, or else the demo. */
  resume() {
    return this.sources.reopen(remembered());
  }

  /**
   * @param {Opened} opened
   * @param {Remembered | null} place  Where the GM was in this scene, if they are coming back to it.
   */
  async show(opened, place) {
    const { drawing, state, skipped, remarks } = opened;
    if (this.map) this.#panels[this.#mode].hide?.();
    /** @type {SceneMap} */
    const map = new SceneMap(
      drawing,
      handlesFor(this.fight, () => map),
    );
    [this.map, this.origin, this.units] = [map, opened.origin, opened.units];
    map.viewport.onTap = (point, event) => this.#panels[this.#mode].tap?.(point, event);
    map.viewport.element.append(
      this.history.element,
      html("div", { class: "map-notes" }, this.drafts.saved, this.storeys.loading),
    );
    for (const it of [this.#aside, this.#find, this.drafts.button]) it.hidden = false;
    const { toolbar, hint } = this.#editor.pointer;
    fill(
      this.#stage,
      this.sources.element,
      this.drafts.problem,
      toolbar,
      map.element,
      this.storeys.leftOut,
      this.#help,
      hint,
    );
    this.history.forget();
    this.storeys.reset();
    this.#editor.open(map);
    this.fight.open(opened, place);
    const news = [...remarks.map(inWords), ...(skipped && !place ? [t("bench.skipped", { count: skipped })] : [])];
    if (news.length) notify(news.join(" "));
    this.#chooseMode(place?.mode ?? "fight");
    if (place?.view) map.viewport.show(place.view);
    await this.#follow(state);
  }

  /**
   * Shows the scene as a change has left it, and lets Undo take that back.
   * @param {Changed | Promise<Changed>} change  What the bridge answers to the call that makes it.
   */
  async changed(change) {
    const answer = Promise.resolve(change).then(changed => {
      if (changed.is_step) this.history.record({ isInScene: true });
      return changed;
    });
    this.history.waitFor(answer);
    await this.#follow(await answer);
  }

  /** @param {StoreyName} storey */
  async turnTo({ level, elevation }) {
    const { shown } = this.storeys;
    if (level ? level === shown.level : elevation === shown.elevation) return;
    await this.#follow(await link.call("scene.storey", { level, elevation }));
  }

  /**
   * @param {{x: number, y: number}} place  In canvas pixels.
   * @param {StoreyName} [storey]
   */
  async centreOn({ x, y }, storey) {
    this.map?.viewport.showAround([[x, y]], CLOSE_UP_SPACES * this.map.drawing.space);
    this.map?.element.scrollIntoView({ block: "nearest" });
    if (storey) await this.turnTo(storey);
  }

  /** @param {string} mode  "fight", "walls", "cover", "check" or "send". */
  async setMode(mode) {
    if (!this.map) return;
    if (mode !== this.#mode) {
      this.#panels[this.#mode].hide?.();
      for (const layer of [this.map.under, this.map.over]) fill(layer);
    }
    this.#chooseMode(mode);
    await this.#showPanel();
  }

  async findCover() {
    await Promise.all([this.setMode("cover"), this.storeys.arrival]);
    await this.#editor.find();
  }

  /**
   * Draws the storey that is shown.
   * @param {Shown} shot  The shot that is drawn on it, if there is one.
   */
  draw(shot = {}) {
    if (!this.state) return;
    const { elsewhere, floor } = this.state;
    this.map?.draw({ ...shot, elsewhere, storey: { elevation: this.storeys.shown.elevation, floor } });
  }

  rememberPlace() {
    const { origin, state, map } = this;
    if (!origin || !state) return;
    const view = map?.viewport.isMoved ? map.viewport.bounds : undefined;
    remember({
      origin,
      draft: state.draft.key,
      storey: this.storeys.shown,
      view,
      mode: this.#mode,
      ...this.fight.pair,
    });
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const isTyping =
      event.target instanceof Element && event.target.matches("textarea, input:is([type=text], [type=number])");
    if (!this.map || isTyping || document.querySelector("dialog[open]")) return;
    if (!this.history.takeKey(event)) this.#panels[this.#mode].takeKey?.(event);
  }

  showLatest() {
    return this.fight.showLatest();
  }

  /** @param {string} mode */
  #chooseMode(mode) {
    this.#mode = this.element.dataset.mode = mode;
    if (this.map) this.map.viewport.isLent = mode === "cover";
    for (const it of this.#modes) it.setAttribute("aria-pressed", String(it.value === mode));
    for (const [name, { element }] of Object.entries(this.#panels)) element.hidden = name !== mode;
    const { toolbar, hint } = this.#editor.pointer;
    toolbar.hidden = hint.hidden = mode !== "cover";
    this.#help.hidden = !["fight", "walls"].includes(mode);
    fill(this.#help, !this.#help.hidden && t(`bench.help.${mode}`));
  }

  /** @param {Changed} changed */
  async #follow(changed) {
    if (!this.map) return;
    const { drawing } = this.map;
    Object.assign(drawing, {
      walls: changed.walls ?? drawing.walls,
      solids: changed.solids ?? drawing.solids,
      tokens: changed.tokens,
    });
    this.state = changed;
    this.history.follow(changed.draft);
    this.drafts.follow(changed.draft);
    this.storeys.follow(changed);
    this.#editor.follow(changed);
    this.fight.follow(changed);
    await this.#showPanel();
  }

  async #showPanel() {
    this.rememberPlace();
    // The fight's panel draws the map itself, once it has its ruling.
    if (this.#mode !== "fight") this.draw();
    await this.#panels[this.#mode].show?.();
  }

  /** The draft has been changed in another tab, or discarded. */
  async #catchUp() {
    if (!this.map) return;
    this.history.forget();
    await Promise.all([
      link.call("scene.storey", this.storeys.shown).then(changed => this.#follow(changed)),
      this.drafts.refresh(),
    ]);
  }
}
