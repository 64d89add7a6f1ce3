"""A count of what a board has taken over from each other module, for the scene check."""

from collections import Counter

from oslona_bridge.basics.errors import Phrase, phrase
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.floors import BACKGROUND, module_of_floor
from oslona_bridge.foundry.neighbours.fields import HEIGHT_TOOLS, LEVELS, TERRAIN_MAPPER
from oslona_bridge.foundry.neighbours.regions import modules_of_region
from oslona_bridge.foundry.neighbours.scene_terrain import MAPPED_BACKGROUND
from oslona_bridge.foundry.neighbours.tags import modules_of_token, taken_tag


def taken_from_modules(board: Board) -> list[Phrase]:
    """Returns a line for each module and kind of thing, such as "Terrain Mapper: 3 regions"."""
    counts: Counter[tuple[str, str]] = Counter()
    counts.update((tag.module, "walls") for it in board.walls.values() if (tag := taken_tag(it)))
    counts.update((module, "tokens") for it in board.tokens.values() for module in modules_of_token(it))
    counts.update((module, "regions") for it in board.regions.values() for module in modules_of_region(it))
    for tile in board.tiles.values():
        if f"tiles.{tile.id}" not in board.scene.solids:
            continue
        if tag := taken_tag(tile):
            counts[tag.module, "tiles"] += 1
        elif module := module_of_floor(tile, board.dimensions):
            counts[module, "floors"] += 1
    counts.update(
        (TERRAIN_MAPPER if key == MAPPED_BACKGROUND else HEIGHT_TOOLS, "terrain") for key in board.scene_terrain
    )
    if BACKGROUND in board.scene.solids:
        counts[LEVELS, "floors"] += 1
    return [
        phrase("in_module", module=module, cause=_counted(things, count))
        for (module, things), count in sorted(counts.items())
    ]


def _counted(things: str, count: int) -> Phrase:
    return {
        "walls": phrase("taken_walls", count=count),
        "tokens": phrase("taken_tokens", count=count),
        "regions": phrase("taken_regions", count=count),
        "tiles": phrase("taken_tiles", count=count),
        "floors": phrase("taken_floors", count=count),
        "terrain": phrase("taken_terrain", count=count),
    }[things]
