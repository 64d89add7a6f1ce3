"""What a GM would call one obstacle. The card's lessons and the Summary both go by this."""

from dataclasses import dataclass
from functools import cached_property

from oslona_bridge.engine.accounts import Decider
from oslona_bridge.foundry.board import Board, Collection
from oslona_bridge.foundry.documents import RegionDocument
from oslona_bridge.foundry.joined_walls import JoinedWalls, as_it_counts
from oslona_bridge.foundry.shapes import area_of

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
        board = self.board
        found, waiting = {key}, [board.walls[key]] if key in board.walls else []
        while waiting:
            wall = waiting.pop()
            tag = as_it_counts(wall, board.lent_tags).flags.oslona
            for other in self._joined.going_on_from(wall):
                if other.id not in found and as_it_counts(other, board.lent_tags).flags.oslona == tag:
                    found.add(other.id)
                    waiting.append(other)
        return frozenset(found)

    @cached_property
    def _joined(self) -> JoinedWalls:
        return JoinedWalls(self.board.walls.values(), self.board.dimensions)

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
