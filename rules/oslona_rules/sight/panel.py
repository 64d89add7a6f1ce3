"""The target as an upright panel through its centre, facing the attacker."""

from dataclasses import dataclass

from oslona_rules.geometry.plane import EPSILON
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Stretch


@dataclass(slots=True)
class Panel:
    """It stands across the shot at `Shot.length`."""

    left: float
    right: float
    """How far aside its two edges are."""
    feet: float
    crouch: float
    head: float

    @property
    def width(self) -> float:
        return self.right - self.left


def panel_of(shot: Shot, corridor: Corridor) -> Panel:
    """The panel is as wide as the target's body, but the part of it beyond a solid wall is not there at all."""
    right = shot.target.footprint.half_width(shot.dx, shot.dy)
    left = -right
    nearest, farthest = shot.length - EPSILON, shot.length + EPSILON
    for stretch in corridor.walls:
        if stretch.far_ahead > nearest and stretch.near_ahead <= farthest and stretch.is_solid_at(shot.target_eye):
            aside = _where_it_cuts(stretch, shot.length)
            if 0 < aside < right:
                right = aside
            elif left < aside < 0:
                left = aside
    return Panel(left, right, shot.target_feet, shot.target_crouch, shot.target_head)


def _where_it_cuts(stretch: Stretch, length: float) -> float:
    """A wall that lies in the panel's own plane cuts it with the end that is nearer to the middle."""
    if stretch.far_ahead - stretch.near_ahead < 2 * EPSILON:
        return min(stretch.near_aside, stretch.far_aside, key=abs)
    return stretch.aside_at(length)
