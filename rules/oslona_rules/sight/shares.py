"""How much of the panel shadows hide together."""

from itertools import combinations, pairwise
from typing import NamedTuple

from oslona_rules.degree import HALF, THREE_QUARTERS, TOTAL, Degree, Shares
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows.shadow import SLIVER, Shadow

MOST_EXACT_EDGES = 24
"""A strip of the panel that more edges cross is sampled in columns."""
COLUMNS = 8
NOTHING_HIDDEN = Shares(0.0, 0.0, 0.0)


def shares_of(panel: Panel, shadows: list[Shadow]) -> Shares:
    """The shadows must be in order of their left sides."""
    if not shadows:
        return NOTHING_HIDDEN
    # While every shadow runs from head to foot, a share is the length of a union of intervals. One pass finds it for
    # all three degrees, by keeping how far to the right each union has come.
    half = three_quarters = total = 0.0
    half_until = three_quarters_until = total_until = panel.left
    for shadow in shadows:
        if shadow.band is not None:
            return Shares(*(_share(panel, shadows, degree) for degree in (HALF, THREE_QUARTERS, TOTAL)))
        left, right, degree = shadow.left, shadow.right, shadow.highest_degree
        if right > half_until:
            half += right - (left if left > half_until else half_until)
            half_until = right
        if degree is not HALF and right > three_quarters_until:
            three_quarters += right - (left if left > three_quarters_until else three_quarters_until)
            three_quarters_until = right
        if degree is TOTAL and right > total_until:
            total += right - (left if left > total_until else total_until)
            total_until = right
    width = panel.right - panel.left
    return Shares(_rounded(half / width), _rounded(three_quarters / width), _rounded(total / width))


def counting_towards(degree: Degree, shadows: list[Shadow]) -> list[Shadow]:
    return [
        shadow
        for shadow in shadows
        if shadow.highest_degree >= degree and not (degree is TOTAL and shadow.band and shadow.band.crouching_only)
    ]


def _share(panel: Panel, shadows: list[Shadow], degree: Degree) -> float:
    """Total cover is measured on the whole panel, and the other degrees on a crouching target."""
    feet, top = panel.feet, panel.head if degree is TOTAL else panel.crouch
    shadows = counting_towards(degree, shadows)
    banded = [shadow for shadow in shadows if shadow.band]
    full_height = [(shadow.left, shadow.right) for shadow in shadows if shadow.band is None]
    area, until = 0.0, panel.left
    for left, right in (*full_height, (panel.right, panel.right)):
        if left > until and banded:
            area += _area_in_bands(banded, until, left, feet, top)
        if right > until:
            area += (right - max(left, until)) * (top - feet)
            until = right
    return _rounded(area / (top - feet) / panel.width)


def _rounded(value: float) -> float:
    """Round to six places, in a quarter of the time that round(value, 6) takes."""
    return round(value * 1e6) / 1e6


class _Edge(NamedTuple):
    """The heights of a straight edge at the two sides of a strip."""

    left: float
    right: float

    def at(self, along: float) -> float:
        return self.left + (self.right - self.left) * along


def _area_in_bands(shadows: list[Shadow], left: float, right: float, feet: float, top: float) -> float:
    """Return the area that bands hide between two sides, by cutting it into strips where no band begins or ends."""
    sides = {left, right, *(side for it in shadows for side in (it.left, it.right) if left < side < right)}
    area = 0.0
    for start, stop in pairwise(sorted(sides)):
        bands = [
            (
                _Edge(*(it.between(side, band.low_left, band.low_right) for side in (start, stop))),
                _Edge(*(it.between(side, band.high_left, band.high_right) for side in (start, stop))),
            )
            for it in shadows
            if (band := it.band) and it.left <= start and it.right >= stop
        ]
        if bands and stop - start >= SLIVER:
            area += _mean_hidden_height(bands, feet, top) * (stop - start)
    return area


def _mean_hidden_height(bands: list[tuple[_Edge, _Edge]], feet: float, top: float) -> float:
    """Between two crossings of edges the hidden height changes evenly, so its value halfway is its mean there."""
    edges = {edge for band in bands for edge in band if max(edge) > feet and min(edge) < top}
    cuts = {0.0, 1.0}
    if len(edges) > MOST_EXACT_EDGES:
        cuts.update(column / COLUMNS for column in range(COLUMNS))
    else:
        for one, other in combinations((*edges, _Edge(feet, feet), _Edge(top, top)), 2):
            left_gap, right_gap = one.left - other.left, one.right - other.right
            if left_gap * right_gap < 0:
                cuts.add(left_gap / (left_gap - right_gap))
    mean = 0.0
    for start, stop in pairwise(sorted(cuts)):
        halfway, until = (start + stop) / 2, feet
        for low, high in sorted((low.at(halfway), high.at(halfway)) for low, high in bands):
            if (high := min(high, top)) > (low := max(low, until)):
                mean += (high - low) * (stop - start)
                until = high
    return mean
