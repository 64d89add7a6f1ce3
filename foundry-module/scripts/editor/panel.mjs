/** The editor's panel, drawn from its state: the tools, the searches, the proposals and what is selected. */

import { PRESETS } from "../portable/presets.mjs";
import { degreeOptions, presetName } from "../portable/terms.mjs";
import { button, html, memoised, select, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { nameOf, surenessOf } from "./figures.mjs";
import { TOOLS } from "./gestures.mjs";
import { degreeOf } from "./items.mjs";

/** @import { Attributes, Child, View } from "../portable/views.mjs" */
/** @import { Fields } from "./changes.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Item } from "./items.mjs" */

/**
 * @typedef {object} Field  Something that the GM can set. Its label is under `Outlining.field`.
 * @property {(fields: Fields) => string} valueOf
 * @property {(value: string, fields: Fields) => Fields} set  Returns the fields that give an obstacle this value.
 * @property {() => string[][]} [options]  With none, it is text, which is asked of one selected item at a time.
 */

/** @type {Record<string, Field>} */
const FIELDS = {
  preset: {
    valueOf: ({ preset }) => preset ?? "object",
    // A degree that was set for another kind would win over this one's.
    set: (preset, fields) => (preset === fields.preset ? {} : { preset, cover: null }),
    options: () => Object.keys(PRESETS).map(id => [id, presetName(id)]),
  },
  cover: {
    valueOf: degreeOf,
    set: (cover, { preset }) => ({ cover: preset && cover === degreeOf({ preset }) ? null : cover }),
    options: degreeOptions,
  },
  name: { valueOf: ({ name }) => name ?? "", set: name => ({ name: name.trim() || null }) },
};

/** The list shows only this many of the surest proposals. The map shows them all. */
const MOST_ROWS = 200;
const MAIN = { class: "oslona-main" };

/**
 * @param {Editor} editor
 * @param {View | undefined} picture  The storey's, as an SVG image in canvas pixels.
 * @param {Child} lastButton  The way out of the editor.
 */
export function panelOf(editor, picture, lastButton) {
  const { items, searches, tool, isStepping, adapter } = editor;
  const tools = Object.keys(TOOLS).map(it =>
    action(editor, t(`Outlining.tool.${it}`), () => editor.choose(it), { "aria-pressed": it === tool }),
  );
  const hint = isStepping ? "stepping" : tool === "select" && editor.selection.length ? "selected" : tool;
  const steps = /** @type {const} */ (["undo", "redo"]).map(it => {
    const disabled = !adapter.steps()[it] && !items.isWriting;
    return action(editor, t(`Outlining.${it}`), () => editor.retrace(it), { disabled });
  });
  const finding = { ...(!items.proposals.length && MAIN), disabled: searches.isFinding };
  const find = action(editor, t("Outlining.find"), () => searches.find(), finding);
  // What comes and goes lies below the buttons that are pressed again and again.
  return html(
    "div",
    { class: "oslona-editor", "aria-busy": items.isWriting },
    part("steps", find, row(steps, lastButton)),
    part("tools", row(tools), line("hint", t(`Outlining.hint.${hint}`))),
    part("search", line("accepted", t("Outlining.accepted", { count: items.obstacles.length })), searchPart(editor)),
    items.proposals.length > 0 && part("proposals", proposalsPart(editor, picture)),
    (editor.draws || editor.selection.length > 0) && part("selection", selectionPart(editor)),
  );
}

/** @type {(editor: Editor) => Child[]} */
function searchPart(editor) {
  const { searches, message } = editor;
  const { question, tasks } = searches;
  const task = !question && tasks[0];
  const doing = task && t(`Outlining.busy.${task.purpose}`);
  const words = question && { megabytes: question.megabytes, source: question.source };
  return [
    question && [
      line("consent", t("Outlining.consent.text", words)),
      row(
        action(editor, t("Outlining.consent.agree", words), () => question.answer(true), MAIN),
        action(editor, t("Outlining.consent.decline"), () => question.answer(false)),
      ),
    ],
    task && [
      line("doing", doing),
      row(
        // An empty bar would look stuck, so it sweeps to and fro until some of the work is done.
        html("progress", { value: task.share || null, "aria-label": doing }),
        action(editor, t("Outlining.cancel"), () => searches.cancel()),
      ),
    ],
    html("p", { role: "status" }, message?.text),
    message?.retry && action(editor, t("Outlining.retry"), message.retry),
  ];
}

/** @type {(editor: Editor, picture: View | undefined) => Child[]} */
function proposalsPart(editor, picture) {
  const { offered, items, selection } = editor;
  const [count, heldBack] = [offered.length, items.proposals.length - offered.length];
  const percent = Math.round(100 * editor.threshold);
  const input = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    editor.threshold = target.valueAsNumber / 100;
    editor.changed();
  };
  return [
    line("proposed", t("Outlining.offered", { count })),
    html("label", {}, t("Outlining.threshold", { percent }), html("input", { type: "range", value: percent, input })),
    heldBack > 0 && line("hint", t("Outlining.heldBack", { count: heldBack })),
    action(editor, t("Outlining.acceptAll", { count }), () => editor.accept(offered), { ...MAIN, disabled: !count }),
    row(
      action(editor, t("Outlining.oneByOne"), () => editor.show(offered[0], true), { disabled: !count }),
      action(editor, t("Outlining.rejectAll"), () => editor.rejectAll()),
    ),
    listOf(editor, offered, selection, picture),
  ];
}

/**
 * A row is known by its place, so that the keyboard goes on to the next proposal after each decision.
 * @type {(editor: Editor, offered: Item[], selection: Item[], picture: View | undefined) => View}
 */
const listOf = memoised((editor, offered, selection, picture) => {
  const labelled = (/** @type {string} */ key) => ({ title: t(key), "aria-label": t(key) });
  const rows = offered.slice(0, MOST_ROWS).map(item => {
    const name = [thumbnailOf(item, picture), nameOf(item), html("small", {}, surenessOf(item))];
    return html(
      "li",
      { "aria-current": selection.includes(item) },
      action(editor, name, () => editor.show(item)),
      action(editor, "✓", () => editor.accept([item]), labelled("Outlining.accept")),
      action(editor, "✕", () => editor.reject([item]), labelled("Outlining.reject")),
    );
  });
  // Only the list may scroll. On a narrow page, `scrollIntoView` would pull the map from under the pointer.
  const afterDraw = (/** @type {Element} */ list) => {
    const row = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    if (!row || selection.length > 1) return;
    const least = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop);
  };
  return html("ol", { afterDraw }, rows);
});

/** @type {(item: Item, picture: View | undefined) => View} */
function thumbnailOf({ outline, box: { left, top, right, bottom } }, picture) {
  const side = 1.4 * Math.max(right - left, bottom - top);
  const viewBox = [(left + right - side) / 2, (top + bottom - side) / 2, side, side].join(" ");
  return svg("svg", { viewBox, "aria-hidden": true }, picture, svg("polygon", { points: outline.join(" ") }));
}

/** @type {(editor: Editor) => Child[]} */
function selectionPart(editor) {
  const { selection, corner, items, searches } = editor;
  const fields = Object.entries(FIELDS).map(([name, field]) => fieldOf(editor, name, field));
  if (!selection.length) return fields;
  const only = selection.length === 1 ? selection[0] : undefined;
  const { outlines, index } = only ? items.choicesOf(only) : { outlines: [], index: 0 };
  const removal = corner !== undefined ? "removeCorner" : selection.every(it => it.isProposal) ? "reject" : "remove";
  return [
    !only && line("selected", t("Outlining.selected", { count: selection.length })),
    fields,
    row(
      selection.some(it => it.isProposal) && action(editor, t("Outlining.accept"), () => editor.accept(), MAIN),
      action(editor, t(`Outlining.${removal}`), () => editor.remove()),
      selection.every(it => !it.isProposal) && action(editor, t("Outlining.duplicate"), () => editor.duplicate()),
      outlines.length > 1 &&
        action(editor, t("Outlining.cycle", { number: index + 1, count: outlines.length }), () => editor.cycle()),
      !!only?.fields.preset &&
        only.outline.length > 2 &&
        action(editor, t("Outlining.othersLike"), () => searches.findOthersLike(only)),
    ),
  ];
}

/** @type {(editor: Editor, name: string, field: Field) => Child} */
function fieldOf(editor, name, { valueOf, set, options }) {
  const { selection, drawnFields } = editor;
  if (!options && selection.length !== 1) return null;
  const values = new Set(editor.draws ? [valueOf(drawnFields)] : selection.map(item => valueOf(item.fields)));
  const [value] = values.size === 1 ? values : [""];
  const label = t(`Outlining.field.${name}`);
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const chosen = target.value;
    // The keys go back to the map once a text has been entered.
    if (!options) target.blur();
    editor.setFields(fields => set(chosen, fields), selection);
    editor.changed();
  };
  const attributes = { "aria-label": label, change };
  // An obstacle that a lesson made may be of no kind that can be chosen.
  const withCurrent = (/** @type {string[][]} */ all) =>
    all.some(([id]) => id === value) ? all : [[value, value ? presetName(value) : t("Outlining.mixed")], ...all];
  const control = options
    ? select(attributes, withCurrent(options()), value)
    : html("input", { ...attributes, "data-key": selection[0].id, type: "text", maxlength: 100, value });
  return html("label", { class: "oslona-field" }, label, control);
}

/**
 * After a click of the mouse the button gives up the focus, so that Enter goes to the outline.
 * @type {(editor: Editor, label: Child, run: () => unknown, attributes?: Attributes) => View}
 */
function action(editor, label, run, attributes) {
  const click = (/** @type {MouseEvent} */ { detail, currentTarget }) => {
    if (detail) /** @type {HTMLElement} */ (currentTarget).blur();
    run();
    editor.changed();
  };
  return button(label, click, attributes);
}

/** @type {(name: string, ...children: Child[]) => View} */
const part = (name, ...children) => html("div", { class: `oslona-part oslona-${name}` }, children);
/** @type {(name: string, text: Child) => View} */
const line = (name, text) => html("p", { class: `oslona-${name}` }, text);
/** @type {(...children: Child[]) => View} */
const row = (...children) => html("div", { class: "oslona-buttons" }, children);
