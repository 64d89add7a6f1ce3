"""The regions that slow a walker: Foundry's Modify Movement Cost, and dnd5e's Difficult Terrain."""

from collections.abc import Iterator
from math import inf

from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.documents import Behavior
from oslona_bridge.foundry.shapes import area_of
from oslona_rules.geometry.shapes import combine
from oslona_rules.tactics.walking import DIFFICULT, DifficultTerrain


def difficult_terrain_of(board: Board) -> Iterator[DifficultTerrain]:
    dimensions = board.dimensions
    for region in board.regions.values():
        cost = max(map(_cost_of, region.behaviors), default=1)
        if cost > 1 and not region.hidden:
            shape = combine((area_of(part, dimensions), part.hole) for part in region.shapes)
            bottom, top = dimensions.height(region.elevation.bottom, -inf), dimensions.height(region.elevation.top, inf)
            for level in dimensions.levels_of(region.levels):
                yield DifficultTerrain(shape, bottom, top, level, cost)


def _cost_of(behavior: Behavior) -> float:
    if behavior.disabled:
        return 1
    if behavior.type == "modifyMovementCost":
        return behavior.system.difficulties.walk
    return DIFFICULT if behavior.type == "dnd5e.difficultTerrain" else 1
