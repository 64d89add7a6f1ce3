"""Solids, floors and long creatures as screens."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Bounds, HalfPlane, Point, box, clip_ring, placed, signed_area
from oslona_rules.geometry.shapes import Outline, Shape, outline_of
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import MOST_WALLS, Block, Corridor
from oslona_rules.sight.heights import Heights, level_with, sheaf_between, shelter_of
from oslona_rules.sight.shot import Shot

MARGIN = 0.01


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


def prisms_of_block(shot: Shot, block: Block) -> list[Prism]:
    solid, outline = block.solid, block.solid.outline
    if shot.owner and solid.highest_degree is not TOTAL and _may_be_near(block, shot.owner):
        outline = _without_own_cover(block, shot.owner, shot.target)
    return prisms_of(shot, solid, outline, block.bottom, block.top, may_shelter=_may_be_near(block, shot.target))


def prisms_of(
    shot: Shot, obstacle: Obstacle, outline: Outline, bottom: float, top: float, *, may_shelter: bool
) -> list[Prism]:
    """Return a prism for the whole of it, and another for any part that the target can crouch behind."""
    prisms = [_prism(shot, obstacle, outline, bottom, top, shelter=None)]
    if may_shelter and (shelter := shelter_of(shot, bottom, top)):
        prisms.append(_prism(shot, obstacle, _part_near(outline, shot.target), bottom, top, shelter))
    return [prism for prism in prisms if prism]


def prisms_of_floor(shot: Shot, corridor: Corridor, floor: Solid) -> list[Prism]:
    """A floor is far larger than the ground over which sight lines come to its height, so it is cut down to that."""
    near_ahead, far_ahead = level_with(shot, floor.top)
    ground = Bounds(
        near_ahead - MARGIN, -corridor.half_width, min(shot.length, far_ahead + MARGIN), corridor.half_width
    )
    rings, _ = _in_frame(shot, floor, floor.outline, ground.planes())
    if not rings:
        return []
    if shot.is_parted_by(floor.top) and sum(map(signed_area, rings)) > ground.area - EPSILON:
        # Every sight line passes through it, so it hides just what a wall right in front of the panel would.
        wall = box(shot.length - MARGIN, -corridor.half_width, shot.length, corridor.half_width)
        return [Prism(floor, [wall], max(0.0, near_ahead), shot.length, None, shot.length - MARGIN > shot.lean_reach)]
    return [Prism(floor, rings, ground.left, ground.right, Heights(floor.bottom, floor.top), is_plain=False)]


def _prism(
    shot: Shot, obstacle: Obstacle, outline: Outline, bottom: float, top: float, shelter: Heights | None
) -> Prism | None:
    rings, was_cut = _in_frame(shot, obstacle, outline, [HalfPlane(1.0, 0.0, shot.length)])
    if not rings:
        return None
    aheads = [ahead for ring in rings for ahead, _ in ring]
    near_ahead, far_ahead = min(aheads), max(aheads)
    sheaf = sheaf_between(shot, near_ahead, far_ahead)
    if not shelter and sheaf.misses(bottom, top):
        return None
    connected = outline.convex or (outline.connected and not was_cut)
    is_plain = connected and bottom <= sheaf.lowest and near_ahead > shot.lean_reach
    return Prism(obstacle, rings, near_ahead, far_ahead, shelter or sheaf.heights(bottom, top), is_plain)


def _in_frame(
    shot: Shot, obstacle: Obstacle, outline: Outline, planes: Sequence[HalfPlane]
) -> tuple[list[Sequence[Point]], bool]:
    """Return the outline's rings in the shot's frame, as far as they are inside the planes, and whether any was cut."""
    x, y, dx, dy = shot.x, shot.y, shot.dx, shot.dy
    rings, was_cut = [], False
    for ring in outline.rings:
        whole = [((px - x) * dx + (py - y) * dy, (py - y) * dx - (px - x) * dy) for px, py in ring]
        kept: Sequence[Point] = whole
        for plane in planes:
            kept = clip_ring(kept, plane)
        was_cut = was_cut or kept is not whole
        if kept:
            rings.append(kept)
    if sum(map(len, rings)) > MOST_WALLS:
        raise RulesError("too_many_corners_between", id=obstacle.id, most=MOST_WALLS)
    return rings, was_cut


def _may_be_near(block: Block, token: Token) -> bool:
    circle = block.solid.circle
    return hypot(circle.x - token.x, circle.y - token.y) < circle.radius + token.footprint.near_reach


def _part_near(outline: Outline, token: Token) -> Outline:
    rings = []
    for ring in outline.rings:
        kept: Sequence[Point] = [(x - token.x, y - token.y) for x, y in ring]
        # Most of the planes miss a small outline, which the corners of its bounding box show more cheaply.
        xs, ys = zip(*kept, strict=True)
        left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
        for plane in token.footprint.near_planes:
            if plane.beyond(right if plane.normal_x > 0 else left, bottom if plane.normal_y > 0 else top) > 0:
                kept = clip_ring(kept, plane)
                if not kept:
                    break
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
