"""Bounds the degree of many places from the attacker's horizons, by the share of the body or by corners."""

from dataclasses import dataclass

import numpy as np
import shapely

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import Point, crossing, inside, placed
from oslona_rules.scene.obstacles import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corners import LINES_FOR_THREE_QUARTERS
from oslona_rules.sight.shot import CROUCH, Shot
from oslona_rules.tactics.computation import Computation
from oslona_rules.tactics.survey.horizon import Bools, Floats, Horizon, Ints, expand, horizon_from
from oslona_rules.tactics.survey.surroundings import Surroundings, bodies_from, spaces_of


@dataclass(frozen=True, slots=True)
class BodyCentres:
    """Where the body's centre is put, and how each place lies from the attacker's centre."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats
    length: Floats
    feet: Floats
    overlaps: Bools
    """These two are its footing there."""

    def __len__(self) -> int:
        return len(self.x)

    def only(self, chosen: Bools | Ints) -> "BodyCentres":
        return BodyCentres(*(getattr(self, name)[chosen] for name in self.__slots__))


@dataclass(slots=True)
class DegreeBounds:
    """For each place, the lowest and the highest degree that it may have, in any reading of a close call."""

    at_least: Ints
    at_most: Ints

    @staticmethod
    def unknown(count: int) -> "DegreeBounds":
        return DegreeBounds(np.full(count, int(NONE)), np.full(count, int(TOTAL)))

    def forget(self, chosen: Bools) -> None:
        self.at_least[chosen], self.at_most[chosen] = NONE, TOTAL


ROUNDING = 1e-7


def body_bounds(
    shot: Shot, attacker: Token, around: Surroundings, places: BodyCentres, may_be_cut: Bools
) -> Computation[DegreeBounds]:
    """Return bounds by the share of the body, from the attacker's centre and each point that it can always lean to.

    The attacker takes its best vantage, so each bound is the least of the vantages' bounds.

    `may_be_cut` marks the places where a wall may cut the panel short. Only all or nothing hidden is proof there.
    """
    bounds = DegreeBounds(np.full(len(places), int(TOTAL)), np.full(len(places), int(TOTAL)))
    # Obstacles of a degree that none has hide just what those of the next higher degree do.
    present = {*around.lines.degree.tolist(), *(token.highest_degree for token in around.creatures)}
    degrees = [degree for degree in (HALF, THREE_QUARTERS, TOTAL) if degree in present]
    for vantage in _vantages(attacker, around):
        yield 0.0
        open_ = np.flatnonzero(bounds.at_most > NONE)
        bodies = bodies_from(vantage, shot, around.creatures)
        if bodies is None:
            bounds.at_least[:] = NONE
        elif len(open_):
            horizon = horizon_from(vantage, around.lines_facing(vantage) + bodies, degrees, shot.eye)
            seen = _from_vantage(shot, vantage, horizon, places.only(open_), may_be_cut[open_])
            bounds.at_least[open_] = np.minimum(bounds.at_least[open_], seen.at_least)
            bounds.at_most[open_] = np.minimum(bounds.at_most[open_], seen.at_most)
    return bounds


def _vantages(attacker: Token, around: Surroundings) -> list[Point]:
    centre = attacker.x, attacker.y
    leans = [
        lean
        for lean in placed(attacker.footprint.leans, *centre)
        if all(crossing(*centre, *lean, it.ax, it.ay, it.bx, it.by) is None for it in around.solid_at_the_eye)
        # From inside something that is above the eye, all is hidden.
        if not any(it.top > attacker.eye and _holds(it, lean) for it in around.at_the_attacker)
    ]
    return [*leans, centre]


def _holds(solid: Solid, point: Point) -> bool:
    return bool(shapely.intersects_xy(solid.simplified, *point))


class _Panels:
    """The body in many places, as one vantage sees it.

    Each place has a run of the sectors that its panel spans, and the runs are laid end to end.
    """

    def __init__(self, shot: Shot, vantage: Point, horizon: Horizon, places: BodyCentres, may_be_cut: Bools) -> None:
        self._shot, self._horizon, self._places, self._may_be_cut = shot, horizon, places, may_be_cut
        (x, y), (radius_x, radius_y) = vantage, shot.target.footprint.radii
        half_width = np.hypot(radius_x * places.dy, radius_y * places.dx)
        to_x, to_y = places.x - x, places.y - y
        depth, aside = to_x * places.dx + to_y * places.dy, to_y * places.dx - to_x * places.dy
        heading = np.arctan2(places.dy, places.dx)
        left, right = heading + np.arctan2(aside - half_width, depth), heading + np.arctan2(aside + half_width, depth)
        farthest = np.hypot(depth, np.abs(aside) + half_width)
        # Shares are summed by angle, and an angle covers more of the panel at its edge than straight ahead.
        self._stretch = (farthest / depth) ** 2 / (right - left)

        first, last = horizon.sector_of(left), horizon.sector_of(right)
        self._counts = counts = last - first + 1
        self._sector = expand(first, counts)[1] % (len(horizon.edges) - 1)
        self._starts = starts = np.cumsum(counts) - counts
        self._angles = np.diff(horizon.edges)[self._sector]
        # The panel fills only a part of its first and its last sector.
        self._angles[starts] -= left - horizon.start_of(first)
        self._angles[starts + counts - 1] -= horizon.start_of(last + 1) - right
        self._nearest, self._farthest = np.repeat(depth - ROUNDING, counts), np.repeat(farthest + ROUNDING, counts)
        self._under_skyline: dict[bool, Floats] = {}

    def least_hidden(self, degree: Degree, height: float) -> Floats:
        """Return the share of a body of this height that obstacles of a degree or more surely hide."""
        may_show: Bools | Floats = self._horizon.surely[degree][self._sector] >= self._nearest
        if self._horizon.skylines:
            may_show = may_show * np.clip(1 - self._feet_hidden(surely=True) / height, 0, 1)
        share = self._share(may_show)
        return np.where(self._may_be_cut & (share > 0), 0, 1 - share)

    def most_hidden(self, degree: Degree, height: float) -> Floats:
        """A low obstacle that is no part of the skyline may fill any share of its bearings' height."""
        may_hide: Bools | Floats = self._horizon.possibly[degree][self._sector] < self._farthest
        if self._horizon.skylines:
            may_hide = np.clip(self._feet_hidden(surely=False) / height, may_hide, 1)
        share = self._share(may_hide)
        return np.where(self._may_be_cut & (share > 0), 1, share)

    def _share(self, of_each_sector: Bools | Floats) -> Floats:
        return np.asarray(np.add.reduceat(self._angles * of_each_sector, self._starts) * self._stretch)

    def _feet_hidden(self, *, surely: bool) -> Floats:
        """Return for each sector of each place how far above the body's feet the skyline surely hides it, or may."""
        if surely not in self._under_skyline:
            assert self._horizon.skylines
            sure, possible = self._horizon.skylines
            if surely:
                # What reaches into the body's own space may have been cut away there.
                own_space = np.repeat(self._places.overlaps * 2 * self._shot.target.footprint.reach, self._counts)
                slope = sure.slope_within(self._sector, self._nearest - own_space - HAIR)
            else:
                slope = possible.slope_within(self._sector, self._farthest + HAIR)
            rise = slope * np.where((slope > 0) == surely, self._nearest, self._farthest)
            self._under_skyline[surely] = np.repeat(self._shot.eye - self._places.feet, self._counts) + rise
        return self._under_skyline[surely]


def _from_vantage(shot: Shot, vantage: Point, horizon: Horizon, places: BodyCentres, may_be_cut: Bools) -> DegreeBounds:
    bounds = DegreeBounds(np.full(len(places), int(TOTAL)), np.full(len(places), int(TOTAL)))
    panels, height = _Panels(shot, vantage, horizon, places, may_be_cut), shot.target.height
    rest = np.arange(len(places))
    if horizon.skylines:
        # Among hills most places are wholly hidden, and need no more work.
        rest = np.flatnonzero(panels.least_hidden(TOTAL, height) < STRICT.total - ROUNDING)
        if not len(rest):
            return bounds
        panels = _Panels(shot, vantage, horizon, places.only(rest), may_be_cut[rest])
    bounds.at_least[rest] = bounds.at_most[rest] = below = NONE
    for degree in horizon.surely:
        least, most = panels.least_hidden(degree, CROUCH * height), panels.most_hidden(degree, CROUCH * height)
        for reached in map(Degree, range(below + 1, degree + 1)):
            if reached is TOTAL and horizon.skylines:
                least, most = panels.least_hidden(degree, height), panels.most_hidden(degree, height)
            bounds.at_least[rest[least >= STRICT.towards(reached) - ROUNDING]] = reached
            bounds.at_most[rest[most >= GENEROUS.towards(reached) - 10 * ROUNDING]] = reached
        below = degree
    return bounds


HAIR = 1e-4
"""A line that comes this many feet near to a wall's end may or may not be blocked by it."""


def corner_bounds(shot: Shot, attacker: Token, around: Surroundings, places: BodyCentres) -> Computation[DegreeBounds]:
    """Return bounds by the corners method, for places that surely have no total cover.

    A corner of the attacker that touches a wall, or lies in another's space, has rules of its own.
    """
    walls, spaces = around.lines_facing((attacker.x, attacker.y)), spaces_of(shot, around.creatures)
    # A line that crosses a wall cut a hair short is surely blocked, and one that misses it drawn a hair long is clear.
    short, long = walls.lengthened(-HAIR) + spaces, walls.lengthened(HAIR) + spaces
    reach = attacker.footprint.reach
    may_be_parted = any(it.distance_to(attacker.x, attacker.y) < 1.5 * reach for it in around.solid_at_the_eye)
    bounds = DegreeBounds(np.full(len(places), int(THREE_QUARTERS)), np.full(len(places), int(THREE_QUARTERS)))
    cells, degrees = shot.target.footprint.cells, [HALF, THREE_QUARTERS]
    for corner in placed(attacker.footprint.block, attacker.x, attacker.y):
        yield 0.0
        x, y = corner
        is_parted = may_be_parted and any(
            crossing(attacker.x, attacker.y, x, y, it.ax, it.ay, it.bx, it.by) is not None
            for it in around.solid_at_the_eye
        )
        is_in_a_space = any(inside(x - it.x, y - it.y, it.footprint.block_planes) for it in around.creatures)
        is_in_a_solid = any(_holds(it, corner) for it in around.at_the_attacker)
        if is_parted or is_in_a_space or is_in_a_solid or walls.pass_within(10 * HAIR, corner):
            bounds.at_least[:] = NONE
            continue
        least, most = horizon_from(corner, short, degrees), horizon_from(corner, long, degrees)
        for cell in cells:
            corner_x, corner_y = np.array(cell).T[:, :, np.newaxis]
            to_x, to_y = places.x + corner_x - x, places.y + corner_y - y
            length, bearings = np.hypot(to_x, to_y), np.arctan2(to_y, to_x)
            for bound, horizon, distances, margin in (
                (bounds.at_least, least, least.surely, -HAIR),
                (bounds.at_most, most, most.possibly, HAIR),
            ):
                sector = horizon.sector_of(bearings) % (len(horizon.edges) - 1)
                half, three_quarters = ((distances[degree][sector] < length + margin).sum(axis=0) for degree in degrees)
                is_high = three_quarters >= LINES_FOR_THREE_QUARTERS[len(cell)]
                np.minimum(bound, np.where(is_high, THREE_QUARTERS, np.where(half, HALF, NONE)), out=bound)
    return bounds
