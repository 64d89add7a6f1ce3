"""Lines of a Universal VTT file that are read as windows, but only mark the edge of a counter or a low wall.

The format has one word for all that can be seen through, the open portal. So map makers use it for a bar as well as
for a window, and it would give three-quarters cover where the bar gives half. Once the GM has accepted an outline
along such a line, the outline says what is there.
"""

from collections.abc import Iterable, Mapping
from math import cos, dist

from oslona_bridge.files.uvtt import WINDOW
from oslona_bridge.foundry.documents import NORMAL, WallDocument
from oslona_bridge.server.review.cover_edits import CoverOutline
from oslona_rules.geometry.plane import bearing, box, placed
from oslona_rules.geometry.shapes import Shape, combine, polygon

LOW_PRESETS = ("furniture", "low_wall")
REACH = 0.25
"""Things that are this many spaces apart, or fewer, are taken to touch."""
LEAST_SHARE_ALONG = 0.7
LEAST_COSINE_IN_LINE = 0.7


def counter_lines(walls: Mapping[str, WallDocument], outlines: Iterable[CoverOutline], space: float) -> set[str]:
    """Returns the ids of the windows that run along low cover and are set in no wall. `space` is in pixels."""
    reach = REACH * space
    low = combine((polygon(it.outline).buffer(reach, 2), False) for it in outlines if it.preset in LOW_PRESETS)
    return {
        key
        for key, window in walls.items()
        if window.sight == WINDOW
        and _runs_along(window, low)
        and not any(_continues(window, wall, reach) for wall in walls.values() if wall.sight == NORMAL)
    }


def _runs_along(window: WallDocument, area: Shape) -> bool:
    start, end = window.c[:2], window.c[2:]
    strip = polygon(placed(box(0, -0.5, dist(start, end), 0.5), *start, bearing(start, end)))
    return bool(strip.intersection(area).area > LEAST_SHARE_ALONG * strip.area)


def _continues(window: WallDocument, wall: WallDocument, reach: float) -> bool:
    """A real window fills a gap in a wall, so that wall meets one of its ends and goes the same way."""
    ends, wall_ends = (window.c[:2], window.c[2:]), (wall.c[:2], wall.c[2:])
    meets = any(dist(end, other) <= reach for end in ends for other in wall_ends)
    return meets and abs(cos(bearing(*ends) - bearing(*wall_ends))) > LEAST_COSINE_IN_LINE
