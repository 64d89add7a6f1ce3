"""Holds all that the rules know of a map, and keeps its indexes, floors and gates in step as it changes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import shapely

from oslona_rules.degree import THREE_QUARTERS
from oslona_rules.geometry.grid import Grid
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.scene.copies import amended, merged
from oslona_rules.scene.ground import Ground, Relief
from oslona_rules.scene.index import SolidIndex, WallIndex
from oslona_rules.scene.obstacles import BRANCHES, WOODS, Solid, Wall
from oslona_rules.scene.resting import (
    ALONG,
    check_load,
    roof_of,
    solid_on_ground,
    wall_on_ground,
    wall_under_roofs,
    walled_among,
)
from oslona_rules.scene.slips import HEIGHT_SLIP, TERRAIN_SLIP, floor_borders_of, sealed, side_by_side
from oslona_rules.scene.standing import standing
from oslona_rules.scene.tokens import Token
from oslona_rules.scene.zones import Zone

Obstacle = Wall | Token | Solid
WallsById = Mapping[str, tuple[Wall, ...]]
"""A wall that stands on several levels is there once for each."""
SolidsById = Mapping[str, tuple[Solid, ...]]

Member = TypeVar("Member")

CELL = 2
"""The side of a cell of the indexes, in spaces."""


@dataclass(frozen=True, slots=True)
class Scene:
    """It is never changed in place, so whoever holds one holds the map as it was.

    `walls` and `solids` are as they were given. The indexes and the tokens are as they stand on the ground.
    """

    grid: Grid
    wall_index: WallIndex
    solid_index: SolidIndex
    """It holds the solids that cast shadows, the patches of solid ground among them."""
    slab_index: SolidIndex
    """It holds decks and roofs."""
    wood_index: SolidIndex
    """It holds what counts by depth."""
    relief: Relief
    storey_floors: tuple[float, ...]
    """The elevations of the storeys that the map's maker has named. There is at least one."""
    tokens: Mapping[str, Token] = field(default_factory=dict)
    walls: WallsById = field(default_factory=dict)
    solids: SolidsById = field(default_factory=dict)
    floors: tuple[Solid, ...] = ()
    """The solids that are floors, with their cracks sealed and their pits cut out."""
    gates: WallsById = field(default_factory=dict)
    """The see-through doors as they were given. In `walls` each is what its flanks make it."""
    zones: Mapping[str, tuple[Zone, ...]] = field(default_factory=dict)
    stood_walls: WallsById = field(default_factory=dict)
    stood_solids: SolidsById = field(default_factory=dict)
    """These two hold only what stands otherwise than it was given."""
    has_buildings: bool = False
    """It has had one. Without any, a change to a wall need not look for the building that it is in."""
    footings: dict[Hashable, dict[Point, tuple[float, bool]]] = field(default_factory=dict, compare=False)
    """Surveys note here how each build of body stands in each place, which holds for as long as only tokens change."""

    @staticmethod
    def empty(grid: Grid, feet_per_unit: float, storey_floors: tuple[float, ...]) -> "Scene":
        """The unit is the one that the map's maker entered heights in."""
        size = CELL * grid.space
        walls, solids = WallIndex(size, height_slip=max(HEIGHT_SLIP, feet_per_unit)), SolidIndex(size)
        return Scene(grid, walls, solids, solids, solids, Relief(solids), storey_floors)

    def changed(
        self,
        *,
        tokens: Mapping[str, Token | None] | None = None,
        walls: WallsById | None = None,
        solids: SolidsById | None = None,
    ) -> "Scene":
        """Each entry replaces what had its key. None or an empty tuple removes it."""
        scene = self._rebuilt(walls or {}, solids or {}) if walls or solids else self
        if not tokens:
            return scene
        stood = {key: token and standing(scene, token) for key, token in tokens.items()}
        return replace(scene, tokens=merged(scene.tokens, stood))

    def all_walls(self) -> list[Wall]:
        return _flat(self.walls.values())

    def all_solids(self) -> list[Solid]:
        return _flat(self.solids.values())

    def standing_walls(self) -> list[Wall]:
        return _flat({**self.walls, **self.stood_walls}.values())

    def standing_solids(self) -> list[Solid]:
        """Return every solid but the floors and the ground."""
        return [it for it in _flat({**self.solids, **self.stood_solids}.values()) if it.is_thing]

    def _rebuilt(self, walls: WallsById, solids: SolidsById) -> "Scene":
        """Make the changes, and stand again all that they may have disturbed: things, then walls, then tokens."""
        old_walls, new_walls = _replaced(self.walls, walls), _flat(walls.values())
        removed, added = _replaced(self.solids, solids), _flat(solids.values())
        scene = replace(self, walls=amended(self.walls, walls), solids=merged(self.solids, solids), footings={})
        dug = [it.bounds for it in (*removed, *added) if isinstance(it, Ground)]
        if dug:
            scene = scene._with_ground(removed, added)

        keys = {*solids, *_keys_near(scene.solids, dug)}
        is_rebuilt = _plan_of(old_walls) != _plan_of(new_walls) if old_walls else bool(new_walls)
        if is_rebuilt and self.has_buildings:
            keys.update(_keys_near(scene.solids, [it.bounds for it in (*old_walls, *new_walls)], "building"))
        gone = [it for key in keys for it in self.stood_solids.get(key) or self.solids.get(key, ()) if it.is_thing]
        scene, come = scene._with_things_stood(keys, gone)

        roofs = [it.bounds for it in (*gone, *come) if it.slab]
        if keys := {*walls, *_keys_near(scene.walls, dug + roofs)}:
            touched = [*old_walls, *_flat(scene.walls.get(key, ()) for key in keys)]
            scene = scene._with_walls_stood(keys, before=self)._with_gates(walls, touched)

        has_new_floors = any(it.kind == "floor" for it in (*removed, *added))
        if has_new_floors or (self.floors and (dug or floor_borders_of(old_walls) != floor_borders_of(new_walls))):
            borders = floor_borders_of(scene.all_walls())
            floors = (scene.relief.without_pits(sealed(it, borders)) for it in scene.all_solids() if it.kind == "floor")
            scene = replace(scene, floors=tuple(it for it in floors if not it.shape.is_empty))
        places = [it.bounds for it in (*gone, *come)]
        # Walls and floors tell whether a token that is off its storey's own elevation is on another storey.
        return scene._with_tokens_stood(
            lambda it: (
                bool(dug)
                or ((is_rebuilt or has_new_floors) and it.typed not in self.storey_floors)
                or any(map(it.bounds.meets, places))
            )
        )

    def _with_ground(self, removed: list[Solid], added: list[Solid]) -> "Scene":
        relief = self.relief.changed(*([it for it in group if isinstance(it, Ground)] for group in (removed, added)))
        before, after = self.relief.all_patches(), relief.all_patches()
        return replace(self._with_filed(before - after, after - before), relief=relief)

    def _with_things_stood(self, keys: set[str], gone: list[Solid]) -> tuple["Scene", list[Solid]]:
        """Return the scene with the things of these keys stood anew in place of `gone`, and those things."""
        if not keys:
            return self, []
        given = {key: [it for it in self.solids.get(key, ()) if it.is_thing] for key in keys}
        check_load((it for group in given.values() for it in group), self.relief)
        buildings = [it for group in given.values() for it in group if it.kind == "building"]
        walled = walled_among(buildings, self.all_walls()) if buildings else set()
        stood = {
            key: [roof_of(part) if it in walled else part for it in group for part in solid_on_ground(it, self.relief)]
            for key, group in given.items()
        }
        come = [it for group in stood.values() for it in group]
        changes = {key: () if it == given[key] else tuple(it) for key, it in stood.items()}
        changes = {key: it for key, it in changes.items() if it or key in self.stood_solids}
        scene = replace(self._with_filed(gone, come), stood_solids=merged(self.stood_solids, changes))
        return replace(scene, has_buildings=True) if buildings else scene, come

    def _with_filed(self, gone: Collection[Solid], come: Collection[Solid]) -> "Scene":
        def changed(index: SolidIndex, belongs: Callable[[Solid], bool]) -> SolidIndex:
            return index.changed(filter(belongs, gone), filter(belongs, come))

        return replace(
            self,
            solid_index=changed(self.solid_index, lambda it: not it.slab and it.kind not in WOODS),
            slab_index=changed(self.slab_index, lambda it: it.slab),
            wood_index=changed(self.wood_index, lambda it: it.kind in BRANCHES),
        )

    def _with_walls_stood(self, keys: Collection[str], before: "Scene") -> "Scene":
        """The wall index is still that of the scene `before`."""
        check_load((it for key in keys for it in self.walls.get(key, ())), self.relief)
        gone: list[Wall] = []
        come: list[Wall] = []
        changes = {}
        for key in keys:
            given = self.walls.get(key, ())
            stood = given
            if self.relief.storeys or not self.slab_index.is_empty:
                stood = tuple(self._under_roofs(part) for it in given for part in wall_on_ground(it, self.relief))
            if stood != given or key in self.stood_walls:
                changes[key] = () if stood == given else stood
            gone += before.stood_walls.get(key) or before.walls.get(key, ())
            come += stood
        index = self.wall_index.changed(gone, come)
        return replace(self, wall_index=index, stood_walls=merged(self.stood_walls, changes))

    def _under_roofs(self, wall: Wall) -> Wall:
        """A wall that is on no one level may go on through the storeys above, whatever the building's height."""
        roofs = [it for it in self.slab_index.meeting(wall.bounds.grown(ALONG)) if it.is_thing]
        is_storeyed = wall.level is None and len(self.storey_floors) > 1
        return wall_under_roofs(wall, roofs) if roofs and not is_storeyed else wall

    def _with_tokens_stood(self, is_disturbed: Callable[[Token], bool]) -> "Scene":
        stood = {key: standing(self, it) for key, it in self.tokens.items() if is_disturbed(it)}
        return replace(self, tokens=merged(self.tokens, stood)) if stood else self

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
        return replace(self, walls=amended(self.walls, flanked), gates=gates)._with_walls_stood(flanked, before=self)


def _flat(groups: Iterable[tuple[Member, ...]]) -> list[Member]:
    return [member for group in groups for member in group]


def _replaced(old: Mapping[str, tuple[Member, ...]], changes: Mapping[str, tuple[Member, ...]]) -> list[Member]:
    return _flat(old.get(key, ()) for key in changes)


def _plan_of(walls: list[Wall]) -> set[Hashable]:
    """Return what the walls tell of the buildings and storeys of a map. Opening a door changes none of it."""
    return {(it.ends, it.storey_span, it.kind, it.kind == "wall" and it.highest_degree) for it in walls}


def _keys_near(groups: WallsById | SolidsById, places: list[Bounds], kind: str | None = None) -> list[str]:
    """Return the keys of the walls or solids, of any kind or of one, that may be at or in any of the places."""
    if not places:
        return []
    members = [(key, it.bounds) for key, group in groups.items() for it in group if kind in (None, it.kind)]
    tree = shapely.STRtree(shapely.box(*np.array([it.grown(2 * ALONG) for it in places]).T))
    found, _ = tree.query(shapely.box(*np.array([bounds for _, bounds in members]).reshape(-1, 4).T))
    return [members[it][0] for it in found.tolist()]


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
        top=min(gate.top, lesser.top - (0.0 if gate.floor is None else lesser.lift)),
        guessed=gate.guessed or lesser.guessed,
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
