"""The outlines of regions."""

from math import cos, radians, sin

from oslona_bridge.basics.limits import MAX_TOKEN_SPACES
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import RegionShape
from oslona_bridge.foundry.footprints import space_of
from oslona_rules.geometry.plane import Ring, box, oval, placed
from oslona_rules.geometry.shapes import Shape, combine, polygon

SIDES = 48


def area_of(shape: RegionShape, dimensions: Dimensions) -> Shape:
    """Returns the ground that a shape covers, in feet. A shape of an unknown type covers none."""
    if shape.type == "emanation" and shape.base:
        return area_of(shape.base, dimensions).buffer(shape.radius * dimensions.feet_per_pixel)
    if shape.type == "token":
        width, height = (min(MAX_TOKEN_SPACES, side) if side >= 0.01 else 1.0 for side in (shape.width, shape.height))
        footprint, (dx, dy) = space_of(dimensions.grid, float(width), float(height), None)
        return polygon(
            placed(
                footprint.outline, shape.x * dimensions.feet_per_pixel + dx, shape.y * dimensions.feet_per_pixel + dy
            )
        )
    if shape.type == "grid":
        cells = (
            placed(dimensions.grid.cell(), *dimensions.grid.centre(round(at.i), round(at.j))) for at in shape.offsets
        )
        return combine((polygon(cell), False) for cell in cells)
    if shape.type == "ring":
        radii = (shape.radius + shape.outer_width, False), (shape.radius - shape.inner_width, True)
        return combine((_placed(oval(r, r, SIDES), shape, dimensions), hole) for r, hole in radii if r > 0)
    if shape.type == "polygon":
        return polygon(tuple(map(dimensions.to_feet, shape.points[::2], shape.points[1::2])))
    if shape.type == "rectangle" and shape.anchor_x is None:
        return turned_box(shape.x, shape.y, shape.width, shape.height, shape.rotation, dimensions)
    return _placed(_about_its_origin(shape), shape, dimensions)


def turned_box(left: float, top: float, width: float, height: float, rotation: float, dimensions: Dimensions) -> Shape:
    """Before version 14 a rectangle was placed by its top-left corner and turned about its centre."""
    return anchored_box(left + width / 2, top + height / 2, width, height, rotation, (0.5, 0.5), dimensions)


def anchored_box(
    x: float,
    y: float,
    width: float,
    height: float,
    rotation: float,
    anchor: tuple[float, float],
    dimensions: Dimensions,
) -> Shape:
    ring = placed(_box(width, height, *anchor), x, y, radians(rotation))
    return polygon(tuple(dimensions.to_feet(*corner) for corner in ring))


def _box(width: float, height: float, anchor_x: float, anchor_y: float) -> Ring:
    return box(-anchor_x * width, -anchor_y * height, (1 - anchor_x) * width, (1 - anchor_y) * height)


def _about_its_origin(shape: RegionShape) -> Ring:
    match shape.type:
        case "rectangle":
            return _box(shape.width, shape.height, shape.anchor_x or 0, shape.anchor_y or 0)
        case "line":
            return _box(shape.length, shape.width, 0, 0.5)
        case "circle":
            return oval(shape.radius, shape.radius, SIDES)
        case "ellipse":
            return oval(shape.radius_x, shape.radius_y, SIDES)
        case "cone":
            angles = (radians(shape.angle) * (step / 16 - 0.5) for step in range(17))
            return ((0, 0), *((shape.radius * cos(angle), shape.radius * sin(angle)) for angle in angles))
    return ()


def _placed(ring: Ring, shape: RegionShape, dimensions: Dimensions) -> Shape:
    return polygon(tuple(dimensions.to_feet(*at) for at in placed(ring, shape.x, shape.y, radians(shape.rotation))))
