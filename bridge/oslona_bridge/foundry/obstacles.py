"""Walls, tiles and regions as the rules see them: what gives cover, and what slows a walker."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from math import hypot, inf, pi

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import (
    LIMITED,
    NORMAL,
    AnyBehavior,
    Behavior,
    RegionDocument,
    TileDocument,
    WallDocument,
)
from oslona_bridge.foundry.flags import declared_degree, preset_height
from oslona_bridge.foundry.floors import elevation_of_tile, floors_of_region, floors_of_tile, surface_heights
from oslona_bridge.foundry.shapes import area_of, box_of_tile, shape_of_region
from oslona_bridge.foundry.tagged import Site, band_of_tile, ground_of, hides_the_small, solids_of, stature_of
from oslona_rules.degree import NONE
from oslona_rules.geometry.plane import EPSILON, HalfPlane
from oslona_rules.geometry.shapes import combine, each_less_later_holes
from oslona_rules.scene.obstacles import HIGHEST_DEGREES, Footing, Solid, Span, Wall, footing_by_kind
from oslona_rules.tactics.walking import DIFFICULT, DifficultTerrain

SECRET = 2
OPEN = 1
_BY_NAME = {str(name): degree for name, degree in DEGREES.items()}


def walls_of(document: WallDocument, dimensions: Dimensions) -> tuple[Wall, ...]:
    """Returns a wall for each level that the document stands on, and none if it has no length."""
    ax, ay, bx, by = (value * dimensions.feet_per_pixel for value in document.c)
    length = hypot(bx - ax, by - ay)
    if length < 10 * EPSILON:
        return ()
    scene, own = dimensions.document.flags, document.flags.oslona
    kind = kind_of(document)
    declared = declared_degree(own)
    chosen = _BY_NAME.get(scene.oslona.kinds.get(apparent_kind(document)) or "") if declared is None else declared
    highest_degree = HIGHEST_DEGREES.get(kind, NONE) if chosen is None else chosen
    is_open = bool(document.door) and document.ds == OPEN

    bottom, top = -inf, inf
    if scene.wall_height.advanced_vision:
        bottom = dimensions.height(document.flags.wall_height.bottom, bottom)
        top = dimensions.height(document.flags.wall_height.top, top)
    band = Span(dimensions.height(own.bottom, bottom), top)
    if top == inf and declared is None and not own.height and (scene.oslona.wall_height or 0) > 0:
        own = own.model_copy(update={"height": scene.oslona.wall_height})
    has_only_top = band.bottom == -inf and top < inf and not (own.height or preset_height(own))

    blocks_from: tuple[HalfPlane, ...] = ()
    if document.dir:
        sign = 1 if document.dir == 1 else -1
        nx, ny = sign * (ay - by) / length, sign * (bx - ax) / length
        blocks_from = (HalfPlane(nx, ny, nx * ax + ny * ay),)
    walls = [
        Wall(
            document.id,
            ax,
            ay,
            bx,
            by,
            kind=own.preset or kind,
            highest_degree=NONE if is_open else highest_degree,
            limited=document.sight == LIMITED and declared is None,
            bottom=bottom,
            top=top,
            level=level,
            blocks_from=blocks_from,
            stops_movement=bool(document.move) and not is_open,
            declared=declared is not None,
            secret=document.door == SECRET,
            open=is_open,
            gate=kind == "see_through" and document.door not in (0, SECRET) and chosen is None,
            # Even heights that the tag gives stand on the ground, if they start at the storey's floor.
            floor=bottom if floor is None and bottom > -inf else floor,
            has_only_top=has_only_top,
            guessed=own.guessed,
            hides_the_small=hides_the_small(own),
        )
        for level in dimensions.levels_of(document.levels)
        for bottom, top, floor in [stature_of(own, band, level, dimensions)]
    ]
    return (*walls, *_between_levels(walls, dimensions)) if len(walls) > 1 else tuple(walls)


def _between_levels(walls: list[Wall], dimensions: Dimensions) -> Iterator[Wall]:
    """Yields a piece for each gap between two neighbouring levels that one wall stands on."""
    for lower, upper in pairwise(sorted(walls, key=lambda wall: wall.storey_span)):
        top, bottom = lower.storey_span.top, upper.storey_span.bottom
        if top < bottom and not any(top <= level.bottom < bottom for level in dimensions.levels.values()):
            yield replace(lower, bottom=top, top=bottom, floor=None)


def kind_of(document: WallDocument) -> str:
    if not document.move:
        return "curtain" if document.sight else "object"
    if document.sight == NORMAL:
        return "door" if document.door else "wall"
    return {0: "see_through", LIMITED: "terrain"}.get(document.sight, "window")


def apparent_kind(document: WallDocument) -> str:
    """A secret door passes for the wall around it, or a roll against it or a lesson beside it would betray it."""
    kind = kind_of(document)
    return "wall" if kind == "door" and document.door == SECRET else kind


def solids_of_tile(tile: TileDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    tag, levels = tile.flags.oslona, tile.flags.levels
    if tile.hidden or not declared_degree(tag):
        return floors_of_tile(tile, dimensions)
    band = band_of_tile(tag, elevation_of_tile(tile) or None, levels.range_top if levels else None, dimensions)
    site = Site(tile.id, "", dimensions.levels_of(tile.levels), band)
    return solids_of(site, tag, [box_of_tile(tile, dimensions)], dimensions)


def solids_of_region(region: RegionDocument, dimensions: Dimensions) -> tuple[Solid, ...]:
    """Returns its floors, or else the things that it is tagged as, and then its ground."""
    tag = region.flags.oslona
    is_thing = bool(declared_degree(tag)) and not surface_heights(region)
    if region.hidden or not (is_thing or tag.ground is not None):
        return floors_of_region(region, dimensions)
    parts = [(area_of(part, dimensions), part.hole) for part in region.shapes]
    band = Span(dimensions.height(region.elevation.bottom, -inf), dimensions.height(region.elevation.top, inf))
    site = Site(region.id, region.name, dimensions.levels_of(region.levels), band)
    # A ramp that is given no direction runs up the screen.
    ground = () if tag.ground is None else ground_of(site, tag, combine(parts), -pi / 2, dimensions)
    if not is_thing:
        return (*floors_of_region(region, dimensions), *ground)
    # Shapes that touch make one area to be inside of, but two crates that touch are still two crates.
    is_area = footing_by_kind(tag.preset or "object") is Footing.INSIDE
    return (*solids_of(site, tag, [combine(parts)] if is_area else each_less_later_holes(parts), dimensions), *ground)


def difficult_terrain_of(regions: Iterable[RegionDocument], dimensions: Dimensions) -> Iterator[DifficultTerrain]:
    """Yields the regions that slow a walker: Foundry's Modify Movement Cost, and dnd5e's Difficult Terrain."""
    for region in regions:
        cost = max(map(_cost_of, region.behaviors), default=1)
        if cost > 1 and not region.hidden:
            shape = shape_of_region(region, dimensions)
            bottom, top = dimensions.height(region.elevation.bottom, -inf), dimensions.height(region.elevation.top, inf)
            for level in dimensions.levels_of(region.levels):
                yield DifficultTerrain(shape, bottom, top, level, cost)


def _cost_of(behavior: AnyBehavior) -> float:
    if behavior.disabled or not isinstance(behavior, Behavior):
        return 1
    if behavior.type == "modifyMovementCost":
        return behavior.system.difficulties.walk
    return DIFFICULT if behavior.type == "dnd5e.difficultTerrain" else 1
