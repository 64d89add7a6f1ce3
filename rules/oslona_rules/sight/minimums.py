"""Obstacles that give a degree because of where they stand, whatever share of the target they hide."""

from oslona_rules.degree import HALF
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import Minimum


def inside_an_area(shot: Shot, corridor: Corridor) -> Minimum | None:
    """Return the best tagged area that holds the target but not the attacker."""
    areas = [
        block.solid
        for block in corridor.around_target
        if not (block.bottom < shot.eye and shot.source_feet < block.top and block.solid.holds(shot.x, shot.y))
    ]
    best = max(areas, key=lambda solid: (solid.highest_degree, solid.id), default=None)
    return Minimum("inside", best.highest_degree, best) if best else None


def creature_in_the_way(shot: Shot, corridor: Corridor) -> Minimum | None:
    """Return the creature nearest the target that stands squarely between the two, and is as wide as both."""
    if abs(shot.source_feet - shot.target_feet) > EPSILON:
        return None
    dx, dy = shot.dx, shot.dy
    needed = max(end.footprint.half_width(dx, dy) for end in (shot.target, shot.viewer) if end)
    squarely = [
        it
        for it in corridor.bystanders
        if 0 < it.ahead < shot.length
        and abs(it.aside) <= (half_width := it.token.footprint.half_width(dx, dy)) / 2 + EPSILON
        and half_width >= needed - EPSILON
        and abs(it.token.elevation - shot.source_feet) <= EPSILON
        and it.token.active
        and not it.token.prone
    ]
    nearest = max(squarely, key=lambda it: (it.ahead, it.token.id), default=None)
    return Minimum("in_the_way", HALF, nearest.token) if nearest else None
