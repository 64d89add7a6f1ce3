"""What the keys of a tag make of a wall, a line or an area: its heights, and whether it stands on the ground.

Tiles, regions, obstacles and tokens with no actor all come through here.
"""

from collections.abc import Iterable
from math import inf, radians
from typing import NamedTuple

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.flags import Declared, declared_degree
from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON
from oslona_rules.geometry.shapes import SLIVER, Shape, pieces_of
from oslona_rules.scene.ground import Ground, ramp_over
from oslona_rules.scene.obstacles import PRESETS, WOODS, Level, Solid, Span, usual_height

SEEN_FROM_ABOVE = WOODS | {"building", "tent"}
"""The tile of such a thing hangs over the ground that the thing stands on."""


class Stature(NamedTuple):
    """The heights of an obstacle in feet, as they are on a flat floor."""

    bottom: float
    top: float
    floor: float | None
    """The elevation of that floor. It is None if the heights are elevations, which no ground changes."""


class Site(NamedTuple):
    """What its document says of an obstacle, besides the tag."""

    id: str
    name: str
    levels: list[Level | None]
    band: Span
    """The heights that it has unless the tag gives others."""


def stature_of(
    tag: Declared, band: Span, level: Level | None, dimensions: Dimensions, shape: Shape | None = None
) -> Stature:
    """`top` and `bottom` win over `height`, and that over the preset's. A line has no shape."""
    bottom, top = dimensions.height(tag.bottom, band.bottom), dimensions.height(tag.top, band.top)
    floor = bottom if bottom > -inf else level.floor if level else max(0.0, dimensions.storey_floors[0])
    height = usual_height(tag.preset, shape) if tag.preset else None
    if tag.height and tag.height > 0:
        height = tag.height * dimensions.feet_per_unit
    if height is not None and tag.top is None:
        top = floor + height
    if tag.preset and (clearance := PRESETS[tag.preset].clearance) and tag.bottom is None:
        # A crown that has been made lower keeps its upper half.
        bottom = floor + min(clearance, (top - floor) / 2)
    is_fixed = tag.top is not None or tag.bottom is not None or (bottom, top) == (-inf, inf)
    return Stature(bottom, top, None if is_fixed else floor)


def hides_the_small(tag: Declared) -> bool:
    return tag.preset == "low_wall" and not tag.cover


def band_of_tile(tag: Declared, elevation: float | None, top: float | None, dimensions: Dimensions) -> Span:
    """Returns the heights of what is on a tile with this elevation, in the scene's units."""
    bottom = dimensions.height(elevation, -inf)
    if elevation and tag.preset in SEEN_FROM_ABOVE:
        bottom = max((it for it in dimensions.storey_floors if it <= bottom + EPSILON), default=bottom)
    return Span(bottom, dimensions.height(top, inf))


def solids_of(site: Site, tag: Declared, shapes: Iterable[Shape], dimensions: Dimensions) -> tuple[Solid, ...]:
    """Returns a solid for each piece of the shapes on each level, and none if the tag gives no cover."""
    degree = declared_degree(tag)
    if not degree:
        return ()
    kind, pieces = tag.preset or "object", [piece for shape in shapes for piece in pieces_of(shape)]
    return tuple(
        Solid(
            site.id,
            kind,
            piece,
            degree,
            bottom,
            top,
            level,
            site.name,
            floor=floor,
            guessed=tag.guessed,
            hides_the_small=hides_the_small(tag),
        )
        for level in site.levels
        for piece in pieces
        for bottom, top, floor in [stature_of(tag, site.band, level, dimensions, piece)]
    )


def ground_of(site: Site, tag: Declared, shape: Shape, angle: float, dimensions: Dimensions) -> tuple[Ground, ...]:
    """Returns the ground inside a shape on each level. A ramp runs at `angle`, in radians, unless the tag says how."""
    if tag.ground is None or shape.area < SLIVER:
        return ()
    start, ramp = tag.ground * dimensions.feet_per_unit, None
    if abs(rise := dimensions.height(tag.ground_to, start) - start) > EPSILON:
        step = abs(tag.step or 0) * dimensions.feet_per_unit
        ramp = ramp_over(shape, angle if tag.direction is None else radians(tag.direction - 90), rise, step or None)
    grounds = []
    for own_level in site.levels:
        bottom = site.band.bottom if site.band.bottom > -inf else None
        level, floor = own_level or dimensions.level_at(bottom or 0.0), dimensions.storey_floor(own_level, bottom)
        grounds.append(
            Ground(
                site.id,
                "ground",
                shape,
                TOTAL,
                floor,
                floor,
                level,
                site.name,
                floor=floor,
                guessed=tag.guessed,
                slab=tag.deck,
                height=floor + start,
                ramp=ramp,
            )
        )
    return tuple(grounds)
