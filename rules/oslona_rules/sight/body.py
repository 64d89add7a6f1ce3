"""The default method: the share of the target's body that is hidden from the attacker's best vantage."""

from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from oslona_rules.degree import GENEROUS, HALF, NONE, STRICT, TOTAL, Degree
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.barriers import is_barred
from oslona_rules.sight.corridor import Corridor
from oslona_rules.sight.estimate import Estimate
from oslona_rules.sight.look import Look, look_from
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.screens import Screens, Stage
from oslona_rules.sight.shadows.shadow import SLIVER
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.vantages import Leans

CENTRE = 0.0, 0.0
MANY_PRISMS = 4
"""With this many tall prisms, it pays to try a lean against a few of them first."""
ROUNDING = 4e-7
"""Shares are rounded to six places, so one that is smaller by this much is the same."""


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


def _rank(look: Look, degree_only: bool) -> _Rank:
    if not look.hidden.half:
        return _UNBEATABLE
    generous, strict = look.hidden.degree(GENEROUS), look.hidden.degree(STRICT)
    return _Rank(
        generous + strict, 0.0 if degree_only and generous is strict else look.hidden.towards(generous or HALF)
    )


def _share_that_loses(best: Look, rank: _Rank) -> tuple[Degree, float]:
    """Return a degree and a share. A lean is no better than the best if obstacles of that degree hide that much."""
    degree = best.hidden.degree(GENEROUS) or HALF
    return degree, (rank.share or STRICT.towards(degree)) - ROUNDING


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
