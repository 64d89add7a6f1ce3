/** The page: its tabs, its address, and what happens when the bridge comes, goes or logs something. */

import { Bench } from "./bench.mjs";
import { DecisionDetail } from "./decision-detail.mjs";
import { DecisionList } from "./decision-list.mjs";
import { button, fill, html, offer } from "./dom.mjs";
import { because, inWords } from "./failures.mjs";
import { Filters } from "./filters.mjs";
import { language, switchTo, t } from "./language.mjs";
import { link } from "./link.mjs";
import { dismiss, notices, notify, report } from "./notices.mjs";
import { showSummary } from "./summary.mjs";

/** @import {Welcome} from "./protocol.mjs" */

const GATHER_MS = 100;

const address = () => new URLSearchParams(location.hash.slice(1));
const key = address().get("key") ?? "";

/** @param {Record<string, string>} place The tab and the decision are in the address, so Back and links work. */
function go(place) {
  location.hash = new URLSearchParams({ key, ...place }).toString();
}

/** @param {string} decision */
const open = decision => go({ decision });
const bench = new Bench(open);
const list = new DecisionList(open);
/** @type {Filters} */
const filters = new Filters(pruned =>
  Promise.all([list.load(filters.value), pruned && address().has("decision") ? go({ tab: "decisions" }) : showTab()]),
);
const detail = new DecisionDetail({
  close: () => go({ tab: "decisions" }),
  tryOut: id => bench.sources.open({ source: "decision", id }).then(() => go({ tab: "scene" })),
});
const views = {
  decisions: html("div", { class: "decisions" }, list.element, detail.element),
  scene: bench.element,
  summary: html("div", { class: "summary" }),
};
const tabs = Object.keys(views).map(tab => button(t(`tab.${tab}`), () => go({ tab }), { value: tab }));
const status = html("span", { class: "status", role: "status" });
const main = html("main", { hidden: true }, filters.element, ...Object.values(views));

async function showTab() {
  const decision = address().get("decision") ?? "";
  const tab = address().get("tab") ?? (bench.sources.demo && !decision ? "scene" : "decisions");
  for (const it of tabs) it.setAttribute("aria-pressed", String(it.value === tab));
  for (const [name, view] of Object.entries(views)) view.hidden = name !== tab;
  [main.hidden, filters.element.hidden] = [false, tab === "scene"];
  main.classList.toggle("opened", Boolean(decision));
  list.select(decision);
  if (tab === "scene") await bench.sources.refresh();
  else if (tab === "summary") await showSummary(views.summary, filters.value, open);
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
    list.load(filters.value, changed),
    filters.refresh(),
    bench.showLatest(),
    changed.includes(detail.id) && detail.show(detail.id),
    !views.summary.hidden && showSummary(views.summary, filters.value, open),
  ]);
}

link.on("logged", ({ id }) => {
  if (!logged.size) setTimeout(catchUp, GATHER_MS);
  logged.add(id);
});
link.on("open", async (/** @type {Welcome} */ { demo, log_problem: logProblem }) => {
  fill(status, t("link.open"));
  status.classList.add("connected");
  dismiss();
  if (logProblem) notify(because(inWords(logProblem)));
  bench.sources.demo = demo;
  await Promise.all([list.load(filters.value), filters.refresh(), showTab(), bench.resume()]);
});
link.on("closed", () => {
  fill(status, t("link.closed"));
  status.classList.remove("connected");
  bench.close();
});
link.on("refused", () => notify(t("link.refused")));

addEventListener("hashchange", () => ((address().get("key") ?? "") === key ? showTab() : location.reload()));
addEventListener("unhandledrejection", report);
addEventListener("beforeunload", event => bench.hasUnsavedCover && event.preventDefault());
addEventListener("keydown", event => !views.scene.hidden && bench.takeKey(event));
addEventListener("dragover", event => event.preventDefault());
addEventListener("drop", async event => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  go({ tab: "scene" });
  await bench.sources.openFiles(files);
});

/** @type {HTMLSelectElement} */
const languages = html("select", { "aria-label": t("language"), change: () => switchTo(languages.value) });
offer(languages, [["en", "English"], ["pl", "Polski"]], language);
document.documentElement.lang = language;
fill(document.body, html("header", {}, html("h1", {}, "Oslona"), html("nav", {}, ...tabs), status, languages), notices, main);
link.connect(key);
