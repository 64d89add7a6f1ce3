"""What counts as a floor between storeys: tiles, roofs, the surfaces of regions, and the background."""

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import Behavior, RegionDocument, TileDocument
from oslona_bridge.foundry.flags import declared_degree
from oslona_bridge.foundry.neighbours.fields import LEVELS, TERRAIN_MAPPER
from oslona_bridge.foundry.shapes import box_of_tile, opaque_part, shape_of_region, whole_canvas
from oslona_rules.degree import THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.shapes import Shape
from oslona_rules.scene.obstacles import Solid

BACKGROUND = "background"
"""The id and the key of the floor that a scene's background is."""
FOREGROUND = 4
"""Unless a scene says otherwise, its roofs are this many spaces up."""


def elevation_of_tile(tile: TileDocument) -> float | None:
    """Before Foundry 12 a tile has no elevation of its own, and the Levels module gives it one."""
    levels = tile.flags.levels
    return levels.range_bottom if tile.elevation is None and levels else tile.elevation


def module_of_floor(tile: TileDocument, dimensions: Dimensions) -> str | None:
    """Returns the module for which a tile is a floor, if there is one."""
    scene, own = dimensions.document, tile.flags.levels
    if tile.flags.terrain_mapper and tile.flags.terrain_mapper.is_floor:
        return TERRAIN_MAPPER
    if own and own.block_sight_movement:
        return LEVELS
    if scene.levels is not None or not tile.overhead or (own and own.no_collision):
        return None
    # The module stamps its flags on ordinary scenes and their tiles too, but it stamps no storeys and no range.
    has_range = own is not None and (own.range_bottom, own.range_top) != (None, None)
    elevation, ground = elevation_of_tile(tile), scene.flags.levels.ground or 0
    if not scene.flags.levels.storeys:
        return LEVELS if has_range else None
    # What lies on the background is part of it, so a pit cuts that too.
    return LEVELS if elevation is not None and elevation != ground and (has_range or elevation > ground) else None


def _elevation_as_roof(tile: TileDocument, dimensions: Dimensions) -> float | None:
    """Returns the elevation of a tile that Foundry takes for a roof, and None for any other."""
    scene, elevation = dimensions.document, elevation_of_tile(tile)
    if not ((tile.roof and tile.overhead) or (tile.restrictions.light and tile.restrictions.weather)):
        return None
    if elevation is None:
        return scene.foreground_elevation or FOREGROUND * scene.grid.distance
    # Every tile starts at elevation 0, where it would be a lid on the ground.
    return elevation or None


def floors_of_tile(tile: TileDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    """Returns the floor that a tile is. A tile that the GM has tagged is what its tag says."""
    is_floor = module_of_floor(tile, dimensions)
    heights = [elevation_of_tile(tile) if is_floor else _elevation_as_roof(tile, dimensions)]
    if tile.hidden or heights == [None] or declared_degree(tile.flags.oslona) is not None:
        return ()
    if tile.mask:
        return _floors(tile.id, "", opaque_part(tile, tile.mask, dimensions), TOTAL, heights, dimensions)
    # The picture is not known, and may have holes that the rectangle does not show.
    return _floors(tile.id, "", box_of_tile(tile, dimensions), THREE_QUARTERS, heights, dimensions)


def background_floor(dimensions: Dimensions) -> tuple[Solid, ...]:
    """Returns the background of a scene of the Levels module as a floor, if a storey lies wholly below it."""
    scene = dimensions.document
    ground = scene.flags.levels.ground or 0
    if scene.levels is not None or not any(it.top <= ground for it in scene.flags.levels.storeys):
        return ()
    return _floors(BACKGROUND, "", whole_canvas(dimensions), TOTAL, [ground], dimensions)


def surface_heights(region: RegionDocument) -> list[float | None]:
    """Returns the heights at which the region's Define Surface behaviours lie. A tag on such a region is theirs."""
    band, heights = region.elevation, []
    for behavior in region.behaviors:
        if not isinstance(behavior, Behavior) or behavior.type != "defineSurface" or behavior.disabled:
            continue
        if (surface := behavior.system).sight or surface.move:
            heights += {"top": [band.top], "both": [band.bottom, band.top]}.get(surface.placement, [band.bottom])
    return heights


def floors_of_region(region: RegionDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    heights, declared = surface_heights(region), declared_degree(region.flags.oslona)
    if region.hidden or not heights:
        return ()
    shape = shape_of_region(region, dimensions)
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
