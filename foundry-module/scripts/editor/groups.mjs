/**
 * The groups of like things that searches have found, the one that the GM is asked about, and their answer to it. The
 * bridge's drafts/proposals.py counts the same groups.
 */

import { memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { changeOf } from "./changes.mjs";
import { naming, rejection } from "./decisions.mjs";
import { mainHeightOf } from "./fields.mjs";
import { asKind, inUnits, TREE, UNNAMED } from "./kinds.mjs";
import { areaOf, distance, leastWidthOf, middleOf, sidesOf } from "./outlines.mjs";

/** @import { Fields } from "./changes.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Outline } from "./outlines.mjs" */
/** @import { Grid } from "./spaces.mjs" */

/**
 * @typedef {object} Group
 * @property {string} key
 * @property {Item[]} things  Those that an answer is about, the surest first. A tree is there as its crown.
 * @property {boolean} isOpen  Whether it awaits an answer.
 * @property {string[]} guesses  The kinds that the model took them for, the commonest first.
 * @property {string} [answer]  The kind that they all have now, or NOT_COVER, unless the group is open.
 */

export const NOT_COVER = "not_cover";
/** This many kinds are at hand besides the guess. */
const OTHER_KINDS = 3;
/** @type {Record<string, string[] | undefined>} What each kind is most often mistaken for. */
const LOOKALIKES = {
  furniture: ["tall_furniture", "low_wall", "boulder"],
  tall_furniture: ["furniture", "low_wall", "pillar"],
  low_wall: ["palisade", "furniture", "tall_furniture"],
  palisade: ["low_wall", "building", "rock"],
  boulder: ["rock", "bush", "pillar"],
  rock: ["boulder", "ground", "building"],
  pillar: ["furniture", "boulder", "thick_trunk"],
  bush: [TREE, "foliage", "boulder"],
  [TREE]: ["bush", "foliage", "rock"],
  foliage: [TREE, "bush", "dense_foliage"],
  narrow_trunk: [TREE, "thick_trunk", "bush"],
  thick_trunk: [TREE, "narrow_trunk", "bush"],
  tent: ["building", "furniture", "rock"],
  building: ["tent", "rock", "ground"],
};
/** For anything else the likely kinds go by whether it is a strip, and then by whether it is this many feet wide. */
const LARGE_FEET = 10;
/** The square of a border's length is this many times the area for a strip that is five times as long as it is thick. */
const STRIP = 29;
const [STRIP_KINDS, SMALL_KINDS, LARGE_KINDS] = [
  ["palisade", "low_wall", "building"],
  ["furniture", "low_wall", "boulder"],
  ["building", "rock", TREE],
];

export class Groups {
  /** Whether the GM has put the questions aside, for the list of proposals. */
  isAside = false;
  /** Whether every kind is offered, and not only the likely ones. */
  offersAll = false;
  /** @type {{key: string, ids: string[], text?: string} | undefined} A height, and the group that it was typed for. */
  #typed;
  /** @type {string[]} The ids of the things that the GM has turned to. A search may yet give them another group. */
  #turnedTo = [];
  /** @type {string | undefined} */
  #pointedId;
  #all = memoised((/** @type {Item[]} */ found, /** @type {number} */ threshold) =>
    this.#grouped(found.filter(it => !this.editor.isHeldBack(it, threshold))),
  );
  #current = memoised((/** @type {Group[]} */ all, /** @type {string[]} */ ids) => {
    const byId = new Map(all.flatMap(group => group.things.map(({ id }) => [id, group])));
    return ids.map(id => byId.get(id)).find(Boolean) ?? all.find(it => it.isOpen);
  });

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** Those of the storey, the one that matters most first. */
  get all() {
    return this.#all(this.editor.items.found, this.editor.threshold);
  }

  /** The one whose turn it is. There is none once all are answered, until the GM goes back. */
  get current() {
    const { tool, isStepping } = this.editor;
    return this.isAside || isStepping || tool !== "select" ? undefined : this.#current(this.all, this.#turnedTo);
  }

  /** The one whose question is shown, which it is while the GM works on nothing else. */
  get asked() {
    return this.editor.selection.length ? undefined : this.current;
  }

  /** The thing whose thumbnail the GM has chosen. */
  get pointed() {
    return this.asked?.things.find(({ id }) => id === this.#pointedId);
  }

  /** The things that can be taken out of their group now: those that are selected, or else the one that is pointed at. */
  get strays() {
    const { selection, items } = this.editor;
    const chosen = new Set(selection.length ? items.thingsOf(selection) : [this.pointed]);
    return this.all.flatMap(({ things }) => (things.length > 1 ? things.filter(it => chosen.has(it)) : []));
  }

  /** What has been typed as the height of the things that are asked about. */
  get height() {
    return this.#typing?.text;
  }

  set height(text) {
    this.#stay();
    this.#typed = this.current && { key: this.heightKey, ids: this.#turnedTo, text };
  }

  /** Tells one group's field for a height from another's. It holds while the GM types, though a search renumbers them. */
  get heightKey() {
    return (this.#typing ?? this.current)?.key ?? "";
  }

  get #typing() {
    return this.current?.things.some(({ id }) => this.#typed?.ids.includes(id)) ? this.#typed : undefined;
  }

  /** @type {(group: Group) => {guess?: string, others: string[]}} Returns the kinds that are offered at once. */
  likelyKinds({ guesses, things }) {
    const { grid } = this.editor.adapter.read();
    const lookalikes = LOOKALIKES[guesses[0]] ?? kindsByShape(things[0].outline, grid);
    const others = [...new Set([...guesses, ...lookalikes])].slice(1).filter(it => it !== UNNAMED);
    return { guess: guesses[0] === UNNAMED ? undefined : guesses[0], others: others.slice(0, OTHER_KINDS) };
  }

  /**
   * Names and accepts all the things of the group, or rejects them, and goes on to the next that awaits an answer.
   * @param {string} [kind]  Without one they stay what they are, or are taken for, and only get the typed height.
   */
  answer(kind) {
    const { editor, current: group, height } = this;
    if (!group) return;
    const { items, adapter } = editor;
    kind ??= group.answer && group.answer !== NOT_COVER ? group.answer : group.guesses[0];
    const sized = (/** @type {Fields} */ fields) =>
      height === undefined ? {} : mainHeightOf(fields).set(height, fields, adapter.read());
    try {
      if (kind === UNNAMED) throw new Error(t("Outlining.needsKind"));
      if (kind !== NOT_COVER) sized(asKind(kind, {}, adapter.read()));
    } catch (error) {
      return void (editor.message = { text: /** @type {Error} */ (error).message });
    }
    const following = this.all.slice(this.all.indexOf(group) + 1).find(it => it.isOpen);
    editor.editEach(group.things, thing => {
      const notes = { guess: this.#guessOf(thing) };
      if (kind === NOT_COVER) return rejection(items, thing, notes);
      return naming(items, thing, kind, { accepts: true, more: fields => ({ ...sized(fields), ...notes }) });
    });
    this.#turnTo(following);
  }

  toggleAllKinds() {
    this.#stay();
    this.offersAll = !this.offersAll;
  }

  /** Goes to the next group, or with a step of -1 to the one before. After the last come those that were skipped. */
  move(step = 1) {
    const { all, current } = this;
    const index = current ? all.indexOf(current) + step : -1;
    if (index >= 0) this.#turnTo(all[index]);
  }

  /** Shows the question again, or if all are answered, the last. */
  resume() {
    this.isAside = false;
    this.editor.choose("select");
    this.editor.select([]);
    this.#turnTo(this.current ?? this.all.at(-1));
  }

  /** @param {Item} thing  Its place is ringed, and brought into view. */
  pointAt(thing) {
    this.#stay();
    this.#pointedId = thing.id;
    this.editor.adapter.reveal(middleOf(thing.outline));
  }

  pointAtNext(step = 1) {
    const { asked, pointed } = this;
    if (!asked) return;
    const index = pointed ? asked.things.indexOf(pointed) + step : Math.min(step, 0);
    this.pointAt(/** @type {Item} */ (asked.things.at(index % asked.things.length)));
  }

  /** @param {Item[]} strays  Each is asked about by itself, right after its group. */
  takeOut(strays = this.strays) {
    const { editor, pointed } = this;
    if (pointed && strays.includes(pointed)) this.pointAtNext();
    this.#stay(strays);
    editor.select([]);
    editor.editEach(strays, it => changeOf("proposals", it.id, editor.items.proposalOf(it), { stray: true }));
  }

  /** @param {Promise<unknown>} retracing  Once an undo or a redo has ended, the group that it changed is shown. */
  async follow(retracing) {
    const stateOf = (/** @type {Group} */ { key, things, answer }) => String([key, things.length, answer]);
    const before = new Set(this.all.map(stateOf));
    await retracing;
    const changed = this.all.find(it => !before.has(stateOf(it)));
    if (changed && !this.editor.selection.length) this.#turnTo(changed);
    this.editor.changed();
  }

  /** @param {Item[]} leaving  Keeps to the current group, whatever a search adds before it. */
  #stay(leaving = []) {
    this.#turnedTo = (this.current?.things ?? []).filter(it => !leaving.includes(it)).map(({ id }) => id);
  }

  /** @param {Group | undefined} group  Without one, it is the turn of the first that awaits an answer. */
  #turnTo(group) {
    this.#turnedTo = group?.things.map(({ id }) => id) ?? [];
    [this.#typed, this.#pointedId, this.offersAll] = [undefined, undefined, false];
    const { adapter } = this.editor;
    const [left, top, right, bottom] = adapter.view();
    const places = this.asked?.things.map(it => middleOf(it.outline)) ?? [];
    const isInView = places.some(([x, y]) => x > left && x < right && y > top && y < bottom);
    if (places.length && !isInView) adapter.reveal(places[0]);
  }

  /** @param {Item} thing */
  #guessOf(thing) {
    const { items } = this.editor;
    return items.proposalOf(thing)?.guess ?? items.kindOf(thing);
  }

  /** @type {(found: Item[]) => Group[]} */
  #grouped(found) {
    const { items } = this.editor;
    const notesOf = (/** @type {Item} */ thing) => items.proposalOf(thing) ?? {};
    const isOpen = (/** @type {Item} */ thing) =>
      !notesOf(thing).rejected && !notesOf(thing).answered && (thing.isProposal || thing.fields.guessed);
    const isKept = (/** @type {Item} */ { isProposal, fields }) => !isProposal || !fields.rejected;
    const byGroup = Map.groupBy(found, it => notesOf(it).group ?? this.#guessOf(it));
    // The sorting is stable, so groups that go by their kind come in the order of their surest things.
    const ordered = [...byGroup].sort(([one], [other]) => (Number(one) || 0) - (Number(other) || 0));
    return ordered.flatMap(([key, members]) => {
      const byStray = Map.groupBy(members, it => (notesOf(it).stray ? it.id : ""));
      return [...byStray.keys()].sort().map(stray => {
        const own = byStray.get(stray) ?? [];
        // An answer, or a change of one, leaves alone what the GM has decided by itself.
        const things = narrowed(own, isOpen, it => notesOf(it).guess || isOpen(it), isKept);
        const byGuess = [...Map.groupBy(things, it => this.#guessOf(it))];
        const guesses = byGuess.sort((one, other) => other[1].length - one[1].length).map(([kind]) => kind);
        const [answer, ...others] = new Set(things.map(it => (isKept(it) ? items.kindOf(it) : NOT_COVER)));
        const open = things.some(isOpen);
        return { key: `${key} ${stray}`, things, isOpen: open, guesses, ...(!open && !others.length && { answer }) };
      });
    });
  }
}

/** @type {(outline: Outline, grid: Grid) => string[]} */
function kindsByShape(outline, grid) {
  const border = sidesOf(outline).reduce((sum, side) => sum + distance(...side), 0);
  if (border ** 2 > STRIP * areaOf(outline)) return STRIP_KINDS;
  return (leastWidthOf(outline) / grid.size) * grid.distance >= inUnits(LARGE_FEET, grid) ? LARGE_KINDS : SMALL_KINDS;
}

/** @type {(things: Item[], ...tests: Array<(thing: Item) => unknown>) => Item[]} A test that none passes is left out. */
const narrowed = (things, ...tests) =>
  tests.reduce((left, test) => (left.some(test) ? left.filter(test) : left), things);
