/** The GM's drafts: whether the open one is saved, and the list from which one is opened or discarded. */

import { button, fill, html } from "../dom.mjs";
import { download } from "../files.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { inWords, t } from "../portable/words.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {DraftStatus, ListedDraft} from "../protocol.mjs" */

const MOMENT = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

export class BenchDrafts {
  list = html("section", { class: "drafts" });
  button = button(t("drafts.title"), () => this.#openDialog());
  dialog = html("dialog", { class: "drafts-dialog", "aria-label": t("drafts.title") });
  /** It says that the work is saved. */
  saved = html("span", { class: "saved" });
  /** It says why the work is not saved. */
  problem = html("p", { class: "unsaved", role: "alert" });
  /** @type {DraftStatus | undefined} That of the open scene. */
  status;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  /** @param {DraftStatus} [status] */
  follow(status) {
    this.status = status;
    fill(
      this.saved,
      status?.is_stored && !status.problem && t(this.bench.sources.demo ? "drafts.saved_in_demo" : "drafts.saved"),
    );
    fill(this.problem, status?.problem && t("drafts.not_saved", { cause: inWords(status.problem) }));
  }

  /** Lists the drafts again, if the list is in view. */
  async refresh() {
    if (this.bench.map && !this.dialog.open) return;
    const drafts = await link.call("drafts", {});
    const rows = drafts.map(draft => this.#row(draft));
    const none = this.dialog.open && html("p", {}, t("drafts.none"));
    fill(this.list, ...(rows.length ? [html("h2", {}, t("drafts.yours")), html("ul", {}, ...rows)] : [none]));
  }

  async #openDialog() {
    const actions = html(
      "div",
      { class: "row actions" },
      button(t("drafts.save_file"), () => this.#saveFile()),
      button(t("drafts.close"), () => this.dialog.close(), { class: "primary", autofocus: true }),
    );
    fill(this.list);
    fill(
      this.dialog,
      this.list,
      html("p", { class: "hint" }, t(this.bench.sources.demo ? "drafts.about_demo" : "drafts.about")),
      actions,
    );
    this.dialog.showModal();
    await this.refresh();
  }

  /** @param {ListedDraft} draft */
  #row(draft) {
    const { key, origin, saved_at: savedAt, changes, problem } = draft;
    const name = problem ? t("drafts.unreadable") : draft.name || t("drafts.unnamed");
    const open = button("", () => this.#open(key), { class: "name", disabled: Boolean(problem) });
    const from = origin && t(`drafts.from.${origin.source}`, { title: origin.title });
    const facts = problem
      ? inWords(problem)
      : [from, t("drafts.changes", { count: changes }), MOMENT.format(savedAt)].join(" · ");
    fill(open, html("strong", {}, name), html("small", {}, facts));
    const discard = button(t("drafts.discard"), () => this.#discard(key, name), { class: "danger" });
    return html("li", { "aria-current": key === this.status?.key }, open, discard);
  }

  /** @param {string} key */
  async #open(key) {
    this.dialog.close();
    await this.bench.sources.open({ source: "draft", draft: key });
  }

  /**
   * @param {string} key
   * @param {string} name
   */
  async #discard(key, name) {
    if (!confirm(t("drafts.discard_sure", { name }))) return;
    await link.call("drafts.discard", { key }).catch(error => {
      // The dialog would hide the notice of what went wrong.
      this.dialog.close();
      throw error;
    });
    await this.refresh();
  }

  async #saveFile() {
    this.dialog.close();
    const scene = await link.call("scene.save", {});
    download(`${this.bench.map?.drawing.name || "scene"}-prepared.json`, scene);
  }
}
