/** The wheel changes a height, over its field or over the selected ground. Anywhere else it is left to zoom the map. */

import { mainHeightOf } from "./fields.mjs";
import { isGround } from "./kinds.mjs";
import { holds } from "./outlines.mjs";

/** @import { Editor } from "./editor.mjs" */
/** @import { Field, Subject } from "./fields.mjs" */
/** @import { Point } from "./outlines.mjs" */

/** A touchpad scrolls a few pixels at a time, and this many make one notch. */
const NOTCH_PIXELS = 40;
let pixels = 0;

/** @type {(editor: Editor, event: WheelEvent, point: Point) => boolean} Returns whether the turn was the editor's. */
export function takeWheel(editor, event, point) {
  const { selection, pointer } = editor;
  const isOverGround = selection.some(({ fields, outline }) => isGround(fields) && holds(outline, point));
  if (!isOverGround || pointer.isBusy) return false;
  return scrollHeights(editor, event, ({ fields }) => (isGround(fields) ? mainHeightOf(fields) : undefined));
}

/**
 * A pinch comes as the wheel with Ctrl, which is left alone. Returns whether the turn was taken.
 * @param {Editor} editor
 * @param {WheelEvent} event
 * @param {(subject: Subject) => Field | undefined} fieldOf  Which height of each is changed, if any.
 */
export function scrollHeights(editor, event, fieldOf) {
  if (event.ctrlKey) return false;
  event.preventDefault();
  // With Shift, a browser scrolls sideways.
  const delta = event.deltaY || (event.shiftKey ? event.deltaX : 0);
  pixels += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? delta : delta * NOTCH_PIXELS;
  if (Math.abs(pixels) < NOTCH_PIXELS) return true;
  const [notches, scene] = [-Math.sign(pixels), editor.adapter.read()];
  pixels = 0;
  editor.adjust(subject => fieldOf(subject)?.scrolled?.(subject, scene, notches, event.shiftKey) ?? {});
  editor.changed();
  return true;
}
