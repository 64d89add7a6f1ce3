"""What the attacker sees of the panel from one vantage."""

from dataclasses import dataclass
from operator import attrgetter

from oslona_rules.degree import Shares
from oslona_rules.geometry.plane import Point
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.prisms import Prism
from oslona_rules.sight.screens.screens import Screens
from oslona_rules.sight.shadows.creatures import cylinder_shadows
from oslona_rules.sight.shadows.prisms import envelope, prism_shadows
from oslona_rules.sight.shadows.shadow import Eye, Shadow
from oslona_rules.sight.shadows.terrain import TerrainShadow, full_height_pairs
from oslona_rules.sight.shadows.walls import wall_shadows
from oslona_rules.sight.shares import Partial, full_height_shares, shares_with
from oslona_rules.sight.shot import Shot

_by_left_side = attrgetter("left")
_band_of = attrgetter("band")


@dataclass(slots=True)
class Look:
    vantage: Point
    """In the shot's frame."""
    hidden: Shares
    full_height: list[Shadow]
    """The shadows that run from head to foot, in order of their left sides."""
    banded: list[Shadow]
    """The other shadows that hide something."""
    past_low_things: bool = False
    """Some of the target is seen over or under an obstacle. Unlike `banded`, it is the same however a wall is cut."""


def look_from(vantage: Point, shot: Shot, panel: Panel, screens: Screens) -> Look:
    ahead, aside = vantage
    eye = Eye(ahead, aside, shot.eye, shot.length - ahead)
    shadows: list[Shadow] = []
    terrain: list[TerrainShadow] = []
    if screens.pieces:
        shadows, terrain = wall_shadows(shot, panel, eye, screens.pieces)
    if terrain:
        shadows += full_height_pairs([it for it in terrain if it.band is None], eye.depth)
        if all(it.band is None for it in terrain):
            terrain = []
    if screens.cylinders:
        shadows += cylinder_shadows(panel, eye, screens.cylinders)
    envelopes: list[tuple[Shadow, Prism]] = []
    for prism in screens.prisms:
        if not prism.is_plain:
            shadows += prism_shadows(panel, eye, prism)
        elif outer := envelope(panel, eye, prism):
            if outer.band is None or outer.band.crouching_only:
                shadows.append(outer)
            else:
                envelopes.append((outer, prism))

    shadows.sort(key=_by_left_side)
    if not (terrain or envelopes or any(map(_band_of, shadows))):
        return Look(vantage, full_height_shares(panel, shadows), shadows, [])
    banded = [it for it in shadows if it.band]
    full_height = [it for it in shadows if it.band is None]
    _, far_sides = wall_shadows(shot, panel, eye, screens.low_terrain)
    partial = Partial(banded, envelopes, terrain, [it for it in far_sides if it.band and it.band.crouching_only])
    laid = shares_with(partial, panel, eye, full_height)
    return Look(vantage, laid.hidden, full_height, laid.counted, laid.past_low_things)
