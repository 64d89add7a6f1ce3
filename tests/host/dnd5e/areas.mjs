import { isSix } from "./version.mjs";

const TEMPLATES = { sphere: "circle", radius: "circle", cone: "cone", line: "ray", cube: "rect" };

/** Where the user will click to place the next areas: `{x, y, direction}`. Without any, placing is cancelled. */
export const nextPlacements = [];

/** Neither version notes the card that an area came from, and `origin` changed its meaning. */
export async function placeAreas(activity) {
  const { type, size } = activity.target.template;
  const placements = type ? nextPlacements.splice(0) : [];
  if (!placements.length) return [];
  if (!isSix()) {
    const shape = type === "cube" ? { distance: Math.hypot(size, size), direction: 45 } : { distance: size };
    const common = {
      t: TEMPLATES[type],
      elevation: 0,
      author: game.user.id,
      flags: { dnd5e: { origin: activity.uuid } },
    };
    return Promise.all(
      placements.map(place =>
        canvas.scene.createEmbeddedDocuments("MeasuredTemplate", [{ ...common, direction: 0, ...place, ...shape }]),
      ),
    );
  }
  const [caster] = activity.actor.getActiveTokens(false, true);
  const length = (size * canvas.dimensions.size) / canvas.dimensions.distance;
  const shapes = placements.map(
    ({ x, y, direction: rotation = 0 }) =>
      ({
        sphere: { type: "circle", x, y, radius: length },
        cone: { type: "cone", x, y, radius: length, angle: 53.13, rotation },
        line: { type: "line", x, y, length, width: canvas.dimensions.size, rotation },
        cube: { type: "rectangle", x, y, width: length, height: length, rotation },
        radius: {
          type: "emanation",
          radius: length,
          base: { type: "token", x: caster.x, y: caster.y, width: 1, height: 1, shape: 4 },
        },
      })[type],
  );
  const flags = { dnd5e: { activity: activity.uuid, origin: caster.uuid }, core: { MeasuredTemplate: true } };
  return canvas.scene.createEmbeddedDocuments("Region", [
    { name: activity.item.name, shapes, flags, ownership: { [game.user.id]: 3 } },
  ]);
}
