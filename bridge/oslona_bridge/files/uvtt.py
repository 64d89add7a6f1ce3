"""Universal VTT (.dd2vtt, .df2vtt, .uvtt) as a Foundry scene."""

from collections.abc import Iterator
from itertools import pairwise
from math import isfinite
from typing import Annotated, Any

from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import UserError, first_problem
from oslona_bridge.basics.fields import Json, Model, Number
from oslona_bridge.files.portals import Line, railings_among
from oslona_bridge.foundry.lenient import OrDefault, dig, listed
from oslona_bridge.foundry.validation import check_count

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
    lines = [line for key in ("line_of_sight", "objects_line_of_sight") for line in listed(source.get(key))]
    portals = listed(source.get("portals"))
    # A wall takes a hundred times the memory of a point's text, so they are counted before they are made.
    check_count("walls", sum(len(listed(it)[1:]) for it in (*lines, *(dig(portal, "bounds") for portal in portals))))
    walls = [wall for line in lines for wall in _walls(line, resolution)]
    for portal in portals:
        # Importers read a portal that is not closed as a window, not as an open door.
        kind = {"sight": WINDOW} if dig(portal, "closed") in (False, "false") else {"door": 1}
        walls += (wall | kind for wall in _walls(dig(portal, "bounds"), resolution))
    drawn = [wall for wall in walls if wall["c"] and all(map(isfinite, wall["c"]))]
    windows, others = [it for it in drawn if "sight" in it], [it for it in drawn if "sight" not in it]
    for index in railings_among([_line(it, size) for it in windows], [_line(it, size) for it in others]):
        windows[index]["sight"] = SEE_THROUGH
    return {
        "name": name,
        "grid": {"type": 1, "size": size, "distance": 5, "units": "ft"},
        "width": resolution.map_size.x * size,
        "height": resolution.map_size.y * size,
        "padding": 0,
        "walls": walls,
        # This only says that the file carries a picture, which is read apart from the scene.
        **({"image": ""} if "image" in source else {}),
    }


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
