/** Where the scene to prepare comes from: the demo, a running game, a file, or a world or module on the disk. */

import { button, field, fill, html, offerGroups } from "../dom.mjs";
import { link } from "../link.mjs";
import { isPicture } from "../map/old-pictures.mjs";
import { optionsOf } from "../names.mjs";
import { dismiss, notify } from "../notices.mjs";
import { inWords, t } from "../portable/words.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {OfferedScene, Opened, SceneOrigin, SceneToOpen} from "../protocol.mjs" */
/** @import {Remembered} from "./bench-memory.mjs" */

export class BenchSources {
  /** @type {HTMLSelectElement} */
  #list = html("select", { name: "source", change: () => this.#list.value && this.#openListed() });
  /** @type {HTMLSelectElement} */
  #packages = html("select", { name: "package", change: () => this.#openPackage() });
  #packagesField = field(t("bench.package"), this.#packages);
  /** It says why no world or module is offered, while no scene is open. */
  problem = html("p", { class: "hint" });
  #chooser = html("input", { type: "file", multiple: true, hidden: true, change: () => this.#chosen() });
  demo = false;
  /** @type {{origin: SceneOrigin, scenes: OfferedScene[]} | undefined} The file, world or module that was opened last. */
  #listing;
  /** How many scenes the user has asked for. One of those comes before a scene that is opened again by itself. */
  #requests = 0;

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
  }

  async refresh() {
    await Promise.all([this.#offerScenes(), this.#offerPackages(), this.bench.drafts.refresh()]);
  }

  async #offerScenes() {
    const live = (await link.call("scenes", {})).map(({ game, title, id, name }) => ({
      value: JSON.stringify(sourceOf({ source: "live", game, id })),
      name: `${title}: ${name}`,
      detail: `${game}, ${id}`,
    }));
    const demo = this.demo ? [[JSON.stringify(sourceOf({ source: "demo" })), t("bench.demo")]] : [];
    const listing = this.#listing;
    const packs = [...Map.groupBy(listing?.scenes ?? [], ({ pack }) => pack)].map(([label, scenes]) => ({
      label,
      options: optionsOf(
        scenes.map(({ key, name }) => ({
          value: JSON.stringify(listing && sourceOf({ ...listing.origin, id: key })),
          name: name || key,
          detail: key,
        })),
      ),
    }));
    const groups = [
      { label: "", options: [["", t("bench.choose")], ...demo] },
      { label: t("bench.live"), options: optionsOf(live) },
      ...packs,
    ];
    const { origin, map } = this.bench;
    const current = origin ? JSON.stringify(sourceOf(origin)) : "";
    // The scene of a decision, or of a draft whose game is not running, is in no list.
    if (!groups.some(({ options }) => options.some(([value]) => value === current)))
      groups[0].options.push([current, map?.drawing.name ?? ""]);
    offerGroups(this.#list, groups, current);
  }

  async #offerPackages() {
    const { packages, problem } = await link.call("packages", {});
    const groups = [...Map.groupBy(packages, ({ kind }) => kind)].map(([kind, group]) => ({
      label: t(`bench.${kind}`),
      options: optionsOf(
        group.map(({ folder, title }) => ({ value: `${kind}/${folder}`, name: title, detail: folder })),
      ),
    }));
    offerGroups(
      this.#packages,
      [{ label: "", options: [["", t("bench.choose")]] }, ...groups],
      this.#listing?.origin.package ?? "",
    );
    this.#packagesField.hidden = !packages.length;
    const isMissing = problem?.code === "foundry_not_found";
    fill(
      this.problem,
      problem && (isMissing ? t("bench.no_data", { path: String(problem.values.path) }) : inWords(problem)),
    );
  }

  #openListed() {
    return this.open(JSON.parse(this.#list.value));
  }

  async #openPackage() {
    if (this.#packages.value) await this.open({ source: "package", package: this.#packages.value });
  }

  /**
   * Opens a scene. Whether or not that works, the lists then show what is open.
   * @param {SceneToOpen | File} source
   * @returns {Promise<boolean>} False if the user would rather keep the scene that is open.
   */
  async open(source) {
    if (this.bench.hasUnsavedWork && !confirm(t("drafts.leave_unsaved"))) return this.refresh().then(() => false);
    dismiss();
    this.#requests += 1;
    const opening = source instanceof File ? link.upload("scene.open_file", source) : link.call("scene.open", source);
    const opened = await opening.catch(async error => {
      await this.refresh();
      throw error;
    });
    if (opened) await this.#show(opened, null);
    return true;
  }

  /**
   * Opens what this tab had open: its draft, or the scene itself if it had none. Failing that, it opens the demo.
   * @param {Remembered | null} place
   */
  async reopen(place) {
    const requests = this.#requests;
    /** @type {SceneToOpen[]} */
    const earlier = place ? [{ source: "draft", draft: place.draft }, sourceOf(place.origin)] : [];
    /** @type {SceneToOpen[]} */
    const demo = this.demo ? [{ source: "demo" }] : [];
    for (const source of [...earlier, ...demo]) {
      if (requests !== this.#requests) return;
      // Nobody has just asked for this scene, so one that is gone is no failure. The list of drafts says what there is.
      const opened = await link.call("scene.open", { ...source, storey: place?.storey }).catch(() => undefined);
      if (opened) return this.#show(opened, opened.state.draft.key === place?.draft ? place : null);
    }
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
    if (scene && !(await this.open(scene))) return;
    if (!picture) return;
    if ((this.bench.origin?.source ?? "demo") === "demo") notify(t("bench.scene_first"));
    else await this.bench.storeys.takePicture(picture);
  }

  /**
   * @param {Opened} opened
   * @param {Remembered | null} place
   */
  async #show(opened, place) {
    if (opened.listing) this.#listing = { origin: opened.origin, scenes: opened.listing };
    await Promise.all([this.bench.show(opened, place), this.refresh()]);
  }

  async #chosen() {
    await this.openFiles([...(this.#chooser.files ?? [])]).finally(() => (this.#chooser.value = ""));
  }
}

/**
 * Returns the call that opens a scene again. The same scene always gives the same JSON, which is its value in the list.
 * @param {Partial<SceneOrigin> & Pick<SceneOrigin, "source">} origin
 * @returns {SceneToOpen}
 */
function sourceOf({ source, id, game, package: folder, file, title }) {
  const where = { demo: {}, live: { game }, decision: {}, package: { package: folder }, file: { file, name: title } };
  return { source, id: id ?? "", ...where[source] };
}
