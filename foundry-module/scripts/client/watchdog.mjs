/** A frozen program or a crashed tab closes no socket, so only its silence shows that it is gone. */

const TICK_MS = 5000;
const MOST_SILENT_TICKS = 3;

/** It counts ticks and not seconds, so a computer that wakes from sleep asks before it gives anything up. */
export class Watchdog {
  #silentTicks = 0;
  #timer;

  /**
   * @param {object} actions
   * @param {() => void} actions.ask  Asks the other side for any sign of life.
   * @param {() => void} actions.giveUp
   */
  constructor({ ask, giveUp }) {
    this.#timer = window.setInterval(() => {
      if (this.#silentTicks > MOST_SILENT_TICKS) giveUp();
      else if (this.#silentTicks++) ask();
    }, TICK_MS);
  }

  heard() {
    this.#silentTicks = 0;
  }

  stop() {
    clearInterval(this.#timer);
  }
}
