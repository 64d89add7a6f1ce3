import { deepClone } from "../foundry/utils.mjs";
import { isSix } from "./version.mjs";

const TEMPLATES = {
  circle: "circle",
  cylinder: "circle",
  sphere: "circle",
  radius: "circle",
  cone: "cone",
  line: "ray",
  wall: "ray",
  cube: "rect",
  square: "rect",
};

/** Where the user will click to place the next areas: `{x, y, direction}`. Without any, placing is cancelled. */
export const nextPlacements = [];

/** Neither version notes the card that an area came from, and `origin` changed its meaning. */
export async function placeAreas(activity) {
  if (!activity.target.template.type) return [];
  return (isSix() ? placeRegions : placeTemplates)(activity, nextPlacements.splice(0));
}

/** dnd5e 5 announces the data before the user places anything, and then creates one template at a time. */
async function placeTemplates(activity, placements) {
  const { type, size } = activity.target.template;
  const data = {
    t: TEMPLATES[type],
    elevation: 0,
    author: game.user.id,
    distance: size,
    direction: 0,
    flags: { dnd5e: { origin: activity.uuid, item: activity.item.uuid } },
  };
  const diagonal = data.t === "rect" && { distance: Math.hypot(size, size), direction: 45 };
  if (!Hooks.call("dnd5e.preCreateActivityTemplate", activity, data)) return [];
  const created = [];
  for (const place of placements)
    created.push(await createTemplate({ ...deepClone(data), ...place, ...diagonal }, size));
  return created;
}

/** Foundry 14 stores a template as a region, and hands back a likeness of a template whose updates are lost. */
async function createTemplate(data, size) {
  if (game.release.generation < 14) return canvas.scene.createEmbeddedDocuments("MeasuredTemplate", [data]);
  const shape = shapeOf(data.t, size, data.t === "rect" ? { ...data, direction: 0 } : data);
  const [{ id }] = await canvas.scene.createEmbeddedDocuments("Region", [regionData("Template", [shape], data.flags)]);
  return [{ ...data, id, update: async () => {}, setFlag: async () => {} }];
}

/** dnd5e 6 announces the data once the user has placed every shape, and puts them all in one region. */
async function placeRegions(activity, placements) {
  if (!placements.length) return [];
  const { type, size } = activity.target.template;
  const [caster] = activity.actor.getActiveTokens(false, true);
  const base = { type: "token", x: caster.x, y: caster.y, width: 1, height: 1, shape: 4 };
  const shapes = placements.map(place =>
    type === "radius" ? { type: "emanation", radius: pixels(size), base } : shapeOf(TEMPLATES[type], size, place),
  );
  const flags = { dnd5e: { activity: activity.uuid, item: activity.item.uuid, origin: caster.uuid } };
  const regions = [regionData(activity.item.name, shapes, flags)];
  if (!Hooks.call("dnd5e.createMeasuredTemplate", activity, regions)) return [];
  return canvas.scene.createEmbeddedDocuments("Region", regions);
}

const pixels = feet => (feet * canvas.dimensions.size) / canvas.dimensions.distance;

function shapeOf(template, size, { x, y, direction: rotation = 0 }) {
  const length = pixels(size);
  return {
    circle: { type: "circle", x, y, radius: length },
    cone: { type: "cone", x, y, radius: length, angle: 53.13, rotation },
    ray: { type: "line", x, y, length, width: canvas.dimensions.size, rotation },
    rect: { type: "rectangle", x, y, width: length, height: length, rotation },
  }[template];
}

function regionData(name, shapes, flags) {
  return { name, shapes, flags: { ...flags, core: { MeasuredTemplate: true } }, ownership: { [game.user.id]: 3 } };
}
