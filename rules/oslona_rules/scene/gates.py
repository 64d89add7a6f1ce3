"""Shut doors that can be seen through. What one gives depends on what it is set in."""

from collections.abc import Sequence
from dataclasses import replace

from oslona_rules.degree import THREE_QUARTERS, TOTAL
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.patches import TERRAIN_SLIP, side_by_side
from oslona_rules.scene.wall_index import WallIndex
from oslona_rules.scene.walls import Wall

MOST_LEAVES = 8
"""A gateway may be drawn as several doors in a row."""


def as_flanked(gate: Wall, gates: Sequence[Wall], index: WallIndex) -> Wall:
    """Return the gate as a portcullis between solid walls, or as a piece of the fence that it is in.

    It is no more than the lesser of its two flanks. If it is open, or an end of it meets nothing that gives cover, it
    is returned as it is.
    """
    if gate.open:
        return gate
    one, other = (_flank(gate, end, gates, index) for end in gate.ends)
    if one is None or other is None:
        return gate
    lesser = min(one, other, key=_strength)
    is_solid = lesser.highest_degree is TOTAL and not lesser.limited
    return replace(
        gate,
        kind="portcullis" if is_solid else lesser.kind,
        highest_degree=min(lesser.highest_degree, THREE_QUARTERS),
        limited=lesser.limited,
        top=min(gate.top, lesser.top),
    )


def _flank(gate: Wall, end: Point, gates: Sequence[Wall], index: WallIndex) -> Wall | None:
    """Return the strongest wall at this end of the gateway, passing over the gateway's other leaves."""
    passed = {gate.id}
    for _ in range(MOST_LEAVES):
        walls = [
            it for it in index.along(*end, *end, TERRAIN_SLIP) if not (it.gate or it.patch) and _meets(gate, end, it)
        ]
        if walls:
            return max(walls, key=_strength)
        leaves = [it for it in gates if it.id not in passed and _meets(gate, end, it)]
        if not leaves:
            break
        leaf = min(leaves, key=lambda it: it.id)
        passed.add(leaf.id)
        end = leaf.end_farthest_from(*end)
    return None


def _meets(gate: Wall, end: Point, wall: Wall) -> bool:
    return wall.distance_to(*end) < TERRAIN_SLIP and side_by_side(gate, wall)


def _strength(wall: Wall) -> tuple[int, bool, float, str]:
    return wall.highest_degree, not wall.limited, wall.top, wall.id
