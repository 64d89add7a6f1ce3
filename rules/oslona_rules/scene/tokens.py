"""Creatures: their bodies, and whether they give cover."""

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import ClassVar

from oslona_rules.degree import HALF, NONE, Degree
from oslona_rules.geometry.footprint import Footprint
from oslona_rules.geometry.plane import Point, Ring, inside, placed
from oslona_rules.scene.features import Feature
from oslona_rules.scene.levels import Level

HEIGHTS = {"tiny": 1.5, "small": 3.5, "medium": 6.0, "large": 10.0, "huge": 15.0, "gargantuan": 20.0}
EYE = 0.9
"""The eye is at this share of a creature's height."""
PRONE = 1 / 3
"""A prone creature is this share of its height."""
UNSEEN = frozenset({"invisible", "hiding", "ethereal", "burrowing"})
"""Cover from such a creature would give it away."""


@dataclass(frozen=True, slots=True)
class Token:
    kind: ClassVar[str] = "creature"

    id: str
    x: float
    y: float
    footprint: Footprint
    elevation: float = 0.0
    height: float = HEIGHTS["medium"]
    level: Level | None = None
    highest_degree: Degree = HALF
    declared: bool = False
    """The GM has said what cover it gives, so no house rule takes that away."""
    name: str = ""
    known: bool = False
    """Players may be told its name."""
    side: int = 0
    player: bool = False
    prone: bool = False
    active: bool = True
    """A living creature, rather than a corpse or a marker."""
    status: Degree = NONE
    """Cover that it has wherever it stands."""
    features: tuple[Feature, ...] = ()
    trail: tuple[Point, ...] = ()
    """Where its centre has lately been, the latest first. It tells which side of a wall through its centre it is on."""
    shift: Point = (0.0, 0.0)
    """How far it has been moved off a wall through its centre. Its space still lies where it did."""

    def at(self, x: float, y: float) -> "Token":
        return replace(self, x=x, y=y)

    @property
    def outline(self) -> Ring:
        """Its space on the map."""
        return placed(self.footprint.outline, self.x, self.y)

    def holds(self, x: float, y: float) -> bool:
        return inside(x - self.x, y - self.y, self.footprint.planes)

    def is_near(self, x: float, y: float) -> bool:
        return inside(x - self.x, y - self.y, self.footprint.near_planes)


def size_by_width(spaces: float) -> str:
    for size, below in (("tiny", 0.75), ("medium", 1.5), ("large", 2.5), ("huge", 3.5)):
        if spaces < below:
            return size
    return "gargantuan"


def creature_degree(conditions: Set[str], declared: Degree | None, *, active: bool) -> Degree:
    if conditions & UNSEEN:
        return NONE
    if declared is not None:
        return declared
    return HALF if active else NONE
