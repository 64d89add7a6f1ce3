/** The storey of the open scene whose picture is shown, and whose cover is edited. */

import { field, fill, html, offer } from "./dom.mjs";
import { inWords } from "./failures.mjs";
import { t } from "./language.mjs";
import { link } from "./link.mjs";
import { sendPicture } from "./pictures.mjs";

/** @import {CoverEditor} from "./cover-editor.mjs" */
/** @import {NamedStorey, Opened} from "./protocol.mjs" */
/** @import {SceneMap} from "./scene-map.mjs" */

export class BenchStoreys {
  #list = html("select", { change: () => this.#awaited(this.#show()) });
  #field = field(t("bench.storey"), this.#list);
  #loading = html("span", { class: "hint", hidden: true }, t("bench.reading_picture"));
  element = html("div", { class: "row storeys" }, this.#field, this.#loading);
  /** It says which of the storey's picture files could not be shown. */
  leftOut = html("p", { class: "hint problem left-out" });
  /** @type {string[]} The ids of the walls and areas that are on other storeys. */
  elsewhere = [];
  /** @type {NamedStorey[]} */
  #storeys = [];
  /** @type {SceneMap | undefined} */
  #map;
  /** @type {Promise<unknown>} It settles when the picture that is on its way has arrived, or has failed to. */
  arrival = Promise.resolve();

  /** @param {CoverEditor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /**
   * @param {SceneMap} map
   * @param {Opened} opened
   */
  open(map, { storeys, first_storey: first }) {
    [this.#map, this.#storeys, this.#field.hidden] = [map, storeys, storeys.length < 2];
    fill(this.leftOut);
    const names = storeys.map(({ name, elevation }) => name || t("bench.storey_at", { elevation }));
    offer(this.#list, names.map((name, index) => [String(index), name]), String(first));
    return this.#awaited(this.#show());
  }

  /**
   * @param {File} file
   * @param {boolean} embedded  Whether it is a scene file with the picture inside.
   */
  takePicture(file, embedded) {
    const map = this.#map;
    fill(this.leftOut);
    return this.#awaited(sendPicture(file, embedded, () => map === this.#map).then(placed => placed && map?.showPicture(placed)));
  }

  get index() {
    return this.#list.selectedIndex;
  }

  /** @param {number} index */
  turnTo(index) {
    this.#list.selectedIndex = index;
    return this.#show();
  }

  async #show() {
    const map = this.#map;
    const { picture, standing, elsewhere, left_out: leftOut } = await link.call("bench.storey", this.#storeys[this.index]);
    if (!map || map !== this.#map) return;
    this.elsewhere = elsewhere;
    const others = leftOut.length > 1 && ` ${t("bench.more_left_out", { count: leftOut.length - 1 })}`;
    fill(this.leftOut, leftOut.length > 0 && t("bench.left_out", { cause: inWords(leftOut[0]) }), others);
    this.editor.open(map, standing);
    this.editor.bench.redraw();
    await map.showPicture(picture);
    this.editor.refresh();
  }

  /** @param {Promise<unknown>} work  Something that ends with a picture on the map. */
  async #awaited(work) {
    const arrival = (this.arrival = Promise.allSettled([work]));
    this.#loading.hidden = false;
    try {
      await work;
    } finally {
      if (arrival === this.arrival) this.#loading.hidden = true;
      this.editor.refresh();
    }
  }
}
