/** The Fight mode: moving tokens and opening doors, by pointer and by keyboard, and the ruling between two tokens. */

import { field, hint } from "../controls.mjs";
import { rowButton } from "../decisions/list.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { ARROWS } from "../map/viewport.mjs";
import { sideView } from "../portable/side-view.mjs";
import { button, html, select, svg } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { badge, silhouette, stepList } from "../ruling.mjs";
import { amend, change, map, on, OPEN_SCENE, place, scene } from "./open-scene.mjs";
import * as planning from "./planning.mjs";
import { storeyName } from "./storeys.mjs";
import { tokenCard } from "./token-card.mjs";

/** @import {Point} from "../editor/outlines.mjs" */
/** @import {Attributes} from "../portable/views.mjs" */
/** @import {DrawnToken, DrawnWall, Placement, Settings, Trial, Tried} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */
/** @typedef {"attacker" | "target"} Role */

/** The game that the log files trials under. */
const TRIAL_GAME = "workbench";
const LATEST_SHOWN = 3;
/** The bridge is told where a dragged token is at most once in this many milliseconds. */
const DRAG_PAUSE_MS = 60;

/** @type {Loading<{trial: Trial, revision: number}, Tried>} */
const rulings = new Loading(({ trial }) => link.call("scene.rule", trial));
const latest = new Loading(() => link.call("decisions", { filter: { game: TRIAL_GAME } }), ["logged", "replaced"]);
/** The id of the token whose card is shown. */
let selected = "";
/** @type {Settings["method"]} The method that the GM is trying, in place of their world's. */
let method;
/** @type {Placement | undefined} Where the middle of a dragged token is, until the bridge has put it down. */
let held;
/** @type {Placement | undefined} Where that token is, if the bridge has not been told yet. */
let untold;
let isCarrying = false;

/** @type {(scene: OpenScene) => Settings} */
export const settingsOf = ({ settings }) => ({ ...settings, method: method ?? settings.method });

/** @param {string | undefined} id */
const tokenWith = id => scene?.drawing.tokens.find(token => token.id === id);

/** @type {(scene: OpenScene) => planning.Fight} */
const fightOn = scene => ({
  scene,
  attacker: tokenWith(place.attacker),
  target: tokenWith(place.target),
  settings: settingsOf(scene),
});

/** @type {(fight: planning.Fight, log: Trial["log"]) => Trial | undefined} */
function trialOf({ attacker, target, settings }, log) {
  if (!attacker || !target || attacker === target) return undefined;
  return { question: { scene: OPEN_SCENE, attacker: attacker.id, target: target.id }, settings, action: "rwak", log };
}

/** @param {planning.Fight} fight  The demo's log is a scratch one, so it takes every ruling but those of a drag. */
function rulingOn(fight) {
  const trial = trialOf(fight, link.welcome?.demo && !held ? "ruling" : null);
  return trial && (rulings.read({ trial, revision: fight.scene.revision }) ?? rulings.latest);
}

/** @param {OpenScene} scene */
export function panel(scene) {
  const fight = fightOn(scene);
  const [account, roll, token] = [rulingOn(fight), trialOf(fight, "roll"), tokenWith(selected)];
  const ruling = account && [
    html("h2", {}, badge(account.degree), account.close_call && html("span", { class: "mark" }, t("mark.close_call"))),
    stepList(account),
    sideView(account.side_view),
    account.silhouette && silhouette(account.silhouette),
  ];
  const methods = ["body", "corners"].map(name => [name, t(`method.${name}`)]);
  const rows = latest.read(null)?.slice(0, LATEST_SHOWN) ?? [];
  return html(
    "div",
    { class: "rulings" },
    html(
      "div",
      { class: "tools" },
      button(t("scene.add_friend"), () => add(scene, 1)),
      button(t("scene.add_foe"), () => add(scene, -1)),
    ),
    token && tokenCard(scene, token),
    html("div", { class: "tools" }, roleField(scene, "attacker"), roleField(scene, "target")),
    html("div", { class: "ruling", "aria-live": "polite" }, roll ? ruling : hint(t("scene.pair"))),
    planning.panel(fight),
    html(
      "div",
      { class: "tools trial" },
      field(
        t("scene.method"),
        select({ name: "method", change: event => (method = event.target.value) }, methods, fight.settings.method),
      ),
      button(t("scene.roll"), () => roll && link.call("scene.rule", roll), { disabled: !roll }),
    ),
    html(
      "section",
      { class: "latest" },
      rows.length > 0 && html("h3", {}, t("scene.latest")),
      rows.map(row => rowButton(row)),
    ),
  );
}

/** @param {OpenScene} scene */
export function onMap(scene) {
  const fight = fightOn(scene);
  const ends = [place.attacker ?? "", place.target ?? ""];
  const tap = () => (selected = "");
  return { ends, account: rulingOn(fight), selected, held, tokenHandle, tap, ...planning.onMap(fight) };
}

/** @param {KeyboardEvent} event */
export function takeKey({ key, target }) {
  const isOnMap = target === document.body || (target instanceof Element && target.closest(".viewport"));
  return key === "Delete" && isOnMap && tokenWith(selected) && change("scene.remove", { id: selected });
}

/** @type {(scene: OpenScene, role: Role) => import("../portable/views.mjs").Child} */
function roleField({ drawing, storeys, token_storeys: storeyOf }, role) {
  const groups = storeys.map((storey, index) => ({
    label: storeyName(storey),
    options: drawing.tokens.filter(({ id }) => storeyOf[id] === index).map(({ id, name }) => [id, name || id]),
  }));
  const options = [["", t("scene.choose")], ...(groups.length > 1 ? groups.reverse() : groups[0].options)];
  return field(
    t(`scene.${role}`),
    select({ name: role, change: event => cast(event.target.value, role) }, options, place[role]),
  );
}

/** @type {(id: string, role: Role) => void} If the token has the other role, the two change places. */
function cast(id, role) {
  const other = role === "attacker" ? "target" : "attacker";
  if (id && place[other] === id) place[other] = place[role];
  place[role] = id;
}

/** @type {(id: string, event: {shiftKey: boolean}) => void} */
function pick(id, { shiftKey }) {
  selected = id;
  cast(id, shiftKey ? "attacker" : "target");
}

/** @type {(scene: OpenScene, side: -1 | 1) => Promise<void>} Heroes come left of the view's centre, monsters right. */
async function add({ drawing }, side) {
  const [x, y] = map.viewport.centre;
  const { tokens } = await change("scene.add", { side, near: [x - 2 * side * drawing.space, y], language });
  const token = tokens[tokens.length - 1];
  selected = place[side > 0 ? "attacker" : "target"] = token.id;
  map.viewport.reveal([token.x, token.y]);
}

/** @type {(token: DrawnToken, by: Point) => Placement} */
const moved = ({ id, x, y, anchor }, [dx, dy]) => ({ id, x: x + anchor[0] + dx, y: y + anchor[1] + dy });

/** @param {KeyboardEvent} event */
const isPress = ({ key }) => key === "Enter" || key === " ";

/** @type {(token: DrawnToken) => Attributes} */
function tokenHandle(token) {
  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const [arrow, space] = [ARROWS[event.key], scene?.drawing.space ?? 0];
    if (!arrow && !isPress(event)) return undefined;
    event.preventDefault();
    if (!arrow) return pick(token.id, event);
    return change("scene.place", { places: [moved(token, [arrow[0] * space, arrow[1] * space])] });
  }
  return { role: "button", tabindex: 0, keydown, pointerdown: event => event.button === 0 && drag(token, event) };
}

/** @param {DrawnWall} door */
export function doorHandle({ id, c, open }) {
  const label = t(open ? "map.door_open" : "map.door_closed");
  const toggle = () => change("scene.door", { id });
  /** @type {Attributes} */
  const attributes = {
    class: open ? "handle open" : "handle",
    cx: (c[0] + c[2]) / 2,
    cy: (c[1] + c[3]) / 2,
    r: (scene?.drawing.space ?? 0) / 5,
    role: "button",
    tabindex: 0,
    "aria-label": label,
    "data-key": id,
    click: toggle,
    keydown: event => isPress(event) && (event.preventDefault(), toggle()),
  };
  return svg("circle", attributes, svg("title", {}, label));
}

/**
 * Follows a pointer that has taken hold of a token. If it is let go about where it began, that is a click.
 * @param {DrawnToken} token
 * @param {PointerEvent} start
 */
function drag(token, start) {
  const origin = map.viewport.pointAt(start);
  /** @type {(point: Point) => Point} */
  const wayTo = ([x, y]) => [x - origin[0], y - origin[1]];
  let hasLeft = false;
  map.viewport.follow(
    start,
    point => {
      const [dx, dy] = wayTo(point);
      hasLeft ||= Math.hypot(dx, dy) >= (scene?.drawing.space ?? 0) / 8;
      if (!hasLeft) return undefined;
      [held, untold] = [{ id: token.id, x: token.x + dx, y: token.y + dy }, moved(token, [dx, dy])];
      return isCarrying || carry();
    },
    async (point = origin) => {
      if (!hasLeft) return pick(token.id, start);
      const dropped = held;
      untold = undefined;
      await change("scene.place", { places: [moved(token, wayTo(point))] }).finally(
        () => held === dropped && (held = undefined),
      );
    },
  );
}

/** Tells the bridge of the places that a dragged token passes over, and has the ruling and the plan follow. */
async function carry() {
  isCarrying = true;
  try {
    while (untold) {
      const [asking, pause] = [link.call("scene.carry", untold), new Promise(it => setTimeout(it, DRAG_PAUSE_MS))];
      untold = undefined;
      const passing = await asking;
      const known = tokenWith(passing.id);
      if (scene && (known?.x !== passing.x || known.y !== passing.y)) {
        amend({ drawing: { ...scene.drawing, tokens: scene.drawing.tokens.map(it => (it === known ? passing : it)) } });
        rulings.outdate();
        planning.followDrag();
      }
      await pause;
    }
  } finally {
    isCarrying = false;
  }
}

/**
 * Returns the pair of a scene's decision, or else two foes on the storey in view.
 * @param {OpenScene} scene
 */
function firstPair({ question, drawing, token_storeys: storeyOf, shown }) {
  if (question) return { attacker: question.measure_from ?? question.attacker ?? "", target: question.target };
  const here = drawing.tokens.filter(({ id }) => storeyOf[id] === shown);
  const tokens = here.length > 1 ? here : drawing.tokens;
  const first = tokens.find(token => token.side > 0 && token.active) ?? tokens[0];
  const others = tokens.filter(token => token !== first);
  return {
    attacker: first?.id ?? "",
    target: (others.find(token => token.side !== first.side) ?? others[0])?.id ?? "",
  };
}

on("opened", () => {
  [selected, method] = ["", undefined];
  if (scene && place.attacker === undefined) Object.assign(place, firstPair(scene));
});
// The scene may change in another mode, and the ruling on it as it was must not be shown meanwhile.
on("left", () => rulings.forget());
