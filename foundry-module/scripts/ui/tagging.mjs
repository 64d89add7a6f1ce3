/** Declaring cover in bulk: on the selected walls, and on things that are only painted on the map. */

import { presetName } from "../shared/terms.mjs";
import { notify, t } from "../shared/words.mjs";
import { showForm, textIn } from "./dialogs.mjs";
import { element, field, select } from "./dom.mjs";
import { dragShape } from "./drag-shape.mjs";
import { obstacleFields, presetOptions } from "./sheets.mjs";

/** @import { Shape } from "./drag-shape.mjs" */

const SHAPES = ["line", "box", "circle"];

const lastPainted = { preset: "furniture", shape: "box" };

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

/** Each drag adds one obstacle, until the GM presses Escape. */
export async function paintObstacles() {
  const form = await showForm(
    "Tool.paint",
    "Paint.submit",
    field(t("Sheet.preset"), select({ name: "preset" }, presetOptions(), lastPainted.preset)),
    field(
      t("Paint.shape"),
      select(
        { name: "shape" },
        SHAPES.map(id => [id, t(`Paint.${id}`)]),
        lastPainted.shape,
      ),
      t("Paint.hint"),
    ),
  );
  if (!form) return;
  const { preset, shape } = Object.assign(lastPainted, {
    preset: textIn(form, "preset"),
    shape: textIn(form, "shape"),
  });
  await dragShape(shape, drawn => createObstacle(preset, drawn));
}

/**
 * A line becomes a wall that restricts nothing, and a box or circle a region without behaviours.
 * @param {string} preset
 * @param {Shape} shape
 */
async function createObstacle(preset, shape) {
  const level = /** @type {{level?: {id: string}}} */ (canvas).level;
  const common = { flags: { oslona: { preset } }, ...(level && { levels: [level.id] }) };
  const [type, data] =
    shape.type === "line"
      ? ["Wall", { ...common, c: shape.c, move: 0, sight: 0, light: 0, sound: 0 }]
      : ["Region", { ...common, name: presetName(preset), shapes: [shape] }];
  await canvas.scene?.createEmbeddedDocuments(/** @type {"Wall"} */ (type), /** @type {any[]} */ ([data]));
}
