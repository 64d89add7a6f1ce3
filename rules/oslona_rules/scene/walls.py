"""Walls, and the highest degree that each kind gives."""

from dataclasses import dataclass
from math import dist, inf
from typing import ClassVar

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import HalfPlane, Point, distance_to_segment
from oslona_rules.scene.levels import Level, Span, span_between_levels

HIGHEST_DEGREES = {
    "wall": TOTAL,
    "door": TOTAL,
    "terrain": TOTAL,
    "window": THREE_QUARTERS,
    "curtain": HALF,
    "see_through": NONE,  # it may be the edge of a pit
}


@dataclass(frozen=True, slots=True, eq=False)
class Wall:
    name: ClassVar[str] = ""
    """Other obstacles may have one."""

    id: str
    ax: float
    ay: float
    bx: float
    by: float
    kind: str = "wall"
    """A key of HIGHEST_DEGREES or of PRESETS, or "object" for a line that blocks nothing but is declared as cover."""
    highest_degree: Degree = TOTAL
    limited: bool = False
    """It counts only where a sight line crosses another limited wall too."""
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    blocks_from: tuple[HalfPlane, ...] = ()
    """A one-way wall blocks only an eye inside these."""
    stops_movement: bool = True
    declared: bool = False
    secret: bool = False
    open: bool = False
    patch: bool = False
    """It bridges a slip between two drawn walls, and has the id of one of them."""
    gate: bool = False
    """It is a door that can be seen through, and the GM has not said what it gives."""

    @property
    def ends(self) -> tuple[Point, Point]:
        return (self.ax, self.ay), (self.bx, self.by)

    @property
    def storey_span(self) -> Span:
        """The heights that it fills in the building, which on a level are the level's unless it has its own."""
        return span_between_levels(self.bottom, self.top, self.level)

    def ends_below(self, height: float) -> bool:
        """Whether the top of its storey span is lower than this."""
        return (self.level.top if self.level and self.top == inf else self.top) < height

    def at(self, along: float) -> Point:
        return self.ax + (self.bx - self.ax) * along, self.ay + (self.by - self.ay) * along

    def distance_to(self, x: float, y: float) -> float:
        return distance_to_segment(x, y, self.ax, self.ay, self.bx, self.by)

    def end_farthest_from(self, x: float, y: float) -> Point:
        return max(self.ends, key=lambda end: dist(end, (x, y)))
