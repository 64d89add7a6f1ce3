"""Bounds by the share of the body, from the attacker's centre and each point that it can always lean to."""

import numpy as np

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import Point, crossing, placed
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.shot import Shot
from oslona_rules.tactics.job import Job
from oslona_rules.tactics.survey.horizon import Bools, Floats, Horizon, expand, horizon_from
from oslona_rules.tactics.survey.places import DegreeBounds, Places
from oslona_rules.tactics.survey.surroundings import Surroundings, bodies_from

ROUNDING = 1e-7


def body_bounds(
    shot: Shot, attacker: Token, around: Surroundings, places: Places, may_be_cut: Bools
) -> Job[DegreeBounds]:
    """The attacker takes its best vantage, so each bound is the least of the vantages' bounds.

    `may_be_cut` marks the places where a wall may cut the panel short. Only all or nothing hidden is proof there.
    """
    bounds = DegreeBounds(np.full(len(places), int(TOTAL)), np.full(len(places), int(TOTAL)))
    # Obstacles of a degree that none has hide just what those of the next higher degree do.
    present = {*around.lines.degree.tolist(), *(token.highest_degree for token in around.creatures)}
    degrees = [degree for degree in (HALF, THREE_QUARTERS, TOTAL) if degree in present]
    radius_x, radius_y = shot.target.footprint.radii
    half_width = np.hypot(radius_x * places.dy, radius_y * places.dx)
    for vantage in _vantages(attacker, around):
        yield 0.0
        open_ = np.flatnonzero(bounds.at_most > NONE)
        bodies = bodies_from(vantage, shot, around.creatures)
        if bodies is None:
            bounds.at_least[:] = NONE
        elif len(open_):
            horizon = horizon_from(vantage, around.lines_facing(vantage) + bodies, degrees)
            seen = _from_vantage(vantage, horizon, places.only(open_), half_width[open_], may_be_cut[open_])
            bounds.at_least[open_] = np.minimum(bounds.at_least[open_], seen.at_least)
            bounds.at_most[open_] = np.minimum(bounds.at_most[open_], seen.at_most)
    return bounds


def _vantages(attacker: Token, around: Surroundings) -> list[Point]:
    centre = attacker.x, attacker.y
    leans = [
        lean
        for lean in placed(attacker.footprint.leans, *centre)
        if all(crossing(*centre, *lean, it.ax, it.ay, it.bx, it.by) is None for it in around.solid_at_the_eye)
    ]
    return [*leans, centre]


def _from_vantage(
    vantage: Point, horizon: Horizon, places: Places, half_width: Floats, may_be_cut: Bools
) -> DegreeBounds:
    x, y = vantage
    to_x, to_y = places.x - x, places.y - y
    depth, aside = to_x * places.dx + to_y * places.dy, to_y * places.dx - to_x * places.dy
    heading = np.arctan2(places.dy, places.dx)
    left, right = heading + np.arctan2(aside - half_width, depth), heading + np.arctan2(aside + half_width, depth)
    farthest = np.hypot(depth, np.abs(aside) + half_width)
    # Shares are summed by angle. An angle covers more of the panel at its edge than straight ahead, by at most this.
    stretch = (farthest / depth) ** 2

    # Each place gets a run of the sectors that its panel spans, and the runs are laid end to end.
    first, last = horizon.sector_of(left), horizon.sector_of(right)
    counts = last - first + 1
    _, sector = expand(first, counts)
    starts = np.cumsum(counts) - counts
    angles = np.diff(horizon.edges).take(sector, mode="wrap")
    # The panel fills only a part of its first and its last sector.
    angles[starts] -= left - horizon.start_of(first)
    angles[starts + counts - 1] -= horizon.start_of(last + 1) - right
    nearest_of, farthest_of = np.repeat(depth - ROUNDING, counts), np.repeat(farthest + ROUNDING, counts)

    def share(chosen: Bools) -> Floats:
        return np.asarray(np.add.reduceat(angles * chosen, starts) / (right - left))

    bounds = DegreeBounds(np.zeros(len(places), np.intp), np.zeros(len(places), np.intp))
    below = NONE
    for degree in horizon.surely:
        maybe_open = share(horizon.surely[degree].take(sector, mode="wrap") >= nearest_of)
        maybe_hidden = share(horizon.possibly[degree].take(sector, mode="wrap") < farthest_of)
        least, most = 1 - maybe_open * stretch, maybe_hidden * stretch
        least[may_be_cut & (maybe_open > 0)], most[may_be_cut & (maybe_hidden > 0)] = 0, 1
        for reached in map(Degree, range(below + 1, degree + 1)):
            bounds.at_least[least >= STRICT.towards(reached) - ROUNDING] = reached
            # A low obstacle may fill any share of its bearings' height, so `most` holds for a crouching target too.
            bounds.at_most[most >= GENEROUS.towards(reached) - 10 * ROUNDING] = reached
        below = degree
    return bounds
