"""The least share that tall walls and creatures hide from a vantage.

Most leans show no more of the target than the best one so far. An estimate proves that in a fraction of the time of a
look, because it makes no shadows and leaves out whatever is hard to measure. The formulas are those of shadows/.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, TOTAL, Degree
from oslona_rules.geometry.footprint import LEAN_MARGIN, NEAR, Footprint
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip
from oslona_rules.scene.obstacles import Wall
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.corridor import Corridor, CorridorWall, Panel
from oslona_rules.sight.look import Look, look_from
from oslona_rules.sight.screens import Screens, Stage, WallScreen
from oslona_rules.sight.shadows import SLIVER, SURELY_APART
from oslona_rules.sight.shot import Shot

_sides_of = itemgetter(0, 1)


class Estimate:
    """It counts only the screens that can give its degree."""

    __slots__ = "_cylinders", "_length", "_panel", "_pieces", "degree"

    def __init__(self, shot: Shot, panel: Panel, tall: Screens, degree: Degree) -> None:
        self.degree, self._length, self._panel = degree, shot.length, panel
        self._cylinders = [it for it in tall.cylinders if it.token.highest_degree >= degree]
        self._pieces: list[WallScreen] = []
        for piece in tall.pieces:
            wall = piece.wall
            if wall.highest_degree >= degree and not (wall.patch and wall.limited):
                for side in wall.blocks_from:
                    if side.beyond(shot.x, shot.y) >= -shot.lean_reach:
                        break  # This one-way wall may be open from some vantage.
                else:
                    self._pieces.append(piece)

    def least_share(self, vantage: Point) -> float:
        eye_ahead, eye_aside = vantage
        depth = self._length - eye_ahead
        # A strip of the panel is given by the slopes of the sight lines to its two sides.
        first, last = (self._panel.left - eye_aside) / depth, (self._panel.right - eye_aside) / depth
        strips: list[tuple[float, float]] = []
        terrain: list[tuple[float, float, WallScreen]] = []
        for piece in self._pieces:
            if (near_ahead := piece.near_ahead - eye_ahead) > EPSILON:
                left = (piece.near_aside - eye_aside) / near_ahead
                right = (piece.far_aside - eye_aside) / (piece.far_ahead - eye_ahead)
                if left > right:
                    left, right = right, left
                if left < last and right > first:
                    if piece.wall.limited:
                        terrain.append((left, right, piece))
                    elif left <= first and right >= last:
                        return 1.0
                    else:
                        strips.append((left, right))
        for cylinder in self._cylinders:
            ahead, aside, radius = cylinder.ahead - eye_ahead, cylinder.aside - eye_aside, cylinder.radius
            if radius + EPSILON < ahead < depth - radius:
                square = ahead * ahead - radius * radius
                spread = radius * sqrt(square + aside * aside)
                strips.append(((ahead * aside - spread) / square, (ahead * aside + spread) / square))
        if len(terrain) > 1:
            strips += self._behind_two(sorted(terrain, key=_sides_of), vantage)

        strips.sort()
        hidden, until = 0.0, first
        for left, right in strips:
            if left < until:
                left = until
            if right > last:
                right = last
            if right > left:
                hidden += right - left
                until = right
        return hidden / (last - first)

    def _behind_two(self, terrain: list[tuple[float, float, WallScreen]], vantage: Point) -> list[tuple[float, float]]:
        """Pair each terrain strip, from left to right, with the earlier one that reaches farthest."""
        strips = []
        (_, reached, partner), *later = terrain
        for left, right, piece in later:
            shared_until = right if right < reached else reached
            if shared_until > left and _are_apart(partner, piece, vantage, left, shared_until):
                strips.append((left, shared_until))
            if right > reached:
                reached, partner = right, piece
        return strips


def _are_apart(one: WallScreen, other: WallScreen, vantage: Point, left: float, right: float) -> bool:
    """Whether the sight line midway between two slopes meets the two pieces at surely different places."""
    if one.far_ahead + SURELY_APART < other.near_ahead or other.far_ahead + SURELY_APART < one.near_ahead:
        return True
    slope = (left + right) / 2
    return right - left > EPSILON and abs(_met_at(one, vantage, slope) - _met_at(other, vantage, slope)) > SURELY_APART


def _met_at(piece: WallScreen, vantage: Point, slope: float) -> float:
    """Return how far ahead of the source a sight line of this slope meets a piece that it crosses."""
    eye_ahead, eye_aside = vantage
    # The crossing divides the piece as its two ends' distances aside of the sight line do.
    near = piece.near_aside - eye_aside - slope * (piece.near_ahead - eye_ahead)
    far = piece.far_aside - eye_aside - slope * (piece.far_ahead - eye_ahead)
    return piece.near_ahead + (piece.far_ahead - piece.near_ahead) * near / (near - far)


# A quick proof that no lean can help, which spares trying each.


def is_barred(shot: Shot, corridor: Corridor, tall: Screens, degree: Degree) -> bool:
    """Whether a solid, or joined walls, of this degree run right across the corridor ahead of every vantage."""
    half_width, lean_reach = corridor.half_width, shot.lean_reach
    for prism in tall.prisms:
        if prism.is_plain and prism.obstacle.highest_degree >= degree:
            asides = [aside for ring in prism.rings for _, aside in ring]
            if min(asides) <= -half_width and max(asides) >= half_width:
                return True
    # A link is how far aside and ahead a wall's left end lies, and then its right end.
    links = []
    for piece in tall.pieces:
        wall, near_aside, far_aside = piece.wall, piece.near_aside, piece.far_aside
        if piece.near_ahead > lean_reach and not (wall.limited or wall.blocks_from) and wall.highest_degree >= degree:
            if near_aside <= far_aside:
                links.append((near_aside, piece.near_ahead, far_aside, piece.far_ahead))
            else:
                links.append((far_aside, piece.far_ahead, near_aside, piece.near_ahead))
    # From left to right, follow every chain of walls that begins outside the corridor's left edge.
    reached = set()
    for left, left_ahead, right, right_ahead in sorted(links):
        if left <= -half_width or (left, left_ahead) in reached:
            if right >= half_width:
                return True
            reached.add((right, right_ahead))
    return False


# The default method: the share of the target's body that is hidden from the attacker's best vantage.

CENTRE = 0.0, 0.0
MANY_PRISMS = 4
"""With this many tall prisms, it pays to try a lean against a few of them first."""
SAME_SHARE = 4e-7
"""Shares are rounded to six places, so one that is smaller by this much is the same."""


class _LookRank(NamedTuple):
    """How good a look is for the target. The attacker takes the lowest."""

    both_readings: int
    """The strict degree plus the generous one, so that a close call falls between its two readings."""
    share: float


_UNBEATABLE = _LookRank(0, 0.0)


def best_look(
    shot: Shot, corridor: Corridor, panel: Panel, *, degree_only: bool, known_heights_only: bool = False
) -> Look:
    """Return the look that leaves the target least cover. If several are equally good, return the first that is tried.

    With `degree_only`, any look that gives the same degree as the best one, beyond doubt, will do. With
    `known_heights_only`, obstacles that have no top hide nothing, though the attacker still cannot lean through them.
    """
    stage = Stage(shot, corridor.with_known_heights() if known_heights_only else corridor)
    best = _completed(look_from(CENTRE, shot, panel, stage.tall), shot, panel, stage)
    # Past low things every lean shows a slightly different share. The attacker then leans only for a lower degree.
    if (best_rank := _rank(best, degree_only or best.past_low_things)) == _UNBEATABLE or shot.viewer is None:
        return best
    if best.hidden.half == 1 and is_barred(shot, corridor, stage.tall, best.hidden.degree(GENEROUS)):
        return best

    leans = Leans(shot, shot.viewer.footprint, corridor)
    degree, enough = _share_that_loses(best, best_rank)
    estimate = Estimate(shot, panel, stage.tall, degree)
    # An estimate leaves prisms out. Among many, most leans fail for the same few as the one before, so those go first.
    many = len(stage.tall.prisms) >= MANY_PRISMS
    culprits = _culprits(panel, stage.tall, best, best_rank) if many else None
    promising = []
    for vantage in leans.points:
        if estimate.least_share(vantage) >= enough or not leans.can_reach(vantage):
            continue
        if culprits and _rank(look_from(vantage, shot, panel, culprits), degree_only) >= best_rank:
            continue
        glance = look_from(vantage, shot, panel, stage.tall)
        if glance.hidden != best.hidden and (rank := _rank(glance, degree_only)) < best_rank:
            if not _is_complete(glance, stage):
                promising.append((rank, glance))
                continue
            best, best_rank = glance, rank
            if rank == _UNBEATABLE:
                return best
            degree, enough = _share_that_loses(best, best_rank)
            if degree is not estimate.degree:
                estimate = Estimate(shot, panel, stage.tall, degree)
        if many:
            culprits = _culprits(panel, stage.tall, glance, best_rank)

    # The low screens only add to what the tall ones hide, so a glance that is no better than the best look is out.
    for least_rank, glance in sorted(promising, key=itemgetter(0)):
        if least_rank >= best_rank:
            break
        look = look_from(glance.vantage, shot, panel, stage.full)
        if (rank := _rank(look, degree_only)) < best_rank:
            best, best_rank = look, rank
    return best


def may_be_total(shot: Shot, corridor: Corridor, panel: Panel) -> bool:
    """Whether total cover is possible, judged from the attacker's centre and by what can give it alone."""
    walls = [it for it in corridor.walls if it.wall.highest_degree is TOTAL]
    blocks = [it for it in corridor.blocks if it.solid.highest_degree is TOTAL]
    bystanders = [it for it in corridor.bystanders if it.token.highest_degree is TOTAL]
    if not (walls or blocks or bystanders):
        return False
    stage = Stage(shot, replace(corridor, walls=walls, blocks=blocks, bystanders=bystanders))
    return look_from(CENTRE, shot, panel, stage.full).hidden.degree(GENEROUS) is TOTAL


def _is_complete(glance: Look, stage: Stage) -> bool:
    """Whether the tall screens already hide all that the low ones could."""
    return stage.best_of_the_low is NONE or glance.hidden.towards(stage.best_of_the_low) == 1


def _completed(glance: Look, shot: Shot, panel: Panel, stage: Stage) -> Look:
    return glance if _is_complete(glance, stage) else look_from(glance.vantage, shot, panel, stage.full)


def _rank(look: Look, degree_only: bool) -> _LookRank:
    if not look.hidden.half:
        return _UNBEATABLE
    generous, strict = look.hidden.degree(GENEROUS), look.hidden.degree(STRICT)
    return _LookRank(
        generous + strict, 0.0 if degree_only and generous is strict else look.hidden.towards(generous or HALF)
    )


def _share_that_loses(best: Look, rank: _LookRank) -> tuple[Degree, float]:
    """Return a degree and a share. A lean is no better than the best if obstacles of that degree hide that much."""
    degree = best.hidden.degree(GENEROUS) or HALF
    return degree, (rank.share or STRICT.towards(degree)) - SAME_SHARE


def _culprits(panel: Panel, screens: Screens, look: Look, to_beat: _LookRank) -> Screens | None:
    """Return the fewest screens that hide as much of the panel's width as all did in this look.

    Return None if the share to beat is partial, since a lean must then be measured in full to be compared with it.
    """
    if 0 < to_beat.share < 1:
        return None
    degree = Degree(to_beat.both_readings // 2)
    # Going from left to right, of the shadows that begin within what is covered, take the one that reaches farthest.
    chosen: set[int] = set()
    candidate: Obstacle | None = None
    covered_until = candidate_until = panel.left
    for shadow in look.full_height:
        if shadow.highest_degree >= degree:
            if shadow.left > covered_until + SLIVER:
                chosen.add(id(candidate))
                covered_until = candidate_until
            obstacle = shadow.obstacle
            hides_alone = not (isinstance(obstacle, Wall) and obstacle.limited)
            if shadow.right > candidate_until or (shadow.right == candidate_until and hides_alone):
                candidate, candidate_until = obstacle, shadow.right
    chosen.add(id(candidate))
    return Screens(
        [piece for piece in screens.pieces if id(piece.wall) in chosen],
        [cylinder for cylinder in screens.cylinders if id(cylinder.token) in chosen],
        [prism for prism in screens.prisms if id(prism.obstacle) in chosen],
        low_terrain=[],
    )


# The points that an attacker can lean to.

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


def at_gaps(shot: Shot, footprint: Footprint, walls: list[CorridorWall]) -> Iterator[Point]:
    """Yield a vantage for each gap that the target's centre sees between the walls in front of the attacker."""
    length, dx, dy = shot.length, shot.dx, shot.dy
    seen = _as_the_target_sees_them(shot, footprint, walls)
    gaps = set(_gaps_between(seen))
    if any(wall.limited for wall in seen):
        # One terrain wall hides nothing, so it may lie across a gap that is open all the same.
        gaps.update(_gaps_between([wall for wall in seen if not wall.limited]))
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


def _as_the_target_sees_them(shot: Shot, footprint: Footprint, walls: list[CorridorWall]) -> list[_SeenWall]:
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


def _gaps_between(walls: list[_SeenWall]) -> Iterator[_Seen]:
    """Yield the middle of each gap, at the depth of its edge that is nearer to the attacker."""
    if not walls:
        return
    edge = walls[0].right
    for wall in walls[1:]:
        if wall.left.aside_at_source > edge.aside_at_source + NARROWEST_GAP:
            yield _Seen((edge.aside_at_source + wall.left.aside_at_source) / 2, min(edge.ahead, wall.left.ahead))
        edge = max(edge, wall.right)
