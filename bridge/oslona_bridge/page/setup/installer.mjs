/** The part of the Set-up tab that finds Foundry and puts the module into it. */

import { download, field, folded, hint, section } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading, Task } from "../loading.mjs";
import { because } from "../notices.mjs";
import { button, html } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";

/** @import {FoundryState} from "../protocol.mjs" */

/** Foundry's folder and the module in it. That disk may be asleep, so nothing else waits for this. */
export const foundry = new Loading(() => link.call("setup.foundry", {}));
const installing = new Task();
let hasInstalled = false;

export function installerView() {
  const state = foundry.read(null);
  const { folder, chosen, module } = state ?? {};
  const isLost = Boolean(state && !folder);
  const status = state ? [folderLine(state), module && moduleLine(module)] : hint(t("setup.looking"));
  const primary = { id: "setup-install", class: "primary", "aria-disabled": installing.isBusy };
  const typed = {
    type: "text",
    name: "folder",
    spellcheck: "false",
    autocomplete: "off",
    required: true,
    value: chosen,
  };
  const form = html(
    "form",
    { class: "row", submit: chooseTyped },
    field(t("setup.folder"), html("input", typed)),
    html("button", {}, t("setup.use_folder")),
    chosen && button(t("setup.forget_folder"), () => choose("")),
  );
  const zip = button(t("setup.zip"), async () => download("oslona.zip", await link.call("setup.zip", {})));
  return section(
    t("setup.module"),
    html("div", { class: "lines", "aria-live": "polite" }, status),
    folder && !module?.is_current && button(t(module ? "setup.update" : "setup.install"), install, primary),
    folded(t("setup.elsewhere"), form, isLost),
    folded(t("setup.hosted"), [hint(t("setup.hosted_hint")), zip], isLost),
  );
}

/** @param {FoundryState} state */
function folderLine({ folder, problem }) {
  if (folder) return html("p", {}, t("setup.found", { folder }));
  if (!problem || problem.code === "foundry_not_found") return html("p", {}, t("setup.not_found"));
  return html("p", { class: "problem" }, because(inWords(problem)));
}

/** @param {NonNullable<FoundryState["module"]>} module */
function moduleLine({ is_current: isCurrent, version }) {
  if (!isCurrent) return html("p", {}, version ? t("setup.differs", { version }) : t("setup.damaged"));
  return html("p", { class: "good" }, t("setup.is_current"), hasInstalled && ` ${t("setup.restart")}`);
}

async function install() {
  if (installing.isBusy) return;
  await installing.run(() => link.call("setup.install", {}));
  hasInstalled = true;
  foundry.outdate();
}

/** @param {SubmitEvent & {target: HTMLFormElement}} event */
function chooseTyped(event) {
  event.preventDefault();
  return choose(event.target.folder.value);
}

/** @param {string} folder */
async function choose(folder) {
  await link.call("setup.choose_folder", { folder });
  hasInstalled = false;
  foundry.outdate();
}
