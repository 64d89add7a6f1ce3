"""The part of a tile that its picture fills."""

from math import radians

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import TileDocument, TileMask
from oslona_rules.geometry.plane import box, placed
from oslona_rules.geometry.shapes import Shape, combine, pieces_of, polygon, rings_of

STAIR_STEP = 0.75
"""A border may stray this many cells from the mask's, so that a slanted edge is one line and not a staircase."""
MOST_STRAY_FEET = 1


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
