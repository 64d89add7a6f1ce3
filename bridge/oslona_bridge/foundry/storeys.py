"""The storeys of a scene: Foundry 14's Levels, those of the Levels module, or those that its walls' heights show."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import dist, inf, isfinite

from oslona_bridge.foundry.board import Board, Collection, StoreyName
from oslona_bridge.foundry.floors import module_of_floor
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.tokens import Token

HEADROOM = 6.0
"""A storey that nobody has named is at least this many feet high. Anything lower is a step, a sill or a lintel."""
LEAST_WALLING = 30.0
"""It takes this many feet of walls that begin at one height to make a storey there."""
OVERLAP = 1.0
"""What reaches no more than this many feet into a storey from another one is not on it."""


class NamedStorey(StoreyName):
    name: str = ""
    """It is empty unless the map's maker has named the storey."""
    top: float | None = None
    """The elevation at which it ends, in the scene's units. The highest storey has no end."""


def storeys_of(board: Board) -> list[NamedStorey]:
    """Returns at least one storey, the lowest first."""
    if levels := board.dimensions.document.levels:
        *lower, highest = sorted(
            (
                NamedStorey(level=it.id, elevation=it.elevation.bottom or 0, name=it.name, top=it.elevation.top)
                for it in levels
            ),
            key=lambda it: it.elevation,
        )
        return [*lower, highest.model_copy(update={"top": None})]
    names = _floors_by_elevation(board)
    floors = sorted(names)
    tops = [*floors[1:], None]
    return [NamedStorey(elevation=floor, name=names[floor], top=top) for floor, top in zip(floors, tops, strict=True)]


def ground_of(board: Board) -> float:
    """Returns the elevation at which the scene's background lies, in its own units."""
    return board.dimensions.document.flags.levels.ground or 0


def storey_at(storeys: Sequence[NamedStorey], level: str | None, elevation: float) -> NamedStorey:
    """Returns the storey of a Level, or else the highest that is not above the elevation. A pit is on the lowest."""
    own_level = [it for it in storeys if it.level and it.level == level]
    not_above = [it for it in storeys if it.elevation <= elevation]
    return (own_level or not_above or storeys[:1])[-1]


def storey_named(storeys: Sequence[NamedStorey], name: StoreyName) -> NamedStorey:
    """Returns a storey by its name. An elevation at which the scene has none is taken for the floor of one."""
    holding = storey_at(storeys, name.level, name.elevation)
    return holding if holding.level else holding.model_copy(update={"elevation": name.elevation})


def storey_of_token(board: Board, storeys: Sequence[NamedStorey], token: Token) -> NamedStorey:
    return storey_at(storeys, token.level.id if token.level else None, board.tokens[token.id].elevation)


def storeys_holding(
    board: Board, storeys: Sequence[NamedStorey], collection: Collection, key: str
) -> list[NamedStorey]:
    """Returns the storeys on which a document stands. A wall with neither a Level nor heights is on all of them."""
    scene = board.scene
    if collection == "tokens":
        return [storey_of_token(board, storeys, scene.tokens[key])] if key in scene.tokens else []
    own = key if collection == "walls" else f"{collection}.{key}"
    parts = scene.walls.get(own) or scene.solids.get(own, ())
    return [storey for storey in storeys if stands_on(board, storeys, storey, parts)]


def stands_on(board: Board, storeys: Sequence[NamedStorey], storey: NamedStorey, parts: Iterable[Wall | Solid]) -> bool:
    """Returns whether any of these walls or solids is on one of the scene's storeys."""
    dimensions = board.dimensions
    floor = -inf if storey.is_same_storey(storeys[0]) else storey.elevation * dimensions.feet_per_unit
    ceiling = dimensions.height(storey.top, inf)

    def is_here(part: Wall | Solid) -> bool:
        if part.level:
            return part.level.id == storey.level
        # A tree's crown belongs to the storey that it grows from.
        bottom = part.bottom if part.floor is None else min(part.bottom, part.floor)
        is_above_floor = bottom >= floor or part.top > floor + OVERLAP
        is_below_ceiling = bottom < ceiling and (part.top <= ceiling or bottom < ceiling - OVERLAP)
        return is_above_floor and is_below_ceiling

    return any(map(is_here, parts))


def _floors_by_elevation(board: Board) -> dict[float, str]:
    """Returns the name of each storey of a scene without Levels, by the elevation of its floor."""
    ground, feet_per_unit = ground_of(board), board.dimensions.feet_per_unit
    names: dict[float, str] = {}
    listed = board.dimensions.document.flags.levels.storeys
    for storey in listed:
        names.setdefault(storey.bottom, storey.name)

    def is_listed(elevation: float) -> bool:
        return any(it.bottom <= elevation < it.top for it in listed)

    # The Levels module need not list the ground.
    for elevation in (ground, *(it.elevation for it in board.backdrops)):
        if not is_listed(elevation):
            names.setdefault(elevation, "")
    roofs = {key for key, tile in board.tiles.items() if not module_of_floor(tile, board.dimensions)}
    for feet in (*_walled_floors(board), *sorted({it.top for it in board.scene.floors if it.id not in roofs})):
        elevation = round(feet / feet_per_unit, 6)
        if not is_listed(elevation) and all(abs(elevation - it) * feet_per_unit >= HEADROOM for it in names):
            names[elevation] = ""
    return names


def _walled_floors(board: Board) -> list[float]:
    """Returns the heights in feet at which enough tall walls begin, the most walled first."""
    ground = ground_of(board) * board.dimensions.feet_per_unit
    lengths: defaultdict[float, float] = defaultdict(float)
    for wall in board.scene.all_walls():
        # A cliff that begins below the ground and rises out of it makes no cellar.
        is_sunk = wall.bottom < ground < wall.top - OVERLAP
        if isfinite(wall.bottom) and wall.top - wall.bottom >= HEADROOM and not is_sunk:
            lengths[wall.bottom] += dist(*wall.ends)
    return sorted((it for it in lengths if lengths[it] >= LEAST_WALLING), key=lambda it: -lengths[it])
