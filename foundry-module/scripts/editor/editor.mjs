/**
 * The editor of one storey's cover: its tool, its selection and all that the GM can do. It runs on Foundry's canvas and
 * on the page. An adapter gives it the scene, shows its panel and its figures, and passes on the pointer and the keys.
 */

import { memoised } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { acceptance, naming, rejection, revision } from "./decisions.mjs";
import { NAMED } from "./fields.mjs";
import { Groups } from "./groups.mjs";
import { inTenths, Items, newId, reshaping, update, without } from "./items.mjs";
import { asKind, convertedHeights, isGround, isSlope, kindOf, KINDS, UNNAMED } from "./kinds.mjs";
import { BOOKKEEPING } from "./obstacles.mjs";
import { isTangled, middleOf, shifted } from "./outlines.mjs";
import { Pointer, turnedAbout } from "./pointer.mjs";
import { Searches } from "./searches.mjs";
import { lengthways, withSlopeTurned } from "./slopes.mjs";

/** @import { NamedStorey } from "../portable/protocol.mjs" */
/** @import { Change, Fields } from "./changes.mjs" */
/** @import { Subject } from "./fields.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Holder, Obstacle, Proposal } from "./obstacles.mjs" */
/** @import { Outline, Point } from "./outlines.mjs" */
/** @import { Watcher } from "./searches.mjs" */
/** @import { Grid } from "./spaces.mjs" */

/**
 * @typedef {object} EditedScene  A value in it is replaced only when it changes.
 * @property {Grid} grid
 * @property {NamedStorey[]} storeys
 * @property {NamedStorey} storey  The one that is edited.
 * @property {ReadonlyMap<string, Obstacle>} obstacles
 * @property {ReadonlyMap<string, Proposal>} proposals
 * @property {(id: string) => Holder | undefined} holderOf
 */

/**
 * @typedef {object} Adapter  Its promises fail with an error whose message is a sentence for the GM.
 * @property {() => EditedScene} read  The adapter calls `items.follow` whenever the result has changed.
 * @property {(changes: Change[]) => Promise<unknown>} edit
 * @property {() => Promise<unknown>} undo
 * @property {() => Promise<unknown>} redo  These three are done in the order of their calls.
 * @property {() => {undo: boolean, redo: boolean}} steps  Whether there is a step to take each way.
 * @property {(method: string, params: object, watcher: Watcher) => Promise<any>} call  Asks the bridge about the storey.
 * @property {() => Promise<string | void>} sendPicture  Sees to it that the bridge has it, and may return a warning.
 * @property {() => number} pixelSize  How many canvas pixels one pixel of the screen shows.
 * @property {() => number[]} view  The left, top, right and bottom of what the screen shows.
 * @property {(point: Point) => void} reveal
 * @property {() => void} redraw
 */

/** @typedef {{items: Item[], grid: Grid, floor: number}} Copied  With the grid and the elevation there. */
/** @type {Copied | undefined} It can be pasted on any storey of any scene. */
let clipboard;

/** The brush for woods is from one to this many spaces across. */
export const WIDEST_BRUSH = 12;

export class Editor {
  /** One of the keys of `TOOLS`. */
  tool = "select";
  /** How many spaces across the brush for woods is. */
  brushSpaces = 3;
  /** The confidence below which a search's proposals are held back. */
  threshold = 0;
  /** Whether the surest proposal is selected by itself after each decision. */
  isStepping = false;
  /** @type {"add" | "take" | undefined} What a click with no key held does to the selected outline. */
  amending;
  /** @type {number | undefined} The chosen corner of the only selected outline. */
  corner;
  /** @type {{text: string, retry?: () => unknown} | undefined} What came of the last thing that the GM asked for. */
  message;
  /** @type {Record<"shapes" | "woods", Fields>} Those of the next obstacle that is drawn. */
  #drawn = { shapes: { preset: "furniture" }, woods: { preset: "foliage" } };
  /** @type {Set<string>} */
  #selectedIds = new Set();
  #offered = memoised((/** @type {Item[]} */ proposals, /** @type {number} */ threshold) =>
    proposals.filter(it => !this.isHeldBack(it, threshold)),
  );
  #offeredThings = memoised((/** @type {Item[]} */ offered) => offered.filter(it => this.items.partsOf(it)[0] === it));
  #selection = memoised((/** @type {Set<string>} */ ids, /** @type {Item[][]} */ ...lists) =>
    lists.flat().filter(({ id }) => ids.has(id)),
  );

  /** @param {Adapter} adapter */
  constructor(adapter) {
    this.adapter = adapter;
    this.items = new Items(adapter, () => this.changed());
    this.pointer = new Pointer(this);
    this.searches = new Searches(this);
    this.groups = new Groups(this);
  }

  /** The proposals that reach the threshold, the surest first. */
  get offered() {
    return this.#offered(this.items.proposals, this.threshold);
  }

  /** The same, with each tree there as its crown alone. */
  get offeredThings() {
    return this.#offeredThings(this.offered);
  }

  /** Those of them that have a kind, and so can be accepted. */
  get acceptable() {
    return this.offeredThings.filter(({ fields }) => kindOf(fields) !== UNNAMED);
  }

  /** @type {(item: Item, threshold: number) => boolean} What the GM has clicked or decided never is. */
  isHeldBack(item, threshold) {
    const [{ isProposal, fields }] = this.items.partsOf(item);
    return isProposal && fields.confidence < threshold && !fields.choices?.length && !fields.rejected;
  }

  get selection() {
    return this.#selection(this.#selectedIds, this.offered, this.items.obstacles);
  }

  /** The outline that further clicks add to or take from. */
  get amendable() {
    const [only, ...others] = this.selection;
    return only?.outline.length > 2 && !others.length ? only : undefined;
  }

  get draws() {
    return this.tool !== "select" && this.tool !== "click";
  }

  /** @returns {Subject[]} What the panel's fields are about: the selection, or with a drawing tool what is drawn next. */
  get subjects() {
    return this.draws ? [{ fields: this.#drawn[this.#drawing] }] : this.selection;
  }

  get #drawing() {
    return this.tool === "woods" ? "woods" : "shapes";
  }

  /** Is called after anything that may have changed what is shown. */
  changed() {
    const [surest] = this.offeredThings;
    this.isStepping &&= !!surest;
    if (!this.amendable) this.amending = undefined;
    if (this.corner !== undefined && !this.selection[0]?.outline[this.corner]) this.corner = undefined;
    if (this.isStepping && !this.#selectedIds.has(surest.id)) this.show(surest, true);
    this.adapter.redraw();
  }

  /** @param {string} tool */
  choose(tool) {
    this.tool = tool;
    this.pointer.reset();
    this.select(this.draws ? [] : [...this.#selectedIds]);
    if (tool === "click") this.searches.prepareForClicks();
  }

  /** Lets go of everything, as the GM has finished. */
  putDown() {
    this.searches.cancel();
    this.pointer.reset();
    this.select([]);
  }

  /** @param {string[]} ids */
  select(ids) {
    [this.#selectedIds, this.corner, this.isStepping] = [new Set(ids), undefined, false];
    this.amending = undefined;
  }

  /** @param {"add" | "take"} way  Clicks change the selected outline in this way, or cease to. */
  toggleAmending(way) {
    const wanted = this.amending === way ? undefined : way;
    if (this.tool !== "click") this.choose("click");
    this.amending = wanted;
  }

  /** @param {Item} item  It is selected, and brought into view. */
  show(item, isStepping = false) {
    if (this.draws || isStepping) this.choose("select");
    this.select([item.id]);
    this.isStepping = isStepping;
    this.adapter.reveal(middleOf(item.outline));
  }

  /** @param {Item[]} [items]  What is unnamed stays a proposal. */
  accept(items) {
    const isUnnamed = (/** @type {Item} */ { isProposal, fields }) => isProposal && kindOf(fields) === UNNAMED;
    const leavesSome = (items ?? this.selection).some(isUnnamed);
    this.#editThings(items, it => (isUnnamed(it) ? [] : acceptance(this.items, it)));
    if (leavesSome) this.message = { text: t("Outlining.needsKind") };
  }

  /** @param {Item[]} [items] */
  reject(items) {
    this.#editThings(items, it => rejection(this.items, it));
  }

  rejectAll() {
    this.#edit(() => this.items.clearance());
  }

  /** @type {(kind: string, items?: Item[], accepts?: boolean) => void} Gives these a kind, or else what is drawn next. */
  setKind(kind, items = this.selection, accepts = false) {
    if (this.draws) this.setFields(({ fields }) => asKind(kind, fields, this.adapter.read()));
    else if (KINDS.ground.includes(kind) && items.some(({ outline }) => outline.length < 3))
      this.message = { text: t("Outlining.lineIsNoGround") };
    else this.#editThings(items, it => naming(this.items, it, kind, { accepts }));
  }

  confirm() {
    this.setFields(() => NAMED);
  }

  /** @param {(subject: Subject) => Fields} newFields  If it throws for any, none changes, and the GM is told why. */
  setFields(newFields, items = this.selection) {
    try {
      const fields = (this.draws ? this.subjects : items).map(it => ({ ...it.fields, ...newFields(it) }));
      if (this.draws) this.#drawn[this.#drawing] = without(fields[0]);
      this.editEach(this.#withoutTrunks(items), item => revision(this.items, item, newFields(item)));
    } catch (error) {
      this.message = { text: /** @type {Error} */ (error).message };
    }
  }

  /** @param {(subject: Subject) => Fields} newFields  A run of these is one step of undo. */
  adjust(newFields) {
    if (this.draws) return this.setFields(newFields);
    const changesNow = () => this.#withoutTrunks(this.selection).flatMap(it => revision(this.items, it, newFields(it)));
    this.items.editInRun(changesNow, run => this.#edit(run));
  }

  /** @param {number} spaces */
  setBrush(spaces) {
    this.brushSpaces = Math.min(Math.max(spaces, 1), WIDEST_BRUSH);
  }

  /** @param {Outline[]} outlines  New ground is selected, so that its height can be typed or scrolled at once. */
  draw(outlines) {
    if (!outlines.length) return;
    const [{ fields }] = this.subjects;
    if (outlines.some(isTangled)) return void (this.message = { text: t("Outlining.tangled") });
    if (isGround(fields) && outlines[0].length < 3)
      return void (this.message = { text: t("Outlining.lineIsNoGround") });
    const [ids, shapes] = [outlines.map(newId), isSlope(fields) ? outlines.map(lengthways) : outlines];
    this.#edit(() => shapes.flatMap((it, index) => this.items.creation(ids[index], fields, it)));
    if (!isGround(fields)) return;
    this.choose("select");
    this.select(ids);
  }

  /** Makes each selected ramp or flight of stairs run from its next side. */
  turnSlopes() {
    this.editEach(this.selection, item => {
      if (!isSlope(item.fields)) return [];
      const outline = inTenths(withSlopeTurned(item.fields, item.outline));
      return update(item, { outline, frame: item.holder.frame, direction: null });
    });
    this.corner = undefined;
  }

  /** @param {(item: Item) => Outline} outlineOf */
  move(outlineOf, items = this.selection) {
    const ids = new Set(items.map(({ id }) => id));
    this.editEach(items, item => {
      const outline = outlineOf(item);
      return [...reshaping(item, outline), ...this.#trunkFollowing(item, outline, ids)];
    });
  }

  /** @type {(item: Item, outline: Outline) => void} An outline that came tangled may be mended a corner at a time. */
  reshape(item, outline) {
    if (isTangled(inTenths(outline)) && !isTangled(item.outline)) this.message = { text: t("Outlining.wouldTangle") };
    else this.editEach([item], it => reshaping(it, outline));
  }

  /** @type {(item: Item, choices: Outline[]) => void} Gives it the outlines that a further click has given. */
  amend(item, choices) {
    this.editEach([item], it => this.items.amendment(it, choices));
  }

  /** @type {(across: number, down: number) => void} Moves the chosen corner, or else the selection, by spaces. */
  nudge(across, down) {
    const { corner, selection } = this;
    const { size } = this.adapter.read().grid;
    const nudged = (/** @type {Item} */ { outline }) => shifted(outline, across * size, down * size);
    if (corner === undefined) return this.move(nudged);
    this.reshape(selection[0], selection[0].outline.with(corner, nudged(selection[0])[corner]));
  }

  /** @param {number} degrees */
  turn(degrees) {
    const middle = middleOf(this.selection.flatMap(item => item.outline));
    this.move(item => turnedAbout(item.outline, middle, degrees));
  }

  /** Removes the chosen corner, or else rejects or removes the selection. */
  remove() {
    const [corner, item] = [this.corner, this.selection[0]];
    if (corner === undefined) return this.reject();
    if (item.outline.length <= 3) return void (this.message = { text: t("Outlining.tooFewCorners") });
    this.corner = undefined;
    this.reshape(item, item.outline.toSpliced(corner, 1));
  }

  /** Gives a clicked object the next of its outlines, or with a step of -1 the one before. */
  cycle(step = 1) {
    this.editEach(this.selection, item => {
      const { outlines, index } = this.items.choicesOf(item);
      const next = outlines.at((index + step) % outlines.length);
      return next ? [...reshaping(item, next, outlines), ...this.#trunkFollowing(item, next, this.#selectedIds)] : [];
    });
  }

  copy() {
    if (this.selection.length) clipboard = this.#copied();
  }

  /** @param {Point} [point]  Where the middle of the copies goes. Without one they lie half a space from the originals. */
  paste(point, copied = clipboard) {
    if (!copied?.items.length) return;
    const { grid, storey } = this.adapter.read();
    const [x, y] = middleOf(copied.items.flatMap(item => item.outline));
    const [toX, toY] = point ?? [x + grid.size / 2, y + grid.size / 2];
    const [scale, rise] = [grid.size / copied.grid.size, storey.elevation - copied.floor];
    const ids = copied.items.map(newId);
    this.#edit(() =>
      copied.items.flatMap(({ fields, outline }, index) => {
        const own = without(fields, ...BOOKKEEPING, "levels", "floor", "ceiling");
        for (const height of ["bottom", "top"]) if (height in own) own[height] += rise;
        Object.assign(own, convertedHeights(own, copied.grid, grid));
        const scaled = outline.map(it => /** @type {Point} */ ([(it[0] - x) * scale, (it[1] - y) * scale]));
        return this.items.creation(ids[index], own, shifted(scaled, toX, toY));
      }),
    );
    this.choose("select");
    this.select(ids);
  }

  duplicate() {
    this.paste(undefined, this.#copied());
  }

  /** @param {"undo" | "redo"} direction */
  retrace(direction) {
    this.pointer.reset();
    this.corner = undefined;
    this.#report(this.groups.follow(this.items.retrace(direction)));
  }

  #copied() {
    const { grid, storey } = this.adapter.read();
    return { items: this.selection, grid, floor: storey.elevation };
  }

  /** @param {Item[]} items  Leaves out the trunks whose crowns are among them. */
  #withoutTrunks(items) {
    const all = new Set(items);
    return items.filter(item => this.items.partsOf(item)[0] === item || !all.has(this.items.partsOf(item)[0]));
  }

  /** @type {(crown: Item, outline: Outline, moving: Set<string>) => Change[]} Takes a trunk along, unless it moves too. */
  #trunkFollowing(crown, outline, moving) {
    const [, trunk] = this.items.partsOf(crown);
    if (!trunk || moving.has(trunk.id)) return [];
    const [from, to] = [crown.outline, outline].map(middleOf);
    return reshaping(trunk, shifted(trunk.outline, to[0] - from[0], to[1] - from[1]));
  }

  /**
   * Makes one step of undo. It may have to wait for an undo, so each item is taken as it is by then.
   * @param {Item[]} items
   * @param {(item: Item) => Change[]} changesOf
   */
  editEach(items, changesOf) {
    this.#edit(() => this.#asTheyAre(items).flatMap(changesOf));
  }

  /**
   * Does the same for whole things. One by one, it is about the thing whose turn it is by then.
   * @param {Item[] | undefined} items  The selection, unless they are given.
   * @param {(thing: Item) => Change[]} changesOf
   */
  #editThings(items, changesOf) {
    const chosen = items ?? (this.isStepping ? undefined : this.selection);
    this.#edit(() => this.items.thingsOf(this.#asTheyAre(chosen ?? this.selection)).flatMap(changesOf));
  }

  /** @param {Item[]} items */
  #asTheyAre(items) {
    return items.flatMap(({ id }) => this.items.byId.get(id) ?? []);
  }

  /** @param {() => Change[]} changesNow  They can be tried again if the scene refuses them. */
  #edit(changesNow) {
    this.#report(this.items.edit(changesNow), () => this.#edit(changesNow));
  }

  /** @type {(writing: Promise<unknown>, retry?: () => void) => void} */
  #report(writing, retry) {
    this.message = undefined;
    writing.catch(error => {
      this.message = { text: error.message, retry };
      this.changed();
    });
  }
}
