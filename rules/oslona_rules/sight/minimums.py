"""Obstacles that give a degree because of where they stand, whatever share of the target they hide."""

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.scene.question import Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.tucking import beside, right_behind
from oslona_rules.sight.view import Minimum


def minimum_of(
    scene: Scene, shot: Shot, corridor: Corridor, panel: Panel, settings: Settings, measured: Degree
) -> Minimum | None:
    """Return the minimum that gives most, or None if there is none above the measured degree."""
    found = [_inside_an_area(shot, corridor)] if corridor.around_target else []
    if measured is NONE and corridor.bystanders and settings.method == "body":
        found.append(_creature_in_the_way(shot, corridor))
    if measured < THREE_QUARTERS and (corridor.walls or corridor.blocks or corridor.beside_target):
        found += [*right_behind(scene, shot, corridor, panel, measured), *beside(shot, corridor, panel, measured)]
    higher = [minimum for minimum in found if minimum and minimum.degree > measured]
    return max(higher, key=lambda minimum: (not minimum.in_doubt, minimum.degree)) if higher else None


def _inside_an_area(shot: Shot, corridor: Corridor) -> Minimum | None:
    """Return the best tagged area that holds the target but not the attacker."""
    areas = [
        block.solid
        for block in corridor.around_target
        if not (block.bottom < shot.eye and shot.source_feet < block.top and block.solid.holds(shot.x, shot.y))
    ]
    best = max(areas, key=lambda solid: (solid.highest_degree, solid.id), default=None)
    return Minimum("inside", best.highest_degree, best) if best else None


def _creature_in_the_way(shot: Shot, corridor: Corridor) -> Minimum | None:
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
