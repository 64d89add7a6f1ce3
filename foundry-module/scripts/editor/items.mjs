/**
 * The obstacles and proposals of a storey as the GM has left them, and the changes that edit them. An edit shows at
 * once, and the next one builds on it, however long the scene takes to store it.
 */

import { PRESETS } from "../portable/presets.mjs";
import { changeOf, merged, only } from "./changes.mjs";
import { kindOf, TREE } from "./kinds.mjs";
import { holderId, reframed } from "./obstacles.mjs";
import { boxOf } from "./outlines.mjs";
import { isOnStorey, storeyFields } from "./storeys.mjs";

/** @import { Degree } from "../portable/terms.mjs" */
/** @import { Change, Fields } from "./changes.mjs" */
/** @import { Adapter } from "./editor.mjs" */
/** @import { Holder } from "./obstacles.mjs" */
/** @import { Box, Outline } from "./outlines.mjs" */

/**
 * @typedef {object} Item  An obstacle or a proposal where it lies now. It is the same object until either changes.
 * @property {string} id
 * @property {boolean} isProposal
 * @property {Fields} fields  As they are stored.
 * @property {Holder} holder
 * @property {Outline} outline
 * @property {Box} box
 */

/** A run of small edits has ended after a pause of this length. */
const RUN_PAUSE_MS = 1000;
const ID_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** @type {WeakMap<Fields, Item>} */
const itemsByFields = new WeakMap();

/** @type {(fields: Fields) => Degree} The most that an obstacle gives. */
export const degreeOf = ({ cover, preset, destroyed }) =>
  destroyed ? "none" : (cover ?? PRESETS[/** @type {"bush"} */ (preset)]?.degree ?? "none");

export class Items {
  /** @type {Map<string, Item>} Those of every storey. */
  byId = new Map();
  /** @type {Item[]} */
  obstacles = [];
  /** @type {Item[]} Those that await a decision, the surest first. */
  proposals = [];
  /** @type {Item[]} All that searches have found, decided or not, the surest first. A tree is there as its crown. */
  found = [];
  /** @type {Item[]} */
  #rejected = [];
  /** @type {Map<string, Item>} By the ids of their crowns. */
  #trunks = new Map();
  /** @type {Map<string, Fields[]>} The `choices` and the `frame` of each further click on an item, the latest first. */
  #amendments = new Map();
  /** @type {Map<string, Fields>} All the scene's proposals, whether they are decided or not. */
  #proposed = new Map();
  /** @type {Set<Change[]>} The edits that the scene has yet to store. */
  #unwritten = new Set();
  /** @type {Promise<unknown> | undefined} An undo or a redo that is under way. Whatever follows must see its result. */
  #retracing;
  /** @type {{changes: Change[], ending: AbortController} | undefined} Small edits that will be stored as one. */
  #run;

  /**
   * @param {Adapter} adapter
   * @param {() => void} onChange
   */
  constructor(adapter, onChange) {
    this.adapter = adapter;
    this.onChange = onChange;
  }

  get isWriting() {
    return this.#unwritten.size > 0 || !!this.#retracing || !!this.#run;
  }

  /** Reads the scene again. */
  follow() {
    const { storey, storeys, obstacles, proposals, holderOf } = this.adapter.read();
    /** @type {Record<string, Map<string, Fields>>} */
    const stored = { obstacles: new Map(obstacles), proposals: (this.#proposed = new Map(proposals)) };
    for (const { collection, id, before, after } of [...this.#unwritten, this.#run?.changes ?? []].flat()) {
      const now = stored[collection].get(id);
      if (!after) stored[collection].delete(id);
      else if (now || !before) stored[collection].set(id, before ? { ...now, ...after } : after);
    }
    this.byId = new Map();
    for (const [id, fields] of new Map([...stored.proposals, ...stored.obstacles])) {
      const holder = holderOf(holderId(id));
      if (holder && !holder.hidden) this.byId.set(id, itemOf(id, !stored.obstacles.has(id), fields, holder));
    }
    const here = [...this.byId.values()].filter(it => isOnStorey(it.fields, it.holder, storey, storeys));
    this.obstacles = here.filter(it => !it.isProposal);
    this.#rejected = here.filter(it => it.isProposal && it.fields.rejected);
    this.proposals = here.filter(it => it.isProposal && !it.fields.rejected);
    this.proposals.sort((one, other) => other.fields.confidence - one.fields.confidence);
    const notesOf = (/** @type {Item} */ item) => this.proposalOf(item) ?? {};
    const { trunks = [], things = [] } = Object.groupBy(here, it => (notesOf(it).crown ? "trunks" : "things"));
    this.#trunks = new Map(trunks.map(it => [notesOf(it).crown, it]));
    this.found = things.filter(it => this.proposalOf(it));
    this.found.sort((one, other) => notesOf(other).confidence - notesOf(one).confidence);
    this.onChange();
  }

  /** @param {Item} item  An obstacle that was accepted still has its proposal. */
  proposalOf({ id }) {
    return this.#proposed.get(id);
  }

  /** @type {(item: Item) => Item[]} Returns the crown and the trunk of the tree that an item is part of, or else itself. */
  partsOf(item) {
    const thing = this.byId.get(this.proposalOf(item)?.crown) ?? item;
    const trunk = this.#trunks.get(thing.id);
    return trunk ? [thing, trunk] : [item];
  }

  /** @param {Item[]} items  Returns them with each tree there once, as its crown. */
  thingsOf(items) {
    return [...new Set(items.map(it => this.partsOf(it)[0]))];
  }

  /** @param {Item} item  A crown stands for its tree. */
  kindOf({ id, fields }) {
    return this.#trunks.has(id) ? TREE : kindOf(fields);
  }

  /**
   * Makes one step of undo.
   * @param {() => Change[]} changesNow
   * @returns {Promise<void>}
   */
  async edit(changesNow) {
    this.#run?.ending.abort();
    if (this.#retracing) return this.#retracing.then(() => this.edit(changesNow));
    const changes = changesNow();
    if (!changes.length) return;
    this.#unwritten.add(changes);
    this.follow();
    await this.adapter.edit(changes).finally(() => {
      this.#unwritten.delete(changes);
      this.follow();
    });
  }

  /**
   * Shows a small edit, such as one notch of the wheel. A run of them is stored as one step of undo, after a pause or
   * as soon as the GM does anything else.
   * @param {() => Change[]} changesNow  They neither make nor remove anything.
   * @param {(changesNow: () => Change[]) => void} store
   */
  editInRun(changesNow, store) {
    if (this.#retracing) return;
    const run = { changes: merged([...(this.#run?.changes ?? []), ...changesNow()]), ending: new AbortController() };
    const { signal } = run.ending;
    const end = () => run.ending.abort();
    addEventListener("pointerdown", end, { capture: true, signal });
    addEventListener("keydown", ({ key }) => key === "Shift" || end(), { capture: true, signal });
    setTimeout(end, RUN_PAUSE_MS);
    signal.onabort = () => {
      if (this.#run !== run) return;
      this.#run = undefined;
      if (run.changes.length) store(() => run.changes);
      else this.follow();
    };
    this.#run = run;
    this.follow();
  }

  /** @type {(direction: "undo" | "redo") => Promise<unknown>} */
  retrace(direction) {
    this.#run?.ending.abort();
    if (this.#retracing) return this.#retracing.then(() => this.retrace(direction));
    const done = this.adapter[direction]().finally(() => {
      this.#retracing = undefined;
      this.follow();
    });
    this.#retracing = done.catch(() => {});
    return done;
  }

  /**
   * Returns the outlines that a click gave for an item, unless it has been moved or reshaped since.
   * @param {Item} item
   */
  choicesOf({ id, holder, outline }) {
    for (const { choices = [], frame } of [...(this.#amendments.get(id) ?? []), this.#proposed.get(id) ?? {}]) {
      /** @type {Outline[]} */
      const outlines = choices.map((/** @type {Outline} */ it) => inTenths(reframed(it, frame, holder.frame)));
      const index = outlines.map(String).indexOf(String(inTenths(outline)));
      if (index >= 0) return { outlines, index };
    }
    return { outlines: [], index: -1 };
  }

  /** @type {(item: Item, choices: Outline[]) => Change[]} Gives it the first of the outlines that a further click gave. */
  amendment(item, choices) {
    this.#amendments.set(item.id, [{ choices, frame: item.holder.frame }, ...(this.#amendments.get(item.id) ?? [])]);
    return reshaping(item, choices[0], choices);
  }

  /** @type {(id: string, fields: Fields, outline: Outline) => Change[]} Makes an obstacle on this storey. */
  creation(id, fields, outline) {
    const { storey, storeys, holderOf } = this.adapter.read();
    const place = { outline: inTenths(outline), frame: holderOf("")?.frame, ...storeyFields(storey, storeys) };
    return changeOf("obstacles", id, undefined, without({ ...fields, ...place }));
  }

  /** Drops the storey's proposals and rejections, so that another search starts afresh. */
  clearance() {
    return [...this.proposals, ...this.#rejected].flatMap(item => update(item, null));
  }
}

/** @type {(item: Item, fields: Fields | null) => Change[]} */
export const update = (item, fields) =>
  changeOf(item.isProposal ? "proposals" : "obstacles", item.id, item.fields, fields);

/** @type {(item: Item, outline: Outline, choices?: Outline[]) => Change[]} An outline is stored with its frame. */
export function reshaping(item, outline, choices = [outline]) {
  const clicked = item.fields.choices?.length && { choices: choices.map(inTenths) };
  const found = item.isProposal && { origin: item.fields.origin ?? without(only(item.fields, ["outline", "frame"])) };
  return update(item, { outline: inTenths(outline), frame: item.holder.frame, ...clicked, ...found });
}

/** @type {(fields: Fields, ...names: string[]) => Fields} Leaves out the named fields, and those that are unset. */
export const without = (fields, ...names) =>
  Object.fromEntries(Object.entries(fields).filter(([name, it]) => (it ?? null) !== null && !names.includes(name)));

export const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), it => ID_LETTERS[it % 62]).join("");

/** @type {(outline: Outline) => Outline} */
export const inTenths = outline => outline.map(([x, y]) => [Math.round(10 * x) / 10, Math.round(10 * y) / 10]);

/** @type {(id: string, isProposal: boolean, fields: Fields, holder: Holder) => Item} */
function itemOf(id, isProposal, fields, holder) {
  const known = itemsByFields.get(fields);
  if (known?.holder === holder && known.id === id) return known;
  const outline = reframed(fields.outline, fields.frame, holder.frame);
  const item = { id, isProposal, fields, holder, outline, box: boxOf(outline) };
  itemsByFields.set(fields, item);
  return item;
}
