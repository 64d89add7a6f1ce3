/** The Set-up tab: from installing the module to the first roll, and what looks after Oslona from then on. */

import { address, goTo } from "../address.mjs";
import { hint, section, whyMissing } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { backups, backupsView } from "./backups.mjs";
import { browsersView, requestsView } from "./browsers.mjs";
import { helpView } from "./help.mjs";
import { foundry, installerView } from "./installer.mjs";
import { autostart, startingView } from "./starting.mjs";

/** @import {SetupState} from "../protocol.mjs" */

const STEPS = /** @type {const} */ (["seen", "paired", "scene", "roll"]);

/** What the bridge knows without reading its disk. */
const setup = new Loading(() => link.call("setup.state", {}), ["setup"]);

// The GM goes away to install or move Foundry, or to copy a backup, and comes back.
for (const comingBack of ["hashchange", "focus"]) {
  addEventListener(comingBack, () => {
    if (address().get("tab") === "setup") for (const onDisk of [foundry, backups, autostart]) onDisk.outdate();
  });
}

/** @returns {SetupState | undefined} A bridge that has gone has no requests and no connections. */
function stateOfSetup() {
  const state = link.welcome?.has_own_key ? setup.read(null) : undefined;
  if (!state || link.isOpen) return state;
  const allowed = state.allowed.map(browser => ({ ...browser, is_connected: false }));
  return { ...state, allowed, requests: [], is_connected: false };
}

export function view() {
  const state = stateOfSetup();
  const columns = state && [
    html(
      "div",
      {},
      installerView(),
      section(t("setup.steps"), requestsView(state.requests), stepsView(state)),
      !link.welcome?.demo && startingView(),
    ),
    html("div", {}, browsersView(state), helpView(state), backupsView()),
  ];
  const instead = link.welcome?.has_own_key ? whyMissing(setup) : html("p", {}, t("setup.no_key"));
  const demo = link.welcome?.demo && hint(t("setup.demo"));
  return html("div", { class: "setup" }, demo, columns ? html("div", { class: "columns" }, columns) : instead);
}

/** Returns a strip for the other tabs, which says that a browser waits for an answer, or that something is out of date. */
export function reminder() {
  const state = stateOfSetup();
  const needsUpdate = state && !link.welcome?.demo && foundry.read(null)?.module?.is_current === false;
  const outdated = state?.is_module_refused ? t("setup.module_refused") : needsUpdate && t("setup.needs_update");
  const moved = state && autostart.read(null)?.starts === "missing" && t("setup.autostart_moved");
  const text = state?.requests.length ? t("setup.requests", { count: state.requests.length }) : outdated || moved;
  const show = button(t("setup.open"), () => goTo({ tab: "setup" }));
  return html("div", { class: "reminder", role: "status" }, text && [html("p", {}, text), show]);
}

/**
 * Returns the steps, with what to do under the first that is not done.
 * @param {SetupState} state
 */
function stepsView({ steps: done, is_first_run: isFirstRun, is_module_refused: isRefused }) {
  const next = STEPS.find(step => !done.includes(step));
  const items = STEPS.map(step => {
    const isDone = done.includes(step);
    const tick = { class: "tick", role: "img", "aria-label": t(isDone ? "setup.done" : "setup.to_do") };
    return html(
      "li",
      { "data-step": step, "data-done": String(isDone), "aria-current": step === next && "step" },
      html("span", tick, isDone && "✓"),
      html("div", {}, t(`setup.step.${step}`), step === next && html("small", {}, t(`setup.next.${step}`))),
    );
  });
  const isUnpaired = !isFirstRun && !link.welcome?.demo && !done.includes("paired");
  return html(
    "div",
    { "aria-live": "polite" },
    isUnpaired && html("p", { class: "problem" }, t("setup.unpaired")),
    html("ol", { class: "progress" }, items),
    isRefused && html("p", { class: "problem" }, t("setup.module_refused")),
    !isRefused && !next && link.isOpen && html("p", { class: "good" }, t("setup.all_done")),
  );
}
