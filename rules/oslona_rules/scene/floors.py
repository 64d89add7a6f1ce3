"""Floors, with the cracks filled where they were drawn a little short of their walls."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.walls import Wall

FLOOR_SLIP = 0.5
"""A floor that ends within this many feet of a wall was meant to reach it."""
HAIR = 1e-3


class Seam(NamedTuple):
    """A wall that a floor may reach to."""

    ends: tuple[Point, Point]
    bottom: float
    top: float


def seams_of(walls: Iterable[Wall]) -> set[Seam]:
    """A door is one whether it is open or shut, so that opening it leaves the floors as they are."""
    return {
        Seam(((wall.ax, wall.ay), (wall.bx, wall.by)), *wall.storey_span)
        for wall in walls
        if (wall.highest_degree is TOTAL or wall.open) and not wall.limited
    }


def sealed(floor: Solid, seams: Iterable[Seam]) -> Solid:
    """Return the floor with its cracks filled. Only one that gives total cover needs that."""
    ends = sorted(seam.ends for seam in seams if seam.bottom <= floor.top <= seam.top)
    if floor.highest_degree is not TOTAL or not ends:
        return floor
    walls = np.asarray(shapely.linestrings(ends))
    near_the_edge = walls[shapely.dwithin(floor.shape.boundary, walls, FLOOR_SLIP)]
    both = floor.shape.union(shapely.union_all(shapely.buffer(near_the_edge, HAIR, cap_style="flat")))
    # Growing a shape and shrinking it again closes its cracks. Doing the reverse takes the bare walls off again.
    closed = _grown(_grown(both, FLOOR_SLIP / 2), -FLOOR_SLIP / 2 - 2 * HAIR)
    filling = _grown(closed, 2 * HAIR).intersection(_grown(floor.shape, FLOOR_SLIP))
    shape = floor.shape.union(filling).simplify(HAIR / 10)
    return replace(floor, shape=shape)


def _grown(shape: Shape, feet: float) -> Shape:
    return shape.buffer(feet, join_style="mitre")
