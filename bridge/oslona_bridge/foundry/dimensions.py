"""A scene's units, scale, grid and levels: what every document in it is read against."""

from math import ceil, inf
from typing import Literal

from oslona_bridge.foundry.documents import SceneDocument
from oslona_rules.geometry.grid import ROW_STEP, Grid
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.scene.obstacles import Level

# A scene's units are free text, in any language.
_FEET = (
    "ft feet foot ' st stopa stopy stóp stop pi pie pies pied pieds piede piedi pé pés pes fuß fuss voet fot fod "
    "jalka jalkaa láb фт фут фута футов футы футів 尺 英尺 呎 フィート 피트"
)
_METRES = (
    "m mt mts meter meters metre metres mètre mètres metr metra metry metrów metrow metro metros metri metern "
    "м метр метра метров метры метрів 米 メートル 미터"
)
_YARDS = "yd yds yard yards jard jardy jardów yarda yardas ярд ярдов"

FEET_PER_UNIT = {
    word.casefold(): feet for words, feet in ((_FEET, 1.0), (_METRES, 5 / 1.5), (_YARDS, 3.0)) for word in words.split()
}


def feet_per_unit(units: str | None) -> float | None:
    """Returns the feet in one unit, or None if it is not known. As in the book, 1.5 m is 5 ft."""
    return FEET_PER_UNIT.get((units or "").strip().rstrip(".").casefold())


_KINDS: tuple[Literal["gridless", "square", "hex_rows", "hex_columns"], ...] = (
    "gridless", "square", "hex_rows", "hex_rows", "hex_columns", "hex_columns",
)  # fmt: skip


class Dimensions:
    def __init__(self, document: SceneDocument) -> None:
        self.document = document
        grid = document.grid
        known = feet_per_unit(grid.units)
        self.units_known = known is not None
        self.feet_per_unit = known or 5 / grid.distance
        """Where the scene's units are not known, one space is taken as 5 ft."""
        self.grid = Grid(_KINDS[grid.type], grid.distance * self.feet_per_unit, first_row_inset=grid.type in (3, 5))
        legacy = self.grid.hexagonal and document.flags.core.legacy_hex
        self.feet_per_pixel = self.grid.space / (grid.size * (ROW_STEP if legacy else 1))
        self.levels = {
            level.id: Level(level.id, self.height(level.elevation.bottom, -inf), self.height(level.elevation.top, inf))
            for level in document.levels or ()
        }
        self._background = self.height(document.flags.levels.ground, 0.0)
        self._bands = [
            (floor * self.feet_per_unit, ceiling * self.feet_per_unit)
            for floor, ceiling, _ in document.flags.levels.storeys
        ]
        floors = {it.floor for it in self.levels.values()} or {self._background, *(it for it, _ in self._bands)}
        self.storey_floors = tuple(sorted(floors))
        """In feet, the floor of each storey that the map's maker has named, and of the background."""

    def storey_floor(self, level: Level | None, bottom: float | None) -> float:
        """Returns the floor that ground is measured from, which is on this level or has this bottom, in feet.

        A region round a pit may reach down to the bottom of it, so only a named storey is below the background.
        """
        if level := level or self.level_at(bottom or 0.0):
            return level.floor
        if bottom is None:
            return self._background
        if any(floor <= bottom < ceiling for floor, ceiling in self._bands):
            return max(it for it in self.storey_floors if it <= bottom)
        return max(bottom, self._background)

    def height(self, value: float | None, otherwise: float) -> float:
        """Returns a height in the scene's units as feet, or `otherwise` if it is not set."""
        return otherwise if value is None else value * self.feet_per_unit

    def to_feet(self, x: float, y: float) -> Point:
        return x * self.feet_per_pixel, y * self.feet_per_pixel

    def to_pixels(self, x: float, y: float) -> Point:
        """Returns a point in feet as canvas pixels, rounded to a tenth."""
        scale = 10 / self.feet_per_pixel
        return round(x * scale) / 10, round(y * scale) / 10

    def level_at(self, elevation: float, preferred: Level | None = None) -> Level | None:
        """Returns `preferred` if it holds the elevation, or else the highest level whose floor is not above it."""
        if not self.levels or (preferred and preferred.bottom <= elevation < preferred.top):
            return preferred
        return min(self.levels.values(), key=lambda it: (it.bottom > elevation, abs(elevation - it.bottom), it.id))

    def levels_of(self, ids: tuple[str, ...]) -> list[Level | None]:
        """Returns the levels that a document with these level ids stands on. None stands for every level."""
        if not ids or not self.levels:
            return [None]
        return [self.levels[key] for key in dict.fromkeys(ids) if key in self.levels]

    def picture_bounds(self) -> Bounds | None:
        """Returns the map without its padding, or None if it has no size. On hexes it is right to within a space."""
        scene, size = self.document, self.document.grid.size
        if not scene.width or not scene.height or min(scene.width, scene.height) < 0:
            return None
        left, top = (ceil(scene.padding * side * (1 / size)) * size for side in (scene.width, scene.height))
        return Bounds(*self.to_feet(left, top), *self.to_feet(left + scene.width, top + scene.height))
