import { presence } from "../client/presence.mjs";
import { codeOf, UNREACHABLE } from "../portable/rpc.mjs";
import { guarded, report } from "../shared/guard.mjs";
import { notify } from "../shared/notices.mjs";
import { erase, freshDrawing } from "./drawing.mjs";

/**
 * A drawing that the user switches on, and that follows the scene.
 * @template T
 */
export class LiveDrawing {
  isOn = false;
  /** @type {T | undefined} */
  #data;
  /** @type {Promise<unknown> | undefined} The newest load, until it ends. What an older one brings is thrown away. */
  #loading;
  #isBehind = false;

  /**
   * @param {string} name
   * @param {(isAsked: boolean) => Promise<T | undefined>} load  `isAsked` when the user has just switched it on.
   * @param {(drawing: PIXI.Container, data: T) => void} draw
   * @param {() => void} [cancel]  Tells the bridge that what is being loaded is no longer wanted.
   */
  constructor(name, load, draw, cancel) {
    this.name = name;
    this.load = load;
    this.draw = draw;
    this.cancel = cancel;
  }

  /** @param {boolean} isOn */
  toggle(isOn) {
    this.isOn = isOn;
    this.forget();
    this.redraw();
    if (isOn && !presence.server) notify("warn", "Notice.noBridge");
    return this.reload(true);
  }

  /** The scene has changed, so a load that is under way is of no more use. */
  async reload(isAsked = false) {
    if (!this.isOn || !canvas.ready) return;
    this.#isBehind = false;
    const loading = (this.#loading = this.load(isAsked).catch(error => {
      if (codeOf(error) !== UNREACHABLE) report(error);
      return undefined;
    }));
    const data = await loading;
    if (this.#loading !== loading) return;
    [this.#loading, this.#data] = [undefined, data];
    guarded(() => this.redraw());
    if (this.#isBehind) await this.reload();
  }

  /** A drag has moved on. A load that is under way is let finish, or a slow one would never be seen. */
  async follow() {
    if (this.#loading) this.#isBehind = true;
    else await this.reload();
  }

  /** Drops what was loaded, and what is being loaded. */
  forget() {
    if (this.#loading) this.cancel?.();
    this.#loading = this.#data = undefined;
  }

  redraw() {
    if (this.isOn && this.#data && canvas.ready) this.draw(freshDrawing(this.name), this.#data);
    else erase(this.name);
  }
}
