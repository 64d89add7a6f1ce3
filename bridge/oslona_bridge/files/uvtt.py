"""Universal VTT (.dd2vtt, .df2vtt, .uvtt) as a Foundry scene.

The format has one word, an open portal, for all that can be seen through. Map editors use it for windows, and
converters also use it for railings, counters and the plinths of statues. A window gives three-quarters cover, which
those must not.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import cos, dist, isfinite
from typing import Annotated, Any

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import UserError, first_problem
from oslona_bridge.basics.fields import Json, Model, Number
from oslona_bridge.foundry.documents import LIMITED, check_count
from oslona_bridge.foundry.lenient import OrDefault, dig, listed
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


WINDOW, SEE_THROUGH = 30, 0
"""The `sight` of a wall that is made of an open portal."""


class _Point(Model):
    x: Number = 0
    y: Number = 0


class _Resolution(Model):
    map_origin: OrDefault[_Point] = _Point()
    map_size: OrDefault[_Point] = _Point()
    pixels_per_grid: OrDefault[Annotated[float, Field(ge=1, le=100_000)]] = 100


def is_uvtt(source: Json) -> bool:
    return "resolution" in source and "walls" not in source


def scene_of_uvtt(source: Json, name: str) -> Json:
    try:
        resolution = _Resolution.model_validate(source["resolution"])
    except ValidationError as error:
        raise UserError("uvtt_resolution", cause=first_problem(error)) from None
    size = resolution.pixels_per_grid
    lines, props = listed(source.get("line_of_sight")), listed(source.get("objects_line_of_sight"))
    portals = listed(source.get("portals"))
    # A wall takes a hundred times the memory of a point's text, so they are counted before they are made.
    every_line = (*lines, *props, *(dig(portal, "bounds") for portal in portals))
    check_count("walls", sum(len(listed(it)[1:]) for it in every_line))
    walls = [wall for line in lines for wall in _walls(line, resolution)]
    walls += (wall | _prop_fields(prop) for prop in props for wall in _walls(prop, resolution))
    for portal in portals:
        # Importers read a portal that is not closed as a window, not as an open door.
        kind = {"sight": WINDOW} if dig(portal, "closed") in (False, "false") else {"door": 1}
        walls += (wall | kind for wall in _walls(dig(portal, "bounds"), resolution))
    drawn = [wall for wall in walls if wall["c"] and all(map(isfinite, wall["c"]))]
    windows, others = ([it for it in drawn if (it.get("sight") == WINDOW) is wanted] for wanted in (True, False))
    for index in railings_among([_line(it, size) for it in windows], [_line(it, size) for it in others]):
        windows[index]["sight"] = SEE_THROUGH
    # Drafts know a wall by its number, so the sides that the file leaves out come last.
    unclosed = (prop for prop in props if _is_outline(prop) and prop[-1] != prop[0])
    walls += (wall | _prop_fields(prop) for prop in unclosed for wall in _walls([prop[-1], prop[0]], resolution))
    return {
        "name": name,
        "grid": {"type": 1, "size": size, "distance": 5, "units": "ft"},
        "width": resolution.map_size.x * size,
        "height": resolution.map_size.y * size,
        "padding": 0,
        "walls": walls,
        **({"image": source["image"]} if "image" in source else {}),
    }


def _is_outline(prop: Any) -> bool:
    return len(listed(prop)) > 2


def _prop_fields(prop: Any) -> Json:
    """A prop is seen into and out of, as terrain is. Its height is not known, so it never refuses a shot."""
    return {"flags": {"oslona": {"guessed": True}}} | ({"sight": LIMITED} if _is_outline(prop) else {})


def _line(wall: Json, size: float) -> Line:
    ax, ay, bx, by = wall["c"]
    return (ax / size, ay / size), (bx / size, by / size)


def _walls(line: Any, resolution: _Resolution) -> Iterator[Json]:
    """A point that is no number is passed on as None, so that its wall is skipped by name like any other."""
    origin, size = resolution.map_origin, resolution.pixels_per_grid
    points = []
    for point in listed(line):
        try:
            points.append([(float(point["x"]) - origin.x) * size, (float(point["y"]) - origin.y) * size])
        except (TypeError, ValueError, LookupError):
            points.append([])
    for start, end in pairwise(points):
        yield {"c": start + end if start and end else None}
