"""What a search is given, and what it gives back. Every place is in canvas pixels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from oslona_bridge.basics.fields import Model, Pixel
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.foundry.board import Board
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.obstacles import Level, span

Progress = Callable[[float], object]
"""It is called on the event loop with the share of the work that is done, from 0 to 1."""

FEET_PER_SQUARE = 5
KNEE_HEIGHT = 2
"""What stands this many feet above a storey's floor is on that storey."""


class Proposal(Model):
    """An obstacle that the GM may accept. Until then it counts for nothing."""

    preset: str
    """A key of the rules' PRESETS."""
    outline: tuple[Pixel, ...]
    """A simple polygon of few corners, without the first one repeated. A tree's outline is that of its trunk."""
    confidence: float
    """From 0 to 1. It orders proposals, and is only roughly the chance that one is right."""


@dataclass(frozen=True, slots=True)
class Storey:
    """The part of a scene that is searched. The defaults suit a scene with one floor."""

    board: Board
    picture: MapPicture | None = None
    level: str | None = None
    """The id of its Level, from Foundry 14 on."""
    elevation: float = 0
    """The elevation of its floor in the scene's units. A Level's own floor wins over it."""
    tile_files: Mapping[str, str] = field(default_factory=dict)
    """The file name or address of each tile's picture, by the tile's id. A board does not keep them."""

    @property
    def square(self) -> float:
        """The length of 5 ft in canvas pixels, whatever the scene's grid is."""
        return FEET_PER_SQUARE / self.board.dimensions.feet_per_pixel

    def holds(self, bottom: float, top: float, level: Level | None) -> bool:
        """Returns whether something between these heights in feet, on this level, stands on the storey."""
        dimensions = self.board.dimensions
        own = dimensions.levels.get(self.level or "")
        heights = span(bottom, top, level, own)
        floor = self.elevation * dimensions.feet_per_unit
        if own and not own.bottom <= floor < own.top:
            floor = own.bottom
        return heights is not None and heights.bottom < floor + KNEE_HEIGHT and heights.top > floor


def middle_of(outline: Sequence[Point]) -> Point:
    """Returns a point well inside an outline, even a bent one. An outline with no area gives its first corner."""
    shape = polygon(tuple(outline))
    if shape.is_empty:
        return outline[0]
    middle = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
    return middle.x, middle.y
