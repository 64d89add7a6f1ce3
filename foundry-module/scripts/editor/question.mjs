/** The part of the panel that asks what a group of like things is, and the keys that answer it. */

import { html, memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { action, keepInView, keyed, labelled, line, MAIN, row, thumbnailOf } from "./controls.mjs";
import { mainHeightOf } from "./fields.mjs";
import { NOT_COVER } from "./groups.mjs";
import { kindName, KINDS } from "./kinds.mjs";

/** @import { Child, View } from "../portable/views.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Group } from "./groups.mjs" */
/** @import { Item } from "./items.mjs" */

/** Foundry has a use for the digits, the arrows and most letters, but for none of these. */
export const KEYS = {
  guess: "Y",
  others: ["J", "K", "L"],
  notCover: "N",
  allKinds: "O",
  height: "H",
  back: "B",
  next: "G",
  point: "I",
  takeOut: "X",
};

/**
 * Returns what each key does while a group is asked about, by the key's name in lower case.
 * @type {(editor: Editor, group: Group, event: KeyboardEvent) => Record<string, () => unknown>}
 */
export function questionKeys({ groups }, group, { shiftKey, repeat }) {
  const { guess, others } = groups.likelyKinds(group);
  // A key that is held down must not answer groups that the GM has not seen.
  const answer = (/** @type {string | undefined} */ kind) => () => kind && !repeat && groups.answer(kind);
  const actions = {
    [KEYS.guess]: answer(guess),
    ...Object.fromEntries(KEYS.others.map((key, index) => [key, answer(others[index])])),
    [KEYS.notCover]: answer(NOT_COVER),
    [KEYS.allKinds]: () => groups.toggleAllKinds(),
    [KEYS.height]: () => elementsOf("input")[0]?.focus(),
    [KEYS.back]: () => groups.move(-1),
    [KEYS.next]: () => groups.move(),
    [KEYS.point]: () => groups.pointAtNext(shiftKey ? -1 : 1),
    ...(groups.offersAll && {
      Escape: () => (groups.offersAll = false),
      ArrowLeft: () => focusKind(-1),
      ArrowUp: () => focusKind(-1),
      ArrowRight: () => focusKind(1),
      ArrowDown: () => focusKind(1),
    }),
  };
  return Object.fromEntries(Object.entries(actions).map(([key, run]) => [key.toLowerCase(), run]));
}

/** @type {(editor: Editor, group: Group, picture: View | undefined) => Child[]} */
export function questionPart(editor, group, picture) {
  const { groups } = editor;
  const { guess, others } = groups.likelyKinds(group);
  const [number, count] = [groups.all.indexOf(group) + 1, group.things.length];
  const named = [guess, others[0]].map(kind => guess && t(`Outlining.${count > 1 ? "several" : "single"}.${kind}`));
  const question = t(`Outlining.ask.${guess ? "which" : "what"}`, { count, kinds: named.join(", ") });
  /** @type {(kind: string, key?: string) => View} The second click of a double one would answer the next group. */
  const answer = (kind, key) => {
    const name = kind === NOT_COVER ? t("Outlining.notCover") : kindName(kind);
    const looks = group.isOpen ? kind === guess && MAIN : { "aria-pressed": kind === group.answer };
    return action(editor, key ? keyed(key, name) : name, it => it.detail > 1 || groups.answer(kind), { ...looks });
  };
  const isAtHand = !group.answer || [guess, ...others, NOT_COVER].includes(group.answer);
  const toggle = () => groups.toggleAllKinds();
  return [
    row(
      action(editor, keyed(KEYS.back, t("Outlining.back")), () => groups.move(-1), { disabled: number === 1 }),
      line("place", t("Outlining.groupOf", { number, count: groups.all.length })),
      action(editor, keyed(KEYS.next, t(`Outlining.${group.isOpen ? "skip" : "next"}`)), () => groups.move()),
    ),
    html("p", { class: "oslona-asked", "aria-live": "polite" }, question),
    stripOf(editor, group, groups.pointed, picture),
    groups.offersAll
      ? allKinds(kind => answer(kind))
      : row(
          guess && answer(guess, KEYS.guess),
          others.map((kind, index) => answer(kind, KEYS.others[index])),
          !isAtHand && group.answer && answer(group.answer),
          answer(NOT_COVER, KEYS.notCover),
        ),
    row(
      action(editor, keyed(KEYS.allKinds, t("Outlining.allKinds")), toggle, { "aria-expanded": groups.offersAll }),
      heightField(editor, group),
    ),
    group.isOpen && !group.things[0].isProposal && line("accepted", t("Outlining.acceptedGuess")),
  ];
}

/** @type {(editor: Editor, group: Group, pointed: Item | undefined, picture: View | undefined) => View} */
const stripOf = memoised((editor, { key, things }, pointed, picture) => {
  const { groups } = editor;
  const [show, takeOut] = ["showPlace", "takeOut"].map(it => ({ ...labelled(t(`Outlining.${it}`)), tabindex: -1 }));
  const thumbnails = things.map(thing =>
    html(
      "div",
      { "data-key": thing.id, "aria-current": thing === pointed },
      action(editor, thumbnailOf(thing, picture), () => groups.pointAt(thing), show),
      things.length > 1 && action(editor, "✕", it => it.detail > 1 || groups.takeOut([thing]), takeOut),
    ),
  );
  const afterDraw = (/** @type {Element} */ strip) => pointed && keepInView(strip);
  return html("div", { class: "oslona-strip", "data-key": key, afterDraw }, thumbnails);
});

/** @type {(answer: (kind: string) => View) => View} The focus comes to it, so that the arrows and Enter choose. */
function allKinds(answer) {
  const afterDraw = () => document.activeElement?.closest(".oslona-kinds, input") || focusKind(1);
  return html("div", { class: "oslona-buttons oslona-kinds", afterDraw }, Object.values(KINDS).flat().map(answer));
}

/** @type {(editor: Editor, group: Group) => View} Enter answers with it, and so does a kind that is chosen afterwards. */
function heightField(editor, { things }) {
  const [{ groups }, scene] = [editor, editor.adapter.read()];
  const [own, ...others] = new Set(things.map(({ fields }) => mainHeightOf(fields).valueOf(fields, scene)));
  const keydown = (/** @type {KeyboardEvent & {target: HTMLElement}} */ event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.stopPropagation();
    event.target.blur();
    if (event.key === "Enter") groups.answer();
    editor.changed();
  };
  const label = t("Outlining.field.height");
  const field = html("input", {
    "aria-label": label,
    "data-key": groups.heightKey,
    type: "text",
    maxlength: 100,
    autocomplete: "off",
    value: groups.height ?? (others.length ? "" : own),
    placeholder: t(others.length ? "Outlining.mixed" : "Outlining.usual"),
    focus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
    input: (/** @type {{target: HTMLInputElement}} */ { target }) => (groups.height = target.value),
    keydown,
  });
  return html("label", { class: "oslona-height" }, keyed(KEYS.height, label), field, scene.grid.units);
}

/** @param {number} step */
function focusKind(step) {
  const kinds = elementsOf(".oslona-kinds button");
  kinds.at((kinds.findIndex(it => it === document.activeElement) + step) % kinds.length)?.focus();
}

/** @type {(selector: string) => HTMLElement[]} */
const elementsOf = selector =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`.oslona-question ${selector}`)]);
