/** The part of the Set-up tab that makes, lists and restores backups. */

import { download, fileButton, hint } from "../controls.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading, Task } from "../loading.mjs";
import { Failure, notify } from "../notices.mjs";
import { button, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";

/** @import {Watcher} from "../portable/rpc.mjs" */
/** @import {Backup, RestoredBackup} from "../protocol.mjs" */

/** The name of the last damaged log that the reader has been told of is kept under this key. */
const TOLD_DAMAGED = "oslona.damaged";

export const backups = new Loading(() => link.call("backups", {}), ["replaced"]);
const task = new Task();
/** What is being done, or how the last thing ended. */
let status = { text: "", isProblem: false };

// A GM who starts Oslona from the tray sees none of its messages, so the page tells of each rescue once.
link.on("open", async () => {
  const name = await link.call("log.damaged", {}).catch(() => null);
  if (!name || name === localStorage.getItem(TOLD_DAMAGED)) return;
  localStorage.setItem(TOLD_DAMAGED, name);
  notify(t("backups.rescued", { name }));
});

export function backupsView() {
  const listed = backups.read(null);
  // Once all of a file has gone, there is no telling how long the bridge takes over it.
  const bar = html("progress", { value: task.progress !== 1 && task.progress, "aria-label": t("backups.title") });
  const make = button(t("backups.make"), makeBackup, { "aria-disabled": task.isBusy });
  const choose = fileButton(t("backups.from_file"), restoreFile, { accept: ".zip,.sqlite3", disabled: task.isBusy });
  return html(
    "section",
    { class: "backups", drop: restoreDropped },
    html("h2", {}, t("backups.title")),
    html("p", {}, t("backups.about")),
    html("div", { class: "row" }, make, choose),
    html("p", { role: "status", class: status.isProblem && "problem" }, status.text, task.isBusy && bar),
    html("ul", {}, listed?.backups.map(backupRow)),
    listed && hint(listed.backups.length ? t("backups.kept_in", { folder: listed.folder }) : t("backups.none")),
  );
}

/** @param {Backup} backup */
function backupRow({ name, size, manifest }) {
  const title = manifest
    ? new Date(manifest.time).toLocaleString(language, { dateStyle: "long", timeStyle: "medium" })
    : name;
  const actions = {
    download: () =>
      work("downloading", async watcher => download(name, await link.call("backup.download", { name }, watcher))),
    restore: () => restore(title, () => link.call("backup.restore", { name })),
    delete: () =>
      work(
        "deleting",
        async () => void (await link.call("backup.delete", { name })),
        t("backups.delete_sure", { name: title }),
      ),
  };
  const buttons = Object.entries(actions).map(([action, click]) => {
    const label = t(`backups.${action}`);
    return button(label, click, {
      class: action === "delete" && "danger",
      "aria-label": `${label}: ${title}`,
      "aria-disabled": task.isBusy,
    });
  });
  const occasion = manifest && manifest.occasion !== "request" && t(`backups.before_${manifest.occasion}`);
  const contents = html("small", {}, manifest ? contentsOf(manifest, size) : t("backups.unreadable"));
  const about = html("div", { title: name }, title, occasion && html("span", { class: "mark" }, occasion), contents);
  return html("li", { "data-key": name }, about, html("div", { class: "row" }, buttons));
}

/**
 * @param {{decisions: number, drafts: number, pictures: number}} counts
 * @param {number} bytes
 */
function contentsOf({ decisions, drafts, pictures }, bytes) {
  return t("backups.contents", {
    decisions: t("count.decisions", { count: decisions }),
    drafts: t("count.drafts", { count: drafts }),
    pictures: t("count.pictures", { count: pictures }),
    megabytes: Math.max(0.1, Math.round((bytes / 2 ** 20) * 10) / 10),
  });
}

function makeBackup() {
  return work("making", () => link.call("backup.make", {}).then(() => t("backups.made")));
}

/** @param {DragEvent} event  Anywhere else on the page, a dropped file is opened as a scene. */
function restoreDropped(event) {
  event.preventDefault();
  event.stopPropagation();
  return restoreFile([...(event.dataTransfer?.files ?? [])]);
}

/** @param {File[]} files */
function restoreFile([file, another]) {
  if (another) return notify(t("backups.one_file"), true);
  return file && restore(file.name, watcher => link.upload("backup.restore_file", file, watcher));
}

/**
 * @param {string} name
 * @param {(watcher: Watcher) => Promise<RestoredBackup | null>} call
 */
function restore(name, call) {
  const restored = async (/** @type {Watcher} */ watcher) =>
    t("backups.restored", { count: (await call(watcher))?.decisions ?? 0 });
  return work("restoring", restored, t("backups.restore_sure", { name }));
}

/**
 * Does one thing at a time, and says beside the buttons how it ended.
 * @param {"making" | "downloading" | "restoring" | "deleting"} doing
 * @param {(watcher: Watcher) => Promise<string | void>} start
 * @param {string} [question]  The GM must agree to this first.
 */
async function work(doing, start, question) {
  if (task.isBusy || (question && !confirm(question))) return;
  status = { text: t(`backups.${doing}`), isProblem: false };
  try {
    status.text = (await task.run(start)) ?? "";
  } catch (error) {
    status = { text: error instanceof Failure ? error.message : "", isProblem: true };
    if (!(error instanceof Failure)) throw error;
  }
  backups.outdate();
}
