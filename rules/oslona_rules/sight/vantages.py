"""The points that an attacker can lean to."""

from collections.abc import Iterator
from typing import NamedTuple

from oslona_rules.geometry.footprint import LEAN_MARGIN, NEAR, Footprint
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.stretches import Stretch

NARROWEST_GAP = 1e-6


class Leans:
    """The vantages but the centre, in the shot's frame."""

    __slots__ = "_in_own_space", "points"

    def __init__(self, shot: Shot, footprint: Footprint, corridor: Corridor) -> None:
        dx, dy, near_reach = shot.dx, shot.dy, footprint.near_reach
        near_walls = [it for it in corridor.walls if it.near_ahead < near_reach and it.is_solid_at(shot.eye)]
        points = [(x * dx + y * dy, y * dx - x * dy) for x, y in footprint.leans]
        if len(near_walls) > 1:
            points += at_gaps(shot, footprint, near_walls)
        self.points = [(ahead, aside) for ahead, aside in points if ahead < shot.length - EPSILON]
        """Nobody leans past the target, but some of these may lie beyond a wall."""
        self._in_own_space = [it for it in near_walls if it.near_ahead < footprint.reach]

    def can_reach(self, point: Point) -> bool:
        """Nobody leans through a solid wall."""
        return not any(wall.is_crossed_by(0, 0, *point) for wall in self._in_own_space)


class _Seen(NamedTuple):
    """A point in front of the attacker, as the target's centre sees it."""

    aside_at_source: float
    """Where the line from the target's centre through the point comes level with the attacker's centre."""
    ahead: float


class _SeenWall(NamedTuple):
    left: _Seen
    right: _Seen
    limited: bool


def at_gaps(shot: Shot, footprint: Footprint, walls: list[Stretch]) -> Iterator[Point]:
    """Yield a vantage for each gap that the target's centre sees between the walls in front of the attacker."""
    length, dx, dy = shot.length, shot.dx, shot.dy
    seen = _as_the_target_sees_them(shot, footprint, walls)
    gaps = set(_gaps(seen))
    if any(wall.limited for wall in seen):
        # One terrain wall hides nothing, so it may lie across a gap that is open all the same.
        gaps.update(_gaps([wall for wall in seen if not wall.limited]))
    for gap in sorted(gaps):
        # Follow the line from the target's centre through the gap backwards, to where it enters the attacker's space.
        front_ahead, back_ahead = gap.ahead - LEAN_MARGIN * footprint.space, -footprint.reach
        front_aside = gap.aside_at_source * (length - front_ahead) / length
        back_aside = gap.aside_at_source * (length - back_ahead) / length
        front = front_ahead * dx - front_aside * dy, front_ahead * dy + front_aside * dx
        back = back_ahead * dx - back_aside * dy, back_ahead * dy + back_aside * dx
        if part := clip(*front, *back, footprint.lean_planes):
            yield (
                front_ahead + (back_ahead - front_ahead) * part.start,
                front_aside + (back_aside - front_aside) * part.start,
            )


def _as_the_target_sees_them(shot: Shot, footprint: Footprint, walls: list[Stretch]) -> list[_SeenWall]:
    """Return the parts of the walls that lie right in front of the attacker's space, from left to right."""
    length, dx, dy = shot.length, shot.dx, shot.dy
    front = min(max(x * dx + y * dy for x, y in footprint.outline) + NEAR * footprint.space, length * 0.999)
    half_width = max(abs(y * dx - x * dy) for x, y in footprint.outline)
    in_front = Bounds(-EPSILON, -half_width, front + EPSILON, half_width).planes()
    seen = []
    for it in walls:
        if part := clip(it.near_ahead, it.near_aside, it.far_ahead, it.far_aside, in_front):
            # By similar triangles about the target's centre, which is `length - ahead` from the point.
            ends = [_Seen(aside * length / (length - ahead), ahead) for ahead, aside in map(it.at, part)]
            seen.append(_SeenWall(min(ends), max(ends), it.wall.limited))
    return sorted(seen)


def _gaps(walls: list[_SeenWall]) -> Iterator[_Seen]:
    """Yield the middle of each gap, at the depth of its edge that is nearer to the attacker."""
    if not walls:
        return
    edge = walls[0].right
    for wall in walls[1:]:
        if wall.left.aside_at_source > edge.aside_at_source + NARROWEST_GAP:
            yield _Seen((edge.aside_at_source + wall.left.aside_at_source) / 2, min(edge.ahead, wall.left.ahead))
        edge = max(edge, wall.right)
