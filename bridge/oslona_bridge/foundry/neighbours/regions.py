"""What Terrain Mapper and Alternative Token Cover make of a region: ground, walls, and cover that is simply set."""

from collections.abc import Iterator
from math import inf

from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import NORMAL, Band, RegionDocument, RegionShape, WallDocument, check_count
from oslona_bridge.foundry.flags import Declared, Flags, declared_degree
from oslona_bridge.foundry.neighbours.fields import (
    TERRAIN_MAPPER,
    TOKEN_COVER,
    Blocked,
    BlockingWallsBehavior,
    CoverId,
    SetCover,
    SetCoverBehavior,
    TerrainMapper,
)
from oslona_bridge.foundry.shapes import shape_of_region
from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import edges
from oslona_rules.geometry.shapes import Shape, pieces_of, rings_of
from oslona_rules.scene.zones import Zone

_SET_DEGREES: dict[CoverId | None, Degree] = {
    None: NONE,
    "Cover_half": HALF,
    "Cover_half-token": HALF,
    "Cover_three-quarters": THREE_QUARTERS,
    "Cover_full": TOTAL,
}


def modules_of_region(region: RegionDocument) -> set[str]:
    """Returns the modules whose data makes a difference to a region."""
    uses = {TERRAIN_MAPPER: _plateau_of(region) or _blocked_by(region), TOKEN_COVER: _set_covers_of(region)}
    return {module for module, is_used in uses.items() if is_used}


def _is_left_to_others(region: RegionDocument) -> bool:
    own = region.flags.oslona
    return not region.hidden and own.ground is None and declared_degree(own) is None


def shapes_of_piece(piece: Shape, dimensions: Dimensions) -> tuple[RegionShape, ...]:
    """Returns the border and the holes of one piece of ground as the shapes of a region."""
    return tuple(
        RegionShape.model_construct(
            type="polygon", hole=number > 0, points=tuple(it / dimensions.feet_per_pixel for at in ring for it in at)
        )
        for number, ring in enumerate(rings_of(piece))
    )


def above_the_floor(elevation: float, dimensions: Dimensions) -> float:
    """Returns an elevation as the `ground` of a region that has no elevation of its own."""
    return elevation - dimensions.storey_floor(None, None) / dimensions.feet_per_unit


# Terrain Mapper's plateaus and ramps


def _plateau_of(region: RegionDocument) -> TerrainMapper | None:
    mapped = region.flags.terrain_mapper
    return mapped if mapped and mapped.algorithm != "none" and _is_left_to_others(region) else None


def regions_as_ours(region: RegionDocument, dimensions: Dimensions) -> list[RegionDocument]:
    """Returns the region as it would be, had the GM drawn its ground in Oslona. A split ramp is several, of one id."""
    mapped = _plateau_of(region)
    if mapped is None:
        return [region]
    bottom, scene = region.elevation.bottom, dimensions.document.flags.terrain_mapper
    background = (scene and scene.background) or 0
    foot, top = (above_the_floor(it, dimensions) for it in (mapped.foot, mapped.top))
    if mapped.algorithm == "ramp":
        direction, step = (mapped.direction + 180) % 360, mapped.step or None
        tag = Declared.model_construct(ground=foot, ground_to=top, direction=direction, step=step)
    elif bottom is not None and background < bottom < mapped.top and above_the_floor(bottom, dimensions) > 0:
        # It begins in the air, as a bridge does, or on another plateau.
        tag = Declared(preset="rock", bottom=bottom, top=mapped.top)
    else:
        tag = Declared.model_construct(ground=top)
    ours = region.model_copy(update={"flags": Flags(oslona=tag), "elevation": Band(), "levels": (), "behaviors": ()})
    if mapped.algorithm == "ramp" and mapped.is_split:
        pieces = pieces_of(shape_of_region(region, dimensions))
        return [ours.model_copy(update={"shapes": shapes_of_piece(it, dimensions)}) for it in pieces]
    return [ours]


# Terrain Mapper's blocking walls


def _blocked_by(region: RegionDocument) -> Blocked | None:
    """The edge of a plateau is ground, which blocks only what lies below it."""
    if not _is_left_to_others(region) or _plateau_of(region):
        return None
    behaviors = [it for it in region.behaviors if isinstance(it, BlockingWallsBehavior)]
    every = [it.system.types for it in behaviors if it.system and not it.disabled]
    if not behaviors and region.flags.terrain_mapper:
        old = region.flags.terrain_mapper.restrictions
        every = [Blocked(sight=20 if "sight" in old else 0, move=20 if "move" in old else 0, cover="cover" in old)]
    blocked = Blocked(
        sight=max((it.sight for it in every), default=0),
        move=max((it.move for it in every), default=0),
        cover=any(it.cover for it in every),
    )
    return blocked if blocked != Blocked() else None


def blocking_walls_of(region: RegionDocument, dimensions: Dimensions) -> Iterator[WallDocument]:
    """Yields a wall for each side of a region whose outline blocks. All have the region's id."""
    if not (blocked := _blocked_by(region)):
        return
    # Its "physical cover" is a wall to arrows, whatever it is to eyes and feet.
    sight, move = (blocked.sight or NORMAL, NORMAL) if blocked.cover else (blocked.sight, blocked.move)
    flags = Flags(oslona=Declared(bottom=region.elevation.bottom, top=region.elevation.top))
    sides = [side for ring in rings_of(shape_of_region(region, dimensions)) for side in edges(tuple(ring))]
    check_count("walls", len(sides))
    scale = 1 / dimensions.feet_per_pixel
    for (ax, ay), (bx, by) in sides:
        ends = ax * scale, ay * scale, bx * scale, by * scale
        yield WallDocument.model_construct(
            id=region.id, c=ends, sight=sight, move=move, flags=flags, levels=region.levels
        )


# Alternative Token Cover's Set Cover


def _set_covers_of(region: RegionDocument) -> list[SetCover]:
    every = (it.system for it in region.behaviors if isinstance(it, SetCoverBehavior) and not it.disabled)
    return [it for it in every if it and (it.cover or it.exclusive) and _is_left_to_others(region)]


def zones_of(region: RegionDocument, dimensions: Dimensions) -> tuple[Zone, ...]:
    if not (set_covers := _set_covers_of(region)):
        return ()
    shape, band = shape_of_region(region, dimensions), region.elevation
    return tuple(
        Zone(
            shape,
            _SET_DEGREES[it.cover],
            dimensions.height(band.bottom, -inf),
            dimensions.height(band.top, inf),
            level,
            least_distance=dimensions.height(it.distance, 0),
            works_both_ways=it.applies_to_attackers,
            is_exclusive=it.exclusive,
        )
        for it in set_covers
        for level in dimensions.levels_of(region.levels)
    )
