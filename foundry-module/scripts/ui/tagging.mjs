/** Declaring cover on many walls at once. */

import { fieldsOf } from "../changes/planning.mjs";
import { edit } from "../changes/writing.mjs";
import { only } from "../editor/changes.mjs";
import { t } from "../portable/words.mjs";
import { TAG_PATHS } from "../shared/fields.mjs";
import { notify } from "../shared/notices.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element } from "./dom.mjs";
import { tellingOfFailure } from "./preview.mjs";
import { obstacleFields } from "./sheets.mjs";

export async function tagSelectedWalls() {
  const walls = canvas.walls?.controlled.map(wall => wall.document) ?? [];
  if (!walls.length) return notify("warn", "Notice.selectWalls");
  const form = await showForm(
    "Tool.tag",
    "Tag.submit",
    element("p", {}, t("Tag.selected", { count: walls.length })),
    ...obstacleFields(walls[0].flags),
  );
  if (!form) return;
  const value = (/** @type {string} */ key) => textIn(form, `flags.oslona.${key}`) || null;
  const number = (/** @type {string} */ key) => (value(key) === null ? null : Number(value(key)));
  const heights = { height: number("height"), bottom: number("bottom"), top: number("top") };
  const tag = { preset: value("preset"), cover: value("cover"), ...heights, guessed: null };
  const after = Object.fromEntries(Object.entries(tag).map(([key, it]) => [`flags.oslona.${key}`, it]));
  const scene = /** @type {Scene} */ (walls[0].parent);
  const things = walls.map(wall => /** @type {const} */ ({ collection: "walls", id: wall.id ?? "" }));
  await tellingOfFailure(
    edit(
      scene,
      things.map(it => ({ ...it, before: only(fieldsOf(scene, it) ?? {}, TAG_PATHS), after })),
    ),
  );
}
