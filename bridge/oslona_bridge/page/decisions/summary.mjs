/** How often cover mattered, and which obstacles want a tag. */

import { button, fill, html } from "../dom.mjs";
import { link } from "../link.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { t } from "../portable/words.mjs";
import { obstacleName } from "../ruling.mjs";

/** @import {Filter} from "../protocol.mjs" */

/**
 * @param {HTMLElement} element
 * @param {Filter} filter
 * @param {(id: string) => unknown} open
 */
export async function showSummary(element, filter, open) {
  const { sides, overruled } = await link.call("summary", { filter });
  const mattered = table(
    ["summary.target", "summary.rolls", "summary.covered", "mark.changed_outcome", "mark.overridden", "mark.unchecked"],
    sides.map(({ side, rolls, covered, changed, overridden, unchecked }) => [
      t(`summary.${side}`),
      String(rolls),
      ...[covered, changed, overridden, unchecked].map(count => `${count} (${Math.round((100 * count) / rolls)}%)`),
    ]),
  );
  const obstacles = table(
    ["summary.obstacle", "filter.scene", "summary.times", "summary.tag", "summary.learnt", "summary.show"],
    overruled.map(it => {
      // A tag is the most that an obstacle gives, so it settles a lower degree by itself but not always a higher one.
      const degree = t(`degree.${it.tag}`);
      const [what, cure] =
        it.kind === "unseen"
          ? [t("summary.unseen", { name: it.name }), t("summary.outline", { degree })]
          : [
              obstacleName(it),
              DEGREES[it.tag].order > DEGREES[it.ruled].order ? t("summary.raise", { degree }) : degree,
            ];
      const learnt = t(it.learnt ? "summary.learnt_yes" : "summary.learnt_no");
      return [what, it.scene, String(it.times), cure, learnt, button(`#${it.example}`, () => open(String(it.example)))];
    }),
  );
  fill(
    element,
    html("h2", {}, t("summary.title")),
    sides.length ? mattered : html("p", { class: "hint" }, t(Object.keys(filter).length ? "list.none" : "list.empty")),
    html("h2", {}, t("summary.overruled")),
    overruled.length ? obstacles : html("p", { class: "hint" }, t("summary.no_overrides")),
  );
}

/**
 * @param {string[]} headings
 * @param {(string | Node)[][]} rows
 */
function table(headings, rows) {
  const head = html("tr", {}, ...headings.map(key => html("th", { scope: "col" }, t(key))));
  const body = rows.map(row => html("tr", {}, ...row.map(cell => html("td", {}, cell))));
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)));
}
