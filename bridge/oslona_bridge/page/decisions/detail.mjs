/** One decision: the scene as it was, each step of the ruling, and the GM's opinion of it. */

import { button, field, fill, html, keepingFocus } from "../dom.mjs";
import { isOutdated } from "../failures.mjs";
import { download } from "../files.mjs";
import { link } from "../link.mjs";
import { SceneMap } from "../map/scene-map.mjs";
import { t } from "../portable/words.mjs";
import { badge, silhouette, stepList } from "../ruling.mjs";
import { marksOf, pairOf, whenOf } from "./list.mjs";
import { keepNote, saveNotes, unsavedNote } from "./notes.mjs";
import { rollSentences } from "./roll.mjs";

/** @import {DecisionInFull, Row} from "../protocol.mjs" */

export class DecisionDetail {
  element = html("article", { class: "detail", tabindex: -1 });
  /** The id or the number by which the open decision was asked for. */
  #asked = "";
  /** The id of the decision that is shown. */
  id = "";
  #note = html("textarea", { rows: 2, maxlength: 2000, "data-key": "note" });
  #saved = html("small", { role: "status" });
  #verdicts = html("div", { class: "row" });
  #opinion = html(
    "section",
    {},
    html("h3", {}, t("detail.review")),
    this.#verdicts,
    field(t("detail.note"), this.#note),
    this.#saved,
  );
  #heading = html("div", { class: "heading" });
  #steps = html("section");
  #silhouette = html("div", { class: "seen" });
  #actions = html("div", { class: "row" });

  /** @param {{close: () => unknown, tryOut: (id: string) => unknown}} actions */
  constructor(actions) {
    this.actions = actions;
    this.#note.addEventListener("input", () => {
      keepNote(this.id, this.#note.value);
      fill(this.#saved, t("detail.saving"));
    });
    this.#note.addEventListener("change", saveNotes);
  }

  /** Shows what has changed in the open decision. */
  refresh() {
    return this.show(this.#asked);
  }

  /** The log has been restored or pruned. A decision that has gone with that is no failure, and is closed. */
  async followReplacement() {
    await this.refresh().catch(error => {
      if (!isOutdated(error)) throw error;
      this.actions.close();
    });
  }

  /** @param {string} asked  Shown again, a decision keeps its map's zoom and a note that is being written. */
  async show(asked) {
    this.#asked = asked;
    // Whatever cannot be shown must not leave the last decision standing in its place.
    const found = asked && (await link.call("decision", { id: asked }).catch(error => this.#showNothing(asked, error)));
    if (asked !== this.#asked) return;
    if (!found) return this.#showNothing(asked);
    const { row, account, overrides, drawing, replayed, rules_version: version } = found;
    const { id } = row;
    const sentences = rollSentences(found);
    const [isNew, unsaved] = [id !== this.id, unsavedNote(id)];
    this.id = id;
    const note = unsaved ?? row.note ?? "";
    if (this.#note.value !== note) this.#note.value = note;
    fill(this.#saved, unsaved !== null ? t("detail.saving") : note && t("detail.saved"));
    const { day, clock } = whenOf(row);
    // Each part is filled where it stands, since taking the note out of the page would break off the typing in it.
    keepingFocus(this.element, () => {
      fill(
        this.#heading,
        html("h2", {}, pairOf(row), badge(row.degree), ...marksOf(row)),
        html(
          "p",
          { class: "hint" },
          [`#${row.number}`, row.scene, row.item, `${day} ${clock}`].filter(Boolean).join(" · "),
        ),
        sentences.length > 0 && html("p", { class: "roll" }, sentences.join(" ")),
      );
      fill(this.#silhouette, account?.silhouette && silhouette(account.silhouette));
      fill(
        this.#steps,
        account && html("h3", {}, t("detail.steps")),
        account && stepList(account, overrides),
        replayed &&
          html(
            "div",
            { class: "replayed" },
            html("h3", {}, t("detail.replayed")),
            html("p", { class: "hint" }, t("detail.older_rules", { version })),
            stepList(replayed),
          ),
      );
      fill(this.#verdicts, ...verdictButtons(row));
      fill(
        this.#actions,
        drawing && button(t("detail.try"), () => this.actions.tryOut(id)),
        drawing &&
          button(t("detail.export"), async () =>
            download(`oslona-decision-${row.number}.json`, await link.call("export.scene", { id })),
          ),
      );
    });
    if (!isNew) return;
    const reasons = html("div", { class: "reasons" }, this.#silhouette, this.#steps, this.#opinion);
    fill(this.element, this.#backButton(), this.#heading, mapOf(found), reasons, this.#actions);
  }

  /**
   * @param {string} asked
   * @param {Error} [error]  Why it could not be shown. It is thrown on, for the page to report.
   */
  #showNothing(asked, error) {
    if (asked === this.#asked && (!error || link.isOpen)) {
      this.id = "";
      fill(this.element, asked && this.#backButton(), html("p", { class: "hint" }, t("detail.choose")));
    }
    if (error) throw error;
  }

  #backButton() {
    return button(t("detail.back"), this.actions.close, { class: "back" });
  }
}

/** @param {Row} row */
function verdictButtons({ id, verdict: given }) {
  return /** @type {const} */ (["right", "wrong"]).map(verdict =>
    button(t(`mark.${verdict}`), () => link.call("mark", { id, verdict: given === verdict ? null : verdict }), {
      "aria-pressed": String(given === verdict),
      "data-key": verdict,
    }),
  );
}

/** @param {DecisionInFull} found */
function mapOf({ row, account, drawing, picture, ends, elsewhere }) {
  if (!account)
    return html("p", { class: "hint" }, t(row.status === "unchecked" ? "detail.unchecked" : "detail.record_lost"));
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
