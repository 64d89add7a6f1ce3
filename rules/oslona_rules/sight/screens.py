"""The parts of obstacles that can hide the panel, made ready for casting shadows from any vantage.

Two rules depend on where an obstacle stands, so obstacles are cut where they come near either token. Near the attacker
an obstacle is its own cover and is left out, unless it gives total cover. Near the target it is a shelter to crouch
behind.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Part, box, clip, edges, oval, placed
from oslona_rules.geometry.shapes import Shape, polygon, rings_of
from oslona_rules.scene.patches import sealed
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.corridor import Bystander, Corridor
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Segment, Stretch

MOST_PIECES = 2_000


@dataclass(slots=True)
class Heights:
    """The heights of a screen that some sight lines pass over or under. One that meets them all has None instead."""

    bottom: float
    top: float
    shelter: float = -inf
    """A target that crouches behind the screen is hidden up to this height, whatever the sight lines do."""


@dataclass(slots=True, eq=False)
class Piece(Segment):
    """A straight piece of a wall."""

    wall: Wall
    heights: Heights | None


@dataclass(slots=True, eq=False)
class Cylinder:
    """The body of a round creature."""

    token: Token
    ahead: float
    aside: float
    radius: float
    heights: Heights | None


@dataclass(slots=True, eq=False)
class Prism:
    """An upright solid of any outline."""

    obstacle: Obstacle
    sides: list[Segment]
    heights: Heights | None


@dataclass(slots=True)
class Screens:
    pieces: list[Piece]
    cylinders: list[Cylinder]
    prisms: list[Prism]


def screens_of(shot: Shot, corridor: Corridor) -> Screens:
    if len(corridor.walls) > MOST_PIECES:
        raise RulesError("too_many_walls_between", most=MOST_PIECES)
    screens = Screens(_pieces(shot, corridor.walls) if corridor.walls else [], [], [])
    for bystander in corridor.bystanders:
        token = bystander.token
        bottom, top = token.elevation, token.elevation + token.height
        if top <= shot.lowest or bottom >= shot.highest:
            continue
        radius, other_radius = token.footprint.radii
        if radius != other_radius:
            body = polygon(placed(oval(radius, other_radius, 24), token.x, token.y))
            screens.prisms += _prisms(shot, corridor, token, body, bottom, top)
        elif abs(bystander.aside) - radius < corridor.half_width:
            screens.cylinders.append(_cylinder(shot, bystander, radius, bottom, top))
    for block in corridor.blocks:
        screens.prisms += _prisms(shot, corridor, block.solid, block.solid.shape, block.bottom, block.top)
    return screens


def _heights(shot: Shot, bottom: float, top: float, *, near_target: bool) -> Heights | None:
    if bottom <= shot.lowest and top >= shot.highest:
        return None
    # Endless heights are cut to just outside the sight lines, so that they can be calculated with.
    bottom, top = max(bottom, shot.lowest - 1), min(top, shot.highest + 1)
    return Heights(bottom, top, top if near_target and shot.source_feet < top else -inf)


def _pieces(shot: Shot, stretches: list[Stretch]) -> list[Piece]:
    length, owner = shot.length, shot.owner
    near_target_from = length - shot.target.footprint.near_reach
    near_owner_until = shot.to_frame(owner.x, owner.y)[0] + owner.footprint.near_reach if owner else -inf
    pieces: list[Piece] = []
    for stretch in stretches:
        if stretch.near_ahead > length - EPSILON:
            continue
        wall, far_ahead, far_aside = stretch.wall, stretch.far_ahead, stretch.far_aside
        full_height = stretch.bottom <= shot.lowest and stretch.top >= shot.highest
        may_be_own_cover = wall.highest_degree is not TOTAL and stretch.near_ahead < near_owner_until
        may_be_shelter = not full_height and far_ahead > near_target_from
        if may_be_own_cover or may_be_shelter:
            pieces += _cut_near_tokens(shot, stretch)
            continue
        if far_ahead > length:
            far_ahead, far_aside = length, stretch.aside_at(length)
        heights = None if full_height else _heights(shot, stretch.bottom, stretch.top, near_target=False)
        pieces.append(Piece(stretch.near_ahead, stretch.near_aside, far_ahead, far_aside, wall, heights))
    return pieces


def _cut_near_tokens(shot: Shot, stretch: Stretch) -> Iterator[Piece]:
    """Yield the wall's pieces in front of the panel, but for any that is near the attacker alone."""
    own = _part_near(shot, stretch, shot.owner) if shot.owner and stretch.wall.highest_degree is not TOTAL else None
    shelter = _part_near(shot, stretch, shot.target)
    end = 1.0
    if stretch.far_ahead > shot.length:
        end = (shot.length - stretch.near_ahead) / (stretch.far_ahead - stretch.near_ahead)
    start = 0.0
    for stop in sorted({*(own or ()), *(shelter or ()), end}):
        if start < stop <= end:
            middle = (start + stop) / 2
            near_target = shelter is not None and shelter.start < middle < shelter.end
            if near_target or own is None or not own.start < middle < own.end:
                heights = _heights(shot, stretch.bottom, stretch.top, near_target=near_target)
                yield Piece(*stretch.at(start), *stretch.at(stop), stretch.wall, heights)
            start = stop


def _part_near(shot: Shot, stretch: Stretch, token: Token) -> Part | None:
    ax, ay = shot.to_map(stretch.near_ahead, stretch.near_aside)
    bx, by = shot.to_map(stretch.far_ahead, stretch.far_aside)
    return clip(ax - token.x, ay - token.y, bx - token.x, by - token.y, token.footprint.near_planes)


def _cylinder(shot: Shot, bystander: Bystander, radius: float, bottom: float, top: float) -> Cylinder:
    token, target = bystander.token, shot.target
    heights = _heights(shot, bottom, top, near_target=False)
    if heights and all(
        it.beyond(token.x - target.x, token.y - target.y) <= radius for it in target.footprint.near_planes
    ):
        heights = _heights(shot, bottom, top, near_target=True)
    return Cylinder(token, bystander.ahead, bystander.aside, radius, heights)


def _prisms(shot: Shot, corridor: Corridor, obstacle: Obstacle, shape: Shape, bottom: float, top: float) -> list[Prism]:
    half_width = corridor.half_width
    corners = box(-max(shot.lean_reach, half_width), -half_width, shot.length, half_width)
    window = shapely.Polygon([shot.to_map(*corner) for corner in corners])
    if obstacle.kind == "floor" and obstacle.highest_degree is TOTAL:
        walls = [it.wall for it in corridor.walls if it.bottom <= top <= it.top and not it.wall.limited]
        shape = sealed(shape, walls, window)
    shape = shape.intersection(window)
    if shape.is_empty:
        return []
    if obstacle.kind == "floor":
        return _prism(shot, obstacle, shape, Heights(bottom, top))
    near_target = _ground_near(shot.target)
    rest = shape.difference(near_target)
    if shot.owner and obstacle.highest_degree is not TOTAL and not isinstance(obstacle, Token):
        rest = rest.difference(_ground_near(shot.owner))
    return [
        *_prism(shot, obstacle, rest, _heights(shot, bottom, top, near_target=False)),
        *_prism(shot, obstacle, shape.intersection(near_target), _heights(shot, bottom, top, near_target=True)),
    ]


def _prism(shot: Shot, obstacle: Obstacle, shape: Shape, heights: Heights | None) -> list[Prism]:
    sides = [
        Segment(*min(ends), *max(ends))
        for ring in rings_of(shape)
        for ends in edges([shot.to_frame(x, y) for x, y in ring])
    ]
    if len(sides) > MOST_PIECES:
        raise RulesError("too_many_corners_between", id=obstacle.id, most=MOST_PIECES)
    return [Prism(obstacle, sides, heights)] if sides else []


def _ground_near(token: Token) -> Shape:
    return shapely.Polygon(placed(token.footprint.near_outline, token.x, token.y))
