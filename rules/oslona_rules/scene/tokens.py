"""Creatures: their bodies, and whether they give cover."""

from collections.abc import Set
from dataclasses import dataclass, replace
from math import hypot
from typing import ClassVar, NamedTuple

from oslona_rules.degree import HALF, NONE, Degree
from oslona_rules.geometry.footprint import Footprint
from oslona_rules.geometry.plane import Bounds, Circle, Point, Ring, inside, placed
from oslona_rules.scene.features import Feature
from oslona_rules.scene.obstacles import Level, Solid

HEIGHTS = {"tiny": 1.5, "small": 3.5, "medium": 6.0, "large": 10.0, "huge": 15.0, "gargantuan": 20.0}
EYE = 0.9
"""The eye is at this share of a creature's height."""
PRONE = 1 / 3
"""A prone creature is this share of its height."""
UNSEEN = frozenset({"invisible", "hiding", "ethereal", "burrowing"})
"""Cover from such a creature would give it away."""
BULKY = frozenset({"huge", "gargantuan"})
"""The corpse of a creature of such a size is still an obstacle."""


class Stance(NamedTuple):
    """How a creature, or an area's origin, has come by its elevation."""

    typed: float
    """The elevation that it was given."""
    floor: float
    """The elevation of its storey."""
    ground: float | None
    """The height of the ground under it. It is None on a storey that has none."""
    support: Solid | None
    """The patch of ground or the thing that it stands on."""
    overlaps: tuple[Solid, ...]
    """The higher ground and the tall things that it stands beside, though their outlines reach into its space."""
    is_perched: bool
    """It cannot fly, and has been raised where nothing is drawn for it to stand on."""


@dataclass(frozen=True, slots=True)
class Token:
    kind: ClassVar[str] = "creature"

    id: str
    x: float
    y: float
    footprint: Footprint
    elevation: float = 0.0
    """That of its feet. A scene puts its tokens on the ground."""
    height: float = HEIGHTS["medium"]
    level: Level | None = None
    highest_degree: Degree = HALF
    declared: bool = False
    """The GM has said what cover it gives, so no house rule takes that away."""
    name: str = ""
    known: bool = False
    """Players may be told its name."""
    secret: bool = False
    """Players may not be told that it is a creature at all."""
    side: int = 0
    player: bool = False
    prone: bool = False
    active: bool = True
    """A living creature, rather than a corpse or a marker."""
    is_awake: bool = True
    """It can notice others, so it must be hidden from."""
    status: Degree = NONE
    """Cover that it has wherever it stands."""
    features: tuple[Feature, ...] = ()
    trail: tuple[Point, ...] = ()
    """Where its centre has lately been, the latest first. It tells which side of a wall through its centre it is on."""
    shift: Point = (0.0, 0.0)
    """How far it has been moved off a wall through its centre. Its space still lies where it did."""
    is_flying: bool = False
    """Its status says so."""
    is_flightless: bool = False
    """It is known that it cannot fly."""
    stance: Stance | None = None
    """A token on a bare, flat floor has none."""

    @property
    def typed(self) -> float:
        """The elevation that it was given."""
        return self.stance.typed if self.stance else self.elevation

    @property
    def bounds(self) -> Bounds:
        reach = self.footprint.reach
        return Bounds(self.x - reach, self.y - reach, self.x + reach, self.y + reach)

    def at(self, x: float, y: float) -> "Token":
        """Return it in another place. Its trail did not lead there, so it has none."""
        return replace(self, x=x, y=y, trail=())

    @property
    def eye(self) -> float:
        """The height that it looks out from, under an open sky."""
        return self.elevation + EYE * self.height

    @property
    def outline(self) -> Ring:
        """Its space on the map."""
        return placed(self.footprint.outline, self.x, self.y)

    def holds(self, x: float, y: float) -> bool:
        return inside(x - self.x, y - self.y, self.footprint.planes)

    def is_near(self, x: float, y: float) -> bool:
        return inside(x - self.x, y - self.y, self.footprint.near_planes)

    def may_be_near(self, circle: Circle) -> bool:
        """Whether anything within this circle can be near it."""
        return hypot(circle.x - self.x, circle.y - self.y) < circle.radius + self.footprint.near_reach


def size_by_width(spaces: float, feet_per_space: float) -> str:
    """Return the size of a creature that is as wide as its token.

    A token of one space is Medium on any grid, because that is the width that a token has when nobody has set one.
    """
    if spaces == 1:
        return "medium"
    for size, narrower_than in (("tiny", 3.75), ("medium", 7.5), ("large", 12.5), ("huge", 17.5)):
        if spaces * feet_per_space < narrower_than:
            return size
    return "gargantuan"


def creature_degree(conditions: Set[str], declared: Degree | None, *, has_bulk: bool) -> Degree:
    """Return the most cover that a creature gives. A conjured light or a small corpse has no bulk to hide behind."""
    if conditions & UNSEEN:
        return NONE
    if declared is not None:
        return declared
    return HALF if has_bulk else NONE
