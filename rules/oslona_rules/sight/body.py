"""The default method: the share of the target's body that is hidden from the attacker's best vantage."""

from typing import NamedTuple

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, TOTAL, Degree, Shares
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.barriers import floor_under_every_line, is_barred
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.look import Look, look_from
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.screens import Screens, screens_of
from oslona_rules.sight.shadows.shadow import SLIVER, Shadow
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.vantages import leans

CENTRE = 0.0, 0.0
MANY_PIECES = 12
"""With this many pieces of wall, it pays to try a lean against a few of them first."""


class _Rank(NamedTuple):
    """How good a look is for the target. The attacker takes the lowest."""

    both_readings: int
    """The strict degree plus the generous one, so that a close call falls between its two readings."""
    share: float


_UNBEATABLE = _Rank(0, 0.0)


def best_look(
    shot: Shot, corridor: Corridor, panel: Panel, *, degree_only: bool, known_heights_only: bool = False
) -> Look:
    """Return the look that leaves the target least cover. If several are equally good, return the first that is tried.

    With `degree_only`, any look that gives the same degree as the best one, beyond doubt, will do. With
    `known_heights_only`, obstacles that have no top hide nothing, though the attacker still cannot lean through them.
    """
    if shot.floors and (floor := floor_under_every_line(shot, corridor)):
        shadow = Shadow(panel.left, panel.right, None, TOTAL, floor, distance=0.0)
        return Look(CENTRE, Shares(1.0, 1.0, 1.0), [shadow], [])
    screens = screens_of(shot, corridor.with_known_heights() if known_heights_only else corridor)
    best = look_from(CENTRE, shot, panel, screens)
    # Nobody leans to see a little more over low things that give no cover anyway.
    if not best.full_height and best.hidden.degree(GENEROUS) is NONE:
        return best
    if (best_rank := _rank(best, degree_only)) == _UNBEATABLE:
        return best
    if best.hidden.half == 1 and is_barred(shot, corridor, screens.pieces, best.hidden.degree(GENEROUS)):
        return best
    # Most leans fail for the same few obstacles as the one before, and those are far quicker to try than all.
    many = len(screens.pieces) >= MANY_PIECES
    culprits = _culprits(panel, screens, best, best_rank) if many else None
    for vantage in leans(shot, corridor):
        if culprits and _rank(look_from(vantage, shot, panel, culprits), degree_only) >= best_rank:
            continue
        look = look_from(vantage, shot, panel, screens)
        if look.hidden != best.hidden and (rank := _rank(look, degree_only)) < best_rank:
            best, best_rank = look, rank
            if rank == _UNBEATABLE:
                break
        if many:
            culprits = _culprits(panel, screens, look, best_rank)
    return best


def _rank(look: Look, degree_only: bool) -> _Rank:
    generous, strict = look.hidden.degree(GENEROUS), look.hidden.degree(STRICT)
    return _Rank(
        generous + strict, 0.0 if degree_only and generous is strict else look.hidden.towards(generous or HALF)
    )


def _culprits(panel: Panel, screens: Screens, look: Look, to_beat: _Rank) -> Screens | None:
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
