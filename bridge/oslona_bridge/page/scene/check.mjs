/** The Check mode: what will give surprising rulings, one place at a time, with its cures. */

import { hint } from "../controls.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { pathOf } from "../map/map.mjs";
import { boundsAround } from "../map/viewport.mjs";
import { DEGREES } from "../portable/palette.mjs";
import { button, html, memoised, select, svg } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";
import { find } from "./cover.mjs";
import { settingsOf } from "./fight.mjs";
import { change, map, on, scene, setMode, turnTo } from "./open-scene.mjs";
import { storeyName } from "./storeys.mjs";

/** @import {Child} from "../portable/views.mjs" */
/** @import {Checked, CheckedFinding, CheckedPlace, Settings, SideCover} from "../protocol.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */

const CURED_BY_SEARCH = ["no_cover", "little_cover"];
const OF_TOKENS = ["token_in_wall", "no_ground"];
/** The view shows this many spaces round a run of walls, and round anything smaller. */
const MARGIN_SPACES = { run: 2, small: 3 };
/** The radius of the ring round a gap or a token, in spaces. */
const RING = 0.7;

/** @type {Loading<number, Checked>} */
const checks = new Loading(() => link.call("check.scene", {}));
/** @type {Loading<{settings: Settings, revision: number}, SideCover[]>} They take seconds on a crowded scene. */
const sides = new Loading(({ settings }, watcher) => link.call("check.sides", { settings }, watcher));
/** The finding that is open, and the index of its place that is shown. */
let chosen = { kind: "", index: 0 };
let isMending = false;

/** Returns the places of the finding that is open. If the chosen one was the last and is mended, the one before is shown. */
function openPlaces() {
  const places = checks.latest?.findings.find(({ kind }) => kind === chosen.kind)?.places;
  return { places, index: Math.min(chosen.index, (places?.length ?? 0) - 1) };
}

/** @type {(place: CheckedPlace, shown: number) => boolean} */
const isOn = ({ storeys }, shown) => !storeys.length || storeys.includes(shown);

/** @type {(place: CheckedPlace, space: number) => boolean} It is a token, a gap, or walls shorter than a space. */
const isSmall = ({ lines }, space) =>
  lines.reduce((sum, [ax, ay, bx, by]) => sum + Math.hypot(bx - ax, by - ay), 0) < space;

/**
 * Turns the map to a place of a finding. A cure is for a whole run of walls, so all of that is shown.
 * @param {string} kind  The finding to open, or "" for none.
 * @param {number} wanted
 */
async function goTo(kind, wanted) {
  chosen = { kind, index: wanted };
  const { places, index } = openPlaces();
  const place = places?.[index];
  if (!place || !scene) return;
  const { space } = scene.drawing;
  const ends = place.lines.flatMap(line => [line.slice(0, 2), line.slice(2)]);
  map.viewport.show(
    isSmall(place, space)
      ? boundsAround([[place.x, place.y]], MARGIN_SPACES.small * space)
      : boundsAround(ends, MARGIN_SPACES.run * space),
  );
  if (!isOn(place, scene.shown)) await turnTo(scene.storeys[place.storeys[0]]);
}

/**
 * Makes a change, and goes on to the next place. A second click meanwhile would be about a place that has gone.
 * @param {() => Promise<unknown>} cure
 */
async function mend(cure) {
  if (isMending) return;
  isMending = true;
  try {
    await cure();
    checks.latest = await link.call("check.scene", {});
  } finally {
    isMending = false;
  }
  await goTo(chosen.kind, chosen.index);
}

/** @param {OpenScene} scene */
export function panel(scene) {
  const { revision } = scene;
  const checked = checks.read(revision) ?? checks.latest;
  if (!checked) return html("section", { class: "scene-check" }, hint(t("check.checking")));
  const { findings, dismissed } = checked;
  const shares = (sides.read({ settings: settingsOf(scene), revision }) ?? sides.latest ?? []).map(sideShares);
  const restore = () => mend(() => change("check.restore", { keys: dismissed }));
  return html(
    "section",
    { class: "scene-check" },
    !findings.length && html("p", {}, t("audit.clean")),
    findings.map(finding => entry(finding, checked)),
    dismissed.length > 0 && html("div", {}, button(t("check.restore", { count: dismissed.length }), restore)),
    shares.length > 0 && html("div", {}, html("h3", {}, t("audit.sides")), shares),
  );
}

/** @param {OpenScene} scene */
export function onMap({ revision, shown, drawing }) {
  checks.read(revision);
  const { places, index } = openPlaces();
  return marks(places, index, shown, drawing.space);
}

const marks = memoised(marksOf);

/**
 * No mark covers what it points to: a run of walls gets a glow beneath it, and anything smaller an empty ring round it.
 * @param {CheckedPlace[] | undefined} places
 * @param {number} index
 * @param {number} shown
 * @param {number} space
 */
function marksOf(places = [], index, shown, space) {
  const { rings = [], runs = [] } = Object.groupBy(
    places.filter(it => isOn(it, shown)),
    it => (isSmall(it, space) ? "rings" : "runs"),
  );
  const state = (/** @type {CheckedPlace} */ place) => (place === places[index] ? " chosen" : "");
  return {
    under: runs.map(place => svg("path", { class: `found-run${state(place)}`, d: pathOf(place.lines) })),
    over: rings.map(place =>
      svg("circle", { class: `found-ring${state(place)}`, cx: place.x, cy: place.y, r: RING * space }),
    ),
  };
}

/** @type {(finding: CheckedFinding, checked: Checked) => Child} */
function entry(finding, checked) {
  const { kind, severity, places } = finding;
  // A finding about the whole scene is short, so it needs no opening.
  const isOpen = kind === chosen.kind || !places.length;
  const title = [
    html("span", { class: `severity ${severity}` }, t(`severity.${severity}`)),
    html("strong", {}, t(`check.title.${kind}`)),
    places.length > 0 && html("span", { class: "count" }, String(places.length)),
  ];
  return html(
    "article",
    { "data-kind": kind, "data-key": kind },
    places.length
      ? button(title, () => goTo(isOpen ? "" : kind, 0), { class: "title", "aria-expanded": isOpen })
      : html("div", { class: "title" }, title),
    isOpen && [html("p", {}, t(`audit.${kind}`)), (places.length ? aboutPlaces : aboutScene)(finding, checked)],
  );
}

/** @type {(label: string, keys: string[]) => Child} */
const dismissButton = (label, keys) => button(t(label), () => mend(() => change("check.dismiss", { keys })));

/** @type {(finding: CheckedFinding, checked: Checked) => Child} */
function aboutScene({ kind, warnings }, checked) {
  const { units } = checked;
  return [
    warnings.map(warning => html("small", {}, inWords(warning))),
    kind === "unknown_units" && html("small", {}, t("check.units", { units })),
    html("div", { class: "cures" }, searchButtons(kind, checked), dismissButton("check.dismiss", [kind])),
  ];
}

/** @type {(kind: string, checked: Checked) => Child} Only one of the findings that a search cures offers it. */
function searchButtons(kind, { findings, storeys, unsearched }) {
  if (kind !== "not_searched") {
    const isOffered = CURED_BY_SEARCH.includes(kind) && findings.every(it => it.kind !== "not_searched");
    return isOffered && button(t("check.find"), find, { class: "primary" });
  }
  return unsearched.map(storey => {
    const label = storeys.length > 1 ? t("check.find_on", { storey: storeyName(storey) }) : t("check.find");
    return button(label, () => turnTo(storey).then(find), { class: "primary" });
  });
}

/** @type {(finding: CheckedFinding, checked: Checked) => Child} */
function aboutPlaces({ kind, places, cures }, { units, storeys }) {
  const [{ index }, count] = [openPlaces(), places.length];
  const [own, all] = [[places[index].key], places.map(place => place.key)];
  /** @type {(ofScene: boolean, keys: string[]) => Child[]} */
  const cureButtons = (ofScene, keys) =>
    cures
      .filter(cure => cure.of_scene === ofScene)
      .map(({ id, height }) =>
        button(t(`cure.${id}`, { height: height ?? "", units }), () =>
          mend(() => change("check.mend", { kind, cure: id, places: keys })),
        ),
      );
  /** @type {(label: string, ...buttons: Child[]) => Child} */
  const row = (label, ...buttons) =>
    html("div", { class: "cures", role: "group", "aria-label": label }, html("span", {}, label), buttons);
  /** @type {(sign: string, label: string, by: number) => Child} */
  const step = (sign, label, by) =>
    button(sign, () => goTo(kind, (openPlaces().index + by + count) % count), { "aria-label": t(label) });
  const names = places.map((place, at) => [
    String(at),
    t("check.place_of", { number: at + 1, count, what: placeName(kind, place, storeys) }),
  ]);
  const list = select(
    { "aria-label": t("check.place"), change: event => goTo(kind, Number(event.target.value)) },
    names,
    String(index),
  );
  const ofScene = cureButtons(true, []);
  const drawGround = kind === "no_ground" && button(t("check.draw_ground"), () => setMode("cover"));
  return [
    html("div", { class: "stepper" }, step("‹", "check.previous", -1), list, step("›", "check.next", 1)),
    row(t("check.this_one"), cureButtons(false, own), drawGround, dismissButton("check.dismiss", own)),
    count > 1 && row(t("check.all", { count }), cureButtons(false, all), dismissButton("check.dismiss_all", all)),
    ofScene.length > 0 && row(t("check.whole_scene"), ofScene),
  ];
}

/** @type {(kind: string, place: CheckedPlace, storeys: Checked["storeys"]) => string} */
function placeName(kind, { name, feet, storeys: own }, storeys) {
  const size =
    kind === "gap" ? t("audit.inches", { size: Math.round(feet * 12) }) : t("audit.feet", { size: Math.round(feet) });
  const where =
    own.length === storeys.length ? [t("check.every_storey")] : own.map(index => storeyName(storeys[index]));
  return [OF_TOKENS.includes(kind) ? name : size, ...(storeys.length > 1 ? where : [])].filter(Boolean).join(", ");
}

/** @param {SideCover} cover */
function sideShares({ side, pairs, degrees }) {
  const shares = Object.values(DEGREES).map(
    ({ id }) => `${t(`degree.${id}`)} ${Math.round((100 * degrees[id]) / pairs)}%`,
  );
  return html("p", {}, html("strong", {}, `${t(`side.${side}`)}: `), shares.join(", "));
}

on("opened", () => (chosen = { kind: "", index: 0 }));
// The scene may change in another mode, and a cure for it as it was must not be offered meanwhile.
on("left", () => {
  for (const loading of [checks, sides]) loading.forget();
});
