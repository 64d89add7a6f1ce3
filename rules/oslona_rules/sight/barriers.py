"""A quick proof that no lean can help, which spares trying each."""

from oslona_rules.degree import Degree
from oslona_rules.sight.panel import Panel


def hidden_from_everywhere(panel: Panel, degree: Degree) -> bool:
    """Whether joined walls of this degree run right across the corridor, ahead of every vantage."""
    margin, front = panel.shot.margin, panel.shot.front
    spans = []
    for d1, v1, d2, v2, heights, wall in panel.pieces:
        if (
            d1 > front
            and heights is None
            and wall.highest_degree >= degree
            and not wall.limited
            and not wall.blocks_from
        ):
            if v1 > v2:
                d1, v1, d2, v2 = d2, v2, d1, v1
            if v1 <= -margin and v2 >= margin:
                return True
            spans.append((v1, d1, v2, d2))
    spans.sort()
    reached = set()
    for v1, d1, v2, d2 in spans:
        if v1 <= -margin or (d1, v1) in reached:
            if v2 >= margin:
                return True
            reached.add((d2, v2))
    return False
