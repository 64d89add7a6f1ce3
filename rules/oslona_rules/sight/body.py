"""The default method: the share of the target's body that is hidden from the attacker's best vantage."""

from oslona_rules.degree import DOUBT, HALF, LINES, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.barriers import hidden_from_everywhere
from oslona_rules.sight.panel import Cylinder, Panel, Piece
from oslona_rules.sight.shadows import SLIVER, Shadow, cast
from oslona_rules.sight.shares import Shares, shares
from oslona_rules.sight.vantages import leans

Thresholds = tuple[float, float, float]
Rank = tuple[int, float]
"""Twice the degree, so that a close call falls between its two readings, and then the share. Lower is better."""

UNBEATABLE = 0, 0.0
MANY_PIECES = 12
PLAIN: Thresholds = LINES[1:]
_BELOW = [round(line - DOUBT, 6) for line in PLAIN]
_ABOVE = [min(1.0, round(line + DOUBT + 1e-6, 6)) for line in PLAIN]
GENEROUS: Thresholds = _BELOW[0], _BELOW[1], _BELOW[2]
STRICT: Thresholds = _ABOVE[0], _ABOVE[1], _ABOVE[2]


def degree_of(hidden: Shares, thresholds: Thresholds) -> Degree:
    if hidden[2] >= thresholds[2]:
        return TOTAL
    if hidden[1] >= thresholds[1]:
        return THREE_QUARTERS
    return HALF if hidden[0] >= thresholds[0] else NONE


def best_vantage(panel: Panel, *, degree_only: bool = False) -> tuple[Point, Shares, list[Shadow]]:
    """The one that leaves the target least cover, in the shot's frame. Of equals, the first.

    With `degree_only`, any vantage that gives the same degree as the best, beyond doubt, will do.
    """
    vantage = 0.0, 0.0
    shadows = cast(panel, 0.0, 0.0, panel.pieces, panel.cylinders)
    if not shadows:
        return vantage, (0.0, 0.0, 0.0), shadows
    hidden = shares(panel, shadows)
    rank = _rank(hidden, degree_only)
    if rank == UNBEATABLE or (hidden[0] == 1 and hidden_from_everywhere(panel, degree_of(hidden, GENEROUS))):
        return vantage, hidden, shadows
    # Most leans fail for the same few obstacles as the one before, and those are far quicker to try than all.
    many = len(panel.pieces) >= MANY_PIECES
    culprits = _culprits(panel, shadows, rank) if many else None
    for lean in leans(panel.shot):
        if culprits and _rank(shares(panel, cast(panel, *lean, *culprits)), degree_only) >= rank:
            continue
        lean_shadows = cast(panel, *lean, panel.pieces, panel.cylinders)
        lean_hidden = shares(panel, lean_shadows)
        if lean_hidden != hidden and (lean_rank := _rank(lean_hidden, degree_only)) < rank:
            vantage, hidden, shadows, rank = lean, lean_hidden, lean_shadows, lean_rank
            if rank == UNBEATABLE:
                break
        if many:
            culprits = _culprits(panel, lean_shadows, rank)
    return vantage, hidden, shadows


def _culprits(panel: Panel, shadows: list[Shadow], rank: Rank) -> tuple[list[Piece], list[Cylinder]] | None:
    """The fewest obstacles that cast the same shadow. None if a lean must be measured exactly to be beaten."""
    if 0 < rank[1] < 1:
        return None
    degree, reached, chosen = rank[0] // 2, panel.left, set()
    farthest, best = reached, None
    for u0, u1, highest_degree, band, _, obstacle in shadows:
        if highest_degree >= degree and band is None:
            if u0 > reached + SLIVER:
                chosen.add(id(best))
                reached = farthest
            if u1 > farthest or (u1 == farthest and not (isinstance(obstacle, Wall) and obstacle.limited)):
                farthest, best = u1, obstacle
    chosen.add(id(best))
    return [it for it in panel.pieces if id(it[5]) in chosen], [it for it in panel.cylinders if id(it[4]) in chosen]


def _rank(hidden: Shares, degree_only: bool) -> Rank:
    high, low = degree_of(hidden, GENEROUS), degree_of(hidden, STRICT)
    return low + high, 0.0 if degree_only and low is high else hidden[high - 1 if high else 0]
