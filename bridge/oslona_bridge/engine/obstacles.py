"""What a GM would call one obstacle. The card's lessons and the Summary both go by this."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import cos, dist, radians

from oslona_bridge.engine.accounts import Decider
from oslona_bridge.foundry.board import Board, Collection
from oslona_bridge.foundry.documents import RegionDocument, WallDocument
from oslona_bridge.foundry.obstacles import apparent_kind
from oslona_bridge.foundry.shapes import area_of
from oslona_rules.geometry.plane import Point, bearing
from oslona_rules.scene.slips import SLIP

SHARPEST_BEND = radians(50)
"""A solid wall ends at a sharper corner than this, or else a whole house would be one obstacle."""
LEAST_SHARED = 0.6
"""A region's shape is part of an obstacle if they share this much of the smaller one's area."""


@dataclass(frozen=True, slots=True)
class WholeObstacle:
    collection: Collection
    ids: frozenset[str]
    """Only a joined wall has more than one document."""
    shapes: tuple[int, ...] = ()
    """For a region, the places of this obstacle's shapes among the region's. One region may hold many tables."""


class Obstacles:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._slip = SLIP / board.dimensions.feet_per_pixel

    def whole(self, decider: Decider) -> WholeObstacle:
        """Returns all of the obstacle that a ruling named a part of. What is on no other list is a token."""
        board, key = self.board, decider.id
        if decider.kind != "creature":
            if key in board.obstacles:
                return WholeObstacle("obstacles", frozenset([key]))
            if key in board.walls:
                return WholeObstacle("walls", self.joined_to(key))
            if key in board.regions:
                return WholeObstacle("regions", frozenset([key]), self._shapes_of(board.regions[key], decider))
            if key in board.tiles:
                return WholeObstacle("tiles", frozenset([key]))
        return WholeObstacle("tokens", frozenset([key]))

    def joined_to(self, key: str) -> frozenset[str]:
        """Returns the ids of a wall and of all the like walls that go on from its ends."""
        found, waiting = {key}, [self.board.walls[key]] if key in self.board.walls else []
        while waiting:
            wall = waiting.pop()
            for other in (other for end in _ends(wall) for other in self._walls_ending_near(end)):
                if other.id not in found and _goes_on(wall, other):
                    found.add(other.id)
                    waiting.append(other)
        return frozenset(found)

    def _walls_ending_near(self, end: Point) -> Iterator[WallDocument]:
        """Walls that miss each other by a slip are joined, as they are in a ruling."""
        column, row = self._cell_of(end)
        for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            yield from (wall for other, wall in self._ends_by_cell.get(cell, ()) if dist(end, other) <= self._slip)

    @cached_property
    def _ends_by_cell(self) -> dict[tuple[int, int], list[tuple[Point, WallDocument]]]:
        by_cell = defaultdict(list)
        # The rules leave out a wall that has no length.
        for wall in (it for key, it in self.board.walls.items() if key in self.board.scene.walls):
            for end in _ends(wall):
                by_cell[self._cell_of(end)].append((end, wall))
        return by_cell

    def _cell_of(self, point: Point) -> tuple[int, int]:
        return int(point[0] // self._slip), int(point[1] // self._slip)

    def _shapes_of(self, region: RegionDocument, decider: Decider) -> tuple[int, ...]:
        """A decision that does not say where its obstacle stood is taken to mean the whole region."""
        dimensions = self.board.dimensions
        every = [index for index, shape in enumerate(region.shapes) if not shape.hole]
        point = decider.at and dimensions.to_feet(*decider.at)
        solids = self.board.scene.solids.get(f"regions.{region.id}", ())
        piece = next((solid.shape for solid in solids if point and solid.holds(*point)), None)
        if piece is None:
            return tuple(every)
        areas = {index: area_of(region.shapes[index], dimensions) for index in every}
        own = [
            index
            for index, area in areas.items()
            if area.intersection(piece).area > LEAST_SHARED * min(area.area, piece.area)
        ]
        return tuple(own or every)


def _ends(wall: WallDocument) -> list[Point]:
    ax, ay, bx, by = wall.c
    return [(ax, ay), (bx, by)]


def _goes_on(wall: WallDocument, other: WallDocument) -> bool:
    if (apparent_kind(wall), wall.levels, wall.flags) != (apparent_kind(other), other.levels, other.flags):
        return False
    return apparent_kind(wall) != "wall" or abs(cos(bearing(*_ends(wall)) - bearing(*_ends(other)))) > cos(
        SHARPEST_BEND
    )
