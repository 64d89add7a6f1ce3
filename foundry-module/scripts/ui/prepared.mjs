/** The window that imports prepared cover from a file, and lists what can be undone. It needs no bridge. */

import { history } from "../changes/history.mjs";
import { PreparationError, readPreparation } from "../changes/preparations.mjs";
import { degreeName } from "../portable/terms.mjs";
import { t } from "../portable/words.mjs";
import { showWindow } from "./dialogs.mjs";
import { button, element, field } from "./dom.mjs";
import { previewSending, previewUndoing } from "./preview.mjs";

/** @import { HistoryEntry } from "../changes/history.mjs" */

export function showPrepared() {
  return showWindow("Import.title", "Close", close => {
    const rows = history()
      .filter(entry => !entry.deed)
      .toReversed()
      .flatMap(entry => historyRow(entry, close) ?? []);
    const past = rows.length ? element("ul", { class: "oslona-history" }, ...rows) : element("p", {}, t("Import.none"));
    return element(
      "div",
      { class: "oslona-window" },
      ...filePart(close),
      element("strong", {}, t("Import.past")),
      past,
    );
  });
}

/** @param {() => void} close */
function filePart(close) {
  const problem = element("p", { class: "oslona-state", "data-failed": true, role: "alert", hidden: true });
  const open = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    try {
      const preparation = await readPreparation(file);
      close();
      await previewSending(preparation);
    } catch (error) {
      if (!(error instanceof PreparationError)) throw error;
      Object.assign(problem, { textContent: `${file.name}: ${error.message}`, hidden: false });
      // A browser reports no change if the same file is chosen again.
      input.value = "";
    }
  };
  const input = element("input", { type: "file", accept: ".json", change: open });
  return [field(t("Import.file"), input, t("Import.fileHint")), problem];
}

/**
 * @param {HistoryEntry} entry
 * @param {() => void} close
 */
function historyRow(entry, close) {
  const scene = game.scenes.get(entry.scene);
  if (!scene) return undefined;
  const time = new Date(entry.time).toLocaleString(game.i18n.lang, { dateStyle: "medium", timeStyle: "short" });
  const what = entry.degree
    ? t("Import.lesson", { degree: degreeName(entry.degree).toLowerCase() })
    : t("Import.sending");
  const undo = () => {
    close();
    return previewUndoing(scene, entry);
  };
  const words = element("span", {}, `${scene.name}: ${what}`, element("small", {}, time));
  return element("li", {}, words, button(t("Import.undo"), undo));
}
