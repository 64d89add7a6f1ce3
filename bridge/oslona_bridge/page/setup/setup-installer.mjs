/** The part of the Set-up tab that finds Foundry and puts the module into it. */

import { button, field, fill, html } from "../dom.mjs";
import { download } from "../files.mjs";
import { link } from "../link.mjs";
import { inWords, t } from "../portable/words.mjs";

/** @import {FoundryState} from "../protocol.mjs" */

export class Installer {
  #status = html("div", { class: "lines", "aria-live": "polite" }, html("p", { class: "hint" }, t("setup.looking")));
  #install = button("", () => this.#installModule(), { id: "setup-install", class: "primary", hidden: true });
  #folder = html("input", { type: "text", name: "folder", spellcheck: "false", autocomplete: "off", required: true });
  #forget = button(t("setup.forget_folder"), () => this.#choose(""), { hidden: true });
  #elsewhere = html(
    "details",
    {},
    html("summary", {}, t("setup.elsewhere")),
    html(
      "form",
      { class: "row", submit: event => (event.preventDefault(), this.#choose(this.#folder.value)) },
      field(t("setup.folder"), this.#folder),
      html("button", {}, t("setup.use_folder")),
      this.#forget,
    ),
  );
  #hosted = html(
    "details",
    {},
    html("summary", {}, t("setup.hosted")),
    html("p", { class: "hint" }, t("setup.hosted_hint")),
    button(t("setup.zip"), downloadZip),
  );
  /** @type {FoundryState | undefined} */
  #shown;
  #hasInstalled = false;
  #onChange;

  element = html(
    "section",
    {},
    html("h2", {}, t("setup.module")),
    this.#status,
    this.#install,
    this.#elsewhere,
    this.#hosted,
  );

  /** @param {() => void} onChange  It is called whenever the bridge has looked at Foundry's folder. */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Whether Foundry has a copy of the module that is not the one that this bridge carries. */
  get needsUpdate() {
    return this.#shown?.module?.is_current === false;
  }

  async refresh() {
    this.#show(await link.call("setup.foundry", {}));
  }

  async #installModule() {
    this.#install.disabled = true;
    try {
      const state = await link.call("setup.install", {});
      this.#hasInstalled = true;
      this.#show(state);
    } finally {
      this.#install.disabled = false;
    }
  }

  /** @param {string} folder */
  async #choose(folder) {
    const state = await link.call("setup.choose_folder", { folder });
    this.#hasInstalled = false;
    this.#show(state);
  }

  /** @param {FoundryState} state */
  #show(state) {
    const { folder, chosen, module } = state;
    fill(
      this.#status,
      folder ? html("p", {}, t("setup.found", { folder })) : whyNotFound(state),
      this.#moduleLine(module),
    );
    this.#install.hidden = !folder || !!module?.is_current;
    fill(this.#install, t(module ? "setup.update" : "setup.install"));
    this.#forget.hidden = !chosen;
    // What the GM has typed or unfolded stays as it is, unless the bridge has news.
    if (chosen !== (this.#shown?.chosen ?? null)) this.#folder.value = chosen ?? "";
    if (folder !== this.#shown?.folder) this.#elsewhere.open = this.#hosted.open = !folder;
    this.#shown = state;
    this.#onChange();
  }

  /** @param {FoundryState["module"]} module */
  #moduleLine(module) {
    if (!module) return null;
    if (!module.is_current)
      return html("p", {}, module.version ? t("setup.differs", { version: module.version }) : t("setup.damaged"));
    return html("p", { class: "good" }, t("setup.is_current"), this.#hasInstalled && ` ${t("setup.restart")}`);
  }
}

/** @param {FoundryState} state */
function whyNotFound({ problem }) {
  if (!problem || problem.code === "foundry_not_found") return html("p", {}, t("setup.not_found"));
  return html("p", { class: "problem" }, t("failure", { cause: inWords(problem) }));
}

async function downloadZip() {
  download("oslona.zip", await link.call("setup.zip", {}));
}
