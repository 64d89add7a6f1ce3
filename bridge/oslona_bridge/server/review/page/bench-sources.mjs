/** Where the scene to try things on comes from: the demo, a running game or a file. */

import { button, field, html, offer } from "./dom.mjs";
import { encoded } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";

/** @import {Open, Opened} from "./protocol.mjs" */

export class BenchSources {
  /** @type {HTMLSelectElement} */
  #list = html("select", { change: () => this.#list.value && this.open(JSON.parse(this.#list.value)) });
  #file = html("input", { type: "file", hidden: true, change: () => this.#chosen() });
  demo = false;
  /** @type {string[]} The names of the scenes in the last file. */
  #pack = [];

  /** @param {(opened: Opened) => unknown} show */
  constructor(show) {
    this.show = show;
    this.element = html(
      "div",
      { class: "row sources" },
      field(t("bench.source"), this.#list),
      button(t("bench.file"), () => this.#file.click()),
      this.#file,
    );
  }

  /** @param {string} [chosen] */
  async refresh(chosen) {
    const live = await link.call("scenes", {});
    /** @type {[Open, string][]} */
    const sources = this.demo ? [[{ source: "demo" }, t("bench.demo")]] : [];
    for (const { game, title, id, name } of live) sources.push([{ source: "live", game, id }, `${title}: ${name}`]);
    this.#pack.forEach((name, id) => sources.push([{ source: "file", id: String(id) }, name || `#${id + 1}`]));
    offer(this.#list, [["", t("bench.choose")], ...sources.map(([source, name]) => [JSON.stringify(source), name])], chosen);
  }

  /**
   * @param {Open} source
   * @param {Pick<Open, "name" | "data">} upload
   */
  async open(source, upload = {}) {
    const opened = await link.call("bench.open", { ...source, ...upload });
    this.#pack = opened.pack;
    await Promise.all([this.show(opened), this.refresh(JSON.stringify(source))]);
  }

  /** @param {File} file */
  async openFile(file) {
    await this.open({ source: "file", id: "0" }, { name: file.name, data: await encoded(file) });
  }

  async #chosen() {
    const file = this.#file.files?.[0];
    if (file) await this.openFile(file).finally(() => (this.#file.value = ""));
  }
}
