"""Walls as screens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import hypot, inf
from operator import attrgetter

import shapely

from oslona_rules.degree import NONE, TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import (
    EPSILON,
    Bounds,
    HalfPlane,
    Part,
    Point,
    box,
    clip,
    clip_ring,
    oval,
    placed,
    signed_area,
)
from oslona_rules.geometry.shapes import Contours, Shape, contours_of
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import MOST_WALLS, Bystander, Corridor, CorridorSolid, CorridorWall, Segment
from oslona_rules.sight.shot import ScreenHeights, Shot, level_with, shelter_of, sight_heights_between


@dataclass(slots=True, eq=False)
class WallScreen(Segment):
    """A straight piece of a wall."""

    wall: Wall
    heights: ScreenHeights | None


def wall_screens_of(shot: Shot, stretches: list[CorridorWall]) -> list[WallScreen]:
    """Return the pieces that stand in front of the panel and meet some sight line."""
    length, near_owner_until = shot.length, _near_owner_until(shot)
    near_target_from = length - shot.target.footprint.near_reach
    lowest, highest = shot.lowest, shot.highest
    pieces: list[WallScreen] = []
    for stretch in stretches:
        wall, near_ahead, far_ahead, far_aside = stretch.wall, stretch.near_ahead, stretch.far_ahead, stretch.far_aside
        if near_ahead > length - EPSILON:
            continue
        may_be_open = wall.blocks_from and wall.highest_degree is TOTAL
        if may_be_open and wall.blocks_from[0].beyond(shot.x, shot.y) > shot.lean_reach:
            # This one-way wall is open from every vantage. The corridor keeps no such wall unless it is solid.
            continue
        heights = shelter = None
        is_met = True
        if stretch.bottom > lowest or stretch.top < highest:
            sight = sight_heights_between(shot, near_ahead, far_ahead)
            is_met = not sight.misses(stretch.bottom, stretch.top)
            heights = sight.heights(stretch.bottom, stretch.top)
            if far_ahead > near_target_from:
                shelter = shelter_of(shot, stretch.bottom, stretch.top)
        if shelter or (near_ahead < near_owner_until and is_met and wall.highest_degree is not TOTAL):
            for start, stop, near_target in _cut_near_tokens(shot, stretch):
                if near_target and shelter:
                    pieces.append(WallScreen(*stretch.at(start), *stretch.at(stop), wall, shelter))
                elif is_met:
                    pieces.append(WallScreen(*stretch.at(start), *stretch.at(stop), wall, heights))
        elif is_met:
            if far_ahead > length:
                far_ahead, far_aside = length, stretch.aside_at(length)
            pieces.append(WallScreen(near_ahead, stretch.near_aside, far_ahead, far_aside, wall, heights))
    return pieces


def low_terrain_of(shot: Shot, stretches: list[CorridorWall], pieces: list[WallScreen]) -> list[WallScreen]:
    """Return the low terrain walls that are not near the target, each as if it were a shelter.

    A target crouches behind a low outline as it does behind a low wall, even where sight lines clear the side of the
    outline that faces the attacker. That side must still be crossed, since one terrain wall alone is nothing.
    """
    if not any(piece.heights and piece.wall.limited and piece.heights.shelter > -inf for piece in pieces):
        return []
    near_owner_until, near_target_from = _near_owner_until(shot), shot.length - shot.target.footprint.near_reach
    found = []
    for it in stretches:
        if (
            it.wall.limited
            and it.near_ahead < shot.length - EPSILON
            and (shelter := shelter_of(shot, it.bottom, it.top))
        ):
            if near_owner_until < it.near_ahead and it.far_ahead < near_target_from:
                found.append(WallScreen(it.near_ahead, it.near_aside, it.far_ahead, it.far_aside, it.wall, shelter))
                continue
            for start, stop, near_target in _cut_near_tokens(shot, it):
                if not near_target:
                    found.append(WallScreen(*it.at(start), *it.at(stop), it.wall, shelter))
    return found


def _near_owner_until(shot: Shot) -> float:
    """Return how far ahead the attacker's own cover can reach."""
    if shot.owner is None:
        return -inf
    ahead, _ = shot.to_frame(shot.owner.x, shot.owner.y)
    return ahead + shot.owner.footprint.near_reach


def _cut_near_tokens(shot: Shot, stretch: CorridorWall) -> Iterator[tuple[float, float, bool]]:
    """Yield where each part in front of the panel starts and stops, and whether it is near the target.

    A part that is near the attacker alone is its own cover, and is left out.
    """
    own = (
        _part_of_wall_near(shot, stretch, shot.owner)
        if shot.owner and stretch.wall.highest_degree is not TOTAL
        else None
    )
    may_be_near_target = stretch.far_ahead > shot.length - shot.target.footprint.near_reach - EPSILON
    shelter = _part_of_wall_near(shot, stretch, shot.target) if may_be_near_target else None
    end = 1.0
    if stretch.far_ahead > shot.length:
        end = (shot.length - stretch.near_ahead) / (stretch.far_ahead - stretch.near_ahead)
    start = 0.0
    for stop in sorted({*(own or ()), *(shelter or ()), end}):
        if start < stop <= end:
            middle = (start + stop) / 2
            near_target = shelter is not None and shelter.start < middle < shelter.end
            if near_target or own is None or not own.start < middle < own.end:
                yield start, stop, near_target
            start = stop


def _part_of_wall_near(shot: Shot, stretch: CorridorWall, token: Token) -> Part | None:
    ax, ay = shot.to_map(stretch.near_ahead, stretch.near_aside)
    bx, by = shot.to_map(stretch.far_ahead, stretch.far_aside)
    return clip(ax - token.x, ay - token.y, bx - token.x, by - token.y, token.footprint.near_planes)


# Solids, floors and long creatures as screens.

MARGIN = 0.01


@dataclass(slots=True, eq=False)
class Prism:
    """An upright solid of any outline, cut off at the panel."""

    obstacle: Obstacle
    rings: list[Sequence[Point]]
    """In the shot's frame."""
    near_ahead: float
    far_ahead: float
    heights: ScreenHeights | None
    is_plain: bool
    """It is all of one piece, reaches down below every sight line, and lies ahead of every vantage."""


def prisms_of_block(shot: Shot, block: CorridorSolid) -> list[Prism]:
    solid, outline = block.solid, block.solid.outline
    if shot.owner and solid.highest_degree is not TOTAL and _may_be_near(block, shot.owner):
        outline = _without_own_cover(block, shot.owner, shot.target)
    return prisms_of(shot, solid, outline, block.bottom, block.top, may_shelter=_may_be_near(block, shot.target))


def prisms_of(
    shot: Shot, obstacle: Obstacle, outline: Contours, bottom: float, top: float, *, may_shelter: bool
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
    return [Prism(floor, rings, ground.left, ground.right, ScreenHeights(floor.bottom, floor.top), is_plain=False)]


def _prism(
    shot: Shot, obstacle: Obstacle, outline: Contours, bottom: float, top: float, shelter: ScreenHeights | None
) -> Prism | None:
    rings, was_cut = _in_frame(shot, obstacle, outline, [HalfPlane(1.0, 0.0, shot.length)])
    if not rings:
        return None
    aheads = [ahead for ring in rings for ahead, _ in ring]
    near_ahead, far_ahead = min(aheads), max(aheads)
    sight = sight_heights_between(shot, near_ahead, far_ahead)
    if not shelter and sight.misses(bottom, top):
        return None
    connected = outline.convex or (outline.connected and not was_cut)
    is_plain = connected and bottom <= sight.lowest and near_ahead > shot.lean_reach
    return Prism(obstacle, rings, near_ahead, far_ahead, shelter or sight.heights(bottom, top), is_plain)


def _in_frame(
    shot: Shot, obstacle: Obstacle, outline: Contours, planes: Sequence[HalfPlane]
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


def _may_be_near(block: CorridorSolid, token: Token) -> bool:
    circle = block.solid.circle
    return hypot(circle.x - token.x, circle.y - token.y) < circle.radius + token.footprint.near_reach


def _part_near(outline: Contours, token: Token) -> Contours:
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
    return Contours(tuple(rings), outline.convex, connected=outline.convex)


def _without_own_cover(block: CorridorSolid, owner: Token, target: Token) -> Contours:
    """What is near the attacker goes, unless it is near the target too."""
    own = _ground_near(owner)
    if _may_be_near(block, target):
        own = own.difference(_ground_near(target))
    if not own.intersects(block.solid.shape):
        return block.solid.outline
    return contours_of(block.solid.simplified.difference(own))


def _ground_near(token: Token) -> Shape:
    return shapely.Polygon(placed(token.footprint.near_outline, token.x, token.y))


# All the screens of one shot.

OVAL_SIDES = 24

_heights_of = attrgetter("heights")


@dataclass(slots=True, eq=False)
class Cylinder:
    """The body of a round creature."""

    token: Token
    ahead: float
    aside: float
    radius: float
    heights: ScreenHeights | None


@dataclass(slots=True)
class Screens:
    pieces: list[WallScreen]
    cylinders: list[Cylinder]
    prisms: list[Prism]
    low_terrain: list[WallScreen]
    """The far sides of low terrain outlines that the target crouches behind. They hide nothing by themselves."""


class Stage:
    """The screens of a shot, in two sets.

    The tall ones meet every sight line, and are quick to look past. What they hide is the least that is hidden, and is
    often all that matters. So the full set is made only when it is first asked for.
    """

    def __init__(self, shot: Shot, corridor: Corridor) -> None:
        self._shot, self._corridor = shot, corridor
        self._ready = ready = Screens(wall_screens_of(shot, corridor.walls) if corridor.walls else [], [], [], [])
        self._low_blocks: list[CorridorSolid] = []
        self._full: Screens | None = None
        for bystander in corridor.bystanders:
            _add_creature(ready, shot, corridor, bystander)
        for block in corridor.blocks:
            if block.solid.kind == "floor":
                ready.prisms += prisms_of_floor(shot, corridor, block.solid)
            elif block.bottom <= shot.lowest and block.top >= shot.highest:
                ready.prisms += prisms_of_block(shot, block)
            else:
                self._low_blocks.append(block)

        low: list[Obstacle] = [block.solid for block in self._low_blocks]
        if any(map(_heights_of, chain(ready.pieces, ready.cylinders, ready.prisms))):
            low += [it.wall for it in ready.pieces if it.heights]
            low += [it.token for it in ready.cylinders if it.heights]
            low += [it.obstacle for it in ready.prisms if it.heights]
        self.best_of_the_low = max(it.highest_degree for it in low) if low else NONE
        """The highest degree that any screen which is not tall can give."""
        self.tall = ready
        if low:
            self.tall = Screens(
                [it for it in ready.pieces if not it.heights],
                [it for it in ready.cylinders if not it.heights],
                [it for it in ready.prisms if not it.heights],
                low_terrain=[],
            )

    @property
    def full(self) -> Screens:
        self._full = self._full or self._made_full()
        return self._full

    def _made_full(self) -> Screens:
        shot, ready = self._shot, self._ready
        prisms = ready.prisms + [prism for block in self._low_blocks for prism in prisms_of_block(shot, block)]
        return Screens(ready.pieces, ready.cylinders, prisms, low_terrain_of(shot, self._corridor.walls, ready.pieces))


def _add_creature(screens: Screens, shot: Shot, corridor: Corridor, bystander: Bystander) -> None:
    token = bystander.token
    bottom, top = token.elevation, token.elevation + token.height
    if top <= shot.lowest or bottom >= shot.highest:
        return
    radius, other_radius = token.footprint.radii
    if radius != other_radius:
        body = Contours(
            (placed(oval(radius, other_radius, OVAL_SIDES), token.x, token.y),), convex=True, connected=True
        )
        screens.prisms += prisms_of(shot, token, body, bottom, top, may_shelter=True)
    elif abs(bystander.aside) - radius < corridor.half_width:
        cylinder = _cylinder(shot, bystander, radius, bottom, top)
        heights = cylinder.heights
        if (
            heights is None
            or heights.shelter > -inf
            or not sight_heights_between(shot, cylinder.ahead - radius, cylinder.ahead + radius).misses(bottom, top)
        ):
            screens.cylinders.append(cylinder)


def _cylinder(shot: Shot, bystander: Bystander, radius: float, bottom: float, top: float) -> Cylinder:
    token, target = bystander.token, shot.target
    heights = None
    if bottom > shot.lowest or top < shot.highest:
        # Its shadow is worked out from one line through it, which may be any of the shot's.
        heights = sight_heights_between(shot, 0, shot.length).heights(bottom, top)
        x, y = token.x - target.x, token.y - target.y
        if all(plane.beyond(x, y) <= radius for plane in target.footprint.near_planes):
            heights = shelter_of(shot, bottom, top) or heights
    return Cylinder(token, bystander.ahead, bystander.aside, radius, heights)
