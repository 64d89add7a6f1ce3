"""Tiles and regions as the rules see them: declared obstacles, and floors."""

from math import inf

from oslona_bridge.foundry.declared import declared_degree, preset_height, top_above_floor
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import RegionDocument, TileDocument
from oslona_bridge.foundry.shapes import anchored_box, area_of, turned_box
from oslona_bridge.foundry.tile_masks import opaque_part
from oslona_rules.degree import THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.shapes import Shape, combine, each_less_later_holes, pieces_of
from oslona_rules.scene.obstacles import Footing, Solid, footing_by_kind


def solids_of_tile(tile: TileDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    levels, is_v14 = tile.flags.levels, dimensions.document.levels is not None
    elevation = levels.range_bottom if tile.elevation is None and levels else tile.elevation
    is_floor = levels and (levels.block_sight_movement if is_v14 else tile.overhead and not levels.no_collision)
    highest_degree = declared_degree(tile.flags.oslona)
    if tile.hidden or not (highest_degree or (is_floor and highest_degree is None)):
        return ()
    if is_v14:
        anchor = tile.texture.anchor_x, tile.texture.anchor_y
        shape = anchored_box(tile.x, tile.y, tile.width, tile.height, tile.rotation, anchor, dimensions)
    else:
        shape = turned_box(tile.x, tile.y, abs(tile.width), abs(tile.height), tile.rotation, dimensions)
    if highest_degree:
        return _declared(
            tile, [shape], highest_degree, elevation or None, levels.range_top if levels else None, dimensions
        )
    if tile.mask:
        return _floors(tile, opaque_part(tile, tile.mask, dimensions), TOTAL, [elevation], dimensions)
    # The picture is not known, and may have holes that the rectangle does not show.
    return _floors(tile, shape, THREE_QUARTERS, [elevation], dimensions)


def solids_of_region(region: RegionDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    band, heights = region.elevation, []
    for behavior in region.behaviors:
        surface = behavior.system
        if behavior.type == "defineSurface" and not behavior.disabled and (surface.sight or surface.move):
            heights += {"top": [band.top], "both": [band.bottom, band.top]}.get(surface.placement, [band.bottom])
    highest_degree = declared_degree(region.flags.oslona)
    if region.hidden or not (highest_degree or heights):
        return ()
    parts = [(area_of(part, dimensions), part.hole) for part in region.shapes]
    if heights or not highest_degree:
        degree = TOTAL if highest_degree is None else highest_degree
        return _floors(region, combine(parts), degree, heights, dimensions)
    # Shapes that touch make one area to be inside of, but two crates that touch are still two crates.
    is_area = footing_by_kind(region.flags.oslona.preset or "object") is Footing.INSIDE
    shapes = [combine(parts)] if is_area else each_less_later_holes(parts)
    return _declared(region, shapes, highest_degree, band.bottom, band.top, dimensions)


def _floors(
    document: TileDocument | RegionDocument,
    shape: Shape,
    highest_degree: Degree,
    heights: list[float | None],
    dimensions: Dimensions,
) -> tuple[Solid, ...]:
    feet = {
        height * dimensions.feet_per_unit
        for height in heights
        if height is not None and highest_degree and not shape.is_empty
    }
    return tuple(
        Solid(document.id, "floor", shape, highest_degree, at, at, name=_name(document)) for at in sorted(feet)
    )


def _declared(
    document: TileDocument | RegionDocument,
    shapes: list[Shape],
    highest_degree: Degree,
    own_bottom: float | None,
    own_top: float | None,
    dimensions: Dimensions,
) -> tuple[Solid, ...]:
    flags = document.flags.oslona
    bottom = dimensions.height(flags.bottom, dimensions.height(own_bottom, -inf))
    top = dimensions.height(flags.top, dimensions.height(own_top, inf))
    height = preset_height(flags) if flags.top is None else None
    return tuple(
        Solid(
            document.id,
            flags.preset or "object",
            piece,
            highest_degree,
            bottom,
            top if height is None else top_above_floor(height, bottom, level),
            level,
            _name(document),
        )
        for level in dimensions.levels_of(document.levels)
        for shape in shapes
        for piece in pieces_of(shape)
    )


def _name(document: TileDocument | RegionDocument) -> str:
    return document.name if isinstance(document, RegionDocument) else ""
