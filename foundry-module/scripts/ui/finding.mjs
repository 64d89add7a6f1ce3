/** Opens and closes the finding of cover, and keeps it on the storey that the GM is looking at. */

import { borrowInput } from "../canvas/input.mjs";
import { drawOutlines, drawPointer, eraseOutlines } from "../canvas/outlines.mjs";
import { middleOf } from "../editor/outlines.mjs";
import { Survey } from "../finding/survey.mjs";
import { Tools } from "../finding/tools.mjs";
import { viewedStorey } from "../pictures/storeys.mjs";
import { notify } from "../shared/notices.mjs";
import { findingPanel } from "./finding-panel.mjs";

/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { Part } from "./finding-panel.mjs" */

/** @type {Map<string, Survey>} By the storey's key. Proposals and undo outlive the panel, until a reload. */
const surveys = new Map();

/** @type {{tools: Tools, panel: Part, giveInputBack: () => void, shownId?: number} | undefined} */
let open;

/** Starts a search at once, unless one is under way or the last one's proposals still await the GM. */
export async function findCover() {
  const tools = openOnViewedStorey();
  if (!tools) return;
  const { review, tasks } = tools.survey;
  tools.choose("select");
  if (!tasks.size && !review.offered.length) await tools.survey.find();
}

export function drawCover() {
  openOnViewedStorey()?.choose("box");
}

/** The canvas shows another scene or Level, or the same one afresh. A search that was left goes on meanwhile. */
export function followCanvas() {
  if (!open) return;
  if (canvas.scene && canvas.ready) turnTo(viewedStorey(canvas.scene, open.tools.survey.storey));
  else close();
}

/** @param {{parent: Scene | null}} document  A region or a wall that anyone has changed. */
export function onObstacleChanged({ parent }) {
  const survey = open?.tools.survey;
  if (survey?.storey.scene === parent) readSceneSoon(survey);
}

/** @type {Set<Survey>} */
const behind = new Set();

/**
 * One operation fires a hook for each of its documents, and the scene is read once for them all.
 * @param {Survey} survey
 */
function readSceneSoon(survey) {
  behind.add(survey);
  queueMicrotask(() => behind.delete(survey) && survey.readScene());
}

export function redrawFinding() {
  if (!open) return;
  open.panel.update();
  if (!canvas.ready) return;
  const { tools } = open;
  drawOutlines(tools.survey);
  drawPointer(tools.gesture.preview, tools.named);
  const stepped = tools.isStepping ? tools.survey.selection[0] : undefined;
  if (stepped && stepped.id !== open.shownId) {
    const [x, y] = middleOf(stepped.outline);
    canvas.pan({ x, y, scale: canvas.stage?.scale.x });
    // The buttons give up the focus, so that Enter and Delete decide on the outline.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }
  open.shownId = stepped?.id;
}

function openOnViewedStorey() {
  if (canvas.scene && canvas.ready) return open?.tools ?? turnTo(viewedStorey(canvas.scene));
  notify("warn", "Notice.viewScene");
  return undefined;
}

/** @param {Storey} storey */
function turnTo(storey) {
  const survey = Object.assign(surveys.get(storey.key) ?? new Survey(storey), { storey });
  surveys.set(storey.key, survey);
  const tools = new Tools(survey);
  const panel = findingPanel(tools, { close, turnTo });
  // The panel stays where the GM has put it.
  panel.element.style.inset = open?.panel.element.style.inset ?? "";
  takeDown();
  document.body.append(panel.element);
  open = { tools, panel, giveInputBack: lendInputTo(tools) };
  survey.readScene();
  redrawFinding();
  return tools;
}

function close() {
  const waiting = open?.tools.survey.review.offered.length;
  takeDown();
  for (const survey of surveys.values()) survey.cancel();
  if (waiting) notify("info", "Notice.undecided", { count: waiting });
}

function takeDown() {
  open?.giveInputBack();
  open?.panel.element.remove();
  open = undefined;
  eraseOutlines();
}

/** @param {Tools} tools */
function lendInputTo(tools) {
  const showPointer = () => drawPointer(tools.gesture.preview, tools.named);
  return borrowInput({
    press: point => tools.gesture.press(point),
    move(point) {
      tools.gesture.move(point);
      showPointer();
    },
    release(point, addsToSelection) {
      tools.release(point, addsToSelection);
      showPointer();
    },
    actionFor({ key, ctrlKey, metaKey, shiftKey }) {
      if (ctrlKey || metaKey) return key.toLowerCase() === "z" && !shiftKey ? () => tools.undo() : undefined;
      // Delete is taken even with nothing selected, or Foundry would delete a token that is still selected under us.
      return {
        enter: () => tools.confirm(),
        delete: () => tools.discard(),
        backspace: () => tools.discard(),
        escape: () => tools.letGo() || close(),
        c: () => tools.cycle(shiftKey ? -1 : 1),
      }[key.toLowerCase()];
    },
  });
}
