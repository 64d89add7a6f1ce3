/** The panel that makes, lists and restores backups. */

import { button, fill, html, keepingFocus } from "../dom.mjs";
import { Failure } from "../failures.mjs";
import { download } from "../files.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { notify } from "../notices.mjs";
import { t } from "../portable/words.mjs";

/** @import {Backup, RestoredBackup} from "../protocol.mjs" */

/** The name of the last damaged log that the reader has been told of is kept under this key. */
const TOLD_DAMAGED = "oslona.damaged";

export class Backups {
  /** @type {HTMLInputElement} */
  #chooser = html("input", {
    type: "file",
    accept: ".zip,.sqlite3",
    hidden: true,
    change: () => this.#restoreChosen(),
  });
  #outcome = html("p", { role: "status" });
  #progress = html("progress", { hidden: true, "aria-label": t("backups.title") });
  #list = html("ul");
  #folder = html("p", { class: "hint" });
  #controls = html(
    "fieldset",
    {},
    html(
      "div",
      { class: "row" },
      button(t("backups.make"), () => this.#make()),
      button(t("backups.from_file"), () => this.#chooser.click()),
      this.#chooser,
    ),
    this.#outcome,
    this.#progress,
    this.#list,
  );
  element = html(
    "section",
    { class: "backups", drop: event => this.#restoreDropped(event) },
    html("h2", {}, t("backups.title")),
    html("p", {}, t("backups.about")),
    this.#controls,
    this.#folder,
  );

  constructor() {
    link.on("open", tellOfDamage);
  }

  async refresh() {
    const { folder, backups } = await link.call("backups", {});
    keepingFocus(this.#list, () => fill(this.#list, ...backups.map(backup => this.#row(backup))));
    fill(this.#folder, backups.length ? t("backups.kept_in", { folder }) : t("backups.none"));
  }

  /** @param {Backup} backup */
  #row(backup) {
    const { name, size, manifest } = backup;
    const title = manifest
      ? new Date(manifest.time).toLocaleString(language, { dateStyle: "long", timeStyle: "medium" })
      : name;
    const megabytes = Math.max(0.1, Math.round((size / 2 ** 20) * 10) / 10);
    /** @type {(action: string, click: () => unknown, attributes?: Record<string, string | boolean>) => HTMLElement} */
    const action = (action, click, attributes) => {
      const label = t(`backups.${action}`);
      return button(label, click, {
        "aria-label": `${label}: ${title}`,
        "data-key": `${action} ${name}`,
        ...attributes,
      });
    };
    return html(
      "li",
      {},
      html(
        "div",
        { title: name },
        title,
        manifest &&
          manifest.occasion !== "request" &&
          html("span", { class: "mark" }, t(`backups.before_${manifest.occasion}`)),
        html("small", {}, manifest ? contentsOf(manifest, megabytes) : t("backups.unreadable")),
      ),
      html(
        "div",
        { class: "row" },
        action("download", () => this.#download(name)),
        action(
          "restore",
          () =>
            confirm(t("backups.restore_sure", { name: title })) &&
            this.#restore(() => link.call("backup.restore", { name })),
        ),
        action("delete", () => confirm(t("backups.delete_sure", { name: title })) && this.#delete(name), {
          class: "danger",
        }),
      ),
    );
  }

  #make() {
    return this.#work("backups.making", async () => {
      await link.call("backup.make", {});
      return t("backups.made");
    });
  }

  /** @param {string} name */
  #download(name) {
    return this.#work("backups.downloading", async () =>
      download(name, await link.call("backup.download", { name }, { onProgress: this.#advance })),
    );
  }

  /** @param {string} name */
  #delete(name) {
    return this.#work("backups.deleting", async () => void (await link.call("backup.delete", { name })));
  }

  #restoreChosen() {
    const file = this.#chooser.files?.[0];
    // Choosing the same file again must count as a change.
    this.#chooser.value = "";
    return this.#restoreFile(file);
  }

  /** @param {DragEvent} event  Anywhere else on the page, a dropped file is opened as a scene. */
  #restoreDropped(event) {
    event.preventDefault();
    event.stopPropagation();
    return this.#controls.disabled || this.#restoreFile(event.dataTransfer?.files[0]);
  }

  /** @param {File | undefined} file */
  async #restoreFile(file) {
    if (!file || !confirm(t("backups.restore_sure", { name: file.name }))) return;
    await this.#restore(() => link.upload("backup.restore_file", file, { onProgress: this.#advance }));
  }

  /** @param {() => Promise<RestoredBackup | null>} restore */
  #restore(restore) {
    return this.#work("backups.restoring", async () => {
      const restored = await restore();
      return restored ? t("backups.restored", { count: restored.decisions }) : undefined;
    });
  }

  /** @param {number} done  Once all of a file has gone, there is no telling how long the bridge takes over it. */
  #advance = done => (done < 1 ? void (this.#progress.value = done) : this.#progress.removeAttribute("value"));

  /**
   * Does one thing at a time, and says beside the buttons how it ended.
   * @param {string} doing  The key of the words that are shown meanwhile.
   * @param {() => Promise<string | void>} work
   */
  async #work(doing, work) {
    const focused = document.activeElement;
    this.#say(t(doing));
    this.#progress.removeAttribute("value");
    [this.#controls.disabled, this.#progress.hidden] = [true, false];
    try {
      this.#say((await work()) ?? "");
    } catch (error) {
      this.#say(error instanceof Failure ? error.message : "", true);
      if (!(error instanceof Failure)) throw error;
    } finally {
      [this.#controls.disabled, this.#progress.hidden] = [false, true];
      if (focused instanceof HTMLElement) focused.focus();
    }
    if (link.isOpen) await this.refresh();
  }

  /** @param {string} text */
  #say(text, isProblem = false) {
    fill(this.#outcome, text);
    this.#outcome.classList.toggle("problem", isProblem);
  }
}

/** A GM who starts Oslona from the tray sees none of its messages, so the page tells of each rescue once. */
async function tellOfDamage() {
  const name = await link.call("log.damaged", {}).catch(() => null);
  if (!name || name === localStorage.getItem(TOLD_DAMAGED)) return;
  localStorage.setItem(TOLD_DAMAGED, name);
  notify(t("backups.rescued", { name }));
}

/**
 * @param {{decisions: number, drafts: number, pictures: number}} counts
 * @param {number} megabytes
 */
function contentsOf({ decisions, drafts, pictures }, megabytes) {
  return t("backups.contents", {
    decisions: t("count.decisions", { count: decisions }),
    drafts: t("count.drafts", { count: drafts }),
    pictures: t("count.pictures", { count: pictures }),
    megabytes,
  });
}
