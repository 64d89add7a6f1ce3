/** One decision: the scene as it was, each step of the ruling, and the GM's opinion of it. */

import { address, goTo } from "../address.mjs";
import { download, hint, whyMissing } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { SceneMap } from "../map/map.mjs";
import { isOutdated } from "../notices.mjs";
import { sideView } from "../portable/side-view.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { badge, silhouette, stepList } from "../ruling.mjs";
import { openDecision } from "../scene/tab.mjs";
import { clockOf, dayOf, marksOf, pairOf } from "./list.mjs";
import { noteField } from "./notes.mjs";
import { rollSentences } from "./roll.mjs";

/** @import {DecisionInFull, Row} from "../protocol.mjs" */

const map = new SceneMap();
const opened = new Loading(askFor, ["replaced"]);
/** @type {Element | undefined} */
let lastDrawn;

link.on("logged", ({ id }) => (opened.isBusy || opened.failure || id === opened.latest?.row.id) && opened.outdate());

const close = () => goTo({ tab: "decisions" });

/** @type {(id: string) => Promise<DecisionInFull>} */
async function askFor(id) {
  return link.call("decision", { id }).catch(error => {
    // An open decision that has gone with a restore or a deletion is no failure, and is closed.
    if (isOutdated(error) && address().get("decision") === id && opened.read(id)) close();
    throw error;
  });
}

/** @param {string} asked  The id or the number of a decision, or nothing. */
export function detailView(asked) {
  const found = asked ? opened.read(asked) : undefined;
  return html(
    "article",
    { class: "detail", tabindex: -1, "data-key": asked, afterDraw: focusIfAlone },
    asked && button(t("detail.back"), close, { class: "back" }),
    found ? decisionView(found) : asked ? whyMissing(opened) : hint(t("detail.choose")),
  );
}

/** @param {HTMLElement} detail  In a narrow window the list gives way to it, and would take the focus along. */
function focusIfAlone(detail) {
  if (detail !== lastDrawn && detail.querySelector(".back")?.checkVisibility()) detail.focus();
  lastDrawn = detail;
}

/** @param {DecisionInFull} found */
function decisionView(found) {
  const { row, account, overrides, drawing, replayed, rules_version: version } = found;
  const facts = [`#${row.number}`, row.scene, row.item, `${dayOf(row)} ${clockOf(row)}`].filter(Boolean).join(" · ");
  const roll = rollSentences(found).join(" ");
  const title = html("h2", {}, pairOf(row), badge(row.degree), marksOf(row));
  const today = replayed && [
    html("h3", {}, t("detail.replayed")),
    hint(t("detail.older_rules", { version })),
    stepList(replayed),
  ];
  const steps = account && [html("h3", {}, t("detail.steps")), stepList(account, overrides)];
  const isInSteps = account && overrides.some(it => it.reason);
  const reason = row.reason && !isInSteps && html("p", {}, t("detail.reason", { reason: row.reason }));
  return [
    html("div", { class: "heading" }, title, hint(facts), roll && html("p", { class: "roll" }, roll)),
    mapOf(found),
    html(
      "div",
      { class: "reasons" },
      account?.silhouette && silhouette(account.silhouette),
      found.side_view && sideView(found.side_view),
      html(
        "section",
        {},
        html("section", {}, steps, reason, today && html("div", { class: "replayed" }, today)),
        html("section", {}, html("h3", {}, t("detail.review")), verdictButtons(row), noteField(row, opened)),
      ),
    ),
    drawing && actionsOn(row),
  ];
}

/** @param {DecisionInFull} found */
function mapOf({ row, account, drawing, picture, ends, elsewhere }) {
  if (!account) return hint(t(row.status === "unchecked" ? "detail.unchecked" : "detail.record_lost"));
  if (!drawing || !ends || !elsewhere) return hint(t("detail.no_scene"));
  return map.view({ key: row.id, drawing, picture, account, targetAt: account.target_at, ends, elsewhere });
}

/** @param {Row} row */
function verdictButtons({ id, verdict: given }) {
  const buttons = /** @type {const} */ (["right", "wrong"]).map(verdict => {
    const mark = () => link.call("mark", { id, verdict: given === verdict ? null : verdict });
    return button(t(`mark.${verdict}`), mark, { "aria-pressed": given === verdict });
  });
  return html("div", { class: "row" }, buttons);
}

/** @param {Row} row */
function actionsOn({ id, number }) {
  const tryOut = () => openDecision(id).then(() => goTo({ tab: "scene" }));
  const save = async () => download(`oslona-decision-${number}.json`, await link.call("export.scene", { id }));
  return html("div", { class: "row" }, button(t("detail.try"), tryOut), button(t("detail.export"), save));
}
