"""Bounds by the corners method, for the places that surely have no total cover."""

import numpy as np

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS
from oslona_rules.geometry.plane import crossing, inside, placed
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corners.method import LINES_FOR_THREE_QUARTERS
from oslona_rules.sight.shot import Shot
from oslona_rules.tactics.job import Job
from oslona_rules.tactics.survey.horizon import horizon_from
from oslona_rules.tactics.survey.places import DegreeBounds, Places
from oslona_rules.tactics.survey.surroundings import Surroundings, spaces_of

HAIR = 1e-4
"""A line that comes this many feet near to a wall's end may or may not be blocked by it."""


def corner_bounds(shot: Shot, attacker: Token, around: Surroundings, places: Places) -> Job[DegreeBounds]:
    """A corner of the attacker that touches a wall, or lies in another's space, has rules of its own."""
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
        if is_parted or is_in_a_space or walls.pass_within(10 * HAIR, corner):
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
