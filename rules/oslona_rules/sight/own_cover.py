"""Takes the attacker's own cover out of its way, at a point, along a wall, or from an area.

An archer behind a low wall shoots over it. So the part of an obstacle that is near the attacker does not count, unless
it is near the target too. What gives total cover counts wherever it stands, and so do a floor and a spell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Part, Point, Ring, clip, placed
from oslona_rules.geometry.shapes import Contours, contours_of
from oslona_rules.scene.obstacles import SPELL, Solid, Wall
from oslona_rules.scene.tokens import Token


@dataclass(slots=True)
class OwnCover:
    owner: Token | None
    """An area has none, unless it starts at its caster."""
    target: Token | None
    """A survey has none, since it keeps to places that are far from the owner."""

    def holds(self, obstacle: Wall | Solid, x: float, y: float) -> bool:
        """Whether the obstacle is the attacker's own cover at this point."""
        owner = self.owner_of(obstacle)
        return owner is not None and owner.is_near(x, y) and not (self.target and self.target.is_near(x, y))

    def rest_of_wall(self, wall: Wall, start: Point, end: Point) -> Iterator[Part]:
        """Yield the parts of a wall between two points that count. Each is wholly near the target, or not at all."""
        (ax, ay), (bx, by) = start, end
        cuts = {0.0, 1.0}
        for token in filter(None, (self.owner_of(wall), self.target)):
            cuts.update(clip(ax - token.x, ay - token.y, bx - token.x, by - token.y, token.footprint.near_planes) or ())
        for first, last in pairwise(sorted(cuts)):
            middle = (first + last) / 2
            if not self.holds(wall, ax + (bx - ax) * middle, ay + (by - ay) * middle):
                yield Part(first, last)

    def rest_of_solid(self, solid: Solid) -> Contours:
        """Return the part of a solid that counts."""
        owner = self.owner_of(solid)
        if owner is None or not owner.may_be_near(solid.circle):
            return solid.outline
        target = self.target if self.target and self.target.may_be_near(solid.circle) else None
        return _less_own_cover(solid, _ground_near(owner), target and _ground_near(target))

    def owner_of(self, obstacle: Wall | Solid) -> Token | None:
        """Return the token that this obstacle can be the own cover of, if there is one."""
        if obstacle.highest_degree is TOTAL or obstacle.kind == SPELL:
            return None
        return None if isinstance(obstacle, Solid) and obstacle.is_flat else self.owner


def _ground_near(token: Token) -> Ring:
    return placed(token.footprint.near_outline, token.x, token.y)


@lru_cache(256)
def _less_own_cover(solid: Solid, near_owner: Ring, near_target: Ring | None) -> Contours:
    """An attacker has the same cover beside it for each of its targets."""
    own = shapely.Polygon(near_owner)
    rest = own.difference(shapely.Polygon(near_target)) if near_target else own
    return contours_of(solid.simplified.difference(rest)) if rest.intersects(solid.shape) else solid.outline
