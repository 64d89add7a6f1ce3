/** The dialog that pairs this browser with the bridge, and says why the bridge cannot be reached. */

import { connect, connection } from "../client/connection.mjs";
import { likelyCause, whyUnreachable } from "../client/diagnosis.mjs";
import { askToPair, pairingRequest, withdrawRequest } from "../client/pairing-request.mjs";
import { t } from "../portable/words.mjs";
import { DEFAULT_ADDRESS } from "../shared/bridge-address.mjs";
import { guarded } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field } from "./dom.mjs";

const STATE_ID = "oslona-pairing-state";

let isOpen = false;
/** Whether the open dialog has asked the bridge to pair. It then closes by itself once that is done. */
let hasAsked = false;
let drawings = 0;

/** Opens the dialog for a GM until they have paired or closed it. A co-GM without a bridge is not asked again. */
export async function greet() {
  if (!game.user.isGM || connection.failure !== "unpaired" || game.settings.get("oslona", "greeted")) return;
  await showPairing();
  await game.settings.set("oslona", "greeted", true);
}

/** Stays until the bridge is connected or the GM closes it. The browser asks to be paired only while it is open. */
export async function showPairing() {
  if (isOpen) return;
  [isOpen, hasAsked] = [true, false];
  for (const signal of [connection.changed, pairingRequest.changed]) signal.listen(follow);
  window.addEventListener("storage", useTokenOfOtherTab);
  // Foundry draws a dialog in its own time, and the state may have changed by then.
  const hook = Hooks.on("renderDialogV2", () => void guarded(follow));
  try {
    const wasConnected = !!connection.welcome;
    let isSubmitted = await showDialog({ unfolded: false });
    while (isSubmitted) {
      await connect();
      if (connection.welcome) break;
      isSubmitted = await showDialog({ unfolded: true });
    }
    if (connection.welcome && (isSubmitted || !wasConnected)) notify("info", "Notice.connected");
  } finally {
    isOpen = false;
    Hooks.off("renderDialogV2", hook);
    window.removeEventListener("storage", useTokenOfOtherTab);
    withdrawRequest();
  }
}

/** @param {StorageEvent} event */
function useTokenOfOtherTab({ key }) {
  if (key === "oslona.token" && !connection.welcome) guarded(connect);
}

function needsPairing() {
  return ["unpaired", "wrong_code", "revoked"].includes(connection.failure ?? "");
}

/** The connection and the request go on while the dialog is open, and either may succeed at any time. */
async function follow() {
  if (!isOpen) return;
  hasAsked ||= needsPairing();
  if (needsPairing()) askToPair();
  else if (connection.welcome || connection.failure) withdrawRequest();
  const drawing = ++drawings;
  const state = await stateBlock();
  // Working out a cause takes a moment, in which a later state may have been drawn.
  if (drawing !== drawings) return;
  document.getElementById(STATE_ID)?.replaceWith(state);
  if (!hasAsked || !connection.welcome) return;
  const windows = [...foundry.applications.instances.values()];
  await windows.find(it => it.element?.contains(state))?.close();
}

/** Returns what says whether the bridge is connected, why not, and what to do. */
async function stateBlock() {
  const [cause, { stage, code }] = [await likelyCause(), pairingRequest];
  const lines = [];
  if (connection.welcome) lines.push(line("Pairing.connected"));
  else if (cause && cause !== "unpaired") lines.push(line(`Cause.${cause}`, true));
  else if (!cause || !stage || stage === "asking") lines.push(line("Pairing.connecting"));
  if (needsPairing() && stage === "waiting") {
    lines.push(
      line("Pairing.waiting"),
      element("p", { id: "oslona-request-code", class: "oslona-request-code" }, code),
    );
  } else if (needsPairing() && stage && stage !== "asking") {
    lines.push(line(`Cause.${stage === "unreachable" ? await whyUnreachable() : stage}`, true));
  }
  return element("div", { id: STATE_ID }, ...lines);
}

/** @param {string} key */
function line(key, hasFailed = false) {
  const values = { address: game.settings.get("oslona", "address"), version: connection.welcome?.version ?? "" };
  return element("p", { class: "oslona-state", "data-failed": hasFailed }, t(key, values));
}

/**
 * Returns whether the GM clicked Connect, and stores what they typed.
 * @param {{unfolded: boolean}} options  Whether the fields show, which few GMs need.
 */
async function showDialog({ unfolded }) {
  const address = game.settings.get("oslona", "address");
  const code = game.settings.get("oslona", "code");
  const placeholder = "XXXX-XXXX-XXXX";
  const codeInput = element("input", { type: "text", name: "code", value: code, placeholder, autocomplete: "off" });
  const addressInput = element("input", { type: "text", name: "address", value: address });
  const form = await showForm(
    "Pairing.title",
    "Pairing.submit",
    await stateBlock(),
    element(
      "details",
      { open: unfolded || !!code },
      element("summary", {}, t("Pairing.byHand")),
      field(t("Pairing.code"), codeInput, t("Pairing.codeHint")),
      field(t("Pairing.address"), addressInput, t("Pairing.addressHint")),
    ),
  );
  if (form) await store(socketAddress(textIn(form, "address")), textIn(form, "code"));
  return !!form;
}

/**
 * @param {string} address  It is stored only if it differs, so that a module installed anew can bring another.
 * @param {string} code
 */
async function store(address, code) {
  const isElsewhere = address !== game.settings.get("oslona", "address");
  if (isElsewhere) await game.settings.set("oslona", "address", address);
  await game.settings.set("oslona", "code", code);
  if (code) await game.settings.set("oslona", "token", "");
  // A request that is waiting keeps its digits, and one that has ended is made again.
  if (isElsewhere || pairingRequest.stage !== "waiting") withdrawRequest();
}

/**
 * People type a port alone, leave out the scheme, or paste the review page's address.
 * @param {string} typed
 */
function socketAddress(typed) {
  if (!typed) return DEFAULT_ADDRESS;
  if (/^\d+$/.test(typed)) return `ws://127.0.0.1:${typed}`;
  const address = typed.includes("://") ? typed.replace(/^http/i, "ws") : `ws://${typed}`;
  return address.replace(/\/(review)?\/?#.*$/, "");
}
