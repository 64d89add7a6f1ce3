"""What a reader is told of the hidden share, so that the words never contradict the degree."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oslona_rules.degree import HALF, PLAIN, THREE_QUARTERS, Degree

PLACING_STEPS = frozenset({"in_the_way", "inside", "right_behind"})
"""In these steps the first obstacle gives a degree by where it stands, whatever share it hides."""
_NEXT_DEGREE_FROM = {HALF: PLAIN.three_quarters, THREE_QUARTERS: PLAIN.total}


class Limit(NamedTuple):
    """An obstacle's kind, and the most cover that it gives."""

    kind: str
    highest_degree: Degree


class ToldShare(NamedTuple):
    """The protocol's Outcome describes these fields."""

    percent: int | None = None
    capped_by: str | None = None


NOTHING_HIDDEN = ToldShare(percent=0)
ALL_HIDDEN = ToldShare(percent=100)


def told_share(
    measured: Degree, hidden: float, steps: Sequence[str], blocked_lines: Iterable[bool], limits: Iterable[Limit]
) -> ToldShare:
    """Returns what to tell of a ruling whose first step gave the `measured` degree. `steps` holds the steps' kinds."""
    if not PLACING_STEPS.isdisjoint(steps):
        return ToldShare()
    if steps[0] == "corners":
        lines = list(blocked_lines)
        is_capped = measured is HALF and sum(lines) > len(lines) / 2
        return ToldShare(capped_by=_capping_kind(measured, limits) if is_capped else None)
    if measured in _NEXT_DEGREE_FROM and hidden >= _NEXT_DEGREE_FROM[measured]:
        # If no obstacle caps the degree, a low one hides all of a crouching target but not of a standing one.
        return ToldShare(capped_by=_capping_kind(measured, limits))
    # The share is rounded down, because 49.6% is no cover and 99.6% is not all.
    return ToldShare(percent=max(1, int(hidden * 100 + 1e-6)) if hidden else 0)


def _capping_kind(measured: Degree, limits: Iterable[Limit]) -> str | None:
    return next((limit.kind for limit in limits if limit.highest_degree is measured), None)
