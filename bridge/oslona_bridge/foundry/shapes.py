"""The outlines of regions and tiles, and the part of a tile that its picture fills."""

from math import cos, radians, sin

from oslona_bridge.basics.limits import MAX_TOKEN_SPACES
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import Outline, RegionShape, TileDocument, TileMask
from oslona_bridge.foundry.tokens import space_of
from oslona_rules.geometry.plane import Ring, box, oval, placed
from oslona_rules.geometry.shapes import Shape, combine, pieces_of, polygon, rings_of

CIRCLE_SIDES = 48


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
        return combine((_placed(oval(r, r, CIRCLE_SIDES), shape, dimensions), hole) for r, hole in radii if r > 0)
    if shape.type == "polygon":
        return polygon(tuple(map(dimensions.to_feet, shape.points[::2], shape.points[1::2])))
    if shape.type == "rectangle" and shape.anchor_x is None:
        return turned_box(shape.x, shape.y, shape.width, shape.height, shape.rotation, dimensions)
    return _placed(_about_its_origin(shape), shape, dimensions)


def shape_of_region(region: Outline, dimensions: Dimensions) -> Shape:
    """Returns the ground that a region's shapes cover together, without its holes."""
    return combine((area_of(part, dimensions), part.hole) for part in region.shapes)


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
            return oval(shape.radius, shape.radius, CIRCLE_SIDES)
        case "ellipse":
            return oval(shape.radius_x, shape.radius_y, CIRCLE_SIDES)
        case "cone":
            angles = (radians(shape.angle) * (step / 16 - 0.5) for step in range(17))
            return ((0, 0), *((shape.radius * cos(angle), shape.radius * sin(angle)) for angle in angles))
    return ()


def _placed(ring: Ring, shape: RegionShape, dimensions: Dimensions) -> Shape:
    return polygon(tuple(dimensions.to_feet(*at) for at in placed(ring, shape.x, shape.y, radians(shape.rotation))))


STAIR_STEP = 0.75
"""A border may stray this many cells from the mask's, so that a slanted edge is one line and not a staircase."""
MOST_STRAY_FEET = 1


def box_of_tile(tile: TileDocument, dimensions: Dimensions) -> Shape:
    """From Foundry 14 on, a tile's position is that of its anchor."""
    if dimensions.document.levels is None:
        return turned_box(tile.x, tile.y, abs(tile.width), abs(tile.height), tile.rotation, dimensions)
    anchor = tile.texture.anchor_x, tile.texture.anchor_y
    return anchored_box(tile.x, tile.y, tile.width, tile.height, tile.rotation, anchor, dimensions)


FARTHEST = 1000
"""A scene that has no size is taken to reach this many spaces each way."""


def whole_canvas(dimensions: Dimensions) -> Shape:
    """Returns an area that holds the map and its padding."""
    reach = FARTHEST * dimensions.grid.space
    left, top, right, bottom = dimensions.picture_bounds() or (0, 0, 0, 0)
    margin = max(right - left, bottom - top) or reach
    return polygon(box(left - margin, top - margin, right + margin, bottom + margin))


def opaque_part(tile: TileDocument, mask: TileMask, dimensions: Dimensions) -> Shape:
    """Returns the ground under the mask's opaque cells, in feet."""
    if dimensions.document.levels is None:
        # Before version 14 a tile was placed by its top-left corner and turned about its centre.
        width, height, anchor_x, anchor_y = abs(tile.width), abs(tile.height), 0.5, 0.5
        x, y = tile.x + width / 2, tile.y + height / 2
    else:
        width, height, anchor_x, anchor_y = tile.width, tile.height, tile.texture.anchor_x, tile.texture.anchor_y
        x, y = tile.x, tile.y

    def on_map(ring: list[tuple[float, float]]) -> Shape:
        about_anchor = tuple(
            ((column / mask.columns - anchor_x) * width, (row / len(mask.rows) - anchor_y) * height)
            for column, row in ring
        )
        return polygon(tuple(dimensions.to_feet(*at) for at in placed(about_anchor, x, y, radians(tile.rotation))))

    # The cells are joined while their corners are whole numbers, so that no rounding opens a crack between them.
    cells = combine(
        (polygon(box(start, row, end, row + 1)), False) for row, runs in enumerate(mask.rows) for start, end in runs
    )
    # A piece's first ring is its border, and the others are its holes.
    pieces = (
        combine((on_map(ring), number > 0) for number, ring in enumerate(rings_of(piece))) for piece in pieces_of(cells)
    )
    cell = max(abs(width) / mask.columns, abs(height) / len(mask.rows)) * dimensions.feet_per_pixel
    return combine((piece, False) for piece in pieces).simplify(min(STAIR_STEP * cell, MOST_STRAY_FEET))
