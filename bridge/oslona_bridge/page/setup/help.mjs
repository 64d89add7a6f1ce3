/** The part of the Set-up tab with what a GM pastes when asking for help. */

import { hint, section } from "../controls.mjs";
import { link } from "../link.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {SetupState} from "../protocol.mjs" */

let isSelfTestAsked = false;
let messages = "";
/** The text that was copied last, and how that went. */
let copied = { text: "", outcome: "" };

/** @param {SetupState} state */
export function helpView({ is_connected: canSelfTest, self_test: report }) {
  const status = !canSelfTest ? t("setup.self_test_needs") : isSelfTestAsked && !report && t("setup.self_test_waiting");
  const buttons = [
    button(t("setup.self_test"), runSelfTest, { disabled: !canSelfTest }),
    button(t("setup.show_messages"), async () => (messages = await link.call("setup.messages", {}))),
  ];
  return section(
    t("setup.help"),
    hint(t("setup.help_hint")),
    html("div", { class: "row" }, buttons),
    html("p", { class: "hint", role: "status" }, status),
    report && textToCopy("setup-self-test", t("setup.self_test_report"), report),
    messages && textToCopy("setup-messages", t("setup.messages"), messages),
  );
}

async function runSelfTest() {
  await link.call("setup.self_test", {});
  isSelfTestAsked = true;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string} text
 */
function textToCopy(id, label, text) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      copied = { text, outcome: t("setup.copied") };
    } catch {
      // A page on another computer has no clipboard without https.
      getSelection()?.selectAllChildren(/** @type {Element} */ (document.querySelector(`#${id} pre`)));
      copied = { text, outcome: t("setup.copy_by_hand") };
    }
  }
  const outcome = html("span", { class: "hint", role: "status" }, text === copied.text && copied.outcome);
  const heading = html("div", { class: "row" }, html("h3", {}, label), button(t("setup.copy"), copy), outcome);
  const box = html("pre", { tabindex: 0, role: "group", "aria-label": label }, text);
  return html("div", { id, class: "lines" }, heading, box);
}
