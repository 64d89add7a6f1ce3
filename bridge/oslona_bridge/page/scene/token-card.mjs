/** The selected token's name, size, side, elevation and storey, each of which changes it at once. */

import { button, field, fill, html, offer } from "../dom.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";
import { storeyName } from "./storey-names.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {DrawnToken, EditToken} from "../protocol.mjs" */

const SIZES = ["tiny", "sm", "med", "lg", "huge", "grg"];

export class TokenCard {
  /** @type {HTMLInputElement} */
  #name = html("input", {
    type: "text",
    name: "name",
    "aria-label": t("token.name"),
    change: () => this.#edit({ name: this.#name.value }),
  });
  /** @type {HTMLSelectElement} */
  #size = html("select", {
    name: "size",
    change: () => this.#edit({ size: /** @type {EditToken["size"]} */ (this.#size.value) }),
  });
  /** @type {HTMLSelectElement} */
  #side = html("select", {
    name: "side",
    change: () => this.#edit({ side: /** @type {EditToken["side"]} */ (Number(this.#side.value)) }),
  });
  /** @type {HTMLInputElement} */
  #elevation = html("input", { type: "number", name: "elevation", step: "any", change: () => this.#raise() });
  #elevationLabel = html("span");
  /** @type {HTMLSelectElement} */
  #storey = html("select", { name: "token-storey", change: () => this.#changeStorey() });
  #storeyField = field(t("token.storey"), this.#storey);
  element = html(
    "section",
    { class: "card selection token-card", hidden: true },
    html(
      "div",
      { class: "row" },
      this.#name,
      button(t("token.delete"), () => this.remove(), { class: "danger" }),
    ),
    html(
      "div",
      { class: "fields" },
      field(t("token.size"), this.#size),
      field(t("token.side"), this.#side),
      html("label", { class: "field" }, this.#elevationLabel, this.#elevation),
      this.#storeyField,
    ),
  );
  /** @type {DrawnToken | undefined} */
  #token;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    offer(
      this.#size,
      SIZES.map(size => [size, t(`token.size.${size}`)]),
    );
    offer(
      this.#side,
      ["1", "0", "-1"].map(side => [side, t(`token.side.${side}`)]),
    );
  }

  /** @param {DrawnToken} [token]  With none, the card is put away. */
  show(token) {
    const [before, { state, units }] = [this.#token, this.bench];
    this.#token = token;
    this.element.hidden = !token;
    if (!token || !state) return;
    // What is being typed into one field outlasts the answer to a change of another.
    if (before?.id !== token.id || before.name !== token.name) this.#name.value = token.name;
    if (before?.id !== token.id || before.elevation !== token.elevation)
      this.#elevation.value = String(token.elevation);
    [this.#size.value, this.#side.value] = [token.size, String(token.side)];
    fill(this.#elevationLabel, t("token.elevation") + (units && `, ${units}`));
    const storeys = state.storeys.map((storey, index) => [String(index), storeyName(storey)]);
    offer(this.#storey, storeys.reverse(), String(state.token_storeys[token.id]));
    this.#storeyField.hidden = storeys.length < 2;
  }

  async remove() {
    if (this.#token) await this.bench.changed(link.call("scene.remove", { id: this.#token.id }));
  }

  #raise() {
    if (this.#elevation.value) return this.#edit({ elevation: this.#elevation.valueAsNumber });
    this.#elevation.value = String(this.#token?.elevation);
    return undefined;
  }

  #changeStorey() {
    const { level, elevation } = this.bench.storeys.all[Number(this.#storey.value)];
    return this.#edit({ level, elevation });
  }

  /** @param {Omit<EditToken, "id">} fields  The map follows a token that these take to another storey. */
  async #edit(fields) {
    const { bench } = this;
    const id = this.#token?.id;
    if (!id) return;
    await bench.changed(link.call("scene.token", { id, ...fields }));
    const storey = bench.state?.storeys[bench.state.token_storeys[id]];
    if (storey && fields.elevation !== undefined) await bench.turnTo(storey);
  }
}
