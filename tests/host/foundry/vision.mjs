/** What this user can see. Every scene is lit, and no token has a sense but sight. */

/** A token looks from this share of a space above its feet. */
const EYE_HEIGHT = 0.5;

/** Returns the tokens through which this user sees: those selected, or for a player with none, all of their own. */
export function eyes() {
  if (!visibility.tokenVision) return [];
  const { controlled, placeables } = canvas.tokens;
  if (controlled.length || game.user.isGM) return controlled;
  return placeables.filter(({ document }) => document.isOwner && !document.hidden);
}

export const eyeLevel = ({ document }) => document.elevation + EYE_HEIGHT * canvas.dimensions.distance;

export const visibility = {
  get tokenVision() {
    return !!canvas.scene.tokenVision;
  },

  /** With nobody to see through, as on a scene without token vision, a GM sees everything and a player nothing. */
  testVisibility(point, { tolerance = 2, object } = {}) {
    const sources = eyes();
    if (!sources.length) return game.user.isGM;
    if (object instanceof foundry.canvas.placeables.Token && object.actor?.statuses.has("invisible")) return false;
    const [elevation, floors] = [this.elevationOf(point, object), this.floors()];
    const offsets = [-tolerance, 0, tolerance];
    const ends = offsets.flatMap(dx => offsets.map(dy => ({ x: point.x + dx, y: point.y + dy, elevation })));
    return sources.some(source => {
      const eye = { ...source.center, elevation: eyeLevel(source) };
      const walls = canvas.scene.walls.filter(wall => wall.sight === 20 && wall.ds !== 1 && this.meets(wall, source));
      const isOpen = end => !walls.some(wall => crosses(eye, end, wall.c)) && !floors.some(it => pierces(eye, end, it));
      return ends.some(isOpen);
    });
  },

  // These three are the host's own, and the stand-in for the Levels module replaces them.

  /** A point without an elevation has that of its token, or else lies at 0. */
  elevationOf: (point, object) =>
    point.elevation ?? (object instanceof foundry.canvas.placeables.Token ? object.document.elevation : 0),

  meets: ({ levels }, source) => !levels?.length || levels.includes(source.document.level ?? canvas.level?.id),

  /** Only Foundry 14 has floors of its own: the surfaces of regions. */
  floors: () =>
    canvas.scene.regions
      .filter(region =>
        region.behaviors.some(({ type, system }) => type === "defineSurface" && system?.sight !== false),
      )
      .map(({ elevation, polygons }) => ({
        elevation: elevation.bottom,
        holds: (x, y) => polygons.some(({ points }) => new PIXI.Polygon(points).contains(x, y)),
      })),
};

/** Whatever lies on a floor counts as above it. */
function pierces(a, b, { elevation, holds }) {
  if (a.elevation >= elevation === b.elevation >= elevation) return false;
  const share = (elevation - a.elevation) / (b.elevation - a.elevation);
  return holds(a.x + share * (b.x - a.x), a.y + share * (b.y - a.y));
}

function crosses(a, b, [x0, y0, x1, y1]) {
  const side = (px, py, qx, qy, x, y) => Math.sign((qx - px) * (y - py) - (qy - py) * (x - px));
  return (
    side(x0, y0, x1, y1, a.x, a.y) !== side(x0, y0, x1, y1, b.x, b.y) &&
    side(a.x, a.y, b.x, b.y, x0, y0) !== side(a.x, a.y, b.x, b.y, x1, y1)
  );
}
