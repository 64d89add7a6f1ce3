/** Where the scene to try things on comes from: the demo, a running game, a file, or a world or module on the disk. */

import { button, field, fill, html, offerGroups } from "./dom.mjs";
import { inWords } from "./failures.mjs";
import { encoded } from "./files.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { optionsOf } from "./names.mjs";
import { dismiss, notify } from "./notices.mjs";
import { isPicture } from "./pictures.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {OfferedScene, Open} from "./protocol.mjs" */

export class BenchSources {
  /** @type {HTMLSelectElement} */
  #list = html("select", { name: "source", change: () => this.#list.value && this.open(JSON.parse(this.#list.value)) });
  /** @type {HTMLSelectElement} */
  #packages = html("select", { name: "package", change: () => this.#openPackage() });
  #packagesField = field(t("bench.package"), this.#packages);
  /** It says why no world or module is offered, while no scene is open. */
  problem = html("p", { class: "hint" });
  #chooser = html("input", { type: "file", multiple: true, hidden: true, change: () => this.#chosen() });
  demo = false;
  /** @type {Open | undefined} */
  current;
  /** @type {{source: Open, scenes: OfferedScene[]} | undefined} The file, world or module that was opened last. */
  #shelf;
  /** Whether the bridge has `#file`. One that has restarted does not. */
  #isFileSent = false;
  /** @type {File | undefined} The last scene file, which may carry its picture. */
  #file;
  /** @type {File | undefined} The last picture that the open scene was given. */
  #picture;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
    this.#packagesField.hidden = true;
    this.element = html(
      "div",
      { class: "row sources" },
      field(t("bench.source"), this.#list),
      this.#packagesField,
      button(t("bench.file"), () => this.chooseFile()),
      this.#chooser,
    );
    link.on("closed", () => (this.#isFileSent = false));
  }

  async refresh() {
    await Promise.all([this.#offerScenes(), this.#offerPackages()]);
  }

  async #offerScenes() {
    const live = (await link.call("scenes", {})).map(({ game, title, id, name }) => ({
      value: JSON.stringify({ source: "live", game, id }),
      name: `${title}: ${name}`,
      detail: `${game}, ${id}`,
    }));
    const demo = this.demo ? [[JSON.stringify({ source: "demo" }), t("bench.demo")]] : [];
    const packs = [...Map.groupBy(this.#shelf?.scenes ?? [], ({ pack }) => pack)].map(([label, scenes]) => ({
      label,
      options: optionsOf(
        scenes.map(({ key, name }) => ({ value: JSON.stringify({ ...this.#shelf?.source, id: key }), name: name || key, detail: key })),
      ),
    }));
    const groups = [{ label: "", options: [["", t("bench.choose")], ...demo] }, { label: t("bench.live"), options: optionsOf(live) }];
    offerGroups(this.#list, [...groups, ...packs], JSON.stringify(this.current ?? ""));
  }

  async #offerPackages() {
    const { packages, problem } = await link.call("packages", {});
    const groups = [...Map.groupBy(packages, ({ kind }) => kind)].map(([kind, group]) => ({
      label: t(`bench.${kind}`),
      options: optionsOf(group.map(({ folder, title }) => ({ value: `${kind}/${folder}`, name: title, detail: folder }))),
    }));
    offerGroups(this.#packages, [{ label: "", options: [["", t("bench.choose")]] }, ...groups], this.#shelf?.source.package ?? "");
    this.#packagesField.hidden = !packages.length;
    const isMissing = problem?.code === "foundry_not_found";
    fill(this.problem, problem && (isMissing ? t("bench.no_data", { path: String(problem.values.path) }) : inWords(problem)));
  }

  async #openPackage() {
    if (this.#packages.value) await this.open({ source: "package", package: this.#packages.value });
  }

  /**
   * Opens a scene. Whether or not that works, the lists then show what is open.
   * @param {Open} source
   * @param {File} [newFile]  A new scene file.
   * @returns {Promise<boolean>} False if the user would rather keep the scene that is open.
   */
  async open(source, newFile) {
    if (this.bench.hasUnsavedCover && !confirm(t("cover.unsaved"))) return this.refresh().then(() => false);
    dismiss();
    const file = newFile ?? (source.source === "file" && !this.#isFileSent ? this.#file : undefined);
    const content = file && { name: file.name, data: await encoded(file) };
    const opened = await link.call("bench.open", { ...source, ...content }).catch(async error => {
      await this.refresh();
      throw error;
    });
    if (opened.key) {
      this.#shelf = { source: { source: source.source, package: source.package }, scenes: opened.shelf };
      [this.#file, this.#isFileSent] = [file ?? this.#file, source.source === "file"];
    }
    [this.current, this.#picture] = [opened.key ? { source: source.source, package: source.package, id: opened.key } : source, undefined];
    await Promise.all([this.bench.show(opened), this.refresh()]);
    if (opened.carries_picture && source.source === "file" && this.#file) await this.bench.storeys.takePicture(this.#file, true);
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
    if (scene && !(await this.open({ source: "file" }, scene))) return;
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
    await this.open(source);
    await this.bench.storeys.turnTo(storey);
    if (picture) await this.openFiles([picture]);
  }

  async #chosen() {
    await this.openFiles([...(this.#chooser.files ?? [])]).finally(() => (this.#chooser.value = ""));
  }
}
