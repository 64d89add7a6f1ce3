/** The part of the Set-up tab with what a GM pastes when asking for help. */

import { hint, section } from "../controls.mjs";
import { link } from "../link.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {SetupState} from "../protocol.mjs" */

let isSelfTestAsked = false;
let messages = "";
/** Whether the box of messages has yet to be scrolled to the newest. */
let areMessagesNew = false;
/** The text that was copied last, and how that went. */
let copied = { text: "", outcome: "" };

/** @param {SetupState} state */
export function helpView({ is_connected: canSelfTest, self_test: report }) {
  const status = !canSelfTest ? t("setup.self_test_needs") : isSelfTestAsked && !report && t("setup.self_test_waiting");
  const buttons = [
    button(t("setup.self_test"), runSelfTest, { disabled: !canSelfTest }),
    button(t("setup.show_messages"), loadMessages),
  ];
  return section(
    t("setup.help"),
    hint(t("setup.help_hint")),
    html("div", { class: "row" }, buttons),
    html("p", { class: "hint", role: "status" }, status),
    report && textToCopy("setup-self-test", t("setup.self_test_report"), report),
    messages && textToCopy("setup-messages", t("setup.messages"), messages, scrollToNewest),
  );
}

async function runSelfTest() {
  await link.call("setup.self_test", {});
  isSelfTestAsked = true;
}

async function loadMessages() {
  [messages, areMessagesNew] = [await link.call("setup.messages", {}), true];
}

/** @param {Element} box */
function scrollToNewest(box) {
  if (areMessagesNew) box.scrollTop = box.scrollHeight;
  areMessagesNew = false;
}

/**
 * @param {string} id
 * @param {string} label
 * @param {string} text
 * @param {(box: Element) => void} [afterDraw]
 */
function textToCopy(id, label, text, afterDraw) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      copied = { text, outcome: t("setup.copied") };
    } catch {
      // A page on another computer has no clipboard without https.
      document.getElementById(id)?.querySelector("textarea")?.select();
      copied = { text, outcome: t("setup.copy_by_hand") };
    }
  }
  const outcome = html("span", { class: "hint", role: "status" }, text === copied.text && copied.outcome);
  const heading = html("div", { class: "row" }, html("h3", {}, label), button(t("setup.copy"), copy), outcome);
  const box = html("textarea", { readonly: true, rows: 7, wrap: "off", "aria-label": label, afterDraw }, text);
  return html("div", { id, class: "lines" }, heading, box);
}
