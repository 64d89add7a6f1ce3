"""Finds, for the scene check, where a map's walls do not hang together: gaps, lone runs and seams between storeys."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist, inf, radians

import shapely

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Point, bearing, clip, midpoint, nearest_on_segment, placed, strip_round
from oslona_rules.scene.obstacles import Span, Wall
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.slips import IN_LINE, LOWEST_STOREY, SLIP, TERRAIN_SLIP, side_by_side

WIDEST_GAP = 1.5
"""Feet. A wider one is taken to be meant."""
STANDING_ROOM = 4.0


@dataclass(frozen=True, slots=True)
class Spot:
    """A place that the scene check points to, and the walls or the token that it is about."""

    x: float
    y: float
    ids: tuple[str, ...]
    feet: float
    """The width of a gap, the length of a run of walls, or a token's distance from a wall."""
    name: str = ""
    sides: tuple[Point, Point] | None = None
    """Where a gap begins and ends."""
    opening: Span | None = None
    """The heights between which a seam is open."""


class WallNetwork:
    """All the walls of a map, searchable by where they lie."""

    def __init__(self, walls: Sequence[Wall]) -> None:
        self.walls = walls
        self.tree = shapely.STRtree([_line(wall) for wall in walls])

    def near(self, wall: Wall, point: Point, feet: float) -> list[Wall]:
        found = self.tree.query(shapely.Point(point), predicate="dwithin", distance=feet).tolist()
        return [other for other in (self.walls[index] for index in found) if _another(wall, other)]

    def loose_ends(self, wall: Wall) -> list[Point]:
        slip = TERRAIN_SLIP if wall.limited else SLIP
        return [end for end in wall.ends if not self.near(wall, end, slip)]

    def gaps(self) -> tuple[Spot, ...]:
        """Between solid walls, too wide to be bridged and too narrow to be a way through. The narrowest first."""
        spots: dict[frozenset[str], Spot] = {}
        for wall in filter(_is_solid_or_a_door, self.walls):
            for end in self.loose_ends(wall):
                others = self.near(wall, end, WIDEST_GAP)
                # A wall that only overshoots a corner meets its neighbour close to this end.
                joined = [other for other in others if _line(wall).dwithin(_line(other), SLIP)]
                misses = [
                    (dist(end, to), to, other.id)
                    for other in others
                    if _is_solid_or_a_door(other)
                    and not any(it is other or _line(it).dwithin(_line(other), SLIP) for it in joined)
                    for to in [nearest_on_segment(*end, other.ax, other.ay, other.bx, other.by)]
                    if dist(end, to) >= (TERRAIN_SLIP if other.limited else SLIP)
                ]
                if misses:
                    width, to, key = min(misses)
                    spot = Spot(*midpoint(end, to), tuple(sorted((wall.id, key))), width, sides=(end, to))
                    if self._leaks(wall, spot, bearing(end, to)):
                        spots.setdefault(frozenset(spot.ids), spot)
        return tuple(sorted(spots.values(), key=lambda spot: (spot.feet, spot.ids)))

    def _leaks(self, wall: Wall, gap: Spot, across: float) -> bool:
        """Whether some shot through it has room to stand at both ends. Many gaps are backed by other walls."""
        for degrees in (90, 60, 120, 30, 150):
            ends = placed(((-STANDING_ROOM, 0), (STANDING_ROOM, 0)), gap.x, gap.y, across + radians(degrees))
            met = self.tree.query(shapely.LineString(ends), predicate="intersects").tolist()
            others = [
                it for it in (self.walls[index] for index in met) if _is_solid_or_a_door(it) and side_by_side(wall, it)
            ]
            if sum(1 if other.limited else 2 for other in others) < 2:
                return True
        return False

    def lone(self, walls: Sequence[Wall], breadth: float) -> tuple[Spot, ...]:
        """Runs that end in the open and bend too little for a sight line to cross them twice."""
        return _longest_first(
            [
                run
                for run in _runs(walls)
                if _breadth(run) < breadth and any(map(self.loose_ends, run)) and not _closed(run)
            ]
        )


def runs_as_spots(walls: Sequence[Wall]) -> tuple[Spot, ...]:
    return _longest_first(_runs(walls))


def _runs(walls: Sequence[Wall]) -> list[list[Wall]]:
    """Groups of walls that touch."""
    lines = [_line(wall) for wall in walls]
    tree, unseen, runs = shapely.STRtree(lines), set(range(len(walls))), []
    while unseen:
        run = [unseen.pop()]
        for index in run:
            touching = tree.query(lines[index], predicate="dwithin", distance=TERRAIN_SLIP).tolist()
            joined = [other for other in touching if other in unseen and side_by_side(walls[index], walls[other])]
            unseen.difference_update(joined)
            run += joined
        runs.append([walls[index] for index in sorted(run)])
    return runs


def _longest_first(runs: list[list[Wall]]) -> tuple[Spot, ...]:
    spots = {}
    for run in runs:
        longest, ids = max(run, key=_length), tuple(sorted({wall.id for wall in run}))
        spots[ids] = Spot((longest.ax + longest.bx) / 2, (longest.ay + longest.by) / 2, ids, sum(map(_length, run)))
    return tuple(sorted(spots.values(), key=lambda spot: (-spot.feet, spot.ids)))


def _breadth(run: list[Wall]) -> float:
    envelope = shapely.oriented_envelope(shapely.MultiLineString([_line(wall) for wall in run]))
    corners = shapely.get_coordinates(envelope).tolist()
    return min(dist(corners[0], corners[1]), dist(corners[1], corners[2])) if envelope.area else 0.0


def _closed(run: list[Wall]) -> bool:
    lines = shapely.node(shapely.MultiLineString([_line(wall) for wall in run]))
    return not shapely.polygonize(list(shapely.get_parts(lines))).is_empty


def _another(wall: Wall, other: Wall) -> bool:
    """Neither the wall itself, nor a second drawing of it, nor on another storey."""
    return set(wall.ends) != set(other.ends) and side_by_side(wall, other)


def _is_solid_or_a_door(wall: Wall) -> bool:
    return wall.highest_degree is TOTAL or (wall.open and wall.kind == "door")


def _length(wall: Wall) -> float:
    return dist(*wall.ends)


def _line(wall: Wall) -> shapely.LineString:
    return shapely.LineString(wall.ends)


# A seam is an open strip between the top of one storey's walls and the bottom of the next one's.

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
    if top == inf or not wall.is_opaque or top - (0.0 if bottom == -inf else bottom) < LOWEST_STOREY:
        return None
    nearby = scene.wall_index.along(wall.ax, wall.ay, wall.bx, wall.by, 2 * IN_LINE)
    # The index holds the patches too, so a slip that rulings bridge leaves no opening here.
    higher = [other for other in nearby if other.storey_span.top > top + EPSILON and _run_together(wall, other)]
    lowest = min(higher, key=lambda other: (other.storey_span.bottom, other.id), default=None)
    if lowest and lowest.is_opaque and EPSILON < lowest.storey_span.bottom - top <= HIGHEST_SEAM:
        return Span(top, lowest.storey_span.bottom)
    return None


def _run_together(wall: Wall, other: Wall) -> bool:
    part = clip(wall.ax, wall.ay, wall.bx, wall.by, strip_round(other.ax, other.ay, other.bx, other.by, IN_LINE))
    return part is not None and (part.end - part.start) * dist(*wall.ends) >= SHORTEST_SEAM
