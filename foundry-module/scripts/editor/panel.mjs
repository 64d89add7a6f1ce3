/** The editor's panel, drawn from its state: the tools, the searches, a question, the proposals and what is selected. */

import { html, memoised, select } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { action, fieldRow, keepInView, keyed, labelled, line, MAIN, part, row, thumbnailOf } from "./controls.mjs";
import { WIDEST_BRUSH } from "./editor.mjs";
import { FIELDS } from "./fields.mjs";
import { surenessOf } from "./figures.mjs";
import { TOOLS } from "./gestures.mjs";
import { isGround, isSlope, kindName, kindOf, KINDS, TREE } from "./kinds.mjs";
import { nameOf } from "./labels.mjs";
import { KEYS, questionPart } from "./question.mjs";
import { scrollHeights } from "./wheel.mjs";

/** @import { Child, View } from "../portable/views.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Field, Subject } from "./fields.mjs" */
/** @import { Item } from "./items.mjs" */

/** The list shows only this many of the surest proposals. The map shows them all. */
const MOST_ROWS = 200;

/**
 * @param {Editor} editor
 * @param {View | undefined} picture  The storey's, as an SVG image in canvas pixels.
 * @param {Child} lastButton  The way out of the editor.
 */
export function panelOf(editor, picture, lastButton) {
  const { items, searches, groups, adapter } = editor;
  const steps = /** @type {const} */ (["undo", "redo"]).map(it => {
    const disabled = !adapter.steps()[it] && !items.isWriting;
    return action(editor, t(`Outlining.${it}`), () => editor.retrace(it), { disabled });
  });
  const finding = { ...(!items.proposals.length && !groups.asked && MAIN), disabled: searches.isFinding };
  const find = action(editor, t("Outlining.find"), () => searches.find(), finding);
  const hint = t(`Outlining.hint.${hintOf(editor)}`, { point: KEYS.point, takeOut: KEYS.takeOut });
  const accepted = !groups.asked && line("accepted", t("Outlining.accepted", { count: items.obstacles.length }));
  const selection = (editor.draws || editor.selection.length > 0) && part("selection", selectionPart(editor));
  const hasOnlyGroups = !items.proposals.length && groups.all.length > 0 && !groups.asked && !editor.draws;
  // What comes and goes lies below the buttons that are pressed again and again.
  return html(
    "div",
    { class: "oslona-editor", "aria-busy": items.isWriting },
    part("steps", find, row(steps, lastButton)),
    part("tools", row(toolButtons(editor)), line("hint", hint)),
    part("search", accepted, searchPart(editor)),
    groups.asked && part("question", questionPart(editor, groups.asked, picture)),
    !groups.isAside && selection,
    items.proposals.length > 0 && part("proposals", proposalsPart(editor, picture)),
    groups.isAside && selection,
    hasOnlyGroups && part("groups", wayToGroups(editor)),
  );
}

/** @type {(editor: Editor) => Child[]} A question needs the room, so one button then stands for all the shapes. */
function toolButtons(editor) {
  const choice = (/** @type {string} */ tool, label = t(`Outlining.tool.${tool}`)) =>
    action(editor, label, () => editor.choose(tool), { "aria-pressed": tool === editor.tool });
  if (editor.groups.asked) return [choice("select"), choice("click"), choice("box", t("Outlining.draw"))];
  return Object.keys(TOOLS).map(tool => choice(tool));
}

/** @param {Editor} editor */
function hintOf({ isStepping, tool, selection, amendable, amending, groups }) {
  if (isStepping) return "stepping";
  if (groups.asked) return "question";
  if (amending) return amending;
  if (tool === "click" && amendable) return isGround(amendable.fields) ? "clickedGround" : "clicked";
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
    task &&
      row(
        line("doing", doing),
        // An empty bar would look stuck, so it sweeps to and fro until some of the work is done.
        html("progress", { value: task.share || null, "aria-label": doing }),
        action(editor, t("Outlining.cancel"), () => searches.cancel()),
      ),
    html("p", { role: "status" }, message?.text),
    message?.retry && action(editor, t("Outlining.retry"), message.retry),
  ];
}

/** @type {(editor: Editor, picture: View | undefined) => Child[]} The list takes the place of the question. */
function proposalsPart(editor, picture) {
  const { offeredThings: offered, acceptable, items, selection, groups } = editor;
  const [count, heldBack] = [acceptable.length, items.thingsOf(items.proposals).length - offered.length];
  const percent = Math.round(100 * editor.threshold);
  const input = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    editor.threshold = target.valueAsNumber / 100;
    editor.changed();
  };
  const acceptAll = { ...(!groups.asked && MAIN), disabled: !count };
  return [
    !groups.asked && line("proposed", t("Outlining.offered", { count: offered.length })),
    groups.isAside &&
      html("label", {}, t("Outlining.threshold", { percent }), html("input", { type: "range", value: percent, input })),
    heldBack > 0 && line("hint", t("Outlining.heldBack", { count: heldBack })),
    row(
      action(editor, t("Outlining.acceptAll", { count }), () => editor.accept(acceptable), acceptAll),
      action(editor, t("Outlining.oneByOne"), () => editor.show(offered[0], true), { disabled: !offered.length }),
      action(editor, t("Outlining.rejectAll"), () => editor.rejectAll()),
      !groups.isAside && action(editor, t("Outlining.list"), () => (groups.isAside = true)),
      !groups.asked && groups.all.length > 0 && wayToGroups(editor),
    ),
    groups.isAside && listOf(editor, offered, selection, picture),
  ];
}

/** @type {(editor: Editor) => View} */
function wayToGroups(editor) {
  const count = editor.groups.all.filter(it => it.isOpen).length;
  const label = count ? t("Outlining.toGroups", { count }) : t("Outlining.toAnswers");
  return action(editor, keyed(KEYS.back, label), () => editor.groups.resume());
}

/**
 * A row is known by its place, so that the keyboard goes on to the next proposal after each decision.
 * @type {(editor: Editor, offered: Item[], selection: Item[], picture: View | undefined) => View}
 */
const listOf = memoised((editor, offered, selection, picture) => {
  const rows = offered.slice(0, MOST_ROWS).map(item => {
    const name = [
      thumbnailOf(item, picture),
      nameOf(item, editor.items.kindOf(item)),
      html("small", {}, surenessOf(item)),
    ];
    return html(
      "li",
      { "aria-current": selection.includes(item) },
      action(editor, name, () => editor.show(item)),
      action(editor, "✓", () => editor.accept([item]), labelled(t("Outlining.accept"))),
      action(editor, "✕", () => editor.reject([item]), labelled(t("Outlining.reject"))),
    );
  });
  return html("ol", { afterDraw: list => selection.length > 1 || keepInView(list) }, rows);
});

/** @type {(editor: Editor) => Child[]} */
function selectionPart(editor) {
  const { selection, amendable, corner, items, searches, groups } = editor;
  const fields = [kindField(editor), Object.entries(FIELDS).map(([name, field]) => fieldOf(editor, name, field))];
  if (!selection.length) return [fields, editor.tool === "woods" && brushField(editor)];
  const only = selection.length === 1 ? selection[0] : undefined;
  const { outlines, index } = only ? items.choicesOf(only) : { outlines: [], index: 0 };
  const removal = corner !== undefined ? "removeCorner" : selection.every(it => it.isProposal) ? "reject" : "remove";
  return [
    !only && line("selected", t("Outlining.selected", { count: selection.length })),
    fields,
    selection.some(it => it.fields.guessed && !it.isProposal) && [
      line("hint", t("Outlining.guessed")),
      action(editor, t("Outlining.confirm"), () => editor.confirm()),
    ],
    row(
      selection.some(it => isSlope(it.fields)) && action(editor, t("Outlining.turnSlope"), () => editor.turnSlopes()),
      selection.some(it => it.isProposal) && action(editor, t("Outlining.accept"), () => editor.accept(), MAIN),
      action(editor, t(`Outlining.${removal}`), () => editor.remove()),
      selection.every(it => !it.isProposal) && action(editor, t("Outlining.duplicate"), () => editor.duplicate()),
      outlines.length > 1 &&
        action(editor, t("Outlining.cycle", { number: index + 1, count: outlines.length }), () => editor.cycle()),
      amendable &&
        !isGround(amendable.fields) &&
        action(editor, t("Outlining.othersLike"), () => searches.findOthersLike(amendable)),
      groups.strays.length > 0 && action(editor, keyed(KEYS.takeOut, t("Outlining.takeOut")), () => groups.takeOut()),
      amendable && amendingButtons(editor, amendable),
    ),
  ];
}

/** @type {(editor: Editor, item: Item) => Child[]} The keys that do the same are those of the tool that outlines by clicks. */
function amendingButtons(editor, item) {
  const isClicking = editor.tool === "click";
  const toggle = (/** @type {"add" | "take"} */ way, /** @type {string} */ key) => {
    const label = t(`Outlining.amend.${way}`);
    const pressed = { "aria-pressed": editor.amending === way };
    return action(editor, isClicking ? keyed(key, label) : label, () => editor.toggleAmending(way), pressed);
  };
  const makeGround = () => editor.setKind("ground", [item], true);
  return [
    toggle("add", "Shift"),
    toggle("take", "Alt"),
    isClicking && item.isProposal && action(editor, t("Outlining.asGround"), makeGround),
  ];
}

/** @type {(editor: Editor) => Child} */
function kindField(editor) {
  const { draws, tool, selection, items, subjects } = editor;
  const things = selection.length > 1 ? items.thingsOf(selection) : selection;
  const [kind, ...others] = new Set(draws ? [kindOf(subjects[0].fields)] : things.map(it => items.kindOf(it)));
  const listed = Object.entries(tool === "woods" ? { woods: KINDS.woods } : KINDS).map(([group, kinds]) => ({
    label: t(`Outlining.group.${group}`),
    options: kinds.filter(it => !draws || it !== TREE).map(it => [it, kindName(it)]),
  }));
  const value = others.length ? t("Outlining.mixed") : kind;
  const isListed = Object.values(KINDS).some(kinds => kinds.includes(value));
  const current = isListed ? [] : [[value, others.length ? value : kindName(value)]];
  const change = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    editor.setKind(target.value, selection);
    editor.changed();
  };
  const label = t("Outlining.field.kind");
  return fieldRow(label, select({ "aria-label": label, name: "kind", change }, [...current, ...listed], value));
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
    const current = value === mixed ? [[mixed, mixed]] : [];
    return fieldRow(label, select(attributes, [...current, ...options()], value));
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
