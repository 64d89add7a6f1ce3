/** The editor's keys. One that has nothing to act on is left to Foundry or to the page. */

import { isSlope } from "./kinds.mjs";
import { TURN_DEGREES } from "./pointer.mjs";
import { KEYS, questionKeys } from "./question.mjs";

/** @import { Editor } from "./editor.mjs" */

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
/** @type {Array<[string, RegExp]>} The keys that each kind of element needs for itself while it has the focus. */
const OWN_KEYS = [
  ["input:not([type=range]), textarea, [contenteditable], .application, dialog", /./],
  ["select, input", /^(.|arrow.*)$/],
  ["button, a, summary", /^enter$/],
];

/**
 * Returns whether the key was the editor's.
 * @param {Editor} editor
 * @param {KeyboardEvent} event
 * @param {() => void} [close]  Escape calls it once there is nothing else to let go of.
 */
export function takeKey(editor, event, close) {
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  const focused = event.target instanceof Element ? event.target : document.body;
  if (event.altKey || OWN_KEYS.some(([elements, keys]) => focused.closest(elements) && keys.test(key))) return false;
  if (/^[\d-]$/.test(key) && editor.selection.length && !editor.pointer.isBusy) return startTypingHeight();
  const action = actionFor(editor, key, event) ?? (key === "escape" && close);
  if (!action) return false;
  event.preventDefault();
  action();
  editor.changed();
  return true;
}

/** The key that is being pressed goes on into the field that gets the focus. Of a slope, that is its far end's. */
function startTypingHeight() {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (
    document.querySelectorAll(".oslona-editor :is([name=height], [name=ground], [name=to])")
  );
  fields[0]?.focus({ preventScroll: true });
  return fields.length > 0;
}

/** @type {(editor: Editor, key: string, event: KeyboardEvent) => (() => unknown) | undefined} */
function actionFor(editor, key, event) {
  const [{ pointer, selection, groups }, isShifted] = [editor, event.shiftKey];
  const [arrow, spaces, sign] = [ARROWS[key], isShifted ? 1 : 0.1, isShifted ? -1 : 1];
  if (key === "backspace") key = "delete";
  const whileBusy = {
    enter: () => editor.draw(pointer.gesture.finish()),
    delete: () => pointer.gesture.points.pop(),
    escape: () => pointer.reset(),
  };
  const onSelection = {
    enter: () => editor.accept(),
    delete: () => editor.remove(),
    escape: () => (editor.amending ? editor.toggleAmending(editor.amending) : editor.select([])),
    c: () => editor.cycle(sign),
    r: () => editor.turn(sign * TURN_DEGREES),
    ...(selection.some(({ fields }) => isSlope(fields)) && { t: () => editor.turnSlopes() }),
    ...(arrow && { [key]: () => editor.nudge(arrow[0] * spaces, arrow[1] * spaces) }),
    "ctrl+c": () => editor.copy(),
    "ctrl+d": () => editor.duplicate(),
  };
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "ctrl+z": () => editor.retrace(isShifted ? "redo" : "undo"),
    "ctrl+y": () => editor.retrace("redo"),
    "ctrl+v": () => editor.paste(pointer.at),
    ...(editor.tool === "woods" && {
      "[": () => editor.setBrush(editor.brushSpaces - 1),
      "]": () => editor.setBrush(editor.brushSpaces + 1),
    }),
    // Foundry would delete a token that is still selected under the editor.
    delete: () => {},
    ...(groups.all.length > 0 && !pointer.isBusy && { [KEYS.back.toLowerCase()]: () => groups.resume() }),
    ...(groups.asked && questionKeys(editor, groups.asked, event)),
    ...(groups.strays.length > 0 && { [KEYS.takeOut.toLowerCase()]: () => groups.takeOut() }),
    ...(pointer.isBusy ? whileBusy : selection.length > 0 && onSelection),
  };
  return actions[key];
}
