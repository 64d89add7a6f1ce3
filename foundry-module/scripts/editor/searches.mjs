/**
 * Asking the bridge to look at the picture: the consent to the model's download, progress, and cancelling. The bridge
 * itself puts what it finds among the scene's proposals.
 */

import { t } from "../portable/words.mjs";
import { boxOf, holds, middleOf } from "./outlines.mjs";

/** @import { ModelState } from "../portable/protocol.mjs" */
/** @import { Editor } from "./editor.mjs" */
/** @import { Item } from "./items.mjs" */
/** @import { Outline, Point } from "./outlines.mjs" */
/** @typedef {Required<import("../portable/rpc.mjs").Watcher>} Watcher */
/** @typedef {{purpose: "download" | "find" | "prepare" | "outline" | "othersLike", share: number}} Task */

export class Searches {
  /** @type {Task[]} What the GM waits for, the latest first. */
  tasks = [];
  /** @type {{megabytes: number, source: string, answer: (agrees: boolean) => void} | undefined} */
  question;
  #canceller = new AbortController();
  /** @type {Promise<unknown> | undefined} Every search that needs the model waits for the same one. */
  #download;
  /** @type {Promise<unknown>} The clicks so far. A further one builds on their outline. */
  #clicks = Promise.resolve();

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  get isFinding() {
    return this.tasks.some(({ purpose }) => purpose === "find");
  }

  /** Searches the whole storey. If the model cannot look at it, the names of its tiles are still searched. */
  find() {
    return this.#run("find", async watcher => {
      try {
        const warning = await this.#prepare(watcher);
        const ids = await this.#search("find", {}, watcher);
        return warning || (ids.length ? "" : t("Outlining.nothingNew"));
      } catch (error) {
        await this.#search("find.tiles", {}, watcher);
        return `${/** @type {Error} */ (error).message} ${t("Outlining.onlyTileNames")}`;
      }
    });
  }

  /** Has the model look at the whole picture, so that clicks are quick. */
  prepareForClicks() {
    if (this.tasks.some(({ purpose }) => purpose === "prepare")) return;
    this.#run("prepare", async watcher => {
      await this.#prepare(watcher);
      await this.editor.adapter.call("find.prepare", {}, watcher);
    });
  }

  /** @param {Point} point */
  outlineAt(point) {
    return (this.#clicks = this.#select("outline", "find.at", { point }));
  }

  /** @type {(point: Point, adds: boolean) => Promise<void>} Adds what is there to the selected outline, or takes it away. */
  amendAt(point, adds) {
    const [{ editor }, earlier] = [this, this.#clicks];
    return (this.#clicks = this.#run("outline", async watcher => {
      await earlier;
      const item = editor.amendable;
      if (!item) return t("Outlining.amend.noOutline");
      await this.#prepare(watcher);
      const { outlines } = await editor.adapter.call("find.amend", { outline: item.outline, point, adds }, watcher);
      // The GM may have undone the outline meanwhile, or changed it by hand.
      if (String(editor.items.byId.get(item.id)?.outline) !== String(item.outline)) return "";
      return outlines.length ? editor.amend(item, outlines) : t(`Outlining.amend.${adds ? "noneToAdd" : "noneToTake"}`);
    }));
  }

  /** @param {Outline} area  What fills it is outlined, in place of a selected proposal of the same object. */
  outlineIn(area) {
    const { left, top, right, bottom } = boxOf(area);
    const replaced = this.editor.selection.find(
      ({ isProposal, outline }) => isProposal && (holds(area, middleOf(outline)) || holds(outline, middleOf(area))),
    );
    const params = { box: [left, top, right, bottom], replaces: replaced?.id };
    return (this.#clicks = this.#select("outline", "find.box", params));
  }

  /** @param {Item} item  A tree is known by its crown's outline, and has the preset of its trunk. */
  findOthersLike(item) {
    const [thing, trunk = thing] = this.editor.items.partsOf(item);
    const example = { preset: trunk.fields.preset ?? null, outline: thing.outline };
    return this.#select("othersLike", "find.like", { example }, [thing.id]);
  }

  /** Gives up all that the GM waits for. What has been found already stays. */
  cancel() {
    this.#canceller.abort();
    this.question?.answer(false);
    [this.#canceller, this.tasks] = [new AbortController(), []];
  }

  /** @type {(purpose: Task["purpose"], method: string, params: object, kept?: string[]) => Promise<void>} */
  #select(purpose, method, params, kept = []) {
    return this.#run(purpose, async watcher => {
      await this.#prepare(watcher);
      const ids = await this.#search(method, params, watcher);
      // The GM may have gone on to something else meanwhile.
      if (!this.editor.draws && !this.editor.pointer.drag) this.editor.select([...kept, ...ids]);
      return ids.length ? "" : t("Outlining.nothingNew");
    });
  }

  /** @type {(purpose: Task["purpose"], work: (watcher: Watcher) => Promise<string | void>) => Promise<void>} */
  async #run(purpose, work) {
    const { signal } = this.#canceller;
    this.editor.message = undefined;
    const text = await this.#watched(purpose, signal, work).catch(error => error.message);
    if (text && !signal.aborted) this.editor.message = { text };
    this.editor.changed();
  }

  /** @type {<T>(purpose: Task["purpose"], signal: AbortSignal, work: (watcher: Watcher) => Promise<T>) => Promise<T>} */
  #watched(purpose, signal, work) {
    const task = { purpose, share: 0 };
    const onProgress = (/** @type {number} */ share) => {
      task.share = share;
      this.editor.changed();
    };
    this.tasks.unshift(task);
    onProgress(0);
    return work({ signal, onProgress }).finally(() => {
      this.tasks = this.tasks.filter(it => it !== task);
      this.editor.changed();
    });
  }

  /** @param {Watcher} watcher  Sees to it that the bridge has the picture and the model. It returns any warning. */
  async #prepare(watcher) {
    const warning = await this.editor.adapter.sendPicture();
    const model = await this.editor.adapter.call("model.status", {}, watcher);
    if (!model.ready)
      await (this.#download ??= this.#fetch(model, watcher).finally(() => (this.#download = undefined)));
    return warning;
  }

  /** @type {(model: ModelState, watcher: Watcher) => Promise<unknown>} */
  async #fetch({ download_bytes: bytes, source }, { signal }) {
    signal.throwIfAborted();
    const agreed = await new Promise(answer => {
      this.question = { megabytes: Math.round(bytes / 1e6), source, answer };
      this.editor.changed();
    });
    this.question = undefined;
    if (!agreed) throw new Error(t("Outlining.noModel"));
    return this.#watched("download", signal, watcher => this.editor.adapter.call("model.set_up", { agreed }, watcher));
  }

  /** @type {(method: string, params: object, watcher: Watcher) => Promise<string[]>} Returns the proposals' ids. */
  async #search(method, params, watcher) {
    const { ids } = await this.editor.adapter.call(method, { ...params, into_draft: true }, watcher);
    this.editor.items.follow();
    return ids;
  }
}
