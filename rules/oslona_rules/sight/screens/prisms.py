"""Solids, floors and long creatures as screens."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import HalfPlane, Point, clip_ring, placed
from oslona_rules.geometry.shapes import Outline, Shape, outline_of
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import MOST_WALLS, Block, Corridor
from oslona_rules.sight.heights import Heights, sheaf_between, shelter_of
from oslona_rules.sight.shot import Shot


@dataclass(slots=True, eq=False)
class Prism:
    """An upright solid of any outline, cut off at the panel."""

    obstacle: Obstacle
    rings: list[Sequence[Point]]
    """In the shot's frame."""
    near_ahead: float
    far_ahead: float
    heights: Heights | None
    is_plain: bool
    """It is all of one piece, reaches down below every sight line, and lies ahead of every vantage."""


def prisms_of_block(shot: Shot, corridor: Corridor, block: Block) -> list[Prism]:
    solid, bottom, top = block.solid, block.bottom, block.top
    if solid.kind == "floor":
        return prisms_of(shot, corridor, solid, solid.outline, bottom, top, may_shelter=False)
    may_shelter = _may_be_near(block, shot.target) and shelter_of(shot, bottom, top) is not None
    radius = solid.circle.radius
    if not may_shelter and sheaf_between(shot, block.ahead - radius, block.ahead + radius).misses(bottom, top):
        return []
    outline = solid.outline
    if shot.owner and solid.highest_degree is not TOTAL and _may_be_near(block, shot.owner):
        outline = _without_own_cover(block, shot.owner, shot.target)
    return prisms_of(shot, corridor, solid, outline, bottom, top, may_shelter=may_shelter)


def prisms_of(
    shot: Shot,
    corridor: Corridor,
    obstacle: Obstacle,
    outline: Outline,
    bottom: float,
    top: float,
    *,
    may_shelter: bool,
) -> list[Prism]:
    """Return a prism for the whole of it, and another for any part that the target can crouch behind."""
    prisms = [_prism(shot, corridor, obstacle, outline, bottom, top, None)]
    if may_shelter and (shelter := shelter_of(shot, bottom, top)):
        prisms.append(_prism(shot, corridor, obstacle, _part_near(outline, shot.target), bottom, top, shelter))
    return [prism for prism in prisms if prism]


def _prism(
    shot: Shot,
    corridor: Corridor,
    obstacle: Obstacle,
    outline: Outline,
    bottom: float,
    top: float,
    shelter: Heights | None,
) -> Prism | None:
    x, y, dx, dy = shot.x, shot.y, shot.dx, shot.dy
    window = [HalfPlane(1.0, 0.0, shot.length)]
    rings, connected = [], outline.connected
    for ring in outline.rings:
        whole = [((px - x) * dx + (py - y) * dy, (py - y) * dx - (px - x) * dy) for px, py in ring]
        kept: Sequence[Point] = whole
        # A floor is far larger than the corridor, so it pays to cut it down on every side.
        for plane in corridor.planes(shot) if obstacle.kind == "floor" else window:
            kept = clip_ring(kept, plane)
        connected = connected and (outline.convex or kept is whole)
        if kept:
            rings.append(kept)
    if not rings:
        return None
    aheads = [ahead for ring in rings for ahead, _ in ring]
    if len(aheads) > MOST_WALLS:
        raise RulesError("too_many_corners_between", id=obstacle.id, most=MOST_WALLS)
    near_ahead, far_ahead = min(aheads), max(aheads)
    sheaf = sheaf_between(shot, near_ahead, far_ahead)
    if not shelter and sheaf.misses(bottom, top):
        return None
    is_plain = connected and bottom <= sheaf.lowest and near_ahead > shot.lean_reach
    return Prism(obstacle, rings, near_ahead, far_ahead, shelter or sheaf.heights(bottom, top), is_plain)


def _may_be_near(block: Block, token: Token) -> bool:
    circle = block.solid.circle
    return hypot(circle.x - token.x, circle.y - token.y) < circle.radius + token.footprint.near_reach


def _part_near(outline: Outline, token: Token) -> Outline:
    rings = []
    for ring in outline.rings:
        kept: Sequence[Point] = [(x - token.x, y - token.y) for x, y in ring]
        for plane in token.footprint.near_planes:
            kept = clip_ring(kept, plane)
        rings.append(tuple((x + token.x, y + token.y) for x, y in kept))
    return Outline(tuple(rings), outline.convex, connected=outline.convex)


def _without_own_cover(block: Block, owner: Token, target: Token) -> Outline:
    """What is near the attacker goes, unless it is near the target too."""
    own = _ground_near(owner)
    if _may_be_near(block, target):
        own = own.difference(_ground_near(target))
    if not own.intersects(block.solid.shape):
        return block.solid.outline
    return outline_of(block.solid.simplified.difference(own))


def _ground_near(token: Token) -> Shape:
    return shapely.Polygon(placed(token.footprint.near_outline, token.x, token.y))
