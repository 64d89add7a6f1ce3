"""Makes the obstacles of a corridor ready for casting shadows from any vantage.

A screen is the part of an obstacle that stands in front of the panel and meets some sight line: a straight piece of a
wall, the cylinder of a round creature, or a prism of any other outline. Two rules depend on where an obstacle stands,
so it is cut where it comes near either token. Near the attacker it is own cover, and is left out. Near the target it
is a shelter to crouch behind.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

from oslona_rules.degree import NONE
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Bounds, HalfPlane, Point, box, clip_ring, oval, placed, signed_area
from oslona_rules.geometry.shapes import Contours
from oslona_rules.scene.obstacles import MASSES, Solid, Wall
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import MOST_WALLS, Bystander, Corridor, CorridorSolid, CorridorWall, Segment
from oslona_rules.sight.shot import ScreenHeights, Shot, level_with, shelter_of, sight_heights_between

OVAL_SIDES = 24
"""A creature that is longer than it is wide is a prism of this many sides."""
FLOOR_MARGIN = 0.01


@dataclass(slots=True, eq=False)
class WallScreen(Segment):
    """A straight piece of a wall."""

    wall: Wall
    heights: ScreenHeights | None


@dataclass(slots=True, eq=False)
class Cylinder:
    """The body of a round creature."""

    token: Token
    ahead: float
    aside: float
    radius: float
    heights: ScreenHeights | None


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


@dataclass(slots=True)
class Screens:
    walls: list[WallScreen]
    cylinders: list[Cylinder] = field(default_factory=list)
    prisms: list[Prism] = field(default_factory=list)
    low_terrain: list[WallScreen] = field(default_factory=list)
    """The far sides of low terrain outlines that the target crouches behind. They hide nothing by themselves."""


class ShotScreens:
    """The screens of a shot, in two sets.

    The tall ones meet every sight line, and are quick to look past. What they hide is the least that is hidden, and is
    often all that matters. Low solids are slow to cut, so the full set is made only when it is first asked for. This is
    only a speed-up, without which a ruling among furniture misses its target.
    """

    def __init__(self, shot: Shot, corridor: Corridor) -> None:
        self._shot, self._half_width = shot, corridor.half_width
        self._walls = [it for it in corridor.walls if it.near_ahead <= shot.length - EPSILON]
        self._made = made = Screens(list(_wall_screens(shot, self._walls)))
        self._low_solids: list[CorridorSolid] = []
        self._full: Screens | None = None
        for bystander in corridor.bystanders:
            _add_creature(made, shot, corridor, bystander)
        for it in corridor.solids:
            if it.solid.is_flat:
                made.prisms += _floor_prisms(shot, corridor, it.solid)
            elif it.bottom <= shot.lowest and it.top >= shot.highest:
                made.prisms += _solid_prisms(shot, it, corridor.half_width)
            else:
                self._low_solids.append(it)

        self.tall = Screens(
            [it for it in made.walls if not it.heights],
            [it for it in made.cylinders if not it.heights],
            [it for it in made.prisms if not it.heights],
        )
        low: list[Obstacle] = [it.solid for it in self._low_solids]
        low += [it.wall for it in made.walls if it.heights]
        low += [it.token for it in made.cylinders if it.heights]
        low += [it.obstacle for it in made.prisms if it.heights]
        self.best_of_the_low = max((it.highest_degree for it in low), default=NONE)
        """The highest degree that any screen which is not tall can give."""

    @property
    def full(self) -> Screens:
        # Python 3.11's cached_property has one lock for all instances, so a long ruling would hold up other threads.
        if self._full is None:
            shot, made = self._shot, self._made
            prisms = made.prisms + [
                prism for it in self._low_solids for prism in _solid_prisms(shot, it, self._half_width)
            ]
            self._full = Screens(made.walls, made.cylinders, prisms)
            if any(it.heights and it.wall.limited and it.heights.shelter > -inf for it in made.walls):
                self._full.low_terrain += _low_terrain(shot, self._walls)
        return self._full


def _wall_screens(shot: Shot, walls: list[CorridorWall]) -> Iterator[WallScreen]:
    length, owner = shot.length, shot.own_cover.owner
    own_cover_until = shot.to_frame(owner.x, owner.y)[0] + owner.footprint.near_reach if owner else -inf
    shelters_from = length - shot.target.footprint.near_reach
    for it in walls:
        is_met, heights, shelter = True, None, None
        if it.bottom > shot.lowest or it.top < shot.highest:
            sight = sight_heights_between(shot, it.near_ahead, it.far_ahead)
            is_met, heights = not sight.misses(it.bottom, it.top), sight.heights(it.bottom, it.top)
            shelter = shelter_of(shot, it.bottom, it.top) if it.far_ahead > shelters_from else None
        if shelter or (is_met and it.near_ahead < own_cover_until and shot.own_cover.owner_of(it.wall)):
            for start, end, near_target in _cut_near_tokens(shot, it):
                if near_target and shelter:
                    yield WallScreen(*start, *end, it.wall, shelter)
                elif is_met:
                    yield WallScreen(*start, *end, it.wall, heights)
        elif is_met and it.far_ahead > length:
            yield WallScreen(it.near_ahead, it.near_aside, length, it.aside_at(length), it.wall, heights)
        elif is_met:
            yield WallScreen(it.near_ahead, it.near_aside, it.far_ahead, it.far_aside, it.wall, heights)


def _low_terrain(shot: Shot, walls: list[CorridorWall]) -> Iterator[WallScreen]:
    """Yield the low terrain walls that are not near the target, each as if it were a shelter.

    A target crouches behind a low outline as it does behind a low wall, even where sight lines clear the side of the
    outline that faces the attacker. That side must still be crossed, since one terrain wall alone is nothing.
    """
    for it in walls:
        if it.wall.limited and (shelter := shelter_of(shot, it.bottom, it.top)):
            for start, end, near_target in _cut_near_tokens(shot, it):
                if not near_target:
                    yield WallScreen(*start, *end, it.wall, shelter)


def _cut_near_tokens(shot: Shot, wall: CorridorWall) -> Iterator[tuple[Point, Point, bool]]:
    """Yield the ends of each part that counts and is in front of the panel, and whether it is near the target."""
    at_the_panel = 1.0
    if wall.far_ahead > shot.length:
        at_the_panel = (shot.length - wall.near_ahead) / (wall.far_ahead - wall.near_ahead)
    ends = shot.to_map(wall.near_ahead, wall.near_aside), shot.to_map(wall.far_ahead, wall.far_aside)
    for start, end in shot.own_cover.rest_of_wall(wall.wall, *ends):
        if start < at_the_panel:
            near_target = shot.target.is_near(*shot.to_map(*wall.at((start + end) / 2)))
            yield wall.at(start), wall.at(min(end, at_the_panel)), near_target


def _add_creature(screens: Screens, shot: Shot, corridor: Corridor, bystander: Bystander) -> None:
    token, ahead, target = bystander.token, bystander.ahead, shot.target
    bottom, top = token.elevation, token.elevation + token.height
    if top <= shot.lowest or bottom >= shot.highest:
        return
    radius, other_radius = token.footprint.radii
    if radius != other_radius:
        ring = placed(oval(radius, other_radius, OVAL_SIDES), token.x, token.y)
        body = Contours((ring,), convex=True, connected=True)
        screens.prisms += _prisms(shot, token, body, bottom, top, may_shelter=True)
    elif abs(bystander.aside) - radius < corridor.half_width:
        heights = shelter = None
        if bottom > shot.lowest or top < shot.highest:
            # Its shadow is worked out from one line through it, which may be any of the shot's.
            heights = sight_heights_between(shot, 0, shot.length).heights(bottom, top)
            if all(it.beyond(token.x - target.x, token.y - target.y) <= radius for it in target.footprint.near_planes):
                shelter = shelter_of(shot, bottom, top)
        if shelter or not (heights and sight_heights_between(shot, ahead - radius, ahead + radius).misses(bottom, top)):
            screens.cylinders.append(Cylinder(token, ahead, bystander.aside, radius, shelter or heights))


def _floor_prisms(shot: Shot, corridor: Corridor, floor: Solid) -> list[Prism]:
    """A floor is far larger than the ground over which sight lines come to its height, so it is cut down to that."""
    near_ahead, far_ahead = level_with(shot, floor.top)
    half_width, length = corridor.half_width, shot.length
    ground = Bounds(near_ahead - FLOOR_MARGIN, -half_width, min(length, far_ahead + FLOOR_MARGIN), half_width)
    rings, _ = _in_frame(shot, floor, floor.outline, ground.planes())
    if not rings:
        return []
    if shot.is_parted_by(floor.top) and sum(map(signed_area, rings)) > ground.area - EPSILON:
        # Every sight line passes through it, so it hides just what a wall right in front of the panel would.
        wall = box(length - FLOOR_MARGIN, -half_width, length, half_width)
        return [Prism(floor, [wall], max(0.0, near_ahead), length, None, length - FLOOR_MARGIN > shot.lean_reach)]
    return [Prism(floor, rings, ground.left, ground.right, ScreenHeights(floor.bottom, floor.top), is_plain=False)]


def _solid_prisms(shot: Shot, it: CorridorSolid, half_width: float) -> Iterator[Prism]:
    """Ground, rocks and buildings are far wider than the corridor, so they are cut down to it."""
    outline, may_shelter = shot.own_cover.rest_of_solid(it.solid), shot.target.may_be_near(it.solid.circle)
    is_vast = it.solid.kind in MASSES or not it.solid.is_thing
    aside = half_width + FLOOR_MARGIN if is_vast else None
    return _prisms(shot, it.solid, outline, it.bottom, it.top, may_shelter=may_shelter, aside=aside)


def _prisms(
    shot: Shot,
    obstacle: Obstacle,
    outline: Contours,
    bottom: float,
    top: float,
    *,
    may_shelter: bool,
    aside: float | None = None,
) -> Iterator[Prism]:
    """Yield a prism for the whole of it, and another for any part that the target can crouch behind.

    It is cut off at the panel, and this far `aside` if that is given.
    """
    planes = (
        Bounds(-shot.lean_reach - 1, -aside, shot.length, aside).planes()[::-1]
        if aside
        else [HalfPlane(1.0, 0.0, shot.length)]
    )
    parts: list[tuple[Contours, ScreenHeights | None]] = [(outline, None)]
    if may_shelter and (shelter := shelter_of(shot, bottom, top)):
        parts.append((_part_near(outline, shot.target), shelter))
    for part, shelter in parts:
        rings, was_cut = _in_frame(shot, obstacle, part, planes)
        if not rings:
            continue
        aheads = [ahead for ring in rings for ahead, _ in ring]
        near_ahead, far_ahead = min(aheads), max(aheads)
        sight = sight_heights_between(shot, near_ahead, far_ahead)
        if shelter or not sight.misses(bottom, top):
            connected = part.convex or (part.connected and (not was_cut or _is_one_piece(rings, planes)))
            is_plain = connected and bottom <= sight.lowest and near_ahead > shot.lean_reach
            yield Prism(obstacle, rings, near_ahead, far_ahead, shelter or sight.heights(bottom, top), is_plain)


def _in_frame(
    shot: Shot, obstacle: Obstacle, outline: Contours, planes: Sequence[HalfPlane]
) -> tuple[list[Sequence[Point]], bool]:
    """Return the outline's rings in the shot's frame, as far as they are inside the planes, and whether any was cut."""
    rings, was_cut = [], False
    for ring in outline.rings:
        whole = [shot.to_frame(x, y) for x, y in ring]
        kept = clip_ring(whole, planes)
        was_cut = was_cut or kept is not whole
        if kept:
            rings.append(kept)
    if sum(map(len, rings)) > MOST_WALLS:
        raise RulesError("too_many_corners_between", id=obstacle.id, most=MOST_WALLS)
    return rings, was_cut


def _is_one_piece(rings: list[Sequence[Point]], planes: Sequence[HalfPlane]) -> bool:
    """Pieces that a cut has parted stay joined by edges along it, so some plane has more than two corners on it."""
    return len(rings) == 1 and all(sum(plane.beyond(*it) > -EPSILON for it in rings[0]) <= 2 for plane in planes)


def _part_near(outline: Contours, token: Token) -> Contours:
    rings = (clip_ring(placed(ring, -token.x, -token.y), token.footprint.near_planes) for ring in outline.rings)
    return Contours(tuple(placed(ring, token.x, token.y) for ring in rings), outline.convex, connected=outline.convex)
