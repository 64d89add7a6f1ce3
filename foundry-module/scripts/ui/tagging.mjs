/** Declaring cover on many walls at once. */

import { t } from "../portable/words.mjs";
import { notify } from "../shared/notices.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element } from "./dom.mjs";
import { obstacleFields } from "./sheets.mjs";

export async function tagSelectedWalls() {
  const walls = canvas.walls?.controlled.map(wall => wall.document) ?? [];
  if (!walls.length) return notify("warn", "Notice.selectWalls");
  const form = await showForm(
    "Tool.tag",
    "Tag.submit",
    element("p", {}, t("Tag.selected", { count: walls.length })),
    ...obstacleFields(walls[0].flags, ["bottom", "top"]),
  );
  if (!form) return;
  const value = (/** @type {string} */ key) => textIn(form, `flags.oslona.${key}`) || null;
  const number = (/** @type {string} */ key) => (value(key) === null ? null : Number(value(key)));
  const oslona = { preset: value("preset"), cover: value("cover"), bottom: number("bottom"), top: number("top") };
  const updates = walls.map(wall => ({ _id: wall.id, flags: { oslona } }));
  await walls[0].parent?.updateEmbeddedDocuments("Wall", /** @type {any[]} */ (updates));
}
