"""Describes the walls and solids of a map: their kinds, their heights, and the storeys that they stand on."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from math import dist, hypot, inf
from typing import NamedTuple

import shapely

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import Bounds, Circle, HalfPlane, Point, distance_to_segment
from oslona_rules.geometry.shapes import Contours, Shape, contours_of, least_width


@dataclass(frozen=True, slots=True)
class Level:
    """A storey that keeps its own walls."""

    id: str
    bottom: float = -inf
    top: float = inf

    @property
    def floor(self) -> float:
        """The elevation at which its creatures and obstacles stand."""
        return self.bottom if self.bottom > -inf else 0.0


class Span(NamedTuple):
    bottom: float
    top: float


def span(bottom: float, top: float, level: Level | None, shared: Level | None) -> Span | None:
    """Return the heights between which an obstacle on `level` stands, or None if it is not there at all.

    For two tokens on one level (`shared`) only that level's obstacles exist, and those with no heights have no ends.
    Between levels each obstacle fills its own storey, or a shot from a balcony would stop at the walls beneath it.
    """
    if level is None or shared is None:
        return span_between_levels(bottom, top, level)
    return Span(bottom, top) if level.id == shared.id else None


def span_between_levels(bottom: float, top: float, level: Level | None) -> Span:
    if level is None:
        return Span(bottom, top)
    return Span(level.bottom if bottom == -inf else bottom, level.top if top == inf else top)


class Footing(Enum):
    """Where a creature is, when its token lies on an obstacle's outline."""

    CLEAR = auto()
    """Its centre is outside the outline, and the obstacle casts its shadow as any other does."""
    INSIDE = auto()
    """It is covered from every side, as in a bush."""
    BESIDE = auto()
    """Nobody stands in a trunk, so it is next to it."""
    ON = auto()
    """It stands on the obstacle. Where that does not fill most of its space, it is beside it instead."""


@dataclass(frozen=True, slots=True)
class Preset:
    highest_degree: Degree
    height: float | None = None
    footing: Footing = Footing.INSIDE
    clearance: float = 0.0
    """How far above the ground it begins."""


PRESETS = {
    "low_wall": Preset(HALF, 3.0, Footing.ON),
    "furniture": Preset(HALF, 3.0, Footing.ON),
    "narrow_trunk": Preset(HALF, footing=Footing.BESIDE),
    "bush": Preset(HALF, 4.0),
    "portcullis": Preset(THREE_QUARTERS),
    "arrow_slit": Preset(THREE_QUARTERS),
    "thick_trunk": Preset(THREE_QUARTERS, footing=Footing.BESIDE),
    "boulder": Preset(THREE_QUARTERS, 4.5, Footing.ON),
    "pillar": Preset(THREE_QUARTERS, footing=Footing.BESIDE),
    "glass": Preset(TOTAL),
    "tall_furniture": Preset(TOTAL, 7.0, Footing.BESIDE),
    "palisade": Preset(TOTAL, 8.0, Footing.BESIDE),
    "tent": Preset(THREE_QUARTERS, 7.0),
    "rock": Preset(TOTAL, 6.0, Footing.ON),
    "building": Preset(TOTAL, 15.0, Footing.ON),
    "foliage": Preset(HALF, 20.0),
    "canopy": Preset(HALF, 40.0, clearance=10.0),
}
"""The obstacles that the rule names."""

MASSES = frozenset({"rock", "building"})
"""These go on hiding what lies under their edges from a creature that stands on them."""
TALL = MASSES | {"tall_furniture", "palisade"}
"""A token that lies on one of these, and does not stand on it, takes only its own space out of it."""
WOODS = frozenset({"foliage", "canopy"})
"""An area of these casts no shadow."""
BRANCHES = WOODS | {"bush"}
"""These count by depth."""
TALLEST_ROCK = 20.0
SPELL = "spell"
"""The kind of the walls and the roof that a spell has made."""


def usual_height(preset: str, shape: Shape | None) -> float | None:
    """Return the height of a kind of thing. A line has no shape, and a rock is half as high as it is narrow."""
    height = PRESETS[preset].height
    if preset == "rock" and height and shape:
        return min(TALLEST_ROCK, max(height, least_width(shape) / 2))
    return height


def footing_by_kind(kind: str) -> Footing:
    """An area that is tagged with a plain degree covers whoever is inside."""
    return PRESETS[kind].footing if kind in PRESETS else Footing.INSIDE


HIGHEST_DEGREES = {
    "wall": TOTAL,
    "door": TOTAL,
    "terrain": TOTAL,
    "window": THREE_QUARTERS,
    "curtain": HALF,
    "see_through": NONE,  # it may be the edge of a pit
}
"""The most that each kind of wall gives, unless it is tagged."""


@dataclass(frozen=True, slots=True, eq=False)
class Wall:
    id: str
    ax: float
    ay: float
    bx: float
    by: float
    kind: str = "wall"
    """A key of HIGHEST_DEGREES or of PRESETS, SPELL, or "object" for a line that blocks nothing but is tagged."""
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
    floor: float | None = None
    """If its heights are those that it has on a flat floor, this is that floor's. It then stands on the ground."""
    lift: float = 0.0
    """How far the ground has raised it."""
    has_only_top: bool = False
    """Its top was given as an elevation, and is taken for a height above the ground only where it would be buried."""
    guessed: bool = False
    """Its kind or its height is a guess, so it refuses nothing."""
    hides_the_small: bool = False
    """It is a low wall with no degree of its own, which gives three-quarters to a creature that it nearly hides."""
    name: str = ""
    """That of the spell which made it."""
    known: bool = False
    """Players may be told its name."""

    @property
    def bounds(self) -> Bounds:
        return Bounds(min(self.ax, self.bx), min(self.ay, self.by), max(self.ax, self.bx), max(self.ay, self.by))

    @property
    def ends(self) -> tuple[Point, Point]:
        return (self.ax, self.ay), (self.bx, self.by)

    @property
    def storey_span(self) -> Span:
        """The heights that it fills in the building, which on a level are the level's unless it has its own."""
        return span_between_levels(self.bottom, self.top, self.level)

    @property
    def is_opaque(self) -> bool:
        """Whether it can give total cover by itself, as a terrain wall cannot."""
        return self.highest_degree is TOTAL and not self.limited

    def at(self, along: float) -> Point:
        return self.ax + (self.bx - self.ax) * along, self.ay + (self.by - self.ay) * along

    def distance_to(self, x: float, y: float) -> float:
        return distance_to_segment(x, y, self.ax, self.ay, self.bx, self.by)

    def end_farthest_from(self, x: float, y: float) -> Point:
        return max(self.ends, key=lambda end: dist(end, (x, y)))


SIMPLIFIED_WITHIN = 0.04
"""Shadows are cast by an outline of fewer corners, which strays from the true one by at most this many feet."""


@dataclass(frozen=True, eq=False)
class Solid:
    """An obstacle that has an area: a tagged tile, region or object, a floor, or ground.

    A document with several shapes gives several, which share its id.
    """

    id: str
    kind: str
    """"floor", "ground", "object", SPELL or a key of PRESETS."""
    shape: Shape
    highest_degree: Degree
    bottom: float = -inf
    top: float = inf
    level: Level | None = None
    name: str = ""
    floor: float | None = None
    lift: float = 0.0
    guessed: bool = False
    hides_the_small: bool = False
    """These four mean what they do for a wall."""
    slab: bool = False
    """It is a deck or a roof, and is open beneath."""
    part_of: "Solid | None" = None
    """The area that it was cut from to follow the ground, if that is one to be inside of."""
    known: bool = False
    """Players may be told its name."""

    @property
    def whole(self) -> "Solid":
        return self.part_of or self

    @cached_property
    def is_flat(self) -> bool:
        """Whether it is a floor, or hides as one does."""
        return (self.slab and self.bottom == self.top) or self.kind == "floor"

    @cached_property
    def is_thing(self) -> bool:
        """Whether it stands on the map, as floors and ground do not."""
        return self.kind not in ("floor", "ground")

    @cached_property
    def width(self) -> float:
        return least_width(self.shape)

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(*self.shape.bounds)

    @cached_property
    def circle(self) -> Circle:
        """A circle that holds all of it."""
        left, top, right, bottom = self.bounds
        x, y = (left + right) / 2, (top + bottom) / 2
        return Circle(x, y, max(hypot(px - x, py - y) for px, py in shapely.get_coordinates(self.shape).tolist()))

    @cached_property
    def corners(self) -> int:
        return int(shapely.get_num_coordinates(self.shape))

    @cached_property
    def simplified(self) -> Shape:
        """Floors and ground keep every corner, since they must still meet their walls and each other."""
        return self.shape.simplify(SIMPLIFIED_WITHIN) if self.is_thing else self.shape

    @cached_property
    def outline(self) -> Contours:
        return contours_of(self.simplified)

    @cached_property
    def footing(self) -> Footing:
        return footing_by_kind(self.kind)

    def holds(self, x: float, y: float) -> bool:
        return self.bounds.holds(x, y) and bool(shapely.intersects_xy(self.shape, x, y))
