"""What counts as a floor between storeys: tiles, and the surfaces of regions."""

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import RegionDocument, TileDocument
from oslona_bridge.foundry.flags import declared_degree
from oslona_bridge.foundry.shapes import area_of, box_of_tile, opaque_part
from oslona_rules.degree import THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.shapes import Shape, combine
from oslona_rules.scene.obstacles import Solid


def elevation_of_tile(tile: TileDocument) -> float | None:
    """Before Foundry 12 a tile has no elevation of its own, and the Levels module gives it one."""
    levels = tile.flags.levels
    return levels.range_bottom if tile.elevation is None and levels else tile.elevation


def floors_of_tile(tile: TileDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    """Returns the floor that a tile is. A tile that the GM has tagged is what its tag says."""
    levels, is_v14 = tile.flags.levels, dimensions.document.levels is not None
    is_floor = levels and (levels.block_sight_movement if is_v14 else tile.overhead and not levels.no_collision)
    if tile.hidden or not is_floor or declared_degree(tile.flags.oslona) is not None:
        return ()
    heights = [elevation_of_tile(tile)]
    if tile.mask:
        return _floors(tile.id, "", opaque_part(tile, tile.mask, dimensions), TOTAL, heights, dimensions)
    # The picture is not known, and may have holes that the rectangle does not show.
    return _floors(tile.id, "", box_of_tile(tile, dimensions), THREE_QUARTERS, heights, dimensions)


def surface_heights(region: RegionDocument) -> list[float | None]:
    """Returns the heights at which the region's Define Surface behaviours lie. A tag on such a region is theirs."""
    band, heights = region.elevation, []
    for behavior in region.behaviors:
        surface = behavior.system
        if behavior.type == "defineSurface" and not behavior.disabled and (surface.sight or surface.move):
            heights += {"top": [band.top], "both": [band.bottom, band.top]}.get(surface.placement, [band.bottom])
    return heights


def floors_of_region(region: RegionDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    heights, declared = surface_heights(region), declared_degree(region.flags.oslona)
    if region.hidden or not heights:
        return ()
    shape = combine((area_of(part, dimensions), part.hole) for part in region.shapes)
    return _floors(region.id, region.name, shape, TOTAL if declared is None else declared, heights, dimensions)


def _floors(
    key: str, name: str, shape: Shape, highest_degree: Degree, heights: list[float | None], dimensions: Dimensions
) -> tuple[Solid, ...]:
    feet = {
        height * dimensions.feet_per_unit
        for height in heights
        if height is not None and highest_degree and not shape.is_empty
    }
    return tuple(Solid(key, "floor", shape, highest_degree, at, at, name=name) for at in sorted(feet))
