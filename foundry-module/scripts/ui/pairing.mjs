/** The dialog that takes the pairing code, and says why the bridge cannot be reached. */

import { connect, connection } from "../client/connection.mjs";
import { likelyCause } from "../client/diagnosis.mjs";
import { guarded } from "../shared/guard.mjs";
import { DEFAULT_ADDRESS } from "../shared/settings.mjs";
import { notify, t } from "../shared/words.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field } from "./dom.mjs";

const STATE_ID = "oslona-pairing-state";

let isOpen = false;

/** Ask a GM for the code once in each browser. A co-GM without a bridge is not asked again. */
export async function greet() {
  if (!game.user.isGM || game.settings.get("oslona", "code") || game.settings.get("oslona", "greeted")) return;
  await game.settings.set("oslona", "greeted", true);
  await showPairing();
}

/** Stays until the bridge is connected or the GM closes it. */
export async function showPairing() {
  if (isOpen) return;
  isOpen = true;
  followConnection();
  try {
    while (await askForCode()) {
      await connect();
      if (connection.welcome) return notify("info", "Notice.connected");
      if (connection.failure === "unpaired") return;
    }
  } finally {
    isOpen = false;
  }
}

/** Returns the line that says whether the bridge is connected, and why not. */
async function stateLine() {
  const cause = await likelyCause();
  const words = connection.welcome
    ? t("Pairing.connected", { version: connection.welcome.version })
    : t(cause ? `Cause.${cause}` : "Pairing.connecting", { address: game.settings.get("oslona", "address") });
  const hasFailed = !connection.welcome && !!cause && cause !== "unpaired";
  return element("p", { id: STATE_ID, class: "oslona-state", "data-failed": hasFailed }, words);
}

/** The connection is tried again and again while the dialog is open, and may succeed at any time. */
async function followConnection() {
  while (isOpen) {
    await connection.changed.next();
    guarded(async () => {
      const line = await stateLine();
      document.getElementById(STATE_ID)?.replaceWith(line);
    });
  }
}

async function askForCode() {
  const address = game.settings.get("oslona", "address");
  const code = game.settings.get("oslona", "code");
  const form = await showForm(
    "Pairing.title",
    "Pairing.submit",
    await stateLine(),
    field(
      t("Pairing.code"),
      element("input", {
        type: "text",
        name: "code",
        value: code,
        placeholder: "XXXX-XXXX-XXXX",
        autocomplete: "off",
        autofocus: true,
      }),
      t("Pairing.codeHint"),
    ),
    field(
      t("Pairing.address"),
      element("input", { type: "text", name: "address", value: address }),
      t("Pairing.addressHint"),
    ),
  );
  if (!form) return false;
  await game.settings.set("oslona", "address", socketAddress(textIn(form, "address")));
  await game.settings.set("oslona", "code", textIn(form, "code"));
  return true;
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
