/**
 * The list of an adventure's scenes, as the page and Foundry both show it: a bar that says how far the work has come and
 * offers the next step, and under it every scene. The bridge keeps the queue, so this holds only what it last said.
 */

import { Code } from "./protocol.mjs";
import { codeOf } from "./rpc.mjs";
import { button, html } from "./views.mjs";
import { capitalised, inWords, t } from "./words.mjs";

/** @import { Adventure, AdventureScene, StoreyName } from "./protocol.mjs" */
/** @import { Watcher } from "./rpc.mjs" */
/** @import { Child } from "./views.mjs" */

/**
 * @typedef {object} Surroundings  What the page and Foundry each do in their own way.
 * @property {(method: string, params: object, watcher?: Watcher) => Promise<any>} call  Its errors are sentences.
 * @property {() => {draft?: string, id?: string | null, storey?: StoreyName} | undefined} shown  The one in the editor.
 * @property {(scene: AdventureScene, storey?: StoreyName) => Promise<unknown>} open  It shows a scene's questions.
 * @property {() => unknown} [afterSending]
 * @property {() => void} redraw
 */

export class AdventureList {
  /** @type {Adventure | undefined} */
  state;
  isUnfolded = false;
  /** @type {{megabytes: number, source: string, answer: (agrees: boolean) => void} | undefined} */
  #question;
  /** @type {AbortController | undefined} It withdraws the sending that Foundry is showing. */
  #sending;
  /** @type {{text: string, isProblem?: boolean} | undefined} What came of the GM's last request. */
  #message;
  #requests = 0;
  /** @type {Promise<void> | undefined} */
  #refreshing;
  #isOutdated = false;
  #around;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#around = surroundings;
  }

  get isEmpty() {
    const { scenes, arriving, problem } = this.state ?? {};
    return !(scenes?.length || arriving || problem || this.#question || this.#message || this.#requests);
  }

  /** Asks the bridge again. News that comes meanwhile is answered by one more asking. */
  refresh() {
    this.#isOutdated = true;
    const ask = async () => {
      while (this.#isOutdated) {
        this.#isOutdated = false;
        // The list stays as it is while the bridge is away, and is asked for again when that is back.
        this.state = await this.#around.call("adventure", {}).catch(() => this.state);
        this.#around.redraw();
      }
      this.#refreshing = undefined;
    };
    return (this.#refreshing ??= ask());
  }

  /**
   * Sets the queue going, once the GM has agreed to any download that it needs.
   * @param {() => Promise<unknown>} [add]  It gives the bridge more scenes.
   */
  begin(add) {
    return this.attempt(async () => {
      const { ready, download_bytes: bytes, source } = await this.#around.call("model.status", {});
      const needsConsent = !ready && this.state?.activity !== "downloading";
      if (needsConsent && !(await this.#ask(Math.round(bytes / 1e6), source))) return;
      await this.#around.call("adventure.go_on", { agreed: needsConsent });
      this.isUnfolded ||= !!add;
      await add?.();
    });
  }

  /** @param {() => Promise<string | void>} work  What it returns, or why it failed, is shown in the bar. */
  async attempt(work) {
    this.#message = undefined;
    this.#requests += 1;
    this.#around.redraw();
    try {
      const text = await work();
      if (text) this.#message = { text };
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (codeOf(error) !== Code.CANCELLED) this.#message = { text: message, isProblem: true };
    }
    await this.refresh();
    this.#requests -= 1;
    this.#around.redraw();
  }

  /**
   * @param {{isAlone?: boolean, inBar?: Child, underList?: Child}} options  Alone, it has room always to be unfolded.
   */
  view({ isAlone = false, inBar, underList } = {}) {
    const { scenes = [], activity = "idle", arriving, done, problem } = this.state ?? {};
    const [isRunning, isUnfolded] = [!["idle", "stopped"].includes(activity), isAlone || this.isUnfolded];
    const next = this.#next();
    const fold = () => {
      this.isUnfolded = !this.isUnfolded;
      this.#around.redraw();
    };
    const bar = html(
      "div",
      { class: "oslona-bar" },
      html("p", { role: "status" }, html("strong", {}, t("Adventure.title")), ` ${this.#summary()}`),
      activity !== "idle" && html("progress", { value: done, "aria-label": t("Adventure.title") }),
      isRunning && button(t("Adventure.stop"), () => this.#order("adventure.stop")),
      activity === "stopped" && button(t("Adventure.goOn"), () => this.begin()),
      next &&
        button(t(scenes.some(it => this.#isShown(it)) ? "Adventure.next" : "Adventure.first"), next, {
          class: "primary",
        }),
      scenes.some(it => it.has_unsent) &&
        button(t("Adventure.sendAll"), () => this.#send("send"), {
          class: !scenes.some(it => it.questions) && "primary",
          disabled: !!this.#sending,
        }),
      !isAlone && button(t("Adventure.list"), fold, { "aria-expanded": isUnfolded }),
      inBar,
    );
    const note = arriving ? t("Adventure.arriving", { count: arriving }) : t("Adventure.mayClose");
    const isSettled = isRunning && isUnfolded && !this.#requests && !problem;
    return html(
      "section",
      { class: "oslona-adventure", "aria-label": t("Adventure.title") },
      bar,
      (!!arriving || isSettled) && html("p", { class: "oslona-note" }, note),
      problem && html("p", { class: "oslona-problem", role: "alert" }, sentence(inWords(problem))),
      this.#exchange(),
      isUnfolded && [this.#rows(scenes), this.#underList(scenes, underList)],
    );
  }

  #summary() {
    const { scenes = [], activity = "idle", seconds_left: seconds } = this.state ?? {};
    const count = (/** @type {string[]} */ ...states) => scenes.filter(it => states.includes(it.state)).length;
    const [questions, passedOver] = [scenes.reduce((sum, it) => sum + it.questions, 0), count("passed_over")];
    const sentences = [
      scenes.length && t("Adventure.searched", { done: count("searched", "answered", "sent"), all: scenes.length }),
      activity === "searching" && seconds && t("Adventure.timeLeft", { time: durationOf(seconds) }),
      !["idle", "searching"].includes(activity) && t(`Adventure.activity.${activity}`),
      passedOver && t("Adventure.passedOver", { count: passedOver }),
      questions && t("Adventure.questions", { count: questions }),
      this.isEmpty && t("Adventure.empty"),
    ];
    return sentences.filter(Boolean).join(" ");
  }

  /** Returns what the GM is being asked or told. */
  #exchange() {
    const [question, sending, message] = [this.#question, this.#sending, this.#message];
    const row = (/** @type {string} */ text, /** @type {Child[]} */ ...buttons) =>
      html("div", { class: "oslona-bar" }, html("p", { role: "status" }, text), buttons);
    if (question) {
      const { answer, ...download } = question;
      return row(
        t("Outlining.consent.text", download),
        button(t("Outlining.consent.agree", download), () => answer(true), { class: "primary" }),
        button(t("Outlining.consent.decline"), () => answer(false)),
      );
    }
    if (sending)
      return row(
        t("Adventure.sending.waiting"),
        button(t("Adventure.withdraw"), () => sending.abort()),
      );
    return message && html("p", { class: message.isProblem && "oslona-problem", role: "status" }, message.text);
  }

  /** @param {AdventureScene[]} scenes */
  #rows(scenes) {
    const hasTitles = scenes.some(({ title }) => title !== scenes[0].title);
    const row = (/** @type {AdventureScene} */ scene) =>
      html(
        "li",
        { "data-key": scene.draft, "data-state": scene.state, "aria-current": this.#isShown(scene) },
        button(
          [html("span", {}, hasTitles ? `${scene.title}: ${scene.name}` : scene.name), html("em", {}, stateOf(scene))],
          () => this.#open(scene, scene.asking[0]),
          { disabled: !scene.can_open },
        ),
        scene.problems.map(it => html("p", { class: "oslona-problem" }, inWords(it))),
      );
    return scenes.length > 0 && html("ul", {}, scenes.map(row));
  }

  /** @type {(scenes: AdventureScene[], more: Child) => Child} */
  #underList(scenes, more) {
    const isListed = scenes.length > 0 || !!this.state?.problem;
    return html(
      "div",
      { class: "oslona-bar" },
      more,
      scenes.some(it => it.was_sent) &&
        button(t("Adventure.undoAll"), () => this.#send("undo"), { disabled: !!this.#sending }),
      isListed &&
        button(t("Adventure.clear"), () => this.#order("adventure.clear"), { title: t("Adventure.clearHint") }),
    );
  }

  /** @param {AdventureScene} scene */
  #isShown({ draft, id }) {
    const shown = this.#around.shown();
    return shown?.draft === draft || shown?.id === id;
  }

  /** Returns what opens the next storey that has questions, going round the list, if there is any but the shown one. */
  #next() {
    const [scenes, shown] = [this.state?.scenes ?? [], this.#around.shown()?.storey];
    const places = scenes.flatMap((scene, index) => scene.asking.map(storey => ({ scene, storey, index })));
    const here = scenes.findIndex(it => this.#isShown(it));
    // A scene's storeys are listed from the lowest up.
    const distance = (/** @type {(typeof places)[0]} */ { index, storey }) =>
      index - here ||
      (shown ? (storey.elevation ?? 0) - (shown.elevation ?? 0) || Number(storey.level !== shown.level) : 1);
    const next = places.find(it => distance(it) > 0) ?? places.find(it => distance(it) < 0);
    return next && (() => this.#open(next.scene, next.storey));
  }

  /** @type {(scene: AdventureScene, storey?: StoreyName) => Promise<void>} */
  #open(scene, storey) {
    // Enter must now answer a question, and not press this button again.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    this.isUnfolded = false;
    return this.attempt(async () => void (await this.#around.open(scene, storey)));
  }

  /** @param {string} method */
  #order(method) {
    return this.attempt(() => this.#around.call(method, {}));
  }

  /** @param {"send" | "undo"} action */
  #send(action) {
    const { signal } = (this.#sending = new AbortController());
    return this.attempt(async () => {
      const asking = this.#around.call("adventure.send", { action }, { signal });
      const { outcome, scenes, left_out: leftOut } = await asking.finally(() => (this.#sending = undefined));
      await this.#around.afterSending?.();
      const more = leftOut ? ` ${t("Adventure.sending.leftOut", { count: leftOut })}` : "";
      return t(`Adventure.sending.${outcome}`, { count: scenes }) + more;
    });
  }

  /** @type {(megabytes: number, source: string) => Promise<boolean>} A second press takes the place of the first. */
  async #ask(megabytes, source) {
    this.#question?.answer(false);
    return new Promise(resolve => {
      const answer = (/** @type {boolean} */ agrees) => {
        this.#question = undefined;
        this.#around.redraw();
        resolve(agrees);
      };
      this.#question = { megabytes, source, answer };
      this.#around.redraw();
    });
  }
}

/** @param {AdventureScene} scene */
function stateOf({ state, questions, has_unsent: hasUnsent }) {
  const words = t(`Adventure.state.${state === "searched" && questions ? "asking" : state}`, { count: questions });
  return state === "answered" && hasUnsent ? t("Adventure.notSent", { state: words }) : words;
}

/** @param {number} seconds */
function durationOf(seconds) {
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 60) return t("Adventure.minutes", { minutes });
  return t("Adventure.hours", { hours: Math.floor(minutes / 60), minutes: minutes % 60 });
}

/** @param {string} words */
const sentence = words => `${capitalised(words).replace(/\.$/, "")}.`;
