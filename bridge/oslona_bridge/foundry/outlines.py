"""Obstacles that the GM has drawn or accepted: how one is stored, and where that puts it on the map.

A scene holds its obstacles under `flags.oslona.obstacles`, by id. So does a tile, and the id of such an obstacle is the
tile's id, a dot, and its own. The module's editor/obstacles.mjs reads the same.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import copysign, dist, pi, radians
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from oslona_bridge.basics.fields import Json, Model, Number, Pixel
from oslona_bridge.basics.limits import MAX_POINTS
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import LevelIds, Name, TileDocument, by_id
from oslona_bridge.foundry.flags import Declared, declared_degree, preset_height
from oslona_bridge.foundry.lenient import Height, dig, listed
from oslona_bridge.foundry.tagged import Site, band_of_tile, ground_of, hides_the_small, solids_of, stature_of
from oslona_rules.geometry.plane import Point, bearing, placed, signed_area
from oslona_rules.geometry.shapes import polygon
from oslona_rules.scene.obstacles import Solid, Wall

Outline = Annotated[tuple[Pixel, ...], Field(min_length=2, max_length=MAX_POINTS)]
SMALLEST_FRAME = 0.01
DAMAGED = "damaged"
"""If `flags.oslona.obstacles` is no object, its value is kept under this id when an obstacle joins it."""


class Frame(Model):
    """Where the picture of a scene, or a tile, lies on the canvas."""

    x: Number
    y: Number
    """With `x`, the middle of the picture."""
    width: Number
    height: Number
    """Each of the two is negative if the picture is mirrored that way."""
    rotation: Number = 0
    dimensions: tuple[Number, ...] | None = Field(None, max_length=10)
    """What put a scene's picture there: its width, height and padding, its grid's type and size, and its two shifts."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if min(abs(self.width), abs(self.height)) < SMALLEST_FRAME:
            raise ValueError("the frame has no area")
        return self


class Obstacle(Declared):
    """It has the keys of a tag, which mean what they do on a region."""

    outline: Outline
    """In canvas pixels, as they were in its frame. Two points make a line."""
    frame: Frame | None = None
    """That of its scene or tile, when the outline was last set."""
    name: Name = ""
    levels: LevelIds = ()
    """The ids of the Levels that it stands on. With none it is on all of them."""
    floor: Height = None
    ceiling: Height = None
    """With `floor`, the elevations of its storey, where only those tell storeys apart."""

    @cached_property
    def source(self) -> Json:
        """The obstacle as it is stored."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


class Holder(Model):
    """The scene or the tile that holds an obstacle, as it is now."""

    frame: Frame | None
    """A scene that has no size has none."""
    hidden: bool = False
    levels: tuple[str, ...] = ()
    """A tile's Levels win over those of its obstacles."""
    elevation: float | None = None
    """A tile's is the floor of those of its obstacles that have none."""


def holder_id(key: str) -> str:
    """Returns the id of the tile that holds an obstacle, or "" if the scene itself does."""
    return key.rpartition(".")[0]


def scene_holder(dimensions: Dimensions) -> Holder:
    scene, bounds = dimensions.document, dimensions.picture_bounds()
    if bounds is None or not scene.width or not scene.height:
        return Holder(frame=None)
    left, top = dimensions.to_pixels(bounds.left, bounds.top)
    left, top = scene.picture_at or (left - scene.shift_x, top - scene.shift_y)
    causes = scene.width, scene.height, scene.padding, scene.grid.type, scene.grid.size, scene.shift_x, scene.shift_y
    return Holder(frame=_frame(left + scene.width / 2, top + scene.height / 2, scene.width, scene.height, 0, causes))


def tile_holder(tile: TileDocument, dimensions: Dimensions) -> Holder:
    """From Foundry 14 on a tile is placed by its anchor and turns about it. Before, it turned about its centre."""
    texture, levels = tile.texture, tile.flags.levels
    width, height = tile.width * texture.scale_x, tile.height * texture.scale_y
    x, y = tile.x + abs(tile.width) / 2, tile.y + abs(tile.height) / 2
    if dimensions.document.levels is not None:
        from_anchor = (0.5 - texture.anchor_x) * width, (0.5 - texture.anchor_y) * height
        ((x, y),) = placed((from_anchor,), tile.x, tile.y, radians(tile.rotation))
    frame = _frame(x, y, width, height, tile.rotation, None)
    elevation = levels.range_bottom if tile.elevation is None and levels else tile.elevation
    return Holder(frame=frame, hidden=tile.hidden or frame is None, levels=tile.levels, elevation=elevation or None)


def _frame(
    x: float, y: float, width: float, height: float, rotation: float, causes: tuple[float, ...] | None
) -> Frame | None:
    try:
        return Frame(x=x, y=y, width=width, height=height, rotation=rotation, dimensions=causes)
    except ValueError:
        return None


def reframed(points: Iterable[Point], then: Frame | None, now: Frame | None) -> tuple[Point, ...]:
    """Returns where points of an obstacle lie now that its scene or its tile has this frame."""
    # A file does not tell exactly where the picture lies on hexes, so the same dimensions count as the same place.
    if then is None or now is None or then == now or (then.dimensions and then.dimensions == now.dimensions):
        return tuple(points)
    upright = placed(tuple((x - then.x, y - then.y) for x, y in points), 0, 0, -radians(then.rotation))
    scaled = tuple((x * now.width / then.width, y * now.height / then.height) for x, y in upright)
    return placed(scaled, now.x, now.y, radians(now.rotation))


def parts_of(
    key: str, obstacle: Obstacle, holder: Holder, dimensions: Dimensions
) -> tuple[tuple[Wall, ...], tuple[Solid, ...]]:
    """Returns an obstacle as the rules see it, on each of its levels. A line is a wall to them."""
    degree = declared_degree(obstacle)
    if holder.hidden or not (degree or obstacle.ground is not None):
        return (), ()
    corners = tuple(dimensions.to_feet(*it) for it in reframed(obstacle.outline, obstacle.frame, holder.frame))
    band = band_of_tile(obstacle, holder.elevation, obstacle.ceiling, dimensions)
    band = band._replace(bottom=dimensions.height(obstacle.floor, band.bottom))
    site = Site(key, obstacle.name, dimensions.levels_of(holder.levels or obstacle.levels), band)
    if len(corners) > 2:
        shape = polygon(corners)
        # A ramp runs away from its first side, into the outline.
        angle = bearing(*corners[:2]) + copysign(pi / 2, signed_area(corners))
        return (), (
            *solids_of(site, obstacle, [shape], dimensions),
            *ground_of(site, obstacle, shape, angle, dimensions),
        )
    start, end = corners
    if not degree or dist(start, end) < dimensions.feet_per_pixel / 2:
        return (), ()
    return tuple(
        Wall(
            key,
            *start,
            *end,
            obstacle.preset or "object",
            degree,
            bottom=bottom,
            top=top,
            level=level,
            # A plan goes round glass or bars, and through a line that only stands for some cover nearby.
            stops_movement=bool(obstacle.preset) and preset_height(obstacle) is None,
            declared=True,
            floor=floor,
            guessed=obstacle.guessed,
            hides_the_small=hides_the_small(obstacle),
        )
        for level in site.levels
        for bottom, top, floor in [stature_of(obstacle, band, level, dimensions)]
    ), ()


def held_by(source: Json | None, tile: str = "") -> Json:
    """Returns the obstacles of a scene itself or of one tile, by their whole ids, whether they can be read or not."""
    held = dig(source, "flags", "oslona", "obstacles")
    held = held if isinstance(held, dict) else {DAMAGED: held}
    return {f"{tile}.{key}" if tile else str(key): it for key, it in held.items() if it not in (None, "")}


def obstacles_in(source: Json) -> Json:
    """Returns all the obstacles of a scene export, its tiles' too."""
    tiles = by_id("tiles", listed(source.get("tiles")), [])
    return held_by(source) | {key: it for tile in tiles for key, it in held_by(tiles[tile], tile).items()}


def with_obstacles(source: Json, obstacles: Mapping[str, Any]) -> Json:
    """Returns a scene export that holds these obstacles and no others. What has not changed stays as it was."""
    tiles = by_id("tiles", listed(source.get("tiles")), [])
    by_holder: dict[str, Json] = {}
    for key, obstacle in obstacles.items():
        by_holder.setdefault(holder_id(key) if holder_id(key) in tiles else "", {})[key] = obstacle

    def holding(document: Json, tile: str) -> Json:
        if (held := by_holder.get(tile, {})) == held_by(document, tile):
            return document
        flags, own = (
            it if isinstance(it, dict) else {} for it in (dig(document, "flags"), dig(document, "flags", "oslona"))
        )
        own = own | {"obstacles": {key.removeprefix(f"{tile}."): it for key, it in held.items()}}
        return document | {"flags": flags | {"oslona": own}}

    new_tiles = {id(tile): holding(tile, key) for key, tile in tiles.items()}
    with_tiles = {"tiles": [new_tiles.get(id(it), it) for it in source["tiles"]]} if tiles else {}
    return holding(source, "") | with_tiles
