"""All the screens of one shot."""

from dataclasses import dataclass
from itertools import chain
from math import inf
from operator import attrgetter

from oslona_rules.degree import NONE
from oslona_rules.geometry.plane import oval, placed
from oslona_rules.geometry.shapes import Outline
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.corridor import Block, Bystander, Corridor
from oslona_rules.sight.heights import Heights, sheaf_between, shelter_of
from oslona_rules.sight.screens.prisms import Prism, prisms_of, prisms_of_block, prisms_of_floor
from oslona_rules.sight.screens.walls import Piece, low_terrain_of, pieces_of
from oslona_rules.sight.shot import Shot

OVAL_SIDES = 24

_heights_of = attrgetter("heights")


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


class Stage:
    """The screens of a shot, in two sets.

    The tall ones meet every sight line, and are quick to look past. What they hide is the least that is hidden, and is
    often all that matters. So the full set is made only when it is first asked for.
    """

    def __init__(self, shot: Shot, corridor: Corridor) -> None:
        self._shot, self._corridor = shot, corridor
        self._ready = ready = Screens(pieces_of(shot, corridor.walls) if corridor.walls else [], [], [], [])
        self._low_blocks: list[Block] = []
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
        body = Outline((placed(oval(radius, other_radius, OVAL_SIDES), token.x, token.y),), convex=True, connected=True)
        screens.prisms += prisms_of(shot, token, body, bottom, top, may_shelter=True)
    elif abs(bystander.aside) - radius < corridor.half_width:
        cylinder = _cylinder(shot, bystander, radius, bottom, top)
        heights = cylinder.heights
        if (
            heights is None
            or heights.shelter > -inf
            or not sheaf_between(shot, cylinder.ahead - radius, cylinder.ahead + radius).misses(bottom, top)
        ):
            screens.cylinders.append(cylinder)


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
