"""What a method of measuring finds."""

from dataclasses import dataclass

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import Point, Ring
from oslona_rules.scene.scene import Obstacle


@dataclass(frozen=True, slots=True)
class Silhouette:
    """The target as the attacker sees it. x runs from the attacker's left, y up from the target's feet."""

    width: float
    height: float
    measured: float
    """The height that the share was measured on."""
    shadows: tuple[tuple[Ring, Obstacle], ...]


@dataclass(frozen=True, slots=True)
class View:
    degree: Degree
    """By the plain thresholds."""
    low: Degree
    high: Degree
    """The two readings of a close call; otherwise both are `degree`."""
    hidden: float
    vantage: Point
    obstacles: tuple[Obstacle, ...] = ()
    """Those that decided it, the most important first."""
    lines: tuple[tuple[float, float, bool], ...] = ()
    """The far end of each sight line, and whether it is blocked."""
    method: str = "geometry"
    least: tuple[str, Obstacle] | None = None
    """Why an obstacle gives its degree whatever the share: "in_the_way" or "inside"."""
    unknown_height: bool = False
    """Total cover rests on walls that a flyer may well clear."""
    silhouette: Silhouette | None = None
