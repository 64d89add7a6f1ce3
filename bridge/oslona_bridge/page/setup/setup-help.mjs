/** The part of the Set-up tab with what a GM pastes when asking for help. */

import { button, fill, html } from "../dom.mjs";
import { link } from "../link.mjs";
import { t } from "../portable/words.mjs";

/** @import {SetupState} from "../protocol.mjs" */

/** A text to read and to copy. It is hidden while it is empty. */
class Report {
  #text;
  #outcome = html("span", { class: "hint", role: "status" });

  /**
   * @param {string} id
   * @param {string} label
   */
  constructor(id, label) {
    this.#text = html("textarea", { readonly: true, rows: 7, wrap: "off", "aria-label": label });
    const copy = button(t("setup.copy"), () => this.#copy());
    const heading = html("div", { class: "row" }, html("h3", {}, label), copy, this.#outcome);
    this.element = html("div", { id, class: "lines", hidden: true }, heading, this.#text);
  }

  /** @param {string} text */
  show(text) {
    this.element.hidden = !text;
    if (text === this.#text.value) return;
    this.#text.value = text;
    fill(this.#outcome);
  }

  showEnd() {
    this.#text.scrollTop = this.#text.scrollHeight;
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#text.value);
      fill(this.#outcome, t("setup.copied"));
    } catch {
      // A page on another computer has no clipboard without https.
      this.#text.select();
      fill(this.#outcome, t("setup.copy_by_hand"));
    }
  }
}

export class Help {
  #selfTest = new Report("setup-self-test", t("setup.self_test_report"));
  #messages = new Report("setup-messages", t("setup.messages"));
  #run = button(t("setup.self_test"), () => this.#runSelfTest());
  #hint = html("p", { class: "hint", role: "status" });

  element = html(
    "section",
    {},
    html("h2", {}, t("setup.help")),
    html("p", { class: "hint" }, t("setup.help_hint")),
    html(
      "div",
      { class: "row" },
      this.#run,
      button(t("setup.show_messages"), () => this.#showMessages()),
    ),
    this.#hint,
    this.#selfTest.element,
    this.#messages.element,
  );
  #isWaiting = false;

  /** @param {SetupState} state */
  show({ is_connected: canSelfTest, self_test: report }) {
    this.#run.disabled = !canSelfTest;
    this.#selfTest.show(report ?? "");
    if (report || !canSelfTest) this.#isWaiting = false;
    fill(this.#hint, !canSelfTest && t("setup.self_test_needs"), this.#isWaiting && t("setup.self_test_waiting"));
  }

  async #runSelfTest() {
    await link.call("setup.self_test", {});
    this.#isWaiting = true;
  }

  async #showMessages() {
    this.#messages.show(await link.call("setup.messages", {}));
    this.#messages.showEnd();
  }
}
