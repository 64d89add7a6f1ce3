"""How far one can see from a point in every direction, past obstacles of each degree.

The full turn is cut into sectors at the ends of every obstacle, so an obstacle spans a sector wholly or not at all. For
each sector there are two distances: one by which every ray in it has surely been stopped, and one before which none can
have been. Ground and tall things hide up to a height, so of those it keeps a skyline instead.
"""

from dataclasses import dataclass, replace
from math import cos, pi, tau

import numpy as np
from numpy.typing import NDArray

from oslona_rules.degree import NONE, Degree
from oslona_rules.geometry.plane import Point
from oslona_rules.sight.shadows import SAME_POINT

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

WIDEST_SECTOR = tau / 240
THROUGH_THE_POINT = 1e-5
SURELY_APART = 10 * SAME_POINT
"""Two terrain walls count as two from this gap on, since a sector measures it only roughly."""


@dataclass(frozen=True, slots=True)
class SurveyedLines:
    """Straight obstacles, as one array for each field."""

    ax: Floats
    ay: Floats
    bx: Floats
    by: Floats
    degree: Ints
    is_sure: Bools
    """It stops every sight line that meets it. Any other may stop some."""
    is_terrain: Bools
    top: Floats
    """If it gives total cover from below every sight line up to some height, this is that height.

    It is endless for a side of any other solid that is clear of the attacker, and NaN for all the rest. Where it is not
    NaN, the line is a side of something that lies to its right.
    """

    def only(self, chosen: Bools) -> "SurveyedLines":
        return SurveyedLines(*(getattr(self, name)[chosen] for name in self.__slots__))

    def lengthened(self, feet: float) -> "SurveyedLines":
        """Return them with this much added at each end. Those that are cut down to nothing are left out."""
        lines = self.only(np.hypot(self.bx - self.ax, self.by - self.ay) > max(0.0, -2 * feet))
        run_x, run_y = lines.bx - lines.ax, lines.by - lines.ay
        share = feet / np.hypot(run_x, run_y)
        dx, dy = run_x * share, run_y * share
        return replace(lines, ax=lines.ax - dx, ay=lines.ay - dy, bx=lines.bx + dx, by=lines.by + dy)

    def pass_within(self, distance: float, point: Point) -> bool:
        """Whether any of them comes this near to the point."""
        x, y = point
        run_x, run_y = self.bx - self.ax, self.by - self.ay
        along = np.clip(((x - self.ax) * run_x + (y - self.ay) * run_y) / (run_x**2 + run_y**2 + 1e-30), 0, 1)
        return bool((np.hypot(self.ax + run_x * along - x, self.ay + run_y * along - y) < distance).any())

    def __add__(self, other: "SurveyedLines") -> "SurveyedLines":
        return SurveyedLines(*(np.concatenate([getattr(self, name), getattr(other, name)]) for name in self.__slots__))


FARTHEST = 1e5
"""No place is this many feet away."""


@dataclass(frozen=True, slots=True)
class Skyline:
    """The steepest sight line that is stopped in each sector, within any distance.

    All sectors share two rising arrays, in which each begins far above where the one before it ends.
    """

    distances: Floats
    angles: Floats

    @staticmethod
    def of(sector: Ints, distance: Floats, angle: Floats) -> "Skyline":
        """From each distance on, a top hides all that is below an angle above the level, in radians."""
        distances = sector * FARTHEST + np.minimum(distance, FARTHEST - 1)
        order = np.argsort(distances)
        angles = np.maximum.accumulate(np.concatenate([[-pi], (sector * tau + angle)[order]]))
        return Skyline(distances[order], angles)

    def slope_within(self, sector: Ints, distance: Floats) -> Floats:
        """Return the rise for each foot of that sight line. Where nothing is stopped, it points straight down."""
        angle = self.angles[np.searchsorted(self.distances, sector * FARTHEST + distance)] - sector * tau
        return np.asarray(np.tan(np.clip(angle, 1e-9 - pi / 2, pi / 2 - 1e-9)))


@dataclass(frozen=True, slots=True)
class Horizon:
    edges: Floats
    """The bearings that part the sectors, rising from -pi to pi."""
    surely: dict[Degree, Floats]
    """For each sector, the distance by which obstacles of a degree or more have stopped every ray."""
    possibly: dict[Degree, Floats]
    """For each sector, the distance before which they have stopped none."""
    skylines: tuple[Skyline, Skyline] | None = None
    """What is surely hidden by the lines that have a top, and what may be."""

    def sector_of(self, bearings: Floats) -> Ints:
        """Sectors are counted on from one turn into the next, so that a range of them can pass through pi."""
        turns = np.floor((bearings + pi) / tau)
        within = np.searchsorted(self.edges, bearings - turns * tau, side="right") - 1
        count = len(self.edges) - 1
        return np.clip(within, 0, count - 1) + turns.astype(np.intp) * count

    def start_of(self, sectors: Ints) -> Floats:
        """Return the bearing at which each sector begins, counted on in the same way."""
        turns, within = np.divmod(sectors, len(self.edges) - 1)
        return self.edges[within] + turns * tau


def horizon_from(point: Point, lines: SurveyedLines, degrees: list[Degree], eye: float | None = None) -> Horizon:
    """Without the height of the `eye`, a line that has a top is one more that may stop any sight line."""
    x, y = point
    if eye is not None and not np.isnan(lines.top).all():
        # A top that is above the eye hides most with its near side, and any other with its far side.
        faces_the_eye = (lines.ax - x) * (lines.by - y) < (lines.ay - y) * (lines.bx - x)
        lines = lines.only(np.isnan(lines.top) | (faces_the_eye == (lines.top > eye)))
    ax, ay, bx, by = lines.ax - x, lines.ay - y, lines.bx - x, lines.by - y
    cross, run_x, run_y = ax * by - ay * bx, bx - ax, by - ay
    at_a, at_b = np.arctan2(ay, ax), np.arctan2(by, bx)
    starts, ends = np.where(cross > 0, at_a, at_b), np.where(cross > 0, at_b, at_a)
    edges = np.unique(np.concatenate([starts, ends, np.linspace(-pi, pi, round(tau / WIDEST_SECTOR) + 1)]))
    count = len(edges) - 1
    first = np.searchsorted(edges, starts)
    spans = (np.searchsorted(edges, ends) - first) % count
    # A line that points at the point itself hides nothing, but rounding could give it the whole turn.
    spans[np.abs(cross) < THROUGH_THE_POINT**2] = 0
    line, sector = expand(first, spans)
    sector %= count

    # A ray in the direction (c, s) meets a line at the distance cross / (c * run_y - s * run_x). Within a sector that
    # is greatest at one of its edges, and is nowhere less than the lesser of the two times cos(half the sector).
    cosines, sines = np.cos(edges), np.sin(edges)
    cross, run_x, run_y = cross[line], run_x[line], run_y[line]
    with np.errstate(divide="ignore"):
        one = np.abs(cross / (cosines[sector] * run_y - sines[sector] * run_x))
        other = np.abs(cross / (cosines[sector + 1] * run_y - sines[sector + 1] * run_x))
    near, far = np.minimum(one, other) * cos(WIDEST_SECTOR / 2), np.maximum(one, other)

    degree_of, is_sure, is_terrain = lines.degree[line], lines.is_sure[line], lines.is_terrain[line]
    skylines = None
    if eye is not None and np.isfinite(lines.top).any():
        has_top = np.isfinite(lines.top[line])
        rise, own, nearest, farthest = lines.top[line[has_top]] - eye, sector[has_top], near[has_top], far[has_top]
        angles = np.arctan2(rise, nearest), np.arctan2(rise, farthest)
        skylines = Skyline.of(own, farthest, np.minimum(*angles)), Skyline.of(own, nearest, np.maximum(*angles))
        degree_of[has_top] = NONE
    surely, possibly = {}, {}
    for degree in degrees:
        counts = degree_of >= degree
        plain, terrain = counts & ~is_terrain, counts & is_terrain
        possibly[degree] = _least(count, sector, near, plain)
        surely[degree] = _least(count, sector, far, plain & is_sure)
        if terrain.any():
            np.minimum(possibly[degree], _second_least(count, sector[terrain], near[terrain]), out=possibly[degree])
            terrain &= is_sure
            second = terrain & (near > _least(count, sector, far, terrain)[sector] + SURELY_APART)
            np.minimum(surely[degree], _least(count, sector, far, second), out=surely[degree])
    return Horizon(edges, surely, possibly, skylines)


def expand(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """For ranges of whole numbers, return which range each number is from, and the numbers themselves."""
    owners = np.repeat(np.arange(len(firsts)), counts)
    return owners, np.arange(len(owners)) + np.repeat(firsts - (np.cumsum(counts) - counts), counts)


def _least(count: int, sector: Ints, distance: Floats, chosen: Bools) -> Floats:
    least = np.full(count, np.inf)
    np.minimum.at(least, sector[chosen], distance[chosen])
    return least


def _second_least(count: int, sector: Ints, distance: Floats) -> Floats:
    order = np.lexsort((distance, sector))
    sector, distance = sector[order], distance[order]
    follows_another = np.concatenate([[False], sector[1:] == sector[:-1]])
    return _least(count, sector, distance, follows_another)
