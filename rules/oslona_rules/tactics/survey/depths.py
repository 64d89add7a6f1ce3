"""Bounds the degree that branches give in many places, by measuring all their lines at once."""

import numpy as np

from oslona_rules.degree import HALF, THREE_QUARTERS
from oslona_rules.geometry.plane import EPSILON, edges
from oslona_rules.scene.obstacles import Solid, span
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.woods import ASIDE, DEPTH_FOR, ROUNDING, is_dense
from oslona_rules.tactics.survey.bounds import BodyCentres, DegreeBounds
from oslona_rules.tactics.survey.horizon import Floats, Ints, expand

MARGIN = 1e-6
"""The engine may find a depth that differs by this many feet."""


def allow_for_woods(shot: Shot, attacker: Token, woods: list[Solid], places: BodyCentres, bounds: DegreeBounds) -> None:
    """Raise both bounds to what the depth of the branches gives. sight/woods.py measures the same for one shot."""
    here = [(it, heights) for it in woods if (heights := span(it.bottom, it.top, it.level, shot.level))]
    open_ = np.flatnonzero(bounds.at_least < THREE_QUARTERS)
    if not here or not len(open_):
        return
    places = places.only(open_)
    woods, bottoms, tops = [it for it, _ in here], *np.array([heights for _, heights in here]).T
    rise = places.feet + shot.target.height / 2 - shot.eye
    place, wood = _near_each_line(attacker, woods, places)
    lowest, highest = _between_heights(bottoms[wood] - shot.eye, tops[wood] - shot.eye, rise[place])
    lowest = np.maximum(lowest, _out_of_own_space(attacker, places, rise)[place])
    is_met = lowest < highest
    place, wood, lowest, highest = place[is_met], wood[is_met], lowest[is_met], highest[is_met]

    pair, enters, leaves = _inside(attacker, woods, places.only(place), wood)
    starts, ends = np.maximum(enters, lowest[pair]), np.minimum(leaves, highest[pair])
    place, dense = place[pair], np.array([is_dense(it) for it in woods])[wood[pair]]
    for degree, counts in (HALF, starts < ends), (THREE_QUARTERS, (starts < ends) & dense):
        depth = _union_of(place[counts], starts[counts], ends[counts], len(places)) * np.hypot(places.length, rise)
        for bound, margin in (bounds.at_least, MARGIN), (bounds.at_most, -MARGIN):
            bound[open_] = np.maximum(bound[open_], (depth >= DEPTH_FOR[degree] - ROUNDING + margin) * degree)


def _near_each_line(attacker: Token, woods: list[Solid], places: BodyCentres) -> tuple[Ints, Ints]:
    """Return each pair of a place and a wood whose circle the line to that place meets."""
    x, y, radius = np.array([it.circle for it in woods]).T - np.array([[attacker.x], [attacker.y], [0.0]])
    place, wood = np.nonzero(np.abs(np.outer(places.dx, y) - np.outer(places.dy, x)) <= radius)
    ahead = x[wood] * places.dx[place] + y[wood] * places.dy[place]
    is_between = (ahead > -radius[wood]) & (ahead < places.length[place] + radius[wood])
    return place[is_between], wood[is_between]


def _between_heights(bottom: Floats | float, top: Floats | float, rise: Floats) -> tuple[Floats, Floats]:
    """Return the shares of their way between which lines are within two heights. All are measured from the eye."""
    is_level = np.abs(rise) < EPSILON
    one, other = (height / np.where(is_level, 1.0, rise) for height in (bottom, top))
    starts, ends = np.maximum(0.0, np.minimum(one, other)), np.minimum(1.0, np.maximum(one, other))
    return np.where(is_level, 0.0, starts), np.where(is_level, (bottom <= 0) & (top >= 0), ends)


def _out_of_own_space(attacker: Token, places: BodyCentres, rise: Floats) -> Floats:
    bottom = attacker.elevation - attacker.eye
    _, leaves = _between_heights(bottom, bottom + attacker.height, rise)
    for plane in attacker.footprint.planes:
        outwards = (plane.normal_x * places.dx + plane.normal_y * places.dy) * places.length
        leaves = np.minimum(leaves, plane.offset / np.maximum(outwards, EPSILON))
    return leaves


def _inside(attacker: Token, woods: list[Solid], lines: BodyCentres, wood: Ints) -> tuple[Ints, Floats, Floats]:
    """Return the line's number and two shares of its way, for each part of a line that is inside its own wood."""
    sides = [[(*start, *end) for ring in it.outline.rings for start, end in edges(ring)] for it in woods]
    counts = np.array([len(it) for it in sides])
    corners = np.array([side for it in sides for side in it]) - (attacker.x, attacker.y, attacker.x, attacker.y)
    line, side = expand((np.cumsum(counts) - counts)[wood], counts[wood])
    (x0, y0, x1, y1), dx, dy = corners[side].T, lines.dx[line], lines.dy[line]
    aside0, aside1 = y0 * dx - x0 * dy - ASIDE, y1 * dx - x1 * dy - ASIDE
    met = np.flatnonzero((aside0 > 0) != (aside1 > 0))
    ahead0, ahead1 = (x[met] * dx[met] + y[met] * dy[met] for x, y in ((x0, y0), (x1, y1)))
    line = line[met]
    along = (ahead0 + (ahead1 - ahead0) * aside0[met] / (aside0[met] - aside1[met])) / lines.length[line]
    # An endless line crosses an outline an even number of times, so in order its crossings enter and leave by turns.
    order = np.lexsort((along, line))
    return line[order][::2], along[order][::2], along[order][1::2]


def _union_of(place: Ints, starts: Floats, ends: Floats, count: int) -> Floats:
    """Return for each place the length of the union of its parts. Each place's are moved clear of the others'."""
    order = np.lexsort((starts, place))
    place = place[order]
    starts, ends = starts[order] + 2 * place, ends[order] + 2 * place
    until = np.concatenate([[0.0], np.maximum.accumulate(ends)])[:-1]
    return np.bincount(place, np.maximum(0.0, ends - np.maximum(starts, until)), count).astype(np.float64)
