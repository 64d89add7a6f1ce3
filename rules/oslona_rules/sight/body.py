"""The default method: the share of the target's body that is hidden from the attacker's best vantage."""

from oslona_rules.degree import DOUBT, HALF, LINES, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.plane import Point
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows import Shadow, cast
from oslona_rules.sight.shares import Shares, shares
from oslona_rules.sight.vantages import leans

Thresholds = tuple[float, float, float]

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


def best_vantage(panel: Panel) -> tuple[Point, Shares, list[Shadow]]:
    """The one that leaves the target least cover, in the shot's frame. Of equals, the first."""
    vantage = 0.0, 0.0
    shadows = cast(panel, *vantage)
    if not shadows:
        return vantage, (0.0, 0.0, 0.0), shadows
    hidden = shares(panel, shadows)
    rank = _rank(hidden)
    for lean in leans(panel.shot):
        lean_shadows = cast(panel, *lean)
        if not lean_shadows:
            return lean, (0.0, 0.0, 0.0), lean_shadows
        lean_hidden = shares(panel, lean_shadows)
        if lean_hidden != hidden and (lean_rank := _rank(lean_hidden)) < rank:
            vantage, hidden, shadows, rank = lean, lean_hidden, lean_shadows, lean_rank
    return vantage, hidden, shadows


def _rank(hidden: Shares) -> tuple[int, float]:
    """A close call ranks between its two degrees."""
    high = degree_of(hidden, GENEROUS)
    return degree_of(hidden, STRICT) + high, hidden[high - 1 if high else 0]
