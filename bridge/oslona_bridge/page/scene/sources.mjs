/** Where the scene to prepare comes from: the demo, a running game, a file, or a world or module on the disk. */

import { field, hint } from "../controls.mjs";
import { optionsOf } from "../language.mjs";
import { link } from "../link.mjs";
import { Loading } from "../loading.mjs";
import { dismiss, notify } from "../notices.mjs";
import { memoised } from "../portable/views.mjs";
import { inWords, t } from "../portable/words.mjs";
import { drawnAfter } from "../redraw.mjs";
import { list } from "./fields.mjs";
import { hasUnsavedWork, refresh, rememberedPlace, scene, show } from "./open-scene.mjs";

/** @import {Opened, SceneOrigin, SceneToOpen} from "../protocol.mjs" */
/** @import {RememberedPlace} from "./open-scene.mjs" */

const scenesInPlay = new Loading(() => link.call("scenes", {}), ["setup"]);
const packages = new Loading(() => link.call("packages", {}), ["setup"]);
/** @type {Pick<Opened, "origin" | "listing"> | undefined} The file, world or module that was opened last. */
let listed;
/** How many scenes the GM has asked for. One of those comes before a scene that is opened again by itself. */
let requests = 0;

/**
 * @param {SceneToOpen | File} source
 * @returns {Promise<string[] | undefined>} What the GM has been told of it, or nothing if they keep the scene that is open.
 */
export async function open(source) {
  if (hasUnsavedWork() && !confirm(t("drafts.leave_unsaved"))) return undefined;
  dismiss();
  requests += 1;
  scenesInPlay.outdate();
  const opened = await (source instanceof File
    ? link.upload("scene.open_file", source)
    : link.call("scene.open", source));
  return opened ? announce(opened) : undefined;
}

/** Opens what this tab had open: its draft, or the scene itself if it had none. Failing that, it opens the demo. */
async function reopen() {
  const [place, requestsBefore] = [rememberedPlace(), requests];
  /** @type {SceneToOpen[]} */
  const sources = place ? [{ source: "draft", draft: place.draft }, place.origin] : [];
  if (link.welcome?.demo) sources.push({ source: "demo" });
  for (const source of sources) {
    if (requests !== requestsBefore) return;
    // Nobody has just asked for this scene, so one that is gone is no failure. The list of drafts says what there is.
    const opened = await link.call("scene.open", { ...source, storey: place?.storey }).catch(() => undefined);
    if (opened) return void announce(opened, opened.state.draft.key === place?.draft ? place : undefined);
  }
}

/**
 * @param {Opened} opened
 * @param {RememberedPlace} [earlier]
 */
function announce(opened, earlier) {
  const { origin, listing, remarks, skipped } = opened;
  if (listing) listed = { origin, listing };
  show(opened, earlier);
  const news = [...remarks.map(inWords), ...(skipped && !earlier ? [t("scene.skipped", { count: skipped })] : [])];
  if (news.length) notify(news.join(" "));
  return news;
}

/** @param {Partial<SceneOrigin>} origin  The same scene always gives the same JSON, which is its value in the list. */
function valueOf({ source, id = "", game, package: folder, file }) {
  const where = source === "live" ? { game } : source === "package" ? { package: folder } : file && { file };
  return JSON.stringify({ source, id, ...where });
}

/** @param {string} value  A file's lone scene is kept without its picture, which is part of what it is known by. */
function openListed(value) {
  const { title, picture } = listed?.origin ?? {};
  return value && open({ ...JSON.parse(value), title, picture: listed?.listing?.length === 1 ? picture : null });
}

const listedOptions = memoised((/** @type {NonNullable<typeof listed>} */ { origin, listing }) =>
  [...Map.groupBy(listing ?? [], ({ pack }) => pack)].map(([label, scenes]) => ({
    label,
    options: optionsOf(
      scenes.map(({ key, name }) => ({ value: valueOf({ ...origin, id: key }), name: name || key, detail: key })),
    ),
  })),
);

export function sceneField() {
  const live = (scenesInPlay.read(null) ?? []).map(({ game, title, id, name }) => ({
    value: valueOf({ source: "live", game, id }),
    name: `${title}: ${name}`,
    detail: `${game}, ${id}`,
  }));
  const first = [
    ["", t("scene.choose")],
    ...(link.welcome?.demo ? [[valueOf({ source: "demo" }), t("scene.demo")]] : []),
  ];
  const groups = [
    { label: "", options: first },
    { label: t("scene.live"), options: optionsOf(live) },
    ...(listed ? listedOptions(listed) : []),
  ];
  const value = scene ? valueOf(scene.origin) : "";
  // The scene of a decision, or of a draft whose game is not running, is in no list.
  if (!groups.some(({ options }) => options.some(([it]) => it === value)))
    first.push([value, scene?.drawing.name ?? ""]);
  const options = groups.map(group => (group.label ? [group] : group.options)).flat();
  return field(t("scene.source"), list({ name: "source", value }, options, openListed));
}

/** Returns the game that is running, if exactly one is. */
export function loneGame() {
  const [first, ...others] = scenesInPlay.read(null) ?? [];
  return others.every(({ game }) => game === first.game) ? first : undefined;
}

export function packageField() {
  const groups = [...Map.groupBy(packages.read(null)?.packages ?? [], ({ kind }) => kind)].map(([kind, group]) => ({
    label: t(`scene.${kind}`),
    options: optionsOf(group.map(({ folder, title }) => ({ value: `${kind}/${folder}`, name: title, detail: folder }))),
  }));
  const attributes = { name: "package", value: listed?.origin.package ?? "" };
  const choice = list(
    attributes,
    [["", t("scene.choose")], ...groups],
    it => it && open({ source: "package", package: it }),
  );
  return groups.length > 0 && field(t("scene.package"), choice);
}

/** Says why no world or module is offered. */
export function packagesProblem() {
  const problem = packages.read(null)?.problem;
  if (!problem) return undefined;
  return hint(
    problem.code === "foundry_not_found" ? t("scene.no_data", { path: String(problem.values.path) }) : inWords(problem),
  );
}

link.on("open", reopen);
// Foundry is another window, and the page's other tabs may have been in use for hours.
for (const event of ["focus", "hashchange"]) {
  addEventListener(event, () => {
    scenesInPlay.outdate();
    packages.outdate();
  });
}
addEventListener("focus", () => scene?.origin.source === "live" && drawnAfter(refresh));
