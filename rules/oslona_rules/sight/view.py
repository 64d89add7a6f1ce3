"""What a method of measuring finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Point, Ring
from oslona_rules.scene.scene import Obstacle


@dataclass(slots=True)
class SightLine:
    """A line from the vantage to a point of the map."""

    x: float
    y: float
    blocked: bool


class Shade(NamedTuple):
    outline: Ring
    obstacle: Obstacle


@dataclass(frozen=True, slots=True)
class Silhouette:
    """The target as the attacker sees it. x runs from the attacker's left, and y up from the target's feet."""

    width: float
    height: float
    measured: float
    """The height that the share was measured on."""
    shadows: tuple[Shade, ...]


@dataclass(frozen=True, slots=True)
class Minimum:
    """A degree that an obstacle gives because of where it stands, whatever share it hides."""

    reason: Literal["in_the_way", "inside", "right_behind"]
    degree: Degree
    obstacle: Obstacle
    in_doubt: bool = False
    """It cannot be told whether the obstacle is between the two, so it counts for the generous reading alone."""


@dataclass(slots=True)
class View:
    degree: Degree
    """By the plain thresholds."""
    strict: Degree
    generous: Degree
    """The lower and the higher reading of a close call. Otherwise both are `degree`."""
    hidden: float
    """The share of the body that is hidden, from 0 to 1."""
    vantage: Point
    obstacles: tuple[Obstacle, ...] = ()
    """Those that decided it, the most important first."""
    lines: tuple[SightLine, ...] = ()
    method: Literal["geometry", "corners"] = "geometry"
    minimum: Minimum | None = None
    unknown_height: bool = False
    """Total cover rests on walls that a flyer may well clear."""
    sealed_off: bool = False
    """No way round corners leads from the area's origin to the target within its radius."""
    silhouette: Silhouette | None = None
