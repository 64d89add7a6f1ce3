"""Holds what a method of measuring finds, and makes from shadows what a GM is shown of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from oslona_rules.degree import TOTAL, Degree
from oslona_rules.geometry.plane import Point, Ring
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.corridor import Panel
from oslona_rules.sight.shadows import Shadow, ShadowBand
from oslona_rules.sight.shot import Shot


@dataclass(slots=True)
class SightLine:
    """A line from the vantage to a point of the map."""

    x: float
    y: float
    blocked: bool


class OutlinedShadow(NamedTuple):
    outline: Ring
    obstacle: Obstacle


@dataclass(frozen=True, slots=True)
class TargetSilhouette:
    """The target as the attacker sees it. x runs from the attacker's left, and y up from the target's feet."""

    width: float
    height: float
    measured: float
    """The height that the share was measured on."""
    shadows: tuple[OutlinedShadow, ...]


@dataclass(frozen=True, slots=True)
class Minimum:
    """A degree that an obstacle gives because of where it stands, whatever share it hides."""

    reason: Literal["in_the_way", "inside", "right_behind", "woods"]
    degree: Degree
    obstacle: Obstacle
    in_doubt: bool = False
    """It cannot be told whether the obstacle is between the two, so it counts for the generous reading alone."""
    feet: int | None = None
    """The depth of a wood."""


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
    thin_branches: int = 0
    """The feet of branches on the line, where they are too few to count and nothing else is in the way."""
    unknown_height: bool = False
    """Total cover rests on walls that a flyer may well clear."""
    guess: Obstacle | None = None
    """Total cover rests on this obstacle, whose kind or height is a guess."""
    sealed_off: bool = False
    """No way round corners leads from the area's origin to the target within its radius."""
    silhouette: TargetSilhouette | None = None


MOST_OBSTACLES = 8
LINE_PLACES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Where the drawn sight lines end, as shares of the panel's width."""


def deciding(shadows: list[Shadow]) -> tuple[Obstacle, ...]:
    """Return the obstacles that hide something not already hidden by one nearer to the attacker, the widest first.

    Distances and widths are rounded before they are compared, so that ids settle ties and rounding errors do not.
    """
    if len(shadows) < 2:
        return (shadows[0].obstacle,) if shadows else ()
    widths: dict[str, float] = {}
    obstacles: dict[str, Obstacle] = {}
    covered: list[tuple[float, float]] = []
    for shadow in sorted(shadows, key=lambda it: (it.band is not None, round(it.distance * 1e6), it.obstacle.id)):
        left, right, key = shadow.left, shadow.right, shadow.obstacle.id
        uncovered = right - left
        for start, stop in covered:
            if start < right and stop > left:
                uncovered -= min(stop, right) - max(start, left)
        if uncovered > 1e-6:
            widths[key] = widths.get(key, 0.0) + uncovered
            obstacles[key] = shadow.obstacle
            if shadow.band is None:
                covered = _joined(covered, left, right)
    order = sorted(widths, key=lambda key: (-round(widths[key] * 1e6), key))
    return tuple(obstacles[key] for key in order[:MOST_OBSTACLES])


def _joined(strips: list[tuple[float, float]], left: float, right: float) -> list[tuple[float, float]]:
    """Return the strips from left to right, with a new one that has swallowed all those that it touches."""
    apart = []
    for start, stop in strips:
        if stop < left or start > right:
            apart.append((start, stop))
        else:
            left, right = min(start, left), max(stop, right)
    return sorted([*apart, (left, right)])


def sight_lines(shot: Shot, panel: Panel, shadows: list[Shadow]) -> tuple[SightLine, ...]:
    """Return lines to points across the target, at half of its crouching height."""
    x, y, width, height = shot.target.x, shot.target.y, panel.width, (panel.feet + panel.crouch) / 2
    lines = []
    for place in LINE_PLACES:
        aside = panel.left + width * place
        blocked = any(shadow.hides(aside, height) for shadow in shadows if shadow.left <= aside <= shadow.right)
        lines.append(SightLine(x - aside * shot.dy, y + aside * shot.dx, blocked))
    return tuple(lines)


def silhouette(panel: Panel, shadows: list[Shadow], degree: Degree) -> TargetSilhouette:
    shades = []
    for shadow in shadows:
        band = shadow.band or ShadowBand(panel.feet, panel.feet, panel.head, panel.head)
        corners = (
            (shadow.left, band.low_left),
            (shadow.right, band.low_right),
            (shadow.right, band.high_right),
            (shadow.left, band.high_left),
        )
        shades.append(
            OutlinedShadow(tuple((aside - panel.left, z - panel.feet) for aside, z in corners), shadow.obstacle)
        )
    measured = panel.head if degree is TOTAL else panel.crouch
    return TargetSilhouette(panel.width, panel.head - panel.feet, measured - panel.feet, tuple(shades))
