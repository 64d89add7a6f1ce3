/** The page: its tabs, its address, and what happens when the bridge comes, goes or logs something. */

import { address, changeAddress } from "./address.mjs";
import { DecisionDetail } from "./decisions/detail.mjs";
import { chosenFilter, Filters } from "./decisions/filters.mjs";
import { DecisionList } from "./decisions/list.mjs";
import { saveNotes } from "./decisions/notes.mjs";
import { showSummary } from "./decisions/summary.mjs";
import { html } from "./dom.mjs";
import { because } from "./failures.mjs";
import { language, switchTo } from "./language.mjs";
import { link } from "./link.mjs";
import { dismiss, dismissFailure, noticeView, notify, report } from "./notices.mjs";
import * as view from "./portable/views.mjs";
import { inWords, t } from "./portable/words.mjs";
import { redraw, showPage } from "./redraw.mjs";
import { Bench } from "./scene/bench.mjs";
import { Setup } from "./setup/setup.mjs";

/** @import {PageWelcome} from "./protocol.mjs" */

const GATHER_MS = 100;

const key = address().get("key") ?? "";

/** @param {{tab?: string, decision?: string}} place  The filters stay as they are. */
function go(place) {
  changeAddress({ tab: "", decision: "", ...place });
}

/** @param {string} decision */
const open = decision => go({ decision });
const bench = new Bench(open);
const filters = new Filters(() => changeAddress({ game: "", decision: "", tab: address().get("tab") ?? "decisions" }));
const list = new DecisionList(open, game => filters.gameName(game));
const detail = new DecisionDetail({
  close: () => go({ tab: "decisions" }),
  tryOut: id => bench.sources.open({ source: "decision", id }).then(() => go({ tab: "scene" })),
});
const setup = new Setup(() => go({ tab: "setup" }));
const views = {
  decisions: html("div", { class: "decisions" }, list.element, detail.element),
  scene: bench.element,
  summary: html("div", { class: "summary" }),
  setup: setup.element,
};
let [status, shownTab] = ["", ""];
const main = html("main", { hidden: true }, filters.element, ...Object.values(views));

/** @type {string | undefined} The filters that the list was loaded for. */
let listed;

/** Makes the page show what its address says. */
async function follow() {
  const filter = chosenFilter();
  const isListed = listed === JSON.stringify(filter);
  listed = JSON.stringify(filter);
  filters.show();
  await Promise.all([isListed || list.load(filter), showTab()]);
}

async function showTab() {
  const decision = address().get("decision") ?? "";
  const tab = address().get("tab") ?? (bench.sources.demo && !decision ? "scene" : "decisions");
  shownTab = tab;
  redraw();
  for (const [name, view] of Object.entries(views)) view.hidden = name !== tab;
  [main.hidden, filters.element.hidden] = [false, tab === "scene" || tab === "setup"];
  setup.reminder.hidden = tab === "setup";
  main.classList.toggle("opened", Boolean(decision));
  list.select(decision);
  if (tab === "scene") await bench.sources.refresh();
  else if (tab === "setup") await setup.show();
  else if (tab === "summary") await showSummary(views.summary, chosenFilter(), open);
  else await detail.show(decision);
  // On a narrow window the list has just given way to the decision, and taken the focus with it.
  if (decision && !list.element.offsetParent) detail.element.focus();
}

/** @type {Set<string>} */
const logged = new Set();

async function catchUp() {
  const changed = [...logged];
  logged.clear();
  await Promise.all([
    filters.refresh().then(() => list.catchUp(chosenFilter(), changed)),
    bench.showLatest(),
    changed.includes(detail.id) && detail.refresh(),
    !views.summary.hidden && showSummary(views.summary, chosenFilter(), open),
  ]);
}

link.on("logged", ({ id }) => {
  if (!logged.size) setTimeout(catchUp, GATHER_MS);
  logged.add(id);
});
link.on("replaced", async () => {
  // A note that is being typed goes first, so that the decision is then shown with it.
  await saveNotes();
  await Promise.all([detail.followReplacement(), filters.refresh()]);
  listed = undefined;
  await Promise.all([follow(), bench.showLatest()]);
});
link.on("setup", () => setup.refresh());
link.on("open", async (/** @type {PageWelcome} */ welcome) => {
  const { demo, log_problem: logProblem } = welcome;
  status = "open";
  dismiss();
  if (logProblem) notify(because(inWords(logProblem)));
  bench.sources.demo = demo;
  listed = undefined;
  await setup.resume(welcome);
  const hasPlace = ["tab", "decision"].some(part => address().has(part));
  if (setup.isFirstRun && !hasPlace) changeAddress({ tab: "setup" }, { replace: true });
  await Promise.all([filters.refresh().then(follow), bench.resume(), saveNotes()]);
});
link.on("closed", () => {
  status = "closed";
  bench.close();
  setup.close();
});
link.on("refused", () => {
  status = "no_key";
  notify(t("link.refused"));
});

addEventListener("hashchange", () => ((address().get("key") ?? "") === key ? follow() : location.reload()));
addEventListener("unhandledrejection", report);
for (const action of ["click", "change"]) addEventListener(action, dismissFailure, true);
addEventListener("pagehide", saveNotes);
addEventListener("beforeunload", event => bench.hasUnsavedWork && event.preventDefault());
addEventListener("keydown", event => !views.scene.hidden && bench.takeKey(event));
addEventListener("dragover", event => event.preventDefault());
addEventListener("drop", async event => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  go({ tab: "scene" });
  await bench.sources.openFiles(files);
});

const LANGUAGES = [
  ["en", "English"],
  ["pl", "Polski"],
];

function header() {
  const tabs = Object.keys(views).map(tab =>
    view.button(t(`tab.${tab}`), () => go({ tab }), {
      value: tab,
      "aria-pressed": String(tab === shownTab),
      disabled: status === "no_key",
    }),
  );
  return view.html(
    "header",
    {},
    view.html("h1", {}, "Oslona"),
    view.html("nav", {}, tabs),
    view.html(
      "span",
      { class: link.isOpen ? "status connected" : "status", role: "status" },
      status && t(`link.${status}`),
    ),
    view.select({ "aria-label": t("language"), change: event => switchTo(event.target.value) }, LANGUAGES, language),
  );
}

document.documentElement.lang = language;
showPage(() => [header(), noticeView(), setup.reminder, main]);
link.connect(key);
