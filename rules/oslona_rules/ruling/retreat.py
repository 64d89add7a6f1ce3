"""Measures reach, and finds where an opportunity attack catches a target that has just moved away."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil, hypot
from typing import NamedTuple

from oslona_rules.geometry.grid import Grid
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import standing
from oslona_rules.scene.tokens import Token


class Waypoint(NamedTuple):
    """Where a token's centre has been, and the elevation that was typed for it there."""

    x: float
    y: float
    elevation: float


MOST_STEPS = 200


def last_within_reach(scene: Scene, attacker: Token, target: Token, path: Sequence[Waypoint], reach: float) -> Token:
    """Return the target at the last point of its path that is within reach, or as it stands if there is none."""
    grid, waypoints = scene.grid, [*path, Waypoint(target.x, target.y, target.typed)]
    for (x1, y1, z1), (x0, y0, z0) in pairwise(reversed(waypoints)):
        spaces = _grid_distance(grid, x1 - x0, y1 - y0) / grid.space
        steps = min(MOST_STEPS, max(1, ceil(spaces * 4) if grid.kind == "gridless" else round(spaces)))
        for step in range(steps + 1):
            t = step / steps
            x, y, typed = x1 + (x0 - x1) * t, y1 + (y0 - y1) * t, z1 + (z0 - z1) * t
            there = standing(scene, replace(target, x=x, y=y, elevation=typed, stance=None))
            if is_within_reach(grid, attacker, there, reach):
                return there
    return target


def is_within_reach(grid: Grid, attacker: Token, target: Token, reach: float) -> bool:
    return _gap(grid, attacker, target) < reach - grid.space / 2 + EPSILON


def _grid_distance(grid: Grid, dx: float, dy: float) -> float:
    return max(abs(dx), abs(dy)) if grid.kind == "square" else hypot(dx, dy)


def _gap(grid: Grid, one: Token, other: Token) -> float:
    """Return the distance between their spaces. Neighbours have none."""
    (ax, ay), (bx, by) = one.footprint.radii, other.footprint.radii
    dx, dy = abs(one.x - other.x), abs(one.y - other.y)
    across = max(dx - ax - bx, dy - ay - by) if grid.kind == "square" else hypot(dx, dy) - max(ax, ay) - max(bx, by)
    return max(across, one.elevation - other.elevation - other.height, other.elevation - one.elevation - one.height)
