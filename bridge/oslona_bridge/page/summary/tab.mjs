/** The Summary tab: how often cover mattered in the decisions that the filters choose, and which obstacles want a tag. */

import { goTo } from "../address.mjs";
import { hint, whyMissing } from "../controls.mjs";
import { chosenFilter, filtersView } from "../decisions/filters.mjs";
import { noneMatching } from "../decisions/list.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { degreeName } from "../portable/terms.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { obstacleName } from "../ruling.mjs";

/** @import {Filter, Overruled, SideCount} from "../protocol.mjs" */

const SIDE_HEADINGS = [
  "summary.target",
  "tab.decisions",
  "summary.covered",
  "mark.changed_outcome",
  "mark.overridden",
  "mark.unchecked",
];
const OBSTACLE_HEADINGS = [
  "summary.obstacle",
  "filter.scene",
  "summary.times",
  "summary.tag",
  "summary.learnt",
  "summary.show",
];

const summary = new Loading((/** @type {Filter} */ filter) => link.call("summary", { filter }), ["logged", "replaced"]);

// What a map has learnt is in no notice, so it is asked for whenever the reader comes back.
for (const comingBack of ["hashchange", "focus"]) addEventListener(comingBack, () => summary.outdate());

export function view() {
  const filter = chosenFilter();
  const found = summary.read(filter);
  const tables = found && [
    html("h2", {}, t("summary.title")),
    found.sides.length
      ? [table(SIDE_HEADINGS, found.sides.map(sideRow)), repeatsIn(found.sides)]
      : noneMatching(filter),
    html("h2", {}, t("summary.overruled")),
    found.overruled.length
      ? table(OBSTACLE_HEADINGS, found.overruled.map(obstacleRow))
      : hint(t("summary.no_overrides")),
  ];
  return [filtersView(), html("div", { class: "summary" }, tables ?? whyMissing(summary))];
}

/** @param {SideCount} counts */
function sideRow({ side, decisions, covered, changed, overridden, unchecked }) {
  const shares = [covered, changed, overridden, unchecked].map(it => `${it} (${Math.round((100 * it) / decisions)}%)`);
  return [t(`summary.${side}`), String(decisions), ...shares];
}

/**
 * Says how many rolls and corrections the decisions stand for, unless each is one.
 * @param {SideCount[]} sides
 */
function repeatsIn(sides) {
  const total = (/** @type {Exclude<keyof SideCount, "side">} */ name) => sides.reduce((sum, it) => sum + it[name], 0);
  if (total("rolls") === total("decisions") && total("corrections") === total("overridden")) return null;
  const rolls = t("summary.rolls", { count: total("rolls") });
  return hint(t("summary.repeats", { rolls, corrections: t("summary.corrections", { count: total("corrections") }) }));
}

/** @param {Overruled} overruled */
function obstacleRow({ kind, name, scene, times, tag, ruled, learnt, example }) {
  const degree = degreeName(tag);
  // A tag is the most that an obstacle gives, so it settles a lower degree by itself but not always a higher one.
  const cure = DEGREES[tag].order > DEGREES[ruled].order ? t("summary.raise", { degree }) : degree;
  return [
    kind === "unseen" ? t("summary.unseen", { name }) : obstacleName({ kind, name }),
    scene,
    String(times),
    kind === "unseen" ? t("summary.outline", { degree }) : cure,
    t(learnt ? "summary.learnt_yes" : "summary.learnt_no"),
    button(`#${example}`, () => goTo({ decision: String(example) })),
  ];
}

/**
 * @param {string[]} headings
 * @param {import("../portable/views.mjs").Child[][]} rows
 */
function table(headings, rows) {
  const head = html("tr", {}, ...headings.map(key => html("th", { scope: "col" }, t(key))));
  const body = rows.map(row => html("tr", {}, ...row.map(cell => html("td", {}, cell))));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, body)));
}
