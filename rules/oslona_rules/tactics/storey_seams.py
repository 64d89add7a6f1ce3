"""Open strips between the top of one storey's walls and the bottom of the next one's."""

from collections import defaultdict
from dataclasses import replace
from math import dist, inf

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, beside, clip
from oslona_rules.scene.levels import Span
from oslona_rules.scene.patches import IN_LINE, LOWEST_STOREY
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.walls import Wall
from oslona_rules.tactics.wall_survey import Spot, runs_as_spots

HIGHEST_SEAM = 5.0
"""An opening of more feet than this is taken to be meant."""
SHORTEST_SEAM = 2.0
"""Walls that only cross or meet at a corner run together for fewer feet than this."""


def seams(scene: Scene) -> tuple[Spot, ...]:
    """Return each run of walls that ends short of the walls on top of it, by more than rulings bridge."""
    by_opening: defaultdict[Span, list[Wall]] = defaultdict(list)
    for wall in scene.all_walls():
        if opening := _opening_over(scene, wall):
            by_opening[opening].append(wall)
    spots = [replace(spot, opening=opening) for opening, walls in by_opening.items() for spot in runs_as_spots(walls)]
    return tuple(sorted(spots, key=lambda spot: (-spot.feet, spot.ids)))


def _opening_over(scene: Scene, wall: Wall) -> Span | None:
    bottom, top = wall.storey_span
    # What is open above a lower wall is a window.
    if top == inf or not _is_solid(wall) or top - (0.0 if bottom == -inf else bottom) < LOWEST_STOREY:
        return None
    nearby = scene.wall_index.along(wall.ax, wall.ay, wall.bx, wall.by, 2 * IN_LINE)
    # The index holds the patches too, so a slip that rulings bridge leaves no opening here.
    higher = [other for other in nearby if other.storey_span.top > top + EPSILON and _run_together(wall, other)]
    lowest = min(higher, key=lambda other: (other.storey_span.bottom, other.id), default=None)
    if lowest and _is_solid(lowest) and EPSILON < lowest.storey_span.bottom - top <= HIGHEST_SEAM:
        return Span(top, lowest.storey_span.bottom)
    return None


def _is_solid(wall: Wall) -> bool:
    return wall.highest_degree is TOTAL and not wall.limited


def _run_together(wall: Wall, other: Wall) -> bool:
    part = clip(wall.ax, wall.ay, wall.bx, wall.by, beside(other.ax, other.ay, other.bx, other.by, IN_LINE))
    return part is not None and (part.end - part.start) * dist(*wall.ends) >= SHORTEST_SEAM
