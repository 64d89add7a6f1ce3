"""What the attacker sees of the panel from one vantage."""

from dataclasses import dataclass
from operator import attrgetter

from oslona_rules.degree import Shares
from oslona_rules.geometry.plane import Point
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens import Screens
from oslona_rules.sight.shadows.creatures import cylinder_shadows
from oslona_rules.sight.shadows.prisms import prism_shadows
from oslona_rules.sight.shadows.shadow import Eye, Shadow
from oslona_rules.sight.shadows.terrain import paired
from oslona_rules.sight.shadows.walls import wall_shadows
from oslona_rules.sight.shares import shares_of
from oslona_rules.sight.shot import Shot

_by_left_side = attrgetter("left")


@dataclass(slots=True)
class Look:
    vantage: Point
    """In the shot's frame."""
    shadows: list[Shadow]
    """In order of their left sides."""
    hidden: Shares


def look_from(vantage: Point, shot: Shot, panel: Panel, screens: Screens) -> Look:
    ahead, aside = vantage
    eye = Eye(ahead, aside, shot.eye, shot.length - ahead)
    shadows: list[Shadow] = []
    if screens.pieces:
        walls = wall_shadows(shot, panel, eye, screens.pieces)
        shadows = walls.plain
        if walls.terrain:
            shadows += paired(walls.terrain, walls.low_terrain, eye.depth)
    for cylinder in screens.cylinders:
        shadows += cylinder_shadows(panel, eye, cylinder)
    for prism in screens.prisms:
        shadows += prism_shadows(panel, eye, prism)
    shadows.sort(key=_by_left_side)
    return Look(vantage, shadows, shares_of(panel, shadows))
