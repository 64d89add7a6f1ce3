"""Lessons that add an obstacle, where the GM saw one and the rules did not."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from math import dist

from oslona_bridge.basics.fields import Json
from oslona_bridge.engine.lessons.attempts import Attempt, first_right
from oslona_bridge.engine.protocol.changes import LessonPart
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.foundry.board import Edit
from oslona_bridge.foundry.storeys import NamedStorey, storey_of_token, storeys_of
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.obstacles import PRESETS
from oslona_rules.scene.tokens import Token

NEW_ID = "lesson"
LOOKING_STEP = 1.25
"""The picture is looked at every this many feet near the target, where cover usually is."""
LOOKING_GROWTH = 1.25
"""Each step is this much longer than the one before."""
MOST_LOOKS = 10
LARGEST_THING = 400
"""In square feet. A larger outline is a floor, a rug or a roof."""
LINE_WIDTHS = (1, 1.5, 2.5)
"""As shares of the target's width."""
UNRESTRICTED = {"move": 0, "sight": 0, "light": 0, "sound": 0}


def storey_of(attempt: Attempt) -> NamedStorey:
    """Returns the storey that the target stood on."""
    return storey_of_token(attempt.board, storeys_of(attempt.board), attempt.question.target)


def points_between(attempt: Attempt) -> list[Point]:
    """Returns the points at which to look for a thing in the picture, in canvas pixels, from the target outwards."""
    source, target = attempt.question.source, attempt.question.target
    dx, dy, length = _towards_source(attempt)
    last = length - (source.footprint.half_width(-dy, dx) if isinstance(source, Token) else 0)
    points: list[Point] = []
    along, step = target.footprint.half_width(-dy, dx) - LOOKING_STEP / 2, LOOKING_STEP
    while along < last and len(points) < MOST_LOOKS:
        points.append(attempt.board.dimensions.to_pixels(target.x + dx * along, target.y + dy * along))
        along, step = along + step, step * LOOKING_GROWTH
    return points


def outlined(first: Attempt, proposals: Iterable[Proposal]) -> Attempt | None:
    """Returns the scene with the first of these outlines that gives the GM's degree, or None if none does.

    Each is tried at its usual height before any is made taller, or a stool would win over the table behind it.
    """
    by_height = zip_longest(*(_with_outline(first, it) for it in proposals if _may_be_it(first, it)))
    return first_right(attempt for attempts in by_height for attempt in attempts if attempt)


def with_line(first: Attempt) -> Attempt | None:
    """Returns the scene with the shortest and lowest line in front of the target that gives the GM's degree."""
    return first_right(_with_lines(first))


def _may_be_it(attempt: Attempt, proposal: Proposal) -> bool:
    """The ground that one of the two stands on is not a thing between them."""
    shape = polygon(tuple(attempt.board.dimensions.to_feet(*corner) for corner in proposal.outline))
    source, target = attempt.question.source, attempt.question.target
    ends = [polygon(((x, y), (x + 0.1, y), (x, y + 0.1))) for x, y in ((source.x, source.y), (target.x, target.y))]
    sight = polygon(((source.x, source.y), *((line.x, line.y) for line in attempt.ruling.view.lines)))
    is_between = sight.is_empty or shape.intersects(sight)
    return 0 < shape.area < LARGEST_THING and is_between and not any(shape.intersects(end) for end in ends)


def _with_outline(first: Attempt, proposal: Proposal) -> Iterator[Attempt]:
    """Yields the outline as what it looks like, with the GM's degree, and then ever taller."""
    storey, preset = storey_of(first), PRESETS[proposal.preset]
    is_band = storey.level is None and len(storeys_of(first.board)) > 1
    heights = {"bottom": storey.elevation, "top": storey.top} if is_band else {}
    points = [number for corner in proposal.outline for number in corner]
    region = {
        "shapes": [{"type": "polygon", "points": points, "hole": False}],
        "elevation": heights,
        "levels": [storey.level] if storey.level else [],
    }
    tag: Json = {"preset": proposal.preset} | ({} if preset.highest_degree is first.wanted else {"cover": first.chosen})
    tops = first.tops_above(first.question.target.elevation + preset.height) if preset.height else []
    for taller in ({}, *({"top": top} for top in tops)):
        edit = Edit("regions", NEW_ID, region | {"flags": {"oslona": tag | taller}})
        yield first.after([edit], LessonPart(how="outline", kind=proposal.preset))


def _with_lines(first: Attempt) -> Iterator[Attempt]:
    """Yields walls that restrict nothing, across the shot at the edge of the target's space."""
    target, dimensions = first.question.target, first.board.dimensions
    dx, dy, length = _towards_source(first)
    along = min(target.footprint.half_width(-dy, dx), length / 2)
    x, y = target.x + dx * along, target.y + dy * along
    bottom = round(target.elevation / dimensions.feet_per_unit, 2)
    for width in LINE_WIDTHS:
        half = width * target.footprint.half_width(dx, dy)
        ends = (
            *dimensions.to_pixels(x - dy * half, y + dx * half),
            *dimensions.to_pixels(x + dy * half, y - dx * half),
        )
        wall = {"c": [round(it) for it in ends], **UNRESTRICTED, "levels": [target.level.id] if target.level else []}
        for top in first.tops_above(target.elevation):
            flags = {"oslona": {"cover": first.chosen, "bottom": bottom, "top": top}}
            yield first.after([Edit("walls", NEW_ID, wall | {"flags": flags})], LessonPart(how="line", kind="object"))


def _towards_source(attempt: Attempt) -> tuple[float, float, float]:
    """Returns the direction from the target to the source as a unit vector, and the distance in feet."""
    source, target = attempt.question.source, attempt.question.target
    length = dist((source.x, source.y), (target.x, target.y))
    return ((source.x - target.x) / length, (source.y - target.y) / length, length) if length else (1.0, 0.0, 0.0)
