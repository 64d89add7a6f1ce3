"""One line of the corners method, and what heights and nearness mean along it."""

from dataclasses import dataclass
from math import dist, inf

from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import Part, Point
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens import Heights
from oslona_rules.sight.shadows.shadow import SCALE_AT_THE_EYE, bands_of
from oslona_rules.sight.shot import Shot

TOUCH = 1e-6
"""A line that comes this near to an obstacle, or goes this far into it, only touches it."""


@dataclass(slots=True)
class Line:
    """From a corner of the attacker to a corner of the target, on the map."""

    start: Point
    end: Point

    @property
    def length(self) -> float:
        return dist(self.start, self.end)

    def at(self, along: float) -> Point:
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + (x1 - x0) * along, y0 + (y1 - y0) * along


def is_own_cover(shot: Shot, point: Point) -> bool:
    return shot.owner is not None and shot.owner.is_near(*point) and not shot.target.is_near(*point)


def degree_by_height(shot: Shot, panel: Panel, bottom: float, top: float, part: Part, place: Point | None) -> Degree:
    """Return the most that an obstacle can give for its height, so that a kerb is not a wall.

    It fills `part` of the line. `place` is where the target might crouch behind it, or None if that cannot be done.
    """
    shelters = place is not None and shot.source_feet < top and shot.target.is_near(*place)
    # A point that lies a share `along` the line has a scale of 1 / along.
    front, back = (1 / max(along, 1 / SCALE_AT_THE_EYE) for along in part)
    heights = Heights(bottom, top, top if shelters else -inf)
    share = 0.0
    for band in bands_of(heights, shot.eye, panel, (front, front), (back, back)):
        low, high = (band.low_left, band.high_left) if band else (-inf, inf)
        share = max(share, (min(panel.crouch, high) - max(panel.feet, low)) / (panel.crouch - panel.feet))
    return next((degree for degree in (THREE_QUARTERS, HALF) if share >= PLAIN.towards(degree) - TOUCH), NONE)
