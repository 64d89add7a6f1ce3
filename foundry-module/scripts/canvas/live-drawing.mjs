import { presence } from "../client/presence.mjs";
import { codeOf, UNREACHABLE } from "../client/rpc.mjs";
import { guarded, report } from "../shared/guard.mjs";
import { notify } from "../shared/words.mjs";
import { erase, freshDrawing } from "./drawing.mjs";

/**
 * A drawing that the user switches on, and that follows the scene. One call to the bridge is under way at a time.
 * @template T
 */
export class LiveDrawing {
  isOn = false;
  /** @type {T | undefined} */
  #data;
  #isLoading = false;
  #isStale = false;

  /**
   * @param {string} name
   * @param {(isAsked: boolean) => Promise<T | undefined>} load  `isAsked` when the user has just switched it on.
   * @param {(drawing: PIXI.Container, data: T) => void} draw
   */
  constructor(name, load, draw) {
    this.name = name;
    this.load = load;
    this.draw = draw;
  }

  /** @param {boolean} isOn */
  toggle(isOn) {
    this.isOn = isOn;
    this.#data = undefined;
    this.redraw();
    if (isOn && !presence.server) notify("warn", "Notice.noBridge");
    return this.reload(true);
  }

  async reload(isAsked = false) {
    this.#isStale = true;
    if (this.#isLoading) return;
    this.#isLoading = true;
    while (this.isOn && this.#isStale && canvas.ready) {
      this.#isStale = false;
      const scene = canvas.scene;
      const data = await this.load(isAsked).catch(error => {
        if (codeOf(error) !== UNREACHABLE) report(error);
        return undefined;
      });
      isAsked = false;
      this.#data = scene === canvas.scene ? data : undefined;
      guarded(() => this.redraw());
    }
    this.#isLoading = false;
  }

  /** The canvas is about to show another scene. */
  forget() {
    this.#data = undefined;
  }

  redraw() {
    if (this.isOn && this.#data && canvas.ready) this.draw(freshDrawing(this.name), this.#data);
    else erase(this.name);
  }
}
