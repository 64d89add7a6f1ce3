"""Holds all that the rules know of a map, and keeps its indexes, floors and gates in step as it changes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from oslona_rules.degree import THREE_QUARTERS
from oslona_rules.geometry.grid import Grid
from oslona_rules.geometry.plane import Point
from oslona_rules.scene.copies import amended, merged
from oslona_rules.scene.index import SolidIndex, WallIndex
from oslona_rules.scene.obstacles import Solid, Wall
from oslona_rules.scene.slips import HEIGHT_SLIP, TERRAIN_SLIP, floor_borders_of, sealed, side_by_side
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.zones import Zone

Obstacle = Wall | Token | Solid
WallsById = Mapping[str, tuple[Wall, ...]]
"""A wall that stands on several levels is there once for each."""

Member = TypeVar("Member")

CELL = 2
"""The side of a cell of the indexes, in spaces."""


@dataclass(frozen=True, slots=True)
class Scene:
    """It is never changed in place, so whoever holds one holds the map as it was."""

    grid: Grid
    wall_index: WallIndex
    solid_index: SolidIndex
    """It holds every solid but the floors."""
    tokens: Mapping[str, Token] = field(default_factory=dict)
    walls: WallsById = field(default_factory=dict)
    solids: Mapping[str, tuple[Solid, ...]] = field(default_factory=dict)
    floors: tuple[Solid, ...] = ()
    """The solids that are floors, with their cracks sealed."""
    gates: WallsById = field(default_factory=dict)
    """The see-through doors as they were given. In `walls` each is what its flanks make it."""
    zones: Mapping[str, tuple[Zone, ...]] = field(default_factory=dict)

    @staticmethod
    def empty(grid: Grid, feet_per_unit: float) -> "Scene":
        """The unit is the one that the map's maker entered heights in."""
        size = CELL * grid.space
        return Scene(grid, WallIndex(size, height_slip=max(HEIGHT_SLIP, feet_per_unit)), SolidIndex(size))

    def changed(
        self,
        *,
        tokens: Mapping[str, Token | None] | None = None,
        walls: WallsById | None = None,
        solids: Mapping[str, tuple[Solid, ...]] | None = None,
    ) -> "Scene":
        """Each entry replaces what had its key. None or an empty tuple removes it."""
        scene = replace(self, tokens=merged(self.tokens, tokens)) if tokens else self
        reseal = False
        if solids:
            removed, added = _replaced(self.solids, solids), _flat(solids.values())
            index = self.solid_index.changed(_but_floors(removed), _but_floors(added))
            scene = replace(scene, solids=merged(self.solids, solids), solid_index=index)
            reseal = any(solid.kind == "floor" for solid in (*removed, *added))
        if walls:
            old_walls, new_walls = _replaced(self.walls, walls), _flat(walls.values())
            scene = scene._with_walls(walls)._with_gates(walls, [*old_walls, *new_walls])
            reseal = reseal or (bool(self.floors) and floor_borders_of(old_walls) != floor_borders_of(new_walls))
        if reseal:
            borders = floor_borders_of(scene.all_walls())
            scene = replace(scene, floors=tuple(sealed(it, borders) for it in scene.all_solids() if it.kind == "floor"))
        return scene

    def all_walls(self) -> list[Wall]:
        return _flat(self.walls.values())

    def all_solids(self) -> list[Solid]:
        return _flat(self.solids.values())

    def _with_walls(self, walls: WallsById) -> "Scene":
        index = self.wall_index.changed(_replaced(self.walls, walls), _flat(walls.values()))
        return replace(self, walls=amended(self.walls, walls), wall_index=index)

    def _with_gates(self, changes: WallsById, touched: list[Wall]) -> "Scene":
        """Work every gate out again, if any wall that has come or gone is a gate or may flank one."""
        if not self.gates and not any(wall.gate for wall in touched):
            return self
        changed_gates = {
            key: tuple(wall for wall in group if wall.gate)
            for key, group in changes.items()
            if key in self.gates or any(wall.gate for wall in group)
        }
        gates = merged(self.gates, changed_gates)
        given = _flat(gates.values())
        if not changed_gates and not any(
            wall.distance_to(*end) < TERRAIN_SLIP for gate in given for end in gate.ends for wall in touched
        ):
            return self
        flanked = {key: tuple(as_flanked(it, given, self.wall_index) for it in group) for key, group in gates.items()}
        return replace(self._with_walls(flanked), gates=gates)


def _flat(groups: Iterable[tuple[Member, ...]]) -> list[Member]:
    return [member for group in groups for member in group]


def _replaced(old: Mapping[str, tuple[Member, ...]], changes: Mapping[str, tuple[Member, ...]]) -> list[Member]:
    return _flat(old.get(key, ()) for key in changes)


def _but_floors(solids: list[Solid]) -> list[Solid]:
    return [solid for solid in solids if solid.kind != "floor"]


# A gate is a shut door that can be seen through. What one gives depends on what it is set in.

MOST_LEAVES = 8
"""A gateway may be drawn as several doors in a row."""


def as_flanked(gate: Wall, gates: Sequence[Wall], index: WallIndex) -> Wall:
    """Return the gate as a portcullis between solid walls, or as a piece of the fence that it is in.

    It is no more than the lesser of its two flanks. If it is open, or an end of it meets nothing that gives cover, it
    is returned as it is.
    """
    if gate.open:
        return gate
    one, other = (_flank(gate, end, gates, index) for end in gate.ends)
    if one is None or other is None:
        return gate
    lesser = min(one, other, key=_strength)
    return replace(
        gate,
        kind="portcullis" if lesser.is_opaque else lesser.kind,
        highest_degree=min(lesser.highest_degree, THREE_QUARTERS),
        limited=lesser.limited,
        top=min(gate.top, lesser.top),
    )


def _flank(gate: Wall, end: Point, gates: Sequence[Wall], index: WallIndex) -> Wall | None:
    """Return the strongest wall at this end of the gateway, passing over the gateway's other leaves."""
    passed = {gate.id}
    for _ in range(MOST_LEAVES):
        walls = [
            it for it in index.along(*end, *end, TERRAIN_SLIP) if not (it.gate or it.patch) and _ends_at(gate, end, it)
        ]
        if walls:
            return max(walls, key=_strength)
        leaves = [it for it in gates if it.id not in passed and _ends_at(gate, end, it)]
        if not leaves:
            break
        leaf = min(leaves, key=lambda it: it.id)
        passed.add(leaf.id)
        end = leaf.end_farthest_from(*end)
    return None


def _ends_at(gate: Wall, end: Point, wall: Wall) -> bool:
    return wall.distance_to(*end) < TERRAIN_SLIP and side_by_side(gate, wall)


def _strength(wall: Wall) -> tuple[int, bool, float, str]:
    return wall.highest_degree, not wall.limited, wall.top, wall.id
