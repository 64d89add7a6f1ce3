"""Areas in which the GM has simply set a degree of cover, such as a thicket. They hide nothing beyond them."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, inf

import shapely

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.obstacles import Level
from oslona_rules.scene.question import AreaOrigin
from oslona_rules.scene.tokens import Token


@dataclass(frozen=True, slots=True, eq=False)
class Zone:
    shape: Shape
    degree: Degree
    """The least cover of a target in it."""
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    least_distance: float = 0.0
    """It does nothing against a source that is nearer than this."""
    works_both_ways: bool = False
    """It also gives its degree to the target of a source that is in it."""
    is_exclusive: bool = False
    """Its degree replaces whatever the map gives."""

    def holds(self, end: Token | AreaOrigin) -> bool:
        """Its heights go by the elevation that was typed, as those of a region do in Foundry."""
        elevation = end.stance.typed if end.stance else end.elevation
        is_within_heights = self.level in (None, end.level) and self.bottom <= elevation <= self.top
        return is_within_heights and bool(shapely.intersects_xy(self.shape, end.x, end.y))


def deciding_zone(zones: Iterable[Zone], source: Token | AreaOrigin, target: Token) -> Zone | None:
    """Return the zone that sets a shot's cover: an exclusive one before any other, and then the one that gives most."""
    length = hypot(target.x - source.x, target.y - source.y)
    applying = (
        zone
        for zone in zones
        if length > zone.least_distance + EPSILON
        if zone.holds(target) or (zone.works_both_ways and zone.holds(source))
    )
    return max(applying, key=lambda zone: (zone.is_exclusive, zone.degree), default=None)
