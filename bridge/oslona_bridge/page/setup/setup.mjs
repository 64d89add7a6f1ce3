/** The Set-up tab: from installing the module to the first roll, and what looks after Oslona from then on. */

import { button, fill, html, keepingFocus } from "../dom.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { Backups } from "./backups.mjs";
import { Browsers, Requests } from "./setup-browsers.mjs";
import { Help } from "./setup-help.mjs";
import { Installer } from "./setup-installer.mjs";

/** @import {PageWelcome, SetupState} from "../protocol.mjs" */

const STEPS = /** @type {const} */ (["seen", "paired", "scene", "roll"]);

export class Setup {
  #installer = new Installer(() => this.#remind());
  #requests = new Requests();
  #browsers = new Browsers();
  #help = new Help();
  #backups = new Backups();
  #steps = html("div", { "aria-live": "polite" });
  #demo = html("p", { class: "hint", hidden: true }, t("setup.demo"));
  #noKey = html("p", { hidden: true }, t("setup.no_key"));
  #columns = html(
    "div",
    { class: "columns", hidden: true },
    html(
      "div",
      {},
      this.#installer.element,
      html("section", {}, html("h2", {}, t("setup.steps")), this.#requests.element, this.#steps),
    ),
    html("div", {}, this.#browsers.element, this.#help.element, this.#backups.element),
  );
  /** @type {SetupState | null} It is null for a page that lacks the page's own key. */
  #state = null;
  #open;

  element = html("div", { class: "setup" }, this.#demo, this.#noKey, this.#columns);
  /** A strip for the other tabs, which says that a browser is waiting for an answer, or that the module is out of date. */
  reminder = html("div", { class: "reminder", role: "status" });

  /** @param {() => void} open  Turns to this tab. */
  constructor(open) {
    this.#open = open;
    // The GM goes away to install or move Foundry, and comes back.
    addEventListener(
      "focus",
      () => link.isOpen && this.element.offsetParent && this.#state && this.#installer.refresh(),
    );
  }

  get isFirstRun() {
    return this.#state?.is_first_run ?? false;
  }

  /**
   * The bridge has come.
   * @param {PageWelcome} welcome
   */
  async resume({ demo: isDemo, has_own_key: hasOwnKey }) {
    [this.#demo.hidden, this.#noKey.hidden] = [!isDemo, hasOwnKey];
    if (hasOwnKey) await this.refresh();
    // Foundry's disk may be asleep, so the rest of the page does not wait for this.
    if (this.#state && !isDemo) this.#installer.refresh();
  }

  /** Shows what the bridge knows without reading its disk. */
  async refresh() {
    const state = (this.#state = await link.call("setup.state", {}));
    const isUnpaired = !state.is_first_run && this.#demo.hidden && !state.steps.includes("paired");
    this.#columns.hidden = false;
    fill(this.#steps, isUnpaired && html("p", { class: "problem" }, t("setup.unpaired")), ...stepList(state));
    this.#requests.show(state.requests);
    this.#remind();
    keepingFocus(this.#browsers.element, () => this.#browsers.show(state));
    this.#help.show(state);
  }

  /** The tab has come into view. */
  async show() {
    if (this.#state) await Promise.all([this.#installer.refresh(), this.#backups.refresh()]);
  }

  /** The bridge has gone, and its requests with it. */
  close() {
    this.#requests.show([]);
    this.#remind();
  }

  #remind() {
    const count = this.#requests.count;
    const outdated = this.#state?.is_module_refused ? "module_refused" : this.#installer.needsUpdate && "needs_update";
    const text = count ? t("setup.requests", { count }) : outdated && t(`setup.${outdated}`);
    fill(this.reminder, text && html("p", {}, text), text && button(t("setup.open"), this.#open));
  }
}

/**
 * Returns the steps, with what to do under the first that is not done.
 * @param {SetupState} state
 */
function stepList({ steps: done, is_module_refused: isRefused }) {
  const next = STEPS.find(step => !done.includes(step));
  const items = STEPS.map(step => {
    const isDone = done.includes(step);
    return html(
      "li",
      { "data-step": step, "data-done": String(isDone), "aria-current": step === next && "step" },
      html(
        "span",
        { class: "tick", role: "img", "aria-label": t(isDone ? "setup.done" : "setup.to_do") },
        isDone && "✓",
      ),
      html("div", {}, t(`setup.step.${step}`), step === next && html("small", {}, t(`setup.next.${step}`))),
    );
  });
  const verdict = isRefused
    ? html("p", { class: "problem" }, t("setup.module_refused"))
    : !next && html("p", { class: "good" }, t("setup.all_done"));
  return [html("ol", { class: "progress" }, ...items), verdict];
}
