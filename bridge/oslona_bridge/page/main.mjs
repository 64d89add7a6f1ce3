/** The page's frame: its header, the tab that the address names, and what belongs to the whole window. */

import { address, changeAddress, goTo } from "./address.mjs";
import * as decisions from "./decisions/tab.mjs";
import { language, LANGUAGES, switchTo } from "./language.mjs";
import { link } from "./link.mjs";
import { because, dismiss, dismissFailure, noticeView, notify, report } from "./notices.mjs";
import { button, html, select } from "./portable/views.mjs";
import { inWords, t } from "./portable/words.mjs";
import { drawnAfter, redraw, showPage } from "./redraw.mjs";
import * as scene from "./scene/tab.mjs";
import * as setup from "./setup/tab.mjs";
import * as summary from "./summary/tab.mjs";

/** @import {PageWelcome} from "./protocol.mjs" */

/** @type {Record<string, {view: () => import("./portable/views.mjs").Child}>} */
const TABS = { decisions, scene, summary, setup };

const keyInAddress = () => address().get("key") ?? "";
const key = keyInAddress();

function shownTab() {
  const tab = address().get("tab") ?? "";
  if (Object.hasOwn(TABS, tab)) return tab;
  return link.welcome?.demo && !address().has("decision") ? "scene" : "decisions";
}

function view() {
  const [shown, isRefused] = [shownTab(), link.status === "refused"];
  const tabs = Object.keys(TABS).map(tab =>
    button(t(`tab.${tab}`), () => goTo({ tab }), { value: tab, "aria-pressed": tab === shown, disabled: isRefused }),
  );
  const status = link.status && t(isRefused ? "link.no_key" : `link.${link.status}`);
  const header = html(
    "header",
    {},
    html("h1", {}, "Oslona"),
    html("nav", {}, tabs),
    html("span", { class: link.isOpen ? "status connected" : "status", role: "status" }, status),
    select({ "aria-label": t("language"), change: event => switchTo(event.target.value) }, LANGUAGES, language),
  );
  if (!link.welcome || isRefused) return [header, noticeView()];
  return [
    header,
    noticeView(),
    shown !== "setup" && setup.reminder(),
    html("main", { "data-key": shown }, TABS[shown].view()),
  ];
}

link.on("open", (/** @type {PageWelcome} */ { log_problem: logProblem, needs_setup: needsSetup }) => {
  if (logProblem) notify(because(inWords(logProblem)));
  else dismiss();
  const hasPlace = address().has("tab") || address().has("decision");
  if (needsSetup && !hasPlace) changeAddress({ tab: "setup" }, { replace: true });
});
link.on("refused", () => notify(t("link.refused")));

addEventListener("hashchange", () => (keyInAddress() === key ? redraw() : location.reload()));
addEventListener("unhandledrejection", report);
for (const action of ["click", "change"]) addEventListener(action, dismissFailure, true);
addEventListener("beforeunload", event => scene.hasUnsavedWork() && event.preventDefault());
addEventListener("keydown", event => shownTab() === "scene" && drawnAfter(() => scene.takeKey(event)));
addEventListener("dragover", event => event.preventDefault());
addEventListener("drop", event => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  goTo({ tab: "scene" });
  drawnAfter(() => scene.openFiles(files));
});

document.documentElement.lang = language;
showPage(view);
link.connect(key);
