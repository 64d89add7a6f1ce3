/** Finding cover on one storey: the searches under way, the review of what they found, and what the GM has selected. */

import { call, connection } from "../client/connection.mjs";
import { sendPicture } from "../client/pictures.mjs";
import { CallError, causeOf, codeOf, UNREACHABLE } from "../client/rpc.mjs";
import { downloadModel, search } from "../client/searches.mjs";
import { boxOf, holds, middleOf } from "../editor/outlines.mjs";
import { Review } from "../editor/review.mjs";
import { PictureError, tileFilesOf } from "../pictures/files.mjs";
import { addressOf } from "../pictures/storeys.mjs";
import { capitalised, t } from "../portable/words.mjs";
import { report } from "../shared/guard.mjs";
import { Signal } from "../shared/signal.mjs";
import { obstaclesOn, writeChange } from "./obstacles.mjs";

/** @import { Watcher } from "../client/searches.mjs" */
/** @import { Outline, Point } from "../editor/outlines.mjs" */
/** @import { CoverChange, Entry, Proposal } from "../editor/review.mjs" */
/** @import { Storey } from "../pictures/storeys.mjs" */
/** @import { ModelState } from "../shared/protocol.mjs" */

/**
 * @typedef {object} Task  Something that the GM waits for.
 * @property {"find" | "outline" | "othersLike"} purpose
 * @property {boolean} isDownloading
 * @property {number} [share]  How much of it is done, from 0 to 1, once the bridge has said.
 * @property {AbortController} controller
 */

/** Something that the panel or the canvas shows of a survey has changed. */
export const surveyChanged = new Signal();

/** Its message says why the model cannot look at the picture. */
class NotSearchable extends Error {}

export class Survey {
  review = new Review(change => this.#onChange(change));
  /** @type {Set<Task>} */
  tasks = new Set();
  /** What the GM should know about the last thing that they asked for. */
  message = "";
  /** @type {{model: ModelState, given: Promise<boolean>, give: (agrees: boolean) => void} | undefined} */
  consent;
  /** @type {number[]} */
  #selectedIds = [];
  #writes = Promise.resolve();
  #unwritten = 0;

  /** @param {Storey} storey */
  constructor(storey) {
    this.storey = storey;
  }

  /** The selected outlines that are still shown. */
  get selection() {
    const ids = new Set(this.#selectedIds);
    return [...this.review.offered, ...this.review.accepted].filter(({ id }) => ids.has(id));
  }

  /** @param {number[]} ids */
  select(ids) {
    this.#selectedIds = ids;
    surveyChanged.send();
  }

  /** Catches up with the scene's regions and walls, unless the review is ahead of them. */
  readScene() {
    if (!this.#unwritten) this.review.adopt(obstaclesOn(this.storey));
  }

  /** Searches the whole storey. If the model cannot look at it, the names of its tiles are still searched. */
  find() {
    return this.#run("find", async (task, watcher) => {
      const params = { ...addressOf(this.storey), tile_files: tileFilesOf(this.storey.scene) };
      try {
        await this.#prepare(task, watcher);
        this.#propose(await search("find", params, watcher));
      } catch (error) {
        if (watcher.signal.aborted || codeOf(error) === UNREACHABLE) throw error;
        this.review.propose(await search("find.tiles", params, watcher));
        this.message = `${wordsFor(error)} ${t("Finding.onlyTileNames")}`;
      }
    });
  }

  /** @param {Point} point */
  outlineAt(point) {
    return this.#run("outline", async (task, watcher) => {
      await this.#prepare(task, watcher);
      const choices = await search("find.at", { ...addressOf(this.storey), point }, watcher);
      this.select([this.review.proposeChoices(choices)]);
    });
  }

  /**
   * Outlines what fills a box, in place of the selected proposal if that is of the same object.
   * @param {Outline} area
   */
  outlineIn(area) {
    const { left, top, right, bottom } = boxOf(area);
    const overlaps = (/** @type {Outline} */ outline) =>
      holds(area, middleOf(outline)) || holds(outline, middleOf(area));
    const replaced = this.selection.find(({ outline }) => overlaps(outline));
    return this.#run("outline", async (task, watcher) => {
      await this.#prepare(task, watcher);
      const choices = await search("find.box", { ...addressOf(this.storey), box: [left, top, right, bottom] }, watcher);
      this.select([this.review.proposeChoices(choices, replaced?.id)]);
    });
  }

  /** @param {Entry} example */
  findOthersLike({ id, preset, outline }) {
    return this.#run("othersLike", async (task, watcher) => {
      await this.#prepare(task, watcher);
      const twins = await search("find.like", { ...addressOf(this.storey), example: { preset, outline } }, watcher);
      const ids = this.review.proposeTwins(twins);
      this.select([id, ...ids]);
      if (!ids.length) this.message ||= t("Outlining.nothingNew");
    });
  }

  /** Gives up all that the GM waits for. What has been found already stays. */
  cancel() {
    for (const { controller } of this.tasks) controller.abort();
    this.tasks.clear();
    this.consent?.give(false);
    surveyChanged.send();
  }

  /** @param {Proposal[]} proposals */
  #propose(proposals) {
    if (!this.review.propose(proposals).length && !this.review.offered.length)
      this.message ||= t("Outlining.nothingNew");
  }

  /**
   * @param {Task["purpose"]} purpose
   * @param {(task: Task, watcher: Watcher) => Promise<void>} work
   */
  async #run(purpose, work) {
    /** @type {Task} */
    const task = { purpose, isDownloading: false, controller: new AbortController() };
    const onProgress = (/** @type {number} */ share) => {
      task.share = share;
      surveyChanged.send();
    };
    this.message = "";
    this.tasks.add(task);
    surveyChanged.send();
    try {
      if (!connection.welcome) throw new CallError(UNREACHABLE, "This tab is not connected to the bridge.");
      await work(task, { signal: task.controller.signal, onProgress });
    } catch (error) {
      if (!task.controller.signal.aborted) this.message = wordsFor(error);
    } finally {
      this.tasks.delete(task);
      surveyChanged.send();
    }
  }

  /**
   * Sees to it that the bridge has the picture and the model, and asks the GM before the model is downloaded.
   * @param {Task} task
   * @param {Watcher} watcher
   */
  async #prepare(task, watcher) {
    const copy = await sendPicture(this.storey, true);
    if (!copy) throw new NotSearchable(t("Finding.noPicture"));
    const model = await call("model.status", {});
    watcher.signal.throwIfAborted();
    if (copy.leftOut.length && task.purpose === "find") this.message = copy.leftOut[0].message;
    if (model.ready) return;
    if (!(await this.#askConsent(model))) throw new NotSearchable(t("Finding.noModel"));
    task.isDownloading = true;
    watcher.onProgress(0);
    await downloadModel(watcher);
    Object.assign(task, { isDownloading: false, share: undefined });
    surveyChanged.send();
  }

  /**
   * Every task that needs the model waits for the same answer.
   * @param {ModelState} model
   */
  async #askConsent(model) {
    if (!this.consent) {
      /** @type {(agrees: boolean) => void} */
      let give = () => {};
      const given = new Promise(resolve => (give = resolve));
      this.consent = { model, given, give };
      surveyChanged.send();
    }
    const agrees = await this.consent.given;
    this.consent = undefined;
    surveyChanged.send();
    return agrees;
  }

  /** @param {CoverChange} change */
  #onChange(change) {
    if (change.removed.length || change.added.length) {
      this.message = "";
      this.#unwritten++;
      this.#writes = this.#writes.then(() => this.#write(change)).catch(report);
    }
    surveyChanged.send();
  }

  /** @param {CoverChange} change */
  async #write(change) {
    try {
      await writeChange(this.storey, change);
    } catch (error) {
      this.message = `${t("Finding.notSaved")} ${causeOf(error)}`;
    }
    if (--this.#unwritten) return;
    // Another module may also veto a write without an error. Whatever the scene did not take is proposed again.
    const expected = this.review.accepted;
    this.readScene();
    const unsaved = expected.filter(({ id }) => !this.review.get(id));
    if (unsaved.length) this.message ||= t("Finding.notSaved");
    this.review.propose(unsaved);
  }
}

/**
 * Returns a whole sentence for the GM.
 * @param {unknown} error
 */
function wordsFor(error) {
  if (error instanceof NotSearchable || error instanceof PictureError) return error.message;
  if (codeOf(error) === UNREACHABLE) return t("Finding.noBridge");
  if (!(error instanceof CallError)) report(error);
  return `${capitalised(causeOf(error)).replace(/\.$/, "")}.`;
}
