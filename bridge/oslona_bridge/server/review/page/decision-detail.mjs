/** One decision: the scene as it was, each step of the ruling, and the GM's opinion of it. */

import { marksOf, pairOf, resultOf, whenOf } from "./decision-list.mjs";
import { button, field, fill, html, keepingFocus } from "./dom.mjs";
import { download } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { badge, silhouette, stepList } from "./ruling.mjs";
import { SceneMap } from "./scene-map.mjs";

/** @import {DecisionInFull, Row} from "./protocol.mjs" */

export class DecisionDetail {
  element = html("article", { class: "detail", tabindex: -1 });
  id = "";
  #note = html("textarea", { rows: 2, maxlength: 2000, "data-key": "note" });
  #saved = html("span", { role: "status" });
  /** @type {HTMLElement | undefined} */
  #map;

  /** @param {{close: () => unknown, tryOut: (id: string) => unknown}} actions */
  constructor(actions) {
    this.actions = actions;
    this.#note.addEventListener("input", () => fill(this.#saved));
  }

  /** @param {string} id Asked for again, a decision keeps its map's zoom and a note that is being written. */
  async show(id) {
    if (id !== this.id) this.#map = undefined;
    this.id = id;
    if (!id) return fill(this.element, html("p", { class: "hint" }, t("detail.choose")));
    const found = await link.call("decision", { id });
    if (id !== this.id) return;
    const { row, account, overrides, drawing, replayed, rules_version: version } = found;
    if (!this.#map) {
      this.#map = mapOf(found);
      this.#note.value = row.note ?? "";
      fill(this.#saved);
    }
    const { day, clock } = whenOf(row);
    const roll = { total: row.total ?? 0, against: row.against ?? 0, result: resultOf(row) };
    keepingFocus(this.element, () =>
      fill(
        this.element,
        button(t("detail.back"), this.actions.close, { class: "back" }),
        html("h2", {}, pairOf(row), badge(row.degree), ...marksOf(row)),
        html("p", { class: "hint" }, [`#${row.number}`, row.scene, row.item, `${day} ${clock}`].filter(Boolean).join(" · ")),
        this.#map,
        html(
          "div",
          { class: "reasons" },
          account?.silhouette && silhouette(account.silhouette),
          html(
            "section",
            {},
            account && html("h3", {}, t("detail.steps")),
            account && stepList(account, overrides),
            roll.result && html("p", {}, t(row.action === "save" ? "detail.save" : "detail.attack", roll)),
            replayed &&
              html(
                "div",
                { class: "replayed" },
                html("h3", {}, t("detail.replayed")),
                html("p", { class: "hint" }, t("detail.older_rules", { version })),
                stepList(replayed),
              ),
          ),
          this.#review(row),
        ),
        drawing &&
          html(
            "div",
            { class: "row" },
            button(t("detail.try"), () => this.actions.tryOut(id)),
            button(t("detail.export"), async () =>
              download(`oslona-decision-${row.number}.json`, JSON.stringify(await link.call("export.scene", { id }))),
            ),
          ),
      ),
    );
  }

  /** @param {Row} row */
  #review(row) {
    /** @param {Row["verdict"]} verdict */
    const save = async verdict => {
      await link.call("mark", { id: row.id, verdict, note: this.#note.value });
      await this.show(row.id);
      fill(this.#saved, t("detail.saved"));
    };
    const verdicts = /** @type {const} */ (["right", "wrong"]).map(verdict =>
      button(t(`mark.${verdict}`), () => save(row.verdict === verdict ? null : verdict), {
        "aria-pressed": String(row.verdict === verdict),
        "data-key": verdict,
      }),
    );
    return html(
      "section",
      {},
      html("h3", {}, t("detail.review")),
      html("div", { class: "row" }, ...verdicts),
      field(t("detail.note"), this.#note),
      html("div", { class: "row" }, button(t("detail.save_note"), () => save(row.verdict), { "data-key": "save" }), this.#saved),
    );
  }
}

/** @param {DecisionInFull} found */
function mapOf({ account, drawing, picture, ends, elsewhere }) {
  if (!account) return html("p", { class: "hint" }, t("detail.unchecked"));
  if (!drawing || !ends || !elsewhere) return html("p", { class: "hint" }, t("detail.no_scene"));
  const target = drawing.tokens.find(token => token.id === ends.at(-1));
  if (target && account.target_at) [target.x, target.y] = account.target_at;
  const map = new SceneMap(drawing);
  map.showPicture(picture);
  map.draw({ account, ends, elsewhere });
  const lineEnds = account.lines.map(([x, y]) => /** @type {[number, number]} */ ([x, y]));
  map.viewport.showAround([account.vantage, ...lineEnds], 2 * drawing.space);
  return map.element;
}
