"""How much of the panel shadows hide together."""

from itertools import combinations, pairwise

from oslona_rules.degree import HALF, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows import SLIVER, Shadow

Shares = tuple[float, float, float]
"""Hidden by obstacles with a ceiling of half or more, of three-quarters or more, and of total."""

MOST_EXACT = 24
COLUMNS = 8


def shares(panel: Panel, shadows: list[Shadow]) -> Shares:
    half = most = total = 0.0
    half_to = most_to = total_to = panel.left
    for u0, u1, highest_degree, band, _, _ in shadows:
        if band is not None:
            return share(panel, shadows, HALF), share(panel, shadows, THREE_QUARTERS), share(panel, shadows, TOTAL)
        if u1 > half_to:
            half += u1 - (u0 if u0 > half_to else half_to)
            half_to = u1
        if highest_degree is not HALF and u1 > most_to:
            most += u1 - (u0 if u0 > most_to else most_to)
            most_to = u1
        if highest_degree is TOTAL and u1 > total_to:
            total += u1 - (u0 if u0 > total_to else total_to)
            total_to = u1
    width = panel.right - panel.left
    return _rounded(half / width), _rounded(most / width), _rounded(total / width)


def counting(shadows: list[Shadow], degree: Degree) -> list[Shadow]:
    """Those that count towards a degree."""
    return [s for s in shadows if s[2] >= degree and not (degree is TOTAL and s[3] is not None and s[3][4])]


def share(panel: Panel, shadows: list[Shadow], degree: Degree) -> float:
    """Total cover is measured on the whole panel, the other degrees on a crouching target."""
    feet, head = panel.shot.bottom, panel.shot.top if degree is TOTAL else panel.crouch
    shadows = counting(shadows, degree)
    partial = [shadow for shadow in shadows if shadow[3] is not None]
    area = 0.0
    reached = panel.left
    for u0, u1 in (*(shadow[:2] for shadow in shadows if shadow[3] is None), (panel.right, panel.right)):
        if u0 > reached and partial:
            area += _partly_hidden(partial, reached, u0, feet, head)
        if u1 > reached:
            area += (u1 - max(u0, reached)) * (head - feet)
            reached = u1
    return _rounded(area / (head - feet) / (panel.right - panel.left))


def _rounded(value: float) -> float:
    """To six places, in a quarter of the time that round(value, 6) takes."""
    return round(value * 1e6) / 1e6


def _partly_hidden(shadows: list[Shadow], left: float, right: float, feet: float, head: float) -> float:
    """The area that bands hide between two sides. Between crossings of their edges the midpoint rule is exact."""
    area = 0.0
    for start, stop in pairwise(sorted({left, right, *(u for s in shadows for u in s[:2] if left < u < right)})):
        if stop - start < SLIVER:
            continue
        spans = []
        for u0, u1, _, band, _, _ in shadows:
            if band and u0 <= start and u1 >= stop:
                low0, low1, high0, high1, _ = band
                t0, t1 = (start - u0) / (u1 - u0), (stop - u0) / (u1 - u0)
                low = low0 + (low1 - low0) * t0, low0 + (low1 - low0) * t1
                spans.append((low, (high0 + (high1 - high0) * t0, high0 + (high1 - high0) * t1)))
        if not spans:
            continue
        lines = {edge for span in spans for edge in span if max(edge) > feet and min(edge) < head}
        cuts = {0.0, 1.0}
        if len(lines) > MOST_EXACT:
            cuts.update(column / COLUMNS for column in range(COLUMNS))
        else:
            for (a0, a1), (b0, b1) in combinations((*lines, (feet, feet), (head, head)), 2):
                if (a0 - b0) * (a1 - b1) < 0:
                    cuts.add((a0 - b0) / (a0 - b0 - a1 + b1))
        for t0, t1 in pairwise(sorted(cuts)):
            t, reached, hidden = (t0 + t1) / 2, feet, 0.0
            for lower, upper in sorted((a0 + (a1 - a0) * t, b0 + (b1 - b0) * t) for (a0, a1), (b0, b1) in spans):
                if (upper := min(upper, head)) > (lower := max(lower, reached)):
                    hidden += upper - lower
                    reached = upper
            area += hidden * (t1 - t0) * (stop - start)
    return area
