"""What the open portals of a Universal VTT file are.

The format has one word for all that can be seen through. Map editors use it for windows, and converters also use it
for railings, counters and the plinths of statues. A window gives three-quarters cover, which those must not.
"""

from collections.abc import Iterator, Sequence
from math import cos, dist

from oslona_rules.geometry.plane import Point, bearing, distance_to_segment

Line = tuple[Point, Point]
"""Its two ends, in squares."""

TOUCHING = 0.25
"""Lines that come within this many squares of each other meet."""
WIDEST_PANE = 2
"""A single portal of at most this many squares is a window, whatever it meets."""
LEAST_COSINE_IN_LINE = 0.7
MOST_COMPARED = 1_000_000
"""With more pairs of lines than this, every open portal is taken for a window."""


def railings_among(portals: Sequence[Line], walls: Sequence[Line]) -> set[int]:
    """Returns the indexes of the open portals that are no windows. `walls` holds the doors too."""
    if len(portals) * (len(portals) + len(walls)) > MOST_COMPARED:
        return set()
    return {index for run in _runs(portals) if not _is_window([portals[it] for it in run], walls) for index in run}


def _is_window(run: list[Line], walls: Sequence[Line]) -> bool:
    """A window fills a gap in a wall, so that wall meets one of its ends and goes the same way."""
    meetings = [(portal, wall) for portal in run for wall in walls if _ends_on(portal, wall)]
    if any(abs(cos(bearing(*portal) - bearing(*wall))) > LEAST_COSINE_IN_LINE for portal, wall in meetings):
        return True
    # Map editors also let a window stand by itself.
    return len(run) == 1 and (not meetings or dist(*run[0]) <= WIDEST_PANE)


def _runs(portals: Sequence[Line]) -> Iterator[list[int]]:
    """Yields the indexes of each group of portals that are joined to one another."""
    unseen = set(range(len(portals)))
    while unseen:
        run = [unseen.pop()]
        for index in run:
            one = portals[index]
            joined = {it for it in unseen if _ends_on(one, portals[it]) or _ends_on(portals[it], one)}
            unseen -= joined
            run += joined
        yield run


def _ends_on(line: Line, other: Line) -> bool:
    (ax, ay), (bx, by) = other
    return any(distance_to_segment(x, y, ax, ay, bx, by) <= TOUCHING for x, y in line)
