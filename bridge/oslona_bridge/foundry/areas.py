"""The point of origin and the reach of a placed area: a measured template on dnd5e 5, a region on dnd5e 6."""

from collections.abc import Iterator, Sequence
from math import cos, dist, isclose, radians, sin, sqrt
from typing import NamedTuple

from oslona_bridge.basics.fields import Json, Model, Number, Text
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import Outline, RegionShape
from oslona_bridge.foundry.lenient import OrDefault
from oslona_bridge.foundry.shapes import area_of
from oslona_rules.geometry.plane import Bounds, Point, nearest_on_segment
from oslona_rules.geometry.shapes import rings_of
from oslona_rules.scene.obstacles import TALL
from oslona_rules.scene.question import AreaOrigin
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.standing import on_foot
from oslona_rules.scene.tokens import Token

FROM_THE_CASTER = ("cone", "line", "ray", "radius", "emanation")
CUBES = ("cube", "square")


class Template(Model):
    t: Text = "circle"
    x: Number
    y: Number
    elevation: OrDefault[Number] = 0
    distance: OrDefault[Number] = 0
    direction: OrDefault[Number] = 0


class _Spread(NamedTuple):
    """The point from which one shape of an area spreads, and the distance from there to its far end, in feet."""

    point: Point
    radius: float


class _Candidate(NamedTuple):
    spread: _Spread
    elevation: float
    shape: str
    """Foundry's name for the shape, which stands in for the area's kind if dnd5e gives none."""


def origin_of(
    dimensions: Dimensions,
    scene: Scene,
    templates: Sequence[Json],
    regions: Sequence[Json],
    kind: str,
    from_self: bool,
    caster: Token | None,
    target: Token,
) -> AreaOrigin | None:
    """Returns the point that an area spreads from, or None if it has no shape.

    Of several shapes, the one nearest the target counts. `kind` is dnd5e's name for the area.
    """
    found = [
        *(_of_template(Template.model_validate(source), kind, dimensions, target) for source in templates),
        *(it for source in regions for it in _of_region(Outline.model_validate(source), kind, dimensions, target)),
    ]
    if not found:
        return None
    # The second part of the key settles a tie in the same way, whatever the order of the shapes.
    nearest = min(found, key=lambda it: (dist(it.spread.point, (target.x, target.y)), it))
    (x, y), radius = nearest.spread
    if caster and (from_self or (kind or nearest.shape) in FROM_THE_CASTER):
        if kind in CUBES:
            x, y, radius = caster.x, caster.y, radius + dist((x, y), (caster.x, caster.y))
        return origin_at_caster(scene, caster, x, y, radius or None)
    elevation = nearest.elevation or _unstated_elevation(caster and on_foot(scene, caster), on_foot(scene, target))
    return AreaOrigin(x, y, elevation, dimensions.level_at(elevation, target.level), radius=radius or None)


def origin_at_caster(scene: Scene, caster: Token, x: float, y: float, radius: float | None) -> AreaOrigin:
    """Returns the origin of an area that starts from its caster, at the height at which the caster really stands.

    Such an area begins at the edge of the caster's space, which may be just inside a cliff or a house beside it.
    """
    solids = (it for it in scene.solid_index.meeting(Bounds(x, y, x, y)) if it.kind in TALL or not it.is_thing)
    if any(it.bottom <= caster.elevation < it.top and it.holds(x, y) for it in solids):
        x, y = caster.x, caster.y
    return AreaOrigin(x, y, caster.elevation, caster.level, from_caster=True, radius=radius, stance=caster.stance)


def _unstated_elevation(caster: Token | None, target: Token) -> float:
    """dnd5e places areas at elevation 0 on every storey, which would put a fight upstairs behind the floor."""
    if caster and caster.typed == target.typed:
        return target.typed
    level = target.level
    if level and not level.bottom <= 0 < level.top and (caster is None or caster.level == level):
        return max(level.bottom, min(target.typed, 0)) if level.top <= 0 else level.bottom
    return 0.0


def _of_template(template: Template, kind: str, dimensions: Dimensions, target: Token) -> _Candidate:
    start = dimensions.to_feet(template.x, template.y)
    end = _ahead(start, template.distance * dimensions.feet_per_unit, template.direction)
    if template.t == "rect":
        # A rectangle's distance is its diagonal.
        spread = _Spread(_between(start, end), dist(start, end) / 2)
    elif template.t == "ray":
        spread = _of_line(start, end, kind, target)
    else:
        spread = _Spread(start, abs(template.distance) * dimensions.feet_per_unit)
    return _Candidate(spread, template.elevation * dimensions.feet_per_unit, template.t)


def _of_region(region: Outline, kind: str, dimensions: Dimensions, target: Token) -> Iterator[_Candidate]:
    bottom, top = region.elevation.bottom, region.elevation.top
    for shape in region.shapes:
        if not shape.hole and (spread := _of_shape(shape, kind, dimensions, target)):
            elevation = dimensions.height(bottom, 0.0)
            if bottom is not None and top is not None and kind != "cylinder":
                # A sphere's region may reach from its lowest point to its highest.
                half = (top - bottom) * dimensions.feet_per_unit / 2
                elevation += half if isclose(half, shape.radius * dimensions.feet_per_pixel, rel_tol=0.01) else 0
            yield _Candidate(spread, elevation, shape.type)


def _of_shape(shape: RegionShape, kind: str, dimensions: Dimensions, target: Token) -> _Spread | None:
    start = dimensions.to_feet(shape.x, shape.y)
    if shape.type == "line":
        return _of_line(start, _ahead(start, shape.length * dimensions.feet_per_pixel, shape.rotation), kind, target)
    if shape.type in ("circle", "ellipse", "cone", "ring"):
        pixels = max(shape.radius + shape.outer_width, shape.radius_x, shape.radius_y)
        return _Spread(start, pixels * dimensions.feet_per_pixel)
    area = area_of(shape, dimensions)
    if area.is_empty:
        return None
    centre = area.centroid.x, area.centroid.y
    return _Spread(centre, max(dist(centre, corner) for ring in rings_of(area) for corner in ring))


def _of_line(start: Point, end: Point, kind: str, target: Token) -> _Spread:
    """A cube may be drawn as a line, and a wall rises from all along its length."""
    length = dist(start, end)
    if kind == "wall":
        return _Spread(nearest_on_segment(target.x, target.y, *start, *end), length)
    return _Spread(_between(start, end), length / sqrt(2)) if kind in CUBES else _Spread(start, length)


def _ahead(start: Point, feet: float, degrees: float) -> Point:
    x, y = start
    return x + feet * cos(radians(degrees)), y + feet * sin(radians(degrees))


def _between(start: Point, end: Point) -> Point:
    (x0, y0), (x1, y1) = start, end
    return (x0 + x1) / 2, (y0 + y1) / 2
