/** The GM's drafts: whether the open one is saved, and the list from which one is opened or discarded. */

import { download, hint } from "../controls.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { button, html } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";
import { dialog } from "./fields.mjs";
import { on, scene } from "./open-scene.mjs";
import { open } from "./sources.mjs";

/** @import {ListedDraft} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

const MOMENT = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });

const drafts = new Loading(() => link.call("drafts", {}), ["replaced", "scene.outdated"]);
let isDialogOpen = false;

/** @param {boolean} isOpen */
function showDialog(isOpen) {
  isDialogOpen = isOpen;
  drafts.forget();
}

/** @param {OpenScene} scene */
export const savedNote = ({ draft }) =>
  draft.is_stored &&
  !draft.problem &&
  html("span", { class: "saved" }, t(link.welcome?.demo ? "drafts.saved_in_demo" : "drafts.saved"));

/** @param {OpenScene} scene */
export const unsavedWarning = ({ draft: { problem } }) =>
  problem && html("p", { class: "unsaved", role: "alert" }, t("drafts.not_saved", { cause: inWords(problem) }));

export const listButton = () => button(t("drafts.title"), () => showDialog(true));

export function list() {
  const rows = drafts.read(null)?.map(row);
  const none = rows && isDialogOpen && html("p", {}, t("drafts.none"));
  return html(
    "section",
    { class: "drafts" },
    rows?.length ? [html("h2", {}, t("drafts.yours")), html("ul", {}, rows)] : none,
  );
}

/** @param {OpenScene} scene */
export function listDialog({ drawing }) {
  async function saveFile() {
    showDialog(false);
    download(`${drawing.name || "scene"}-prepared.json`, await link.call("scene.save", {}));
  }
  const close = () => showDialog(false);
  const content = isDialogOpen && [
    list(),
    hint(t(link.welcome?.demo ? "drafts.about_demo" : "drafts.about")),
    html(
      "div",
      { class: "row actions" },
      button(t("drafts.save_file"), saveFile),
      button(t("drafts.close"), close, { class: "primary", autofocus: true }),
    ),
  ];
  return dialog(t("drafts.title"), close, content);
}

/** @param {ListedDraft} draft */
function row({ key, name: ownName, origin, saved_at: savedAt, changes, problem }) {
  const name = problem ? t("drafts.unreadable") : ownName || t("drafts.unnamed");
  const from = origin && t(`drafts.from.${origin.source}`, { title: origin.title });
  const facts = problem
    ? inWords(problem)
    : [from, t("drafts.changes", { count: changes }), MOMENT.format(savedAt)].join(" · ");
  function choose() {
    isDialogOpen = false;
    return open({ source: "draft", draft: key });
  }
  return html(
    "li",
    { "data-key": key, "aria-current": key === scene?.draft.key },
    button([html("strong", {}, name), html("small", {}, facts)], choose, { class: "name", disabled: Boolean(problem) }),
    button(t("drafts.discard"), () => discard(key, name), { class: "danger" }),
  );
}

/** @type {(key: string, name: string) => Promise<void>} */
async function discard(key, name) {
  if (!confirm(t("drafts.discard_sure", { name }))) return;
  await link.call("drafts.discard", { key }).catch(error => {
    // The dialog would hide the notice of what went wrong.
    showDialog(false);
    throw error;
  });
}

on("left", () => showDialog(false));
addEventListener("focus", () => drafts.outdate());
