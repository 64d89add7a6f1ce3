"""All that the rules know of a map."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from oslona_rules.geometry.grid import Grid
from oslona_rules.scene.solids import Solid
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.wall_index import WallIndex
from oslona_rules.scene.walls import Wall

Obstacle = Wall | Token | Solid

T = TypeVar("T")

CELL = 2
"""The side of a cell of the wall index, in spaces."""


@dataclass(frozen=True, slots=True)
class Scene:
    """Never changed in place, so whoever holds one holds the map as it was."""

    grid: Grid
    tokens: Mapping[str, Token]
    walls: Mapping[str, tuple[Wall, ...]]
    """By id. A wall that stands on several levels is there once for each."""
    solids: Mapping[str, tuple[Solid, ...]]
    wall_index: WallIndex
    floors: tuple[Solid, ...] = ()
    """The solids that are floors."""

    @staticmethod
    def empty(grid: Grid) -> "Scene":
        return Scene(grid, {}, {}, {}, WallIndex(CELL * grid.space))

    def changed(
        self,
        *,
        tokens: Mapping[str, Token | None] | None = None,
        walls: Mapping[str, tuple[Wall, ...]] | None = None,
        solids: Mapping[str, tuple[Solid, ...]] | None = None,
    ) -> "Scene":
        """Each entry replaces what had its key; None or an empty tuple removes it."""
        index = self.wall_index
        if walls:
            removed = (wall for key in walls for wall in self.walls.get(key, ()))
            index = index.changed(removed, (wall for group in walls.values() for wall in group))
        new_solids = merged(self.solids, solids)
        floors = self.floors
        if solids:
            floors = tuple(solid for group in new_solids.values() for solid in group if solid.kind == "floor")
        return Scene(self.grid, merged(self.tokens, tokens), merged(self.walls, walls), new_solids, index, floors)

    def all_walls(self) -> list[Wall]:
        return [wall for group in self.walls.values() for wall in group]

    def all_solids(self) -> list[Solid]:
        return [solid for group in self.solids.values() for solid in group]


def merged(old: Mapping[str, T], changes: Mapping[str, T | None] | None) -> Mapping[str, T]:
    """A copy with the changes made. An empty value removes its key."""
    if not changes:
        return old
    new = dict(old)
    for key, value in changes.items():
        if value:
            new[key] = value
        else:
            new.pop(key, None)
    return new
