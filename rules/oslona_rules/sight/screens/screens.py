"""All the screens of one shot."""

from dataclasses import dataclass

from oslona_rules.geometry.plane import oval, placed
from oslona_rules.geometry.shapes import Outline
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import Bystander, Corridor
from oslona_rules.sight.heights import Heights, sheaf_between, shelter_of
from oslona_rules.sight.screens.prisms import Prism, prisms_of, prisms_of_block
from oslona_rules.sight.screens.walls import Piece, low_terrain_of, pieces_of
from oslona_rules.sight.shot import Shot

OVAL_SIDES = 24


@dataclass(slots=True, eq=False)
class Cylinder:
    """The body of a round creature."""

    token: Token
    ahead: float
    aside: float
    radius: float
    heights: Heights | None


@dataclass(slots=True)
class Screens:
    pieces: list[Piece]
    cylinders: list[Cylinder]
    prisms: list[Prism]
    low_terrain: list[Piece]
    """The far sides of low terrain outlines that the target crouches behind. They hide nothing by themselves."""


def screens_of(shot: Shot, corridor: Corridor) -> Screens:
    screens = Screens([], [], [], [])
    if corridor.walls:
        screens.pieces = pieces_of(shot, corridor.walls)
        screens.low_terrain = low_terrain_of(shot, corridor.walls, screens.pieces)
    for bystander in corridor.bystanders:
        token = bystander.token
        bottom, top = token.elevation, token.elevation + token.height
        if top <= shot.lowest or bottom >= shot.highest:
            continue
        radius, other_radius = token.footprint.radii
        if radius != other_radius:
            body = Outline((placed(oval(radius, other_radius, OVAL_SIDES), token.x, token.y),), True, True)
            screens.prisms += prisms_of(shot, corridor, token, body, bottom, top, may_shelter=True)
        elif abs(bystander.aside) - radius < corridor.half_width:
            screens.cylinders.append(_cylinder(shot, bystander, radius, bottom, top))
    for block in corridor.blocks:
        screens.prisms += prisms_of_block(shot, corridor, block)
    return screens


def _cylinder(shot: Shot, bystander: Bystander, radius: float, bottom: float, top: float) -> Cylinder:
    token, target = bystander.token, shot.target
    heights = None
    if bottom > shot.lowest or top < shot.highest:
        # Its shadow is worked out from one line through it, which may be any of the shot's.
        heights = sheaf_between(shot, 0, shot.length).heights(bottom, top)
        x, y = token.x - target.x, token.y - target.y
        if all(plane.beyond(x, y) <= radius for plane in target.footprint.near_planes):
            heights = shelter_of(shot, bottom, top) or heights
    return Cylinder(token, bystander.ahead, bystander.aside, radius, heights)
