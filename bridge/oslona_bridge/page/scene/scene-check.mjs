/** The Scene tab's check: what will give surprising rulings, one place at a time, with its cures. */

import { button, fill, html, keepingFocus, offer } from "../dom.mjs";
import { isCancelled } from "../failures.mjs";
import { language } from "../language.mjs";
import { link } from "../link.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { inWords, t } from "../portable/words.mjs";
import { drawPlaces, endsOf, isSmall } from "./check-marks.mjs";
import { storeyName } from "./storey-names.mjs";

/** @import {Bench} from "./bench.mjs" */
/** @import {Changed, Checked, CheckedFinding, CheckedPlace, Cure, SideCover} from "../protocol.mjs" */

const CURED_BY_FINDING = ["no_cover", "little_cover"];
const MARGIN_SPACES = 2;

export class SceneCheck {
  #findings = html("div", { class: "findings" });
  #sides = html("div");
  element = html("section", { class: "scene-check" }, this.#findings, this.#sides);
  /** @type {Checked | undefined} */
  #checked;
  /** The finding that is open, and the index of its place that is shown. */
  #chosen = { kind: "", index: 0 };
  /** The number of the newest request. What an older one brings is thrown away. */
  #asked = 0;
  /** @type {AbortController | undefined} */
  #sidesJob;
  /** Whether the map is to go to the chosen place once the findings have come again. */
  #movesOn = false;
  #isChanging = false;
  /** @type {unknown} The map that the findings are of. */
  #map;

  /** @param {Bench} bench */
  constructor(bench) {
    this.bench = bench;
  }

  /** Checks the scene as it now is. */
  async show() {
    const asked = ++this.#asked;
    if (this.#map !== this.bench.map) {
      [this.#map, this.#checked, this.#chosen] = [this.bench.map, undefined, { kind: "", index: 0 }];
      fill(this.#findings, html("p", { class: "hint" }, t("check.checking")));
      fill(this.#sides);
    }
    const checked = await link.call("check.scene", {});
    if (asked !== this.#asked) return;
    this.#checked = checked;
    this.#chosen.index = Math.max(0, Math.min(this.#chosen.index, (this.#finding?.places.length ?? 0) - 1));
    this.#draw();
    const movesOn = this.#movesOn;
    this.#movesOn = false;
    // Nothing waits for the sides, which take seconds on a crowded scene.
    this.#showSides(asked);
    if (movesOn) await this.#goToPlace();
  }

  hide() {
    this.#asked++;
  }

  get #finding() {
    return this.#checked?.findings.find(it => it.kind === this.#chosen.kind);
  }

  /**
   * @param {string} kind  The finding to open, or "" for none.
   * @param {number} index
   */
  async #choose(kind, index) {
    this.#chosen = { kind, index };
    this.#draw();
    await this.#goToPlace();
  }

  async #goToPlace() {
    const [place, checked] = [this.#finding?.places[this.#chosen.index], this.#checked];
    if (!place || !checked) return;
    const { map } = this.bench;
    const arrival = this.bench.centreOn(place, this.#isInView(place) ? undefined : checked.storeys[place.storeys[0]]);
    // A cure is for the whole run of walls, so all of it is to be seen.
    if (map && !isSmall(map, place)) map.viewport.showAround(endsOf(place), MARGIN_SPACES * map.drawing.space);
    await arrival;
  }

  /** @param {CheckedPlace} place */
  #isInView({ storeys }) {
    const { level, elevation } = this.bench.storeys.shown;
    const own = storeys.map(index => this.#checked?.storeys[index]);
    return !own.length || own.some(it => it?.level === level && it?.elevation === elevation);
  }

  /**
   * Makes a change, and goes on to the next place. A second click meanwhile would be about a place that has gone.
   * @param {() => Promise<Changed>} change
   */
  async #change(change) {
    if (this.#isChanging) return;
    this.#isChanging = true;
    try {
      const changed = await change();
      this.#movesOn = true;
      await this.bench.changed(changed);
    } finally {
      this.#isChanging = false;
    }
  }

  #draw() {
    const [checked, map] = [this.#checked, this.bench.map];
    if (!checked || !map) return;
    const { findings, dismissed } = checked;
    const restore = () => this.#change(() => link.call("check.restore", { keys: dismissed }));
    keepingFocus(this.#findings, () =>
      fill(
        this.#findings,
        !findings.length && html("p", {}, t("audit.clean")),
        ...findings.map(finding => this.#entry(finding, checked)),
        dismissed.length > 0 && button(t("check.restore", { count: dismissed.length }), restore),
      ),
    );
    const places = this.#finding?.places ?? [];
    drawPlaces(
      map,
      places.filter(place => this.#isInView(place)),
      places[this.#chosen.index],
    );
  }

  /**
   * @param {CheckedFinding} finding
   * @param {Checked} checked
   */
  #entry(finding, checked) {
    const { kind, severity, places } = finding;
    // A finding about the whole scene is short, so it needs no opening.
    const isOpen = kind === this.#chosen.kind || !places.length;
    const title = [
      html("span", { class: `severity ${severity}` }, t(`severity.${severity}`)),
      html("strong", {}, t(`check.title.${kind}`)),
      places.length > 0 && html("span", { class: "count" }, String(places.length)),
    ];
    const toggle = {
      type: "button",
      "aria-expanded": String(isOpen),
      "data-key": kind,
      click: () => this.#choose(isOpen ? "" : kind, 0),
    };
    return html(
      "article",
      { "data-kind": kind },
      places.length
        ? html("button", { class: "title", ...toggle }, ...title)
        : html("div", { class: "title" }, ...title),
      isOpen && html("p", {}, t(`audit.${kind}`)),
      ...(isOpen ? (places.length ? this.#aboutPlaces(finding, checked) : this.#aboutScene(finding, checked)) : []),
    );
  }

  /**
   * @param {CheckedFinding} finding
   * @param {Checked} checked
   */
  #aboutScene({ kind, warnings }, { units }) {
    return [
      ...warnings.map(warning => html("small", {}, inWords(warning))),
      kind === "unknown_units" && html("small", {}, t("check.units", { units })),
      html(
        "div",
        { class: "cures" },
        CURED_BY_FINDING.includes(kind) && button(t("check.find"), () => this.bench.findCover(), { class: "primary" }),
        this.#dismissButton("check.dismiss", [kind]),
      ),
    ];
  }

  /**
   * @param {CheckedFinding} finding
   * @param {Checked} checked
   */
  #aboutPlaces(finding, checked) {
    const { kind, places, cures } = finding;
    const [{ index }, count] = [this.#chosen, places.length];
    const [own, all] = [[places[index].key], places.map(place => place.key)];
    /** @param {boolean} ofScene @param {string[]} keys @param {string} group */
    const cureButtons = (ofScene, keys, group) =>
      cures
        .filter(cure => cure.of_scene === ofScene)
        .map(cure => {
          const mend = () => this.#change(() => link.call("check.mend", { kind, cure: cure.id, places: keys }));
          return button(cureName(cure, checked.units), mend, { "data-key": `${group}-${cure.id}` });
        });
    const ofScene = cureButtons(true, [], "scene");
    return [
      this.#stepper(finding, checked),
      cureRow(t("check.this_one"), ...cureButtons(false, own, "one"), this.#dismissButton("check.dismiss", own)),
      count > 1 &&
        cureRow(
          t("check.all", { count }),
          ...cureButtons(false, all, "all"),
          this.#dismissButton("check.dismiss_all", all),
        ),
      ofScene.length > 0 && cureRow(t("check.whole_scene"), ...ofScene),
    ];
  }

  /**
   * Returns the list of a finding's places, between two buttons that step through it.
   * @param {CheckedFinding} finding
   * @param {Checked} checked
   */
  #stepper({ kind, places }, { storeys }) {
    const [{ index }, count] = [this.#chosen, places.length];
    /** @type {HTMLSelectElement} */
    const list = html("select", {
      "aria-label": t("check.place"),
      "data-key": "place",
      change: () => this.#choose(kind, Number(list.value)),
    });
    const names = places.map((place, at) => [
      String(at),
      t("check.place_of", { number: at + 1, count, what: placeName(kind, place, storeys) }),
    ]);
    /** @param {string} sign @param {string} label @param {number} by */
    const step = (sign, label, by) =>
      button(sign, () => this.#choose(kind, (index + by + count) % count), {
        "aria-label": t(label),
        "data-key": label,
      });
    return html(
      "div",
      { class: "stepper" },
      step("‹", "check.previous", -1),
      offer(list, names, String(index)),
      step("›", "check.next", 1),
    );
  }

  /**
   * @param {string} label
   * @param {string[]} keys
   */
  #dismissButton(label, keys) {
    return button(t(label), () => this.#change(() => link.call("check.dismiss", { keys })), { "data-key": label });
  }

  /** @param {number} asked */
  async #showSides(asked) {
    this.#sidesJob?.abort();
    const { signal } = (this.#sidesJob = new AbortController());
    try {
      const sides = await link.call("check.sides", { settings: this.bench.settings }, { signal });
      if (asked === this.#asked)
        fill(this.#sides, sides.length > 0 && html("h3", {}, t("audit.sides")), ...sides.map(sideShares));
    } catch (error) {
      if (!isCancelled(error)) throw error;
    }
  }
}

/**
 * @param {string} label
 * @param {HTMLElement[]} buttons
 */
function cureRow(label, ...buttons) {
  return html("div", { class: "cures", role: "group", "aria-label": label }, html("span", {}, label), ...buttons);
}

/**
 * @param {Cure} cure
 * @param {string} units
 */
function cureName({ id, height }, units) {
  return t(`cure.${id}`, { height: height?.toLocaleString(language) ?? "", units });
}

/**
 * @param {string} kind
 * @param {CheckedPlace} place
 * @param {Checked["storeys"]} storeys
 */
function placeName(kind, place, storeys) {
  const size =
    kind === "gap"
      ? t("audit.inches", { size: Math.round(place.feet * 12) })
      : t("audit.feet", { size: Math.round(place.feet) });
  const what = kind === "token_in_wall" ? place.name : size;
  if (storeys.length < 2) return what;
  const where =
    place.storeys.length === storeys.length
      ? [t("check.every_storey")]
      : place.storeys.map(index => storeyName(storeys[index]));
  return [what, ...where].filter(Boolean).join(", ");
}

/** @param {SideCover} cover */
function sideShares({ side, pairs, degrees }) {
  const shares = Object.values(DEGREES).map(
    ({ id }) => `${t(`degree.${id}`)} ${Math.round((100 * degrees[id]) / pairs)}%`,
  );
  return html("p", {}, html("strong", {}, `${t(`side.${side}`)}: `), shares.join(", "));
}
