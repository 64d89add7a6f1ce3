/** Foundry's documents, cut down to what cover needs. */

import { isBarrier } from "../dnd5e/barriers.mjs";
import { actorFacts } from "../dnd5e/facts.mjs";
import {
  BEHAVIOR_FIELDS,
  pickFlags,
  pickPaths,
  PLACED_FLAGS,
  SCENE_FLAGS,
  terrainTypes,
} from "../dnd5e/foreign-fields.mjs";
import { actorOf } from "../dnd5e/tokens.mjs";
import { maskOf } from "../pictures/masks.mjs";
import { pick, sourceOf } from "../shared/documents.mjs";
import { knownIdentifiers } from "./presence.mjs";
import { trailOf } from "./trails.mjs";

/** @import { Source } from "../shared/documents.mjs" */
/** @typedef {TokenDocument | WallDocument | TileDocument | RegionDocument | MeasuredTemplateDocument} Placed */

const FIELDS = {
  walls: ["_id", "c", "move", "sight", "dir", "door", "ds", "levels"],
  tokens: [
    "_id",
    "name",
    "x",
    "y",
    "width",
    "height",
    "depth",
    "shape",
    "elevation",
    "level",
    "hidden",
    "disposition",
    "displayName",
    "actorId",
  ],
  tiles: ["_id", "x", "y", "width", "height", "rotation", "elevation", "hidden", "levels"],
  regions: ["_id", "name", "color", "shapes", "elevation", "levels", "hidden"],
  templates: ["_id", "t", "x", "y", "elevation", "distance", "direction", "angle", "width", "hidden"],
};

/** @param {Placed} document */
export function collectionOf(document) {
  return /** @type {keyof typeof FIELDS} */ (document.collectionName);
}

/**
 * @param {Placed} document
 * @returns {Source}
 */
export function trimmed(document) {
  const source = sourceOf(document);
  const flags = { ...pick(source.flags, ["oslona"]), ...pickFlags(source.flags, PLACED_FLAGS) };
  const common = { ...pick(source, FIELDS[collectionOf(document)]), flags };
  switch (document.documentName) {
    case "Token": {
      const actor = actorOf(document);
      const token = { ...common, trail: trailOf(document) };
      if (!actor) return { ...token, actorId: null, actor: null };
      return { ...token, actor: actorFacts(actor, knownIdentifiers()) };
    }
    case "Tile":
      return {
        ...common,
        texture: pick(source.texture, ["anchorX", "anchorY", "scaleX", "scaleY"]),
        restrictions: pick(source.restrictions, ["light", "weather"]),
        mask: maskOf(document),
      };
    case "Region":
      // A behaviour whose module is switched off is in the region's source, but not in its collection.
      return { ...common, behaviors: source.behaviors.map(trimmedBehavior) };
    default:
      return common;
  }
}

/** @param {Source} source */
function trimmedBehavior({ type, disabled, system }) {
  return { type, disabled, system: pickPaths(system, BEHAVIOR_FIELDS[type] ?? []) };
}

/**
 * A scene without its contents, and without its obstacles. Only Foundry 14 has `levels`.
 * @param {Scene} scene
 */
export function sceneFrame(scene) {
  const source = sourceOf(scene);
  const [flags, { sceneX, sceneY }] = [pickFlags(source.flags, SCENE_FLAGS), scene.dimensions];
  return {
    ...pick(source, ["_id", "name", "width", "height", "padding", "shiftX", "shiftY"]),
    background: pick(source.background, ["offsetX", "offsetY"]),
    pictureAt: [sceneX, sceneY],
    grid: pick(source.grid, ["type", "size", "distance", "units"]),
    flags: /** @type {Source} */ ({ ...flags, oslona: { ...source.flags?.oslona, obstacles: undefined } }),
    terrainTypes: flags["terrain-height-tools"] && terrainTypes(),
    levels: source.levels?.map((/** @type {Source} */ level) => pick(level, ["_id", "name", "elevation"])),
  };
}

/** @param {Scene} scene */
export function wholeScene(scene) {
  const frame = sceneFrame(scene);
  frame.flags.oslona.obstacles = sourceOf(scene).flags.oslona?.obstacles;
  return {
    ...frame,
    walls: scene.walls.map(trimmed),
    tokens: scene.tokens.map(trimmed),
    tiles: scene.tiles.map(trimmed),
    regions: scene.regions.map(trimmed),
    templates: game.release.generation < 14 ? scene.templates.filter(isBarrier).map(trimmed) : undefined,
  };
}
