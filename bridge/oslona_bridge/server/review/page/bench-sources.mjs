/** Where the scene to try things on comes from: the demo, a running game or a file. */

import { button, field, html, offer } from "./dom.mjs";
import { encoded } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { dismiss, notify } from "./notices.mjs";
import { isPicture } from "./pictures.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Open} from "./protocol.mjs" */

export class BenchSources {
  /** @type {HTMLSelectElement} */
  #list = html("select", { change: () => this.#list.value && this.open(JSON.parse(this.#list.value)) });
  #chooser = html("input", { type: "file", multiple: true, hidden: true, change: () => this.#chosen() });
  demo = false;
  /** @type {Open | undefined} */
  current;
  /** @type {string[]} The names of the scenes in the last file. */
  #pack = [];
  /** @type {File | undefined} The last scene file, which may carry its picture. */
  #file;
  /** @type {File | undefined} The last picture that the open scene was given. */
  #picture;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.element = html(
      "div",
      { class: "row sources" },
      field(t("bench.source"), this.#list),
      button(t("bench.file"), () => this.chooseFile()),
      this.#chooser,
    );
  }

  async refresh() {
    const live = await link.call("scenes", {});
    /** @type {[Open, string][]} */
    const sources = this.demo ? [[{ source: "demo" }, t("bench.demo")]] : [];
    for (const { game, title, id, name } of live) sources.push([{ source: "live", game, id }, `${title}: ${name}`]);
    this.#pack.forEach((name, id) => sources.push([{ source: "file", id: String(id) }, name || `#${id + 1}`]));
    const options = sources.map(([source, name]) => [JSON.stringify(source), name]);
    offer(this.#list, [["", t("bench.choose")], ...options], JSON.stringify(this.current ?? ""));
  }

  /**
   * @param {Open} source
   * @param {File} [file]  A new scene file.
   * @returns {Promise<boolean>} False if the user would rather keep the scene that is open.
   */
  async open(source, file) {
    if (this.bench.hasUnsavedCover && !confirm(t("cover.unsaved"))) return this.refresh().then(() => false);
    const opened = await link.call("bench.open", { ...source, ...(file && { name: file.name, data: await encoded(file) }) });
    [this.current, this.#pack, this.#file, this.#picture] = [source, opened.pack, file ?? this.#file, undefined];
    await Promise.all([this.bench.show(opened), this.refresh()]);
    if (opened.carries_picture && this.#file) await this.bench.storeys.takePicture(this.#file, true);
    return true;
  }

  chooseFile() {
    this.#chooser.click();
  }

  /**
   * Opens a scene file, or gives the open scene a picture, or does one and then the other.
   * @param {File[]} files
   */
  async openFiles(files) {
    const [scene, picture] = [files.find(file => !isPicture(file)), files.find(isPicture)];
    dismiss();
    if (scene && !(await this.open({ source: "file", id: "0" }, scene))) return;
    if (!picture) return;
    if (!this.current || this.current.source === "demo") notify(t("bench.scene_first"));
    else await this.bench.storeys.takePicture((this.#picture = picture), false);
  }

  /**
   * Opens a scene again from the files that it came from, for a bridge that has forgotten it.
   * @param {Open} source
   * @param {number} storey
   */
  async reopen(source, storey) {
    const picture = this.#picture;
    await this.open(source, source.source === "file" ? this.#file : undefined);
    await this.bench.storeys.turnTo(storey);
    if (picture) await this.openFiles([picture]);
  }

  async #chosen() {
    await this.openFiles([...(this.#chooser.files ?? [])]).finally(() => (this.#chooser.value = ""));
  }
}
