"""One line of the corners method, and what nearness means along it."""

from dataclasses import dataclass, field
from math import dist

from oslona_rules.geometry.plane import Point
from oslona_rules.sight.shot import Shot

TOUCH = 1e-6
"""A line that comes this near to an obstacle, or goes this far into it, only touches it."""


@dataclass(slots=True)
class Line:
    """From a corner of the attacker to a corner of the target, on the map."""

    start: Point
    end: Point
    length: float = field(init=False)

    def __post_init__(self) -> None:
        self.length = dist(self.start, self.end)

    def at(self, along: float) -> Point:
        (x0, y0), (x1, y1) = self.start, self.end
        return x0 + (x1 - x0) * along, y0 + (y1 - y0) * along


def is_own_cover(shot: Shot, point: Point) -> bool:
    return shot.owner is not None and shot.owner.is_near(*point) and not shot.target.is_near(*point)


def is_ledge(shot: Shot, top: float, point: Point) -> bool:
    """Whether an obstacle that the line leaves at this point is the edge of what the attacker stands on."""
    return shot.viewer is not None and top <= shot.source_feet + TOUCH and shot.viewer.is_near(*point)
