/** The storey of the open scene that is shown, and its picture. */

import { field, fill, html, offer } from "../dom.mjs";
import { boxOf } from "../editor/outlines.mjs";
import { link } from "../link.mjs";
import { inWords, t } from "../portable/words.mjs";
import { storeyName } from "./storey-names.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Changed, NamedStorey} from "../protocol.mjs" */
/** @import {Point} from "../map/old-viewport.mjs" */

const MARGIN_SPACES = 2;

export class BenchStoreys {
  /** @type {HTMLSelectElement} */
  #list = html("select", { name: "storey", change: () => this.bench.turnTo(this.all[Number(this.#list.value)]) });
  element = field(t("bench.storey"), this.#list);
  loading = html("span", { class: "loading", hidden: true }, t("bench.reading_picture"));
  /** It says which of the storey's picture files could not be shown. */
  leftOut = html("p", { class: "hint problem left-out" });
  /** @type {NamedStorey[]} The lowest first. */
  all = [];
  /** The place of the storey that is shown among `all`. */
  index = 0;
  /** @type {Promise<unknown>} It settles when the picture that is on its way has arrived, or has failed to. */
  arrival = Promise.resolve();
  /** @type {string | undefined} The storey and the picture that the map has, or is about to have. */
  #pictured;
  /** @type {number | undefined} The storey that the view was last fitted to. */
  #framed;
  /** @type {AbortController | undefined} It ends the sending of a picture. */
  #sending;

  /**
   * @param {Bench} bench
   * @param {() => void} onPicture  It is called when the map may have gained or lost its picture.
   */
  constructor(bench, onPicture) {
    this.bench = bench;
    this.onPicture = onPicture;
    this.element.classList.add("storeys");
  }

  get shown() {
    return this.all[this.index];
  }

  /** A new map has no picture yet, and its view is fitted to no storey. */
  reset() {
    this.#pictured = this.#framed = undefined;
    this.#sending?.abort();
  }

  /** @param {Changed} changed */
  follow({ storeys, shown, picture, elsewhere }) {
    if (shown !== this.index) this.#sending?.abort();
    [this.all, this.index, this.element.hidden] = [storeys, shown, storeys.length < 2];
    // The highest storey is at the top of the list, as it is in the house.
    offer(this.#list, storeys.map((storey, index) => [String(index), storeyName(storey)]).reverse(), String(shown));
    if (storeys.length > 1 && this.#framed !== shown) this.#frame(new Set(elsewhere));
    this.#framed = shown;
    if (this.#pictured === `${shown} ${picture?.hash}`) return;
    this.#pictured = `${shown} ${picture?.hash}`;
    this.#awaited(this.#findPicture());
  }

  /** @param {File} file  It is given to the storey that is shown, unless another is turned to while it is sent. */
  takePicture(file) {
    const { map } = this.bench;
    this.#sending?.abort();
    const { signal } = (this.#sending = new AbortController());
    return this.#awaited(
      link.upload("scene.give_picture", file, { signal }).then(async changed => {
        if (!changed || signal.aborted) return;
        this.#pictured = `${changed.shown} ${changed.picture?.hash}`;
        fill(this.leftOut);
        await Promise.all([this.bench.changed(changed), map?.showPicture(changed.picture)]);
      }),
    );
  }

  /** @param {Set<string>} elsewhere  An attic is a small part of its map, so the view is fitted to what is not elsewhere. */
  #frame(elsewhere) {
    const { map } = this.bench;
    if (!map) return;
    const { walls, solids, tokens, bounds, space } = map.drawing;
    const isHere = (/** @type {{id: string}} */ { id }) => !elsewhere.has(id);
    /** @type {Point[]} */
    const built = walls.filter(isHere).flatMap(({ c }) => /** @type {Point[]} */ ([c.slice(0, 2), c.slice(2)]));
    // A floor tile may be as large as the map, so the floor counts only on a roof, which has no walls.
    const areas = solids.filter(solid => isHere(solid) && (solid.kind !== "floor" || !built.length));
    const points = built.concat(areas.flatMap(({ rings }) => rings.flat()));
    const [left, top, right, bottom] = bounds;
    if (!points.length) return map.viewport.suggest(bounds);
    const box = boxOf(points.concat(tokens.filter(isHere).map(({ x, y }) => [x, y])));
    const margin = MARGIN_SPACES * space;
    const fitted = [
      Math.max(left, box.left - margin),
      Math.max(top, box.top - margin),
      Math.min(right, box.right + margin),
      Math.min(bottom, box.bottom + margin),
    ];
    map.viewport.suggest(fitted[0] < fitted[2] && fitted[1] < fitted[3] ? fitted : bounds);
  }

  async #findPicture() {
    const [{ map }, asked, index] = [this.bench, this.#pictured, this.index];
    fill(this.leftOut);
    // The last storey's picture must not lie under this one's walls meanwhile.
    const [, { picture, left_out: leftOut }] = await Promise.all([
      map?.showPicture(null),
      link.call("scene.storey_picture", {}),
    ]);
    if (map !== this.bench.map || asked !== this.#pictured) return;
    this.#pictured = `${index} ${picture?.hash}`;
    const others = leftOut.length > 1 && ` ${t("bench.more_left_out", { count: leftOut.length - 1 })}`;
    fill(this.leftOut, leftOut.length > 0 && t("bench.left_out", { cause: inWords(leftOut[0]) }), others);
    await map?.showPicture(picture);
  }

  /** @param {Promise<unknown>} work  Something that ends with a picture on the map. */
  async #awaited(work) {
    const arrival = (this.arrival = Promise.allSettled([work]));
    this.loading.hidden = false;
    try {
      await work;
    } finally {
      if (arrival === this.arrival) this.loading.hidden = true;
      this.onPicture();
    }
  }
}
