/** The GM's menu on a prop, the buttons that open it from a card, and the window that resets the battlefield. */

import { carry, light, stopCarrying, watchRightClicks } from "../canvas/battlefield.mjs";
import {
  canMove,
  canTip,
  deedsByCombat,
  destroy,
  lastDeedOn,
  move,
  restore,
  takeBackDeeds,
  tip,
} from "../changes/battlefield.mjs";
import { keptHistoryChanged } from "../changes/history.mjs";
import { current, propsNamedBy } from "../changes/props.mjs";
import { rulesOn } from "../cover/questions.mjs";
import { kindName, TREE } from "../editor/kinds.mjs";
import { PRESETS } from "../portable/presets.mjs";
import { t } from "../portable/words.mjs";
import { guarded } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { showWindow } from "./dialogs.mjs";
import { button, element } from "./dom.mjs";
import { editedStorey } from "./editor.mjs";
import { tellingOfFailure } from "./preview.mjs";

/** @import { DeedEntry } from "../changes/battlefield.mjs" */
/** @import { Prop } from "../changes/props.mjs" */
/** @import { Point } from "../editor/outlines.mjs" */
/** @import { Note } from "../rolls/notes.mjs" */

/** A card has a button for at most this many props. */
const MOST_ON_A_CARD = 3;
/** The menu keeps this many pixels from the pointer and from the edges of the window. */
const MARGIN = 4;

/** @type {AbortController | undefined} It closes the menu that is open. */
let closing;

/** @type {(name: string, kind: string | undefined) => string} */
const nameOf = (name, kind = "") => name || kindName(kind in PRESETS || kind === TREE ? kind : "object");

export function offerMenuOnRightClick() {
  if (!game.user.isGM) return;
  watchRightClicks((prop, at) => {
    if (rulesOn(prop.scene) && !editedStorey()) openMenu(prop, at);
  });
}

/** The canvas is about to show something else. */
export function putPropDown() {
  closing?.abort();
  stopCarrying();
}

/**
 * Returns a GM's button for each prop that a roll's ruling names.
 * @param {Note} note
 */
export function propButtons(note) {
  return propsNamedBy(note)
    .slice(0, MOST_ON_A_CARD)
    .map(prop => {
      const open = () => {
        const [now, { left, bottom }] = [current(prop), own.getBoundingClientRect()];
        if (now) openMenu(now, [left, bottom], own.ownerDocument);
        else notify("warn", "Battlefield.gone");
      };
      const attributes = { "aria-haspopup": "menu", title: t("Battlefield.buttonHint") };
      const own = button(`${nameOf(prop.name, prop.kind)}…`, open, attributes);
      return own;
    });
}

/**
 * @param {Prop} prop
 * @param {Point} at  On the screen.
 * @param {Document} [page]  A card may be in a window of its own.
 */
function openMenu(prop, [x, y], page = document) {
  putPropDown();
  const own = (closing = new AbortController());
  const [last, { destroyed }] = [lastDeedOn(prop), prop.tag];
  /** @type {(key: string, act: () => Promise<unknown>) => HTMLElement} */
  const choice = (key, act) =>
    button(t(`Battlefield.${key}`), () => (own.abort(), tellingOfFailure(act())), { role: "menuitem" });
  const title = nameOf(prop.name, prop.kind);
  const menu = element(
    "div",
    { id: "oslona-prop-menu", role: "menu", "aria-label": title },
    element("strong", {}, destroyed ? t("Battlefield.deed.destroyed", { name: title }) : title),
    destroyed ? choice("restore", () => restore(prop)) : choice("destroy", () => destroy(prop)),
    canTip(prop) && choice("tip", () => tip(prop)),
    canMove(prop) && choice("move", () => moveByPointer(prop)),
    last && !destroyed && choice(`undo.${last.deed.kind}`, () => undo([last])),
    deedsByCombat(prop.scene).length > 0 && choice("open", () => showBattlefield(prop.scene)),
  );
  page.body.append(menu);
  const { innerWidth, innerHeight } = page.defaultView ?? window;
  menu.style.left = `${Math.max(0, Math.min(x + MARGIN, innerWidth - menu.offsetWidth - MARGIN))}px`;
  menu.style.top = `${Math.max(0, Math.min(y + MARGIN, innerHeight - menu.offsetHeight - MARGIN))}px`;
  if (canvas.scene === prop.scene) light(prop.outlines);
  // A menu that was opened from a card may have been reached by the keyboard.
  if (page.activeElement?.matches("[aria-haspopup]")) menu.querySelector("button")?.focus();

  own.signal.onabort = () => (menu.remove(), light());
  const options = { capture: true, signal: own.signal };
  const leave = (/** @type {Event} */ { target }) => menu.contains(/** @type {Node} */ (target)) || own.abort();
  const escape = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape") return;
    event.stopImmediatePropagation();
    own.abort();
  };
  for (const type of ["pointerdown", "wheel"]) page.addEventListener(type, leave, options);
  page.addEventListener("keydown", escape, options);
  menu.addEventListener("contextmenu", event => event.preventDefault());
}

/** @param {Prop} prop */
async function moveByPointer(prop) {
  if (canvas.scene !== prop.scene) return notify("info", "Lesson.otherScene");
  notify("info", "Battlefield.moving");
  const by = await carry(prop);
  if (by) await move(prop, by);
}

/** @param {DeedEntry[]} entries */
async function undo(entries) {
  const count = await takeBackDeeds(entries);
  if (count) notify("warn", "Battlefield.left", { count });
}

/** @param {Scene | null} [scene] */
export async function showBattlefield(scene = canvas.scene) {
  if (!scene) return notify("warn", "Notice.viewScene");
  await showWindow("Tool.battlefield", "Close", () => {
    const list = element("div", { class: "oslona-battlefield" });
    const draw = () => {
      const parts = deedsByCombat(scene).map(own => combatPart(own, it => tellingOfFailure(undo(it))));
      list.replaceChildren(...(parts.length ? parts : [element("p", {}, t("Battlefield.none"))]));
    };
    // The fight goes on while the window is open, in this tab and in another GM's.
    const follow = () => {
      draw();
      void keptHistoryChanged.next().then(() => (list.isConnected ? guarded(follow) : undefined));
    };
    follow();
    return list;
  });
}

/**
 * @param {DeedEntry[]} entries  Those of one combat.
 * @param {(entries: DeedEntry[]) => unknown} takeBack
 */
function combatPart(entries, takeBack) {
  const [{ deed, time }] = entries;
  const when = new Date(time).toLocaleString(game.i18n.lang, { dateStyle: "medium", timeStyle: "short" });
  const key = !deed.combat ? "outside" : game.combats.has(deed.combat) ? "ongoing" : "ended";
  const rowOf = (/** @type {DeedEntry} */ entry) => {
    const { kind, name, preset, round } = entry.deed;
    const what = t(`Battlefield.deed.${kind}`, { name: nameOf(name, preset) });
    const words = round ? t("Battlefield.inRound", { what, round }) : what;
    return element(
      "li",
      {},
      element("span", {}, words),
      button(t("Battlefield.undoIt"), () => takeBack([entry])),
    );
  };
  const title = element("strong", {}, t(`Battlefield.combat.${key}`, { when }));
  return element(
    "section",
    {},
    element(
      "header",
      {},
      title,
      button(t("Battlefield.reset"), () => takeBack(entries)),
    ),
    element("ul", {}, ...entries.map(rowOf)),
  );
}
