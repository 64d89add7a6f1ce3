/** The GM's map of a fight: marks on what it has changed, a right click on a prop, and putting one down elsewhere. */

import { deeds } from "../changes/battlefield.mjs";
import { isOnLevel, propAt, propsOn } from "../changes/props.mjs";
import { boxOf, distance, middleOf, shifted } from "../editor/outlines.mjs";
import { INK, PAPER } from "../portable/palette.mjs";
import { guarded } from "../shared/guard.mjs";
import { highlight } from "./changed.mjs";
import { erase, freshDrawing, unit } from "./drawing.mjs";

/** @import { Prop } from "../changes/props.mjs" */
/** @import { Outline, Point } from "../editor/outlines.mjs" */
/** @import { Source } from "../shared/documents.mjs" */

/** A press that travels more pixels of the screen than this is a drag, which pans the map. */
const LONGEST_CLICK = 5;
/** A door's icon reaches this many spaces from the door's middle. A right click on it locks the door. */
const DOOR_ICON = 0.35;
/** The cross on a destroyed prop reaches at most this many spaces from its middle. */
const LARGEST_CROSS = 0.35;

/** @type {AbortController | undefined} It is set while a prop follows the pointer. */
let carrying;

const viewedLevel = () => /** @type {{level?: {id: string}}} */ (canvas).level?.id;
const isOnBoard = (/** @type {Event} */ event) => event.target === /** @type {unknown} */ (canvas.app?.view);

/** The picture of the map does not change, so the GM is shown where a changed prop is, with a cross if it is destroyed. */
export function markBattlefield() {
  const { scene } = canvas;
  if (!game.user.isGM || !canvas.ready || !scene) return;
  const changed = new Set(
    deeds().flatMap(it => (it.scene === scene.id ? [it.deed.prop, ...it.steps.map(keyOfStep)] : [])),
  );
  const props = propsOn(scene, (tag, key) => !!tag.destroyed || changed.has(key)).filter(it =>
    isOnLevel(it, viewedLevel()),
  );
  if (!props.length) return erase("battlefield");
  const lines = props.flatMap(({ tag, outlines: [outline] }) => [
    outline.length > 2 ? [...outline, outline[0]] : outline,
    ...(tag.destroyed ? crossOn(outline, scene.grid.size) : []),
  ]);
  const pen = freshDrawing("battlefield").addChild(new PIXI.Graphics());
  for (const [width, colour] of /** @type {const} */ ([
    [6, INK],
    [2.5, PAPER],
  ])) {
    pen.lineStyle(width * unit(), colour, 0.7);
    for (const line of lines) line.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y)));
  }
}

const keyOfStep = (/** @type {{collection: string, id: string}} */ { collection, id }) => `${collection} ${id}`;

/** @type {(outline: Outline, space: number) => Outline[]} */
function crossOn(outline, space) {
  const [[x, y], { left, top, right, bottom }] = [middleOf(outline), boxOf(outline)];
  const reach = Math.min(LARGEST_CROSS * space, Math.max(right - left, bottom - top) / 3);
  return [-reach, reach].map(rise => [
    [x - reach, y - rise],
    [x + reach, y + rise],
  ]);
}

/** @param {Outline[]} [outlines]  With none, nothing is lit any more. */
export function light(outlines) {
  if (outlines && canvas.ready) freshDrawing("prop").addChild(highlight(outlines.map(it => it.flat())));
  else erase("prop");
}

/**
 * Tells of each right click on a prop. It only watches, so Foundry gets every event as it would without us.
 * @param {(prop: Prop, at: Point) => void} tell  It is given the place on the screen.
 */
export function watchRightClicks(tell) {
  /** @type {Point | undefined} */
  let pressedAt;
  /** @type {(type: "pointerdown" | "pointermove" | "pointerup", listener: (event: PointerEvent) => void) => void} */
  const on = (type, listener) => window.addEventListener(type, it => guarded(() => listener(it)), { capture: true });
  on("pointerdown", event => {
    const isFree = event.button === 2 && canvas.ready && isOnBoard(event) && !carrying && !isFoundrys(placeOf(event));
    pressedAt = isFree ? [event.clientX, event.clientY] : undefined;
  });
  on("pointermove", ({ clientX, clientY }) => {
    if (pressedAt && distance(pressedAt, [clientX, clientY]) > LONGEST_CLICK) pressedAt = undefined;
  });
  on("pointerup", event => {
    const at = event.button === 2 && pressedAt;
    pressedAt = undefined;
    const prop = at && canvas.scene && propAt(canvas.scene, placeOf(event), viewer());
    if (prop) tell(prop, at);
  });
}

/**
 * Whether a right click here means something to Foundry: it opens a token's HUD, locks a door, or ends the placing of
 * an area or a measurement. On the other layers it opens the HUDs of their own things.
 * @param {Point} point
 */
function isFoundrys([x, y]) {
  const { activeLayer, tokens, templates, regions, notes, controls, scene } = /** @type {Source} */ (canvas);
  const isPlacing = [tokens, game.release.generation < 14 ? templates : regions].some(
    it => it?.preview?.children.length,
  );
  if (activeLayer !== tokens || isPlacing || notes?.hover || controls?.ruler?.active) return true;
  const isOnToken = (/** @type {Token} */ { visible, document, w, h }) =>
    visible && x >= document.x && x <= document.x + w && y >= document.y && y <= document.y + h;
  const isOnDoor = (/** @type {WallDocument} */ { door, c: [ax, ay, bx, by] }) =>
    door && distance([x, y], [(ax + bx) / 2, (ay + by) / 2]) <= DOOR_ICON * scene.grid.size;
  return tokens.placeables.some(isOnToken) || scene.walls.some(isOnDoor);
}

/** Where there are no Levels, the GM looks at the storey of the Levels module's tool, or of the selected token. */
function viewer() {
  const tool = /** @type {Source} */ (CONFIG).Levels?.UI;
  const elevation = tool?.rangeEnabled ? parseFloat(tool.range[0]) : canvas.tokens?.controlled[0]?.document.elevation;
  return { level: viewedLevel(), elevation: elevation || 0 };
}

/**
 * Lets a prop's outline follow the pointer until a left click puts it down. The right button still pans.
 * @param {Prop} prop
 * @returns {Promise<Point | undefined>} How far it was carried, or nothing if Escape was pressed or the scene was left.
 */
export function carry({ outlines }) {
  stopCarrying();
  const own = (carrying = new AbortController());
  const [options, [fromX, fromY]] = [{ capture: true, signal: own.signal }, middleOf(outlines.flat())];
  /** @type {(event: PointerEvent) => Point} */
  const offsetOf = event => [placeOf(event)[0] - fromX, placeOf(event)[1] - fromY];
  light(outlines);
  return new Promise(resolve => {
    own.signal.onabort = () => resolve(undefined);
    const follow = (/** @type {PointerEvent} */ event) => light(outlines.map(it => shifted(it, ...offsetOf(event))));
    const putDown = (/** @type {PointerEvent} */ event) => {
      if (event.button !== 0 || !isOnBoard(event)) return;
      event.stopPropagation();
      resolve(offsetOf(event));
      stopCarrying();
    };
    const giveUp = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Escape") return;
      event.stopImmediatePropagation();
      stopCarrying();
    };
    window.addEventListener("pointermove", follow, options);
    window.addEventListener("pointerdown", putDown, options);
    window.addEventListener("keydown", giveUp, options);
  });
}

export function stopCarrying() {
  carrying?.abort();
  carrying = undefined;
  light();
}

/** @type {(event: PointerEvent) => Point} */
function placeOf({ clientX, clientY }) {
  const { x, y } = canvas.canvasCoordinatesFromClient({ x: clientX, y: clientY });
  return [x, y];
}
