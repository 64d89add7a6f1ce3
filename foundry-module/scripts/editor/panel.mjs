/** The editor's panel, drawn from its state: the tools, the searches, the proposals and what is selected. */

import { button, html, memoised, select, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { WIDEST_BRUSH } from "./editor.mjs";
import { FIELDS, NAMED } from "./fields.mjs";
import { surenessOf } from "./figures.mjs";
import { TOOLS } from "./gestures.mjs";
import { isGround, isSlope, kindName } from "./kinds.mjs";
import { nameOf } from "./labels.mjs";
import { scrollHeights } from "./wheel.mjs";

/** @import { Attributes, Child, View } from "../portable/views.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Field, Subject } from "./fields.mjs" */
/** @import { Item } from "./items.mjs" */

/** The list shows only this many of the surest proposals. The map shows them all. */
const MOST_ROWS = 200;
const MAIN = { class: "oslona-main" };

/**
 * @param {Editor} editor
 * @param {View | undefined} picture  The storey's, as an SVG image in canvas pixels.
 * @param {Child} lastButton  The way out of the editor.
 */
export function panelOf(editor, picture, lastButton) {
  const { items, searches, tool, adapter } = editor;
  const tools = Object.keys(TOOLS).map(it =>
    action(editor, t(`Outlining.tool.${it}`), () => editor.choose(it), { "aria-pressed": it === tool }),
  );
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
    part("tools", row(tools), line("hint", t(`Outlining.hint.${hintOf(editor)}`))),
    part("search", line("accepted", t("Outlining.accepted", { count: items.obstacles.length })), searchPart(editor)),
    items.proposals.length > 0 && part("proposals", proposalsPart(editor, picture)),
    (editor.draws || editor.selection.length > 0) && part("selection", selectionPart(editor)),
  );
}

/** @param {Editor} editor */
function hintOf({ isStepping, tool, selection }) {
  if (isStepping) return "stepping";
  if (tool !== "select" || !selection.length) return tool;
  if (selection.every(({ fields }) => isSlope(fields))) return "slope";
  return selection.every(({ fields }) => isGround(fields)) ? "ground" : "selected";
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
  if (!selection.length) return [fields, editor.tool === "woods" && brushField(editor)];
  const only = selection.length === 1 ? selection[0] : undefined;
  const { outlines, index } = only ? items.choicesOf(only) : { outlines: [], index: 0 };
  const removal = corner !== undefined ? "removeCorner" : selection.every(it => it.isProposal) ? "reject" : "remove";
  return [
    !only && line("selected", t("Outlining.selected", { count: selection.length })),
    fields,
    selection.some(it => it.fields.guessed && !it.isProposal) && [
      line("hint", t("Outlining.guessed")),
      action(editor, t("Outlining.confirm"), () => editor.setFields(() => NAMED)),
    ],
    row(
      selection.some(it => isSlope(it.fields)) && action(editor, t("Outlining.turnSlope"), () => editor.turnSlopes()),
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

/** @type {(editor: Editor, name: string, field: Field) => Child} A name is asked of one selected item at a time. */
function fieldOf(editor, name, field) {
  const { isFor, valueOf, set, options, placeholderOf, scrolled } = field;
  const [{ selection }, scene] = [editor, editor.adapter.read()];
  const hasIt = (/** @type {Subject} */ { fields }) => isFor?.(fields) ?? true;
  const subjects = editor.subjects.filter(hasIt);
  if (!subjects.length || (!options && !scrolled && selection.length !== 1)) return null;
  const mixed = t("Outlining.mixed");
  const common = (/** @type {(subject: Subject) => string} */ read) => {
    const first = read(subjects[0]);
    return subjects.every(it => read(it) === first) ? first : mixed;
  };
  const value = common(({ fields }) => valueOf(fields, scene));
  const label = t(`Outlining.field.${name}`);
  const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const chosen = target.value;
    // The keys go back to the map once a text has been entered.
    if (!options) target.blur();
    editor.setFields(it => (hasIt(it) ? set(chosen, it.fields, scene) : {}), selection);
    editor.changed();
  };
  const attributes = { "aria-label": label, name, change };
  if (options) {
    const listed = options(editor.tool);
    const isListed = listed.flatMap(it => (Array.isArray(it) ? [it] : it.options)).some(([id]) => id === value);
    const current = isListed ? [] : [[value, value === mixed ? mixed : kindName(value)]];
    return fieldRow(label, select(attributes, [...current, ...listed], value));
  }
  const typed = {
    ...attributes,
    "data-key": selection[0]?.id,
    type: "text",
    maxlength: 100,
    autocomplete: "off",
    value,
  };
  if (!scrolled) return fieldRow(label, html("input", typed));
  const height = html("input", {
    ...typed,
    placeholder: placeholderOf && common(it => placeholderOf(it, scene)),
    focus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
    wheel: event => scrollHeights(editor, event, it => (hasIt(it) ? field : undefined)),
  });
  return fieldRow(label, height, html("span", {}, scene.grid.units));
}

/** @type {(editor: Editor) => Child} */
function brushField(editor) {
  const { brushSpaces: value, adapter } = editor;
  const { distance, units } = adapter.read().grid;
  const input = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    editor.setBrush(target.valueAsNumber);
    editor.changed();
  };
  const label = t("Outlining.brushWidth", { width: value * distance, units });
  return html("label", {}, label, html("input", { type: "range", min: 1, max: WIDEST_BRUSH, value, input }));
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
const fieldRow = (...children) => html("label", { class: "oslona-field" }, children);
/** @type {(...children: Child[]) => View} */
const row = (...children) => html("div", { class: "oslona-buttons" }, children);
