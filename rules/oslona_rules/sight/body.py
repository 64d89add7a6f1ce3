"""The default method: finds the vantage from which least of the target's body is hidden.

The attacker looks from its centre, and from each point that it can lean to: the corners and sides of its space, and
any gap between the walls right in front of it.
"""

from collections.abc import Iterator
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, Degree
from oslona_rules.geometry.footprint import LEAN_MARGIN, NEAR, Footprint
from oslona_rules.geometry.plane import EPSILON, Bounds, Point, clip
from oslona_rules.sight.corridor import Corridor, CorridorWall, Panel
from oslona_rules.sight.look import Look, look_from
from oslona_rules.sight.screens import Screens, ShotScreens
from oslona_rules.sight.shot import Shot

CENTRE = 0.0, 0.0
NARROWEST_GAP = 1e-6
SAME_SHARE = 4e-7
"""Shares are rounded to six places, so one that is smaller by this much is the same."""


class _LookRank(NamedTuple):
    """How good a look is for the target. The attacker takes the lowest."""

    both_readings: int
    """The strict degree plus the generous one, so that a close call falls between its two readings."""
    share: float


_UNBEATABLE = _LookRank(0, 0.0)


def best_look(
    shot: Shot, corridor: Corridor, panel: Panel, *, degree_only: bool, hiding: Corridor | None = None
) -> Look:
    """Return the look that leaves the target least cover. Of several equally good ones, it is the first tried.

    With `degree_only`, any look that gives the same degree as the best one, beyond doubt, will do. With `hiding`,
    only the obstacles of that corridor hide anything, though the attacker still cannot lean through the others.
    """
    screens = ShotScreens(shot, hiding or corridor)
    best = look_from(CENTRE, shot, panel, screens.tall)
    if not _is_complete(best, screens):
        best = look_from(CENTRE, shot, panel, screens.full)
    # Past low things every lean shows a slightly different share. The attacker then leans only for a lower degree.
    best_rank = _rank(best, degree_only or best.past_low_things)
    if best_rank == _UNBEATABLE or shot.viewer is None:
        return best
    footprint = shot.viewer.footprint
    walls = [it for it in corridor.walls if it.near_ahead < footprint.near_reach and it.is_solid_at(shot.eye)]
    leans, no_better = _leans(shot, footprint, walls), _share_that_loses(best, best_rank)
    estimates = least_hidden(leans, shot, panel, screens.tall, best.hidden.degree(GENEROUS))
    promising = []
    for lean, estimate in zip(leans, estimates, strict=True):
        # Nobody leans through a solid wall.
        if estimate >= no_better or any(it.is_crossed_by(0, 0, *lean) for it in walls):
            continue
        look = look_from(lean, shot, panel, screens.tall)
        rank = _rank(look, degree_only)
        if not _is_complete(look, screens):
            promising.append((rank, lean))
        elif rank == _UNBEATABLE:
            return look
        elif rank < best_rank:
            best, best_rank, no_better = look, rank, _share_that_loses(look, rank)

    # Low screens only add to what tall ones hide, so a lean that is no better without them is out.
    for least_rank, lean in sorted(promising, key=itemgetter(0)):
        if least_rank < best_rank:
            look = look_from(lean, shot, panel, screens.full)
            if (rank := _rank(look, degree_only)) < best_rank:
                best, best_rank = look, rank
    return best


def _is_complete(past_the_tall: Look, screens: ShotScreens) -> bool:
    """Whether the tall screens already hide all that the low ones could."""
    return screens.best_of_the_low is NONE or past_the_tall.hidden.towards(screens.best_of_the_low) == 1


def least_hidden(vantages: list[Point], shot: Shot, panel: Panel, tall: Screens, degree: Degree) -> Iterator[float]:
    """Yield for each vantage a share that is surely hidden, by the tall walls and creatures that can give a degree.

    This is only a speed-up, without which a question and a cover map miss their targets. It casts no shadows, and
    spares the look from most leans. A strip of the panel is given by the slopes of the sight lines to its two sides.
    """
    bodies = [it for it in tall.cylinders if it.token.highest_degree >= degree]
    walls = [it for it in tall.walls if it.wall.highest_degree >= degree and not it.wall.limited]
    may_be_open = {
        it for it in walls for side in it.wall.blocks_from if side.beyond(shot.x, shot.y) >= -shot.lean_reach
    }
    walls = [it for it in walls if it not in may_be_open]
    for eye_ahead, eye_aside in vantages:
        depth, strips = shot.length - eye_ahead, []
        for it in walls:
            if (near_ahead := it.near_ahead - eye_ahead) > EPSILON:
                near = (it.near_aside - eye_aside) / near_ahead
                far = (it.far_aside - eye_aside) / (it.far_ahead - eye_ahead)
                strips.append((near, far) if near < far else (far, near))
        for body in bodies:
            ahead, aside, radius = body.ahead - eye_ahead, body.aside - eye_aside, body.radius
            if radius + EPSILON < ahead < depth - radius:
                # A line of slope m touches the circle when (aside - m * ahead)^2 = radius^2 * (1 + m^2), which gives
                #     m = (ahead * aside +- radius * sqrt(ahead^2 + aside^2 - radius^2)) / (ahead^2 - radius^2)
                square = ahead * ahead - radius * radius
                spread = radius * sqrt(square + aside * aside)
                strips.append(((ahead * aside - spread) / square, (ahead * aside + spread) / square))
        first, last = (panel.left - eye_aside) / depth, (panel.right - eye_aside) / depth
        hidden, until = 0.0, first
        strips.sort()
        for left, right in strips:
            if right > until and left < last:
                right = right if right < last else last
                hidden, until = hidden + right - (left if left > until else until), right
        yield hidden / (last - first)


def _share_that_loses(best: Look, rank: _LookRank) -> float:
    """A lean is no better than the best look if obstacles that can give that look's degree hide this much from it."""
    return (rank.share or STRICT.towards(best.hidden.degree(GENEROUS))) - SAME_SHARE


def _rank(look: Look, degree_only: bool) -> _LookRank:
    generous, strict = look.hidden.degree(GENEROUS), look.hidden.degree(STRICT)
    share = 0.0 if degree_only and generous is strict else look.hidden.towards(generous or HALF)
    return _LookRank(generous + strict, share)


def _leans(shot: Shot, footprint: Footprint, solid_walls: list[CorridorWall]) -> list[Point]:
    """Return the vantages but the centre, in the shot's frame. Nobody leans past the target."""
    points = [(x * shot.dx + y * shot.dy, y * shot.dx - x * shot.dy) for x, y in footprint.leans]
    if len(solid_walls) > 1:
        points += at_gaps(shot, footprint, solid_walls)
    return [(ahead, aside) for ahead, aside in points if ahead < shot.length - EPSILON]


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
