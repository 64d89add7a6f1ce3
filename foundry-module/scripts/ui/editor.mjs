/** The editor in Foundry: it is given the storey that the GM looks at, and its panel floats over the canvas. */

import { lendInput } from "../canvas/input.mjs";
import { eraseFigures, paintFigures } from "../canvas/outlines.mjs";
import { canRedo, canUndo } from "../changes/history.mjs";
import { loadProposals, proposalsOf } from "../changes/proposals.mjs";
import { edit, redo, undo } from "../changes/writing.mjs";
import { call } from "../client/connection.mjs";
import { currentStoreys, sendPicture } from "../client/pictures.mjs";
import { callOnScene } from "../client/searches.mjs";
import { Editor } from "../editor/editor.mjs";
import { layersOf } from "../editor/figures.mjs";
import { panelOf } from "../editor/panel.mjs";
import { storeyAt } from "../editor/storeys.mjs";
import { copyOf } from "../pictures/copies.mjs";
import { tileFilesOf } from "../pictures/files.mjs";
import { addressOf, viewedStorey } from "../pictures/storeys.mjs";
import { CallError, causeOf, codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { button, draw, html, memoised, select, svg } from "../portable/views.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { guarded } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { holderOf, obstaclesOf } from "../shared/obstacles.mjs";
import { element } from "./dom.mjs";

/** @import { Adapter } from "../editor/editor.mjs" */
/** @import { Copy } from "../pictures/copies.mjs" */
/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { StoreyName } from "../portable/protocol.mjs" */
/** @typedef {{storey: Storey, storeys: Storey[], copy?: Copy | null, editor: Editor}} Edited */

/** @type {Map<string, Edited>} By the storey's key. A search goes on while the GM looks at another. */
const edited = new Map();
/** @type {{shown: Edited, panel: HTMLElement, lending: AbortController} | undefined} */
let open;
let isDue = false;

/** Starts a search at once, unless one is under way or the last one's proposals or groups still await the GM. */
export async function findCover() {
  const editor = await openEditor();
  editor?.choose("select");
  const awaitsTheGM = editor?.items.proposals.length || editor?.groups.all.some(it => it.isOpen);
  if (editor && !editor.searches.isFinding && !awaitsTheGM) editor.searches.find();
}

/** @param {StoreyName} [name]  One of the viewed scene's storeys. The editor opens there, and starts no search. */
export async function showQuestions(name) {
  const storeys = await viewedStoreys();
  if (!storeys) return;
  turnTo(viewedStorey(storeys, name && storeyAt(storeys, name.level, name.elevation ?? 0)), storeys).choose("select");
}

export const editedStorey = () => open?.shown.storey;

export async function drawCover() {
  (await openEditor())?.choose("box");
}

/** The canvas shows another scene or Level, or the bridge has come or gone, and with it the list of storeys. */
export async function followCanvas() {
  // The pointer must not edit what the canvas has left while the bridge is asked about what it shows.
  if (open?.shown.storey.scene !== canvas.scene) open?.lending.abort();
  const storeys = open && (await viewedStoreys());
  if (open && storeys) turnTo(viewedStorey(storeys, open.shown.storey), storeys);
  else if (!canvas.scene) close();
}

export const rereadScene = () => open?.shown.editor.items.follow();

/** One operation may ask many times, and is answered once. */
export function redrawEditor() {
  if (!isDue) queueMicrotask(() => guarded(drawNow));
  isDue = true;
}

async function openEditor() {
  const storeys = await viewedStoreys();
  return storeys ? turnTo(viewedStorey(storeys, open?.shown.storey), storeys) : notify("warn", "Notice.viewScene");
}

/** Fetches the viewed scene's proposals, and returns its storeys, unless the canvas has left it meanwhile. */
async function viewedStoreys() {
  const { scene, ready } = canvas;
  const [storeys] = scene && ready ? await Promise.all([currentStoreys(scene), loadProposals(scene)]) : [];
  return scene === canvas.scene ? storeys : undefined;
}

/** @type {(storey: Storey, storeys: Storey[]) => Editor} */
function turnTo(storey, storeys) {
  const { key, scene } = storey;
  const shown = Object.assign(edited.get(key) ?? { editor: new Editor(adapterFor(key)) }, { storey, storeys });
  edited.set(key, shown);
  const panel = open?.panel ?? document.body.appendChild(element("section", { id: "oslona-editor" }));
  if (open?.shown !== shown || open.lending.signal.aborted) {
    open?.lending.abort();
    open = { shown, panel, lending: new AbortController() };
    lendInput(shown.editor, close, open.lending.signal);
  }
  rereadScene();
  // A picture that cannot be read leaves the thumbnails empty.
  const copying = proposalsOf(scene).size ? copyOf(storey, false).catch(() => null) : undefined;
  copying?.then(copy => Object.assign(shown, { copy })).then(redrawEditor);
  return shown.editor;
}

function close() {
  const count = open?.shown.editor.offeredThings.length;
  open?.lending.abort();
  open?.panel.remove();
  open = undefined;
  eraseFigures();
  for (const { editor } of edited.values()) editor.putDown();
  if (count) notify("info", "Notice.undecided", { count });
}

/** @type {(key: string) => Adapter} */
function adapterFor(key) {
  const own = () => /** @type {Edited} */ (edited.get(key));
  const scene = () => own().storey.scene;
  return {
    read: () => ({
      ...own(),
      grid: gridOf(scene()),
      obstacles: obstaclesOf(scene()),
      proposals: proposalsOf(scene()),
      holderOf: id => holderOf(scene(), id),
    }),
    edit: changes => edit(scene(), changes),
    undo: () => undo(scene()),
    redo: () => redo(scene()),
    steps: () => ({ undo: canUndo(scene()), redo: canRedo(scene()) }),
    call(/** @type {any} */ method, params, watcher) {
      if (!method.startsWith("find")) return call(method, params, watcher).catch(failInWords);
      const files = (method === "find" || method === "find.tiles") && { tile_files: tileFilesOf(scene()) };
      return callOnScene(method, { ...params, ...addressOf(own().storey), ...files }, watcher).catch(failInWords);
    },
    async sendPicture() {
      const copy = (own().copy = await sendPicture(own().storey, true).catch(failInWords));
      if (!copy) throw new Error(t("Outlining.noPicture"));
      return copy.leftOut[0]?.message;
    },
    pixelSize: () => 1 / (canvas.stage?.scale.x ?? 1),
    view() {
      const corners = [0, 1].map(it => canvas.canvasCoordinatesFromClient({ x: it * innerWidth, y: it * innerHeight }));
      return corners.flatMap(({ x, y }) => [x, y]);
    },
    reveal: ([x, y]) => canvas.pan({ x, y, scale: canvas.stage?.scale.x }),
    redraw: redrawEditor,
  };
}

/** @param {Scene} scene */
const gridOf = ({ grid: { type, size, distance, units } }) => ({ type, size, distance, units: units ?? "" });

/** @type {(error: unknown) => never} */
export function failInWords(error) {
  if (codeOf(error) === UNREACHABLE) throw new Error(t("Outlining.noBridge"));
  throw error instanceof CallError ? new Error(`${capitalised(causeOf(error)).replace(/\.$/, "")}.`) : error;
}

function drawNow() {
  isDue = false;
  if (!open) return;
  const { editor, storey, storeys, copy } = open.shown;
  const options = storeys.map(it => [it.key, it.name || t("Outlining.storeyAt", { elevation: it.elevation })]);
  const change = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    turnTo(storeys[target.selectedIndex], storeys);
  // Foundry 14 has its own control for the viewed Level.
  const choice = storey.level
    ? storey.name
    : select({ "aria-label": t("Outlining.storey"), change }, options, storey.key);
  const title = html("strong", {}, t("Outlining.title"));
  draw(
    open.panel,
    html("header", { pointerdown: dragPanel }, title, storeys.length > 1 && choice),
    panelOf(editor, pictureOf(copy), button(t("Outlining.done"), close)),
  );
  if (canvas.ready && canvas.scene === storey.scene) paintFigures(layersOf(editor), editor.adapter.pixelSize());
}

let pictureAddress = "";
const pictureOf = memoised((/** @type {Edited["copy"]} */ copy) => {
  URL.revokeObjectURL(pictureAddress);
  if (!copy) return undefined;
  const [x, y, right, bottom] = copy.placed.bounds;
  const href = (pictureAddress = URL.createObjectURL(copy.file));
  return svg("image", { href, x, y, width: right - x, height: bottom - y, preserveAspectRatio: "none" });
});

/** @param {PointerEvent} start  Lets the GM move the panel off the part of the map that they are working on. */
function dragPanel(start) {
  const [handle, panel] = [/** @type {HTMLElement} */ (start.currentTarget), open?.panel];
  if (!panel || start.target instanceof HTMLSelectElement) return;
  const { left, top } = panel.getBoundingClientRect();
  handle.setPointerCapture(start.pointerId);
  handle.onlostpointercapture = () => (handle.onpointermove = null);
  handle.onpointermove = ({ clientX, clientY }) => {
    const x = Math.min(left + clientX - start.clientX, window.innerWidth - panel.offsetWidth);
    const y = Math.min(top + clientY - start.clientY, window.innerHeight - handle.offsetHeight);
    panel.style.inset = `${Math.max(0, y)}px auto auto ${Math.max(0, x)}px`;
  };
}
