/** The panel beside the map while a GM finds and draws cover. It is built once, and `update` keeps it true. */

import { TOOLS } from "../finding/tools.mjs";
import { storeysOf } from "../pictures/storeys.mjs";
import { t } from "../portable/words.mjs";
import { button, element, select } from "./dom.mjs";
import { presetOptions } from "./sheets.mjs";

/** @import { Tool, Tools } from "../finding/tools.mjs" */
/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { Child } from "../portable/views.mjs" */
/** @typedef {{element: HTMLElement, update: () => void}} Part */

/**
 * @param {Tools} tools
 * @param {{close: () => void, turnTo: (storey: Storey) => void}} actions
 * @returns {Part}
 */
export function findingPanel(tools, { close, turnTo }) {
  const parts = [searchPart(tools), consentPart(tools), proposalsPart(tools), toolsPart(tools), selectionPart(tools)];
  const footer = footerPart(tools, close);
  const header = element("header", {}, element("strong", {}, t("Finding.title")), storeyChoice(tools, turnTo));
  const panel = element(
    "section",
    { id: "oslona-finding", "aria-label": t("Finding.title") },
    header,
    ...[...parts, footer].map(part => part.element),
  );
  dragBy(header, panel);
  return { element: panel, update: () => [...parts, footer].forEach(part => part.update()) };
}

/**
 * Foundry 14 has its own control for the viewed Level, so only the storeys of the Levels module are offered.
 * @param {Tools} tools
 * @param {(storey: Storey) => void} turnTo
 */
function storeyChoice({ survey: { storey } }, turnTo) {
  const storeys = storeysOf(storey.scene);
  if (!storey.isBand) return storeys.length > 1 && storey.name;
  const options = storeys.map(({ key, name, elevation }) => [key, name || t("Finding.storeyAt", { elevation })]);
  const change = (/** @type {{target: HTMLSelectElement}} */ event) => turnTo(storeys[event.target.selectedIndex]);
  return select({ "aria-label": t("Finding.storey"), change }, options, storey.key);
}

/** @type {(tools: Tools) => Part} */
function searchPart({ survey }) {
  const find = button(t("Outlining.find"), () => survey.find());
  const [words, bar] = [element("p", {}), element("progress", {})];
  const busy = group(
    words,
    row(
      bar,
      button(t("Outlining.cancel"), () => survey.cancel()),
    ),
  );
  const message = element("p", { class: "oslona-state", role: "status" });
  return {
    element: group(find, busy, message),
    update() {
      const [task] = survey.tasks;
      const { offered, heldBack } = survey.review;
      find.hidden = !!task;
      find.classList.toggle("oslona-main", !offered.length && !heldBack.length);
      busy.hidden = !task || !!survey.consent;
      if (task) say(words, t(`Outlining.busy.${task.isDownloading ? "download" : task.purpose}`));
      // An empty bar would look stuck, so it sweeps to and fro until some of the work is done.
      if (task?.share) bar.value = task.share;
      else bar.removeAttribute("value");
      say(message, survey.message);
    },
  };
}

/** @type {(tools: Tools) => Part} */
function consentPart({ survey }) {
  const words = element("p", {});
  const agree = main(button("", () => survey.consent?.give(true)));
  const box = group(
    words,
    row(
      agree,
      button(t("Outlining.consent.decline"), () => survey.consent?.give(false)),
    ),
  );
  return {
    element: box,
    update() {
      box.hidden = !survey.consent;
      if (!survey.consent) return;
      const { download_bytes: bytes, source } = survey.consent.model;
      const megabytes = Math.round(bytes / 1e6);
      say(words, t("Outlining.consent.text", { megabytes, source }));
      say(agree, t("Outlining.consent.agree", { megabytes }));
    },
  };
}

/** @type {(tools: Tools) => Part} */
function proposalsPart(tools) {
  const { review } = tools.survey;
  const [count, least, held] = [element("p", { class: "oslona-proposed" }), element("span", {}), hint()];
  const input = () => (review.threshold = slider.valueAsNumber / 100);
  const slider = element("input", { type: "range", min: 0, max: 100, input });
  const acceptAll = main(button("", () => review.acceptAll()));
  const step = button(t("Finding.oneByOne"), () => tools.startStepping());
  const rejectAll = button(t("Outlining.rejectAll"), () => review.rejectAll());
  const box = group(count, element("label", {}, least, slider), held, acceptAll, row(step, rejectAll));
  return {
    element: box,
    update() {
      const [offered, heldBack] = [review.offered.length, review.heldBack.length];
      box.hidden = !offered && !heldBack;
      slider.valueAsNumber = Math.round(100 * review.threshold);
      say(count, t("Outlining.offered", { count: offered }));
      say(least, t("Outlining.threshold", { percent: slider.value }));
      say(held, heldBack ? t("Outlining.heldBack", { count: heldBack }) : "");
      say(acceptAll, t("Outlining.acceptAll", { count: offered }));
      acceptAll.disabled = step.disabled = !offered;
    },
  };
}

/** @type {(tools: Tools) => Part} */
function toolsPart(tools) {
  // Only the canvas has walls to draw, so the words for a line are the module's own.
  const wordsOf = (/** @type {string} */ kind, /** @type {Tool} */ tool) =>
    t(`${tool === "line" ? "Finding" : "Outlining"}.${kind}.${tool}`);
  const names = /** @type {Tool[]} */ (Object.keys(TOOLS));
  const buttons = names.map(tool => button(wordsOf("tool", tool), () => tools.choose(tool)));
  const advice = hint();
  return {
    element: group(element("div", { class: "oslona-tools" }, ...buttons), advice),
    update() {
      names.forEach((tool, index) => buttons[index].setAttribute("aria-pressed", String(tool === tools.chosen)));
      say(advice, tools.isStepping ? t("Finding.stepping") : wordsOf("hint", tools.chosen));
    },
  };
}

/** @type {(tools: Tools) => Part} */
function selectionPart(tools) {
  const { survey } = tools;
  const count = element("p", {});
  const change = () => {
    tools.setPreset(presets.value);
    presets.blur();
  };
  const presets = select({ change }, [["", t("Outlining.mixed")], ...presetOptions()], "");
  presets.options[0].hidden = true;
  const accept = main(button(t("Outlining.accept"), () => tools.confirm()));
  const reject = button("", () => tools.discard());
  const cycle = button("", () => tools.cycle(1));
  const twins = button(t("Outlining.othersLike"), () => survey.findOthersLike(survey.selection[0]));
  const actions = group(row(accept, reject), row(cycle, twins));
  const box = group(count, element("label", { class: "oslona-row" }, t("Outlining.preset"), presets), actions);
  return {
    element: box,
    update() {
      const { selection } = survey;
      const only = selection.length === 1 ? selection[0] : undefined;
      const kinds = new Set(tools.draws ? [tools.preset] : selection.map(({ preset }) => preset));
      box.hidden = !kinds.size;
      actions.hidden = !selection.length;
      say(count, selection.length ? t("Outlining.selected", { count: selection.length }) : "");
      if (document.activeElement !== presets) presets.value = kinds.size === 1 ? [...kinds][0] : "";
      accept.hidden = !selection.some(({ state }) => state === "proposed");
      say(reject, t(selection.some(({ state }) => state === "accepted") ? "Outlining.remove" : "Outlining.reject"));
      const { choices = [], outline = [] } = only ?? {};
      const place = { number: choices.indexOf(outline) + 1, count: choices.length };
      say(cycle, choices.length > 1 ? t("Outlining.cycle", place) : "");
      twins.hidden = outline.length < 3;
    },
  };
}

/** @type {(tools: Tools, close: () => void) => Part} */
function footerPart(tools, close) {
  const { review } = tools.survey;
  const count = element("p", { class: "oslona-accepted" });
  const undo = button(t("Outlining.undo"), () => tools.undo());
  return {
    element: group(count, row(undo, button(t("Finding.done"), close))),
    update() {
      say(count, t("Outlining.accepted", { count: review.accepted.length }));
      undo.disabled = !review.canUndo;
    },
  };
}

/**
 * Lets the GM move the panel off the part of the map that they are working on.
 * @param {HTMLElement} handle
 * @param {HTMLElement} panel
 */
function dragBy(handle, panel) {
  handle.onpointerdown = start => {
    if (start.target instanceof HTMLSelectElement) return;
    const { left, top } = panel.getBoundingClientRect();
    handle.setPointerCapture(start.pointerId);
    handle.onpointermove = ({ clientX, clientY }) => {
      const x = Math.min(left + clientX - start.clientX, window.innerWidth - panel.offsetWidth);
      const y = Math.min(top + clientY - start.clientY, window.innerHeight - handle.offsetHeight);
      panel.style.inset = `${Math.max(0, y)}px auto auto ${Math.max(0, x)}px`;
    };
  };
  handle.onlostpointercapture = () => (handle.onpointermove = null);
}

/**
 * Gives an element its words, and hides it if there are none.
 * @param {HTMLElement} target
 * @param {string} words
 */
function say(target, words) {
  if (target.textContent !== words) target.textContent = words;
  target.hidden = !words;
}

const group = (/** @type {Child[]} */ ...children) => element("div", { class: "oslona-group" }, ...children);
const row = (/** @type {Child[]} */ ...children) => element("div", { class: "oslona-row" }, ...children);
const hint = () => element("p", { class: "oslona-hint" });
const main = (/** @type {HTMLButtonElement} */ made) => Object.assign(made, { className: "oslona-main" });
