/**
 * Files that are dropped on the page or chosen. A scene's file is opened. A picture is given to the open scene, or
 * starts a new one, and the GM is asked wherever that is in doubt. Whatever is left over is named.
 */

import { fileButton } from "../controls.mjs";
import { because, dismiss, Failure, notify } from "../notices.mjs";
import { button, elementOf, html } from "../portable/views.mjs";
import { t } from "../portable/words.mjs";
import { redraw } from "../redraw.mjs";
import { dialog } from "./fields.mjs";
import { gridForm, guessedGrid, sceneFile } from "./new-scene.mjs";
import { on, scene } from "./open-scene.mjs";
import { open } from "./sources.mjs";
import { givePicture, pictureArrival } from "./storeys.mjs";

/** @import {DroppedPicture, GivenGrid} from "./new-scene.mjs" */
/** @import {OpenScene} from "./open-scene.mjs" */
/** @typedef {{picture: DroppedPicture, doubt?: string, grid?: GivenGrid}} PictureQuestion  What it is for, or its grid. */

/** Of the files that are dropped together, this many are tried. A pack's folder holds many, and all fail alike. */
const MOST_TRIED = 3;
/** A picture that would be stretched this much more one way than the other is not its scene's map. */
const MOST_STRETCH = 1.1;
/** Nor is one with fewer pixels than this to a space, such as a token's art. */
const LEAST_PIXELS_A_SPACE = 20;

/** @type {PictureQuestion | undefined} */
let asked;

/** @param {File} file */
const isPicture = ({ name, type }) => type.startsWith("image/") || /\.(png|jpe?g|webp|avif|gif|bmp)$/i.test(name);

export const fileChooser = () => fileButton(t("scene.file"), openFiles, { multiple: true });

export function choosePicture() {
  const change = (/** @type {{target: {files: FileList}}} */ { target }) => openFiles([...target.files]);
  /** @type {HTMLElement} */ (elementOf(html("input", { type: "file", accept: "image/*", change }))).click();
}

/** @param {File[]} files */
export async function openFiles(files) {
  const { pictures = [], others = [] } = Object.groupBy(files, file => (isPicture(file) ? "pictures" : "others"));
  /** @type {string[]} */
  const news = [];
  const tried = new Set();
  /**
   * @param {File[]} candidates
   * @param {(file: File) => Promise<unknown>} use
   * @returns {Promise<unknown>} What came of the first that was not refused.
   */
  async function useOne(candidates, use) {
    for (const file of candidates.slice(0, MOST_TRIED)) {
      tried.add(file);
      try {
        return await use(file);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        news.push(error.message);
      }
    }
    return undefined;
  }
  dismiss();
  const remarks = /** @type {string[] | undefined} */ (await useOne(others, open));
  // A picture that came with a scene's file is not meant for any other scene.
  if (remarks || !others.length) await useOne(pictures, takePicture);
  const unused = files.filter(file => !tried.has(file)).map(({ name }) => name);
  if (unused.length) news.push(t("files.unused", { names: unused.join(", ") }));
  if (news.length) notify([...(remarks ?? []), ...news].join("\n"), !remarks);
}

/** @param {File} file */
async function takePicture(file) {
  const [picture] = await Promise.all([measured(file), pictureArrival()]);
  const doubt = scene && doubtAbout(picture, scene);
  ask(scene ? { picture, doubt } : { picture, grid: guessedGrid(picture) });
  if (scene && !doubt) await useForStorey(file);
}

/** @type {(file: File) => Promise<DroppedPicture>} */
function measured(file) {
  const [image, address] = [new Image(), URL.createObjectURL(file)];
  return new Promise((resolve, reject) => {
    image.onload = () => resolve({ file, address, width: image.naturalWidth, height: image.naturalHeight });
    image.onerror = () =>
      reject(new Failure(because(t("error.in_file", { path: file.name, cause: t("error.picture_unreadable") }))));
    image.src = address;
  });
}

/** @type {(picture: DroppedPicture, scene: OpenScene) => string | undefined} It says why the GM must be asked. */
function doubtAbout({ width, height }, { picture, holders, drawing: { space } }) {
  const frame = holders.get("")?.frame;
  // The bridge says why a scene with no size can have no picture.
  if (!frame) return undefined;
  const [across, down] = [Math.abs(frame.width), Math.abs(frame.height)];
  const scales = [width / across, height / down];
  const fits = Math.max(...scales) / Math.min(...scales) <= MOST_STRETCH && scales[0] * space >= LEAST_PIXELS_A_SPACE;
  const sizes = { width, height, across: Math.round(across), down: Math.round(down) };
  const doubts = [picture && t("files.has_picture"), !fits && t("files.misfit", sizes)];
  return doubts.filter(Boolean).join(" ") || undefined;
}

/** @param {PictureQuestion | undefined} question */
function ask(question) {
  if (asked && asked.picture !== question?.picture) URL.revokeObjectURL(asked.picture.address);
  asked = question;
  redraw();
}

/** @param {File} file */
function useForStorey(file) {
  ask(undefined);
  return givePicture(file);
}

export function pictureDialog() {
  const cancel = () => ask(undefined);
  if (!asked) return dialog("", cancel, undefined);
  const { picture, doubt, grid } = asked;
  const title = t(grid ? "grid.title" : "files.title", { name: picture.file.name });
  async function start() {
    const file = grid && (await sceneFile(picture, grid));
    cancel();
    if (file) await open(file);
  }
  const actions = [button(t("cancel"), cancel, { autofocus: !grid })];
  if (grid) return dialog(title, cancel, [html("h2", {}, title), gridForm(picture, grid, start, actions)]);
  return dialog(title, cancel, [
    html("h2", {}, title),
    html("img", { class: "dropped", src: picture.address, alt: "" }),
    html("p", {}, doubt),
    html(
      "div",
      { class: "row actions" },
      button(t("files.use_for_storey"), () => useForStorey(picture.file)),
      button(t("files.new_scene"), () => ask({ picture, grid: guessedGrid(picture) })),
      actions,
    ),
  ]);
}

// Whether a picture suits a scene cannot be asked once that scene has gone.
on("left", () => asked?.doubt && ask(undefined));
