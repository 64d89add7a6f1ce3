"""What a storey of a scene shows, as one picture: its background and the tiles on its floor, from the files they name.

The module's `pictures/layers.mjs` makes the same choice of tiles in a running game.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import cos, inf, isfinite, radians, sin, sqrt
from typing import Any, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from PIL import Image
from pydantic import Field, ValidationError

from oslona_bridge.basics.errors import Phrase, UserError, phrase, phrase_of
from oslona_bridge.basics.fields import Json, Model, Number
from oslona_bridge.files.disk_and_zip import FileOrFolder, below, content_of, read_errors_in_words
from oslona_bridge.files.map_picture import (
    MAX_PICTURE_BYTES,
    MapPicture,
    decode_picture,
    picture_file_too_large,
    scene_picture,
)
from oslona_bridge.files.packs import Package
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.lenient import Height, OrWarn, dig, listed
from oslona_rules.geometry.plane import Bounds

_VIDEO_SUFFIXES = (".webm", ".mp4", ".m4v", ".ogv")


@dataclass(frozen=True)
class PictureFiles:
    """The files that a scene's pictures are among.

    A scene may come from anyone, and Foundry's folder holds secrets. So a path yields a decoded image or nothing, and
    only from under `Data` or from the package that was opened.
    """

    data: FileOrFolder | None = None
    """Foundry's `Data`, from which every path in a scene starts."""
    package: Package | None = None
    """The world or module that was opened, which may be somewhere else."""

    @property
    def is_empty(self) -> bool:
        return self.data is None and self.package is None

    def image(self, path: str) -> Image.Image:
        """Returns the picture that a scene names, or raises a UserError that says why there is none."""
        if path.partition("?")[0].lower().endswith(_VIDEO_SUFFIXES):
            raise UserError("picture_is_video")
        with read_errors_in_words():
            if (file := self.file(path)) is None:
                raise UserError("picture_not_in_data")
            if file.size() > MAX_PICTURE_BYTES:
                raise picture_file_too_large()
            return decode_picture(content_of(file, MAX_PICTURE_BYTES))

    def file(self, path: str) -> FileOrFolder | None:
        # Foundry stores a path as a part of a URL, to which some modules add a query.
        plain = unquote(path.partition("?")[0])
        # A Mac may have stored the accents in the file's name, or in the path, apart from their letters.
        spellings = dict.fromkeys((plain, path, normalize("NFC", plain), normalize("NFD", plain)))
        return next((it for spelling in spellings for it in self._places(spelling) if it and it.is_file()), None)

    def _places(self, path: str) -> Iterator[FileOrFolder | None]:
        if self.package:
            own_folder, from_data = f"{self.package.kind}/{self.package.id}/", path.removeprefix("/")
            if from_data.startswith(own_folder):
                yield below(self.package.folder, from_data.removeprefix(own_folder))
        if self.data:
            yield below(self.data, path)


PIXELS_PER_SPACE = 104
MOST_PIXELS = 24_000_000
MOST_TILES = 2_000
MOST_PAINTED_PIXELS = 10 * MOST_PIXELS
MOST_DECODED_PIXELS = 1_000_000_000
"""Once the tiles of one storey have cost either of these, the rest are left out."""
MOST_CACHED_PIXELS = 40_000_000
MOST_PATH_SHOWN = 200
FOREGROUND_SPACES = 4
"""Where a scene has no Levels, a tile this many spaces above the ground is overhead."""


class _Texture(Model):
    src: OrWarn[str] = ""
    fit: OrWarn[str] = "fill"
    scale_x: OrWarn[Number] = Field(1, alias="scaleX")
    scale_y: OrWarn[Number] = Field(1, alias="scaleY")
    anchor_x: OrWarn[Number] = Field(0.5, alias="anchorX")
    anchor_y: OrWarn[Number] = Field(0.5, alias="anchorY")


class _Tile(Model):
    x: Number
    y: Number
    width: Number
    height: Number
    rotation: OrWarn[Number] = 0
    alpha: OrWarn[Number] = 1
    sort: OrWarn[Number] = 0
    elevation: Height = None
    hidden: OrWarn[bool] = False
    levels: OrWarn[tuple[str, ...]] = ()
    texture: OrWarn[_Texture] = _Texture()
    img: OrWarn[str] = ""
    """The picture's path before Foundry 10."""
    overhead: OrWarn[bool] = False
    """Before Foundry 12 a roof had this instead of an elevation."""

    @property
    def path(self) -> str:
        return self.texture.src or self.img


class _Images:
    """The pictures that a scene names. Tiles repeat theirs, so the latest few are kept."""

    def __init__(self, files: PictureFiles, warnings: list[Phrase]) -> None:
        self._files, self._warnings = files, warnings
        self._kept: dict[str, Image.Image | None] = {}
        self.decoded_pixels = 0

    def at(self, path: str) -> Image.Image | None:
        if path not in self._kept:
            while sum(it.width * it.height for it in self._kept.values() if it) > MOST_CACHED_PIXELS:
                del self._kept[next(iter(self._kept))]
            image = self._kept[path] = self._decoded(path)
            self.decoded_pixels += image.width * image.height if image else 0
        return self._kept[path]

    def _decoded(self, path: str) -> Image.Image | None:
        try:
            return self._files.image(path)
        except UserError as error:
            warning = phrase("picture_left_out", path=path[:MOST_PATH_SHOWN], cause=phrase_of(error))
            if warning not in self._warnings:
                self._warnings.append(warning)
            return None


def storey_picture(
    files: PictureFiles,
    source: Json,
    dimensions: Dimensions,
    level: str | None,
    warnings: list[Phrase],
    heights: tuple[float, float] | None = None,
) -> MapPicture | None:
    """Returns the picture of a Level, or of the ground if `level` is None. A file that is no use brings a warning.

    On a scene without Levels, `heights` chooses another storey by its floor and its top, in the scene's units.
    """
    if files.is_empty or (in_feet := dimensions.picture_bounds()) is None:
        return None
    path, tiles = layers_of(source, dimensions, level, heights)
    images = _Images(files, warnings)
    image = images.at(path) if path else None
    background = scene_picture(image, source, dimensions, level) if image else None
    bounds = background.bounds if background else Bounds(*(side / dimensions.feet_per_pixel for side in in_feet))
    return _with_tiles(background, bounds, tiles, dimensions, images, warnings) if tiles else background


class Layers(NamedTuple):
    """What a storey's picture is made of."""

    background: str | None
    """Its path."""
    tiles: list[_Tile]


def layers_of(source: Json, dimensions: Dimensions, level: str | None, heights: tuple[float, float] | None) -> Layers:
    """It reads no file. The arguments are those of `storey_picture`."""
    own = next((it for it in listed(source.get("levels")) if dig(it, "_id") == level), source)
    path = dig(own, "background", "src") or dig(own, "img")
    shows_background = heights is None or heights[0] <= _ground(source) < heights[1]
    tiles = _floor_tiles(source, level, *(heights or _floor_and_top(source, dimensions, level)))
    return Layers(path if isinstance(path, str) and shows_background else None, tiles)


def _floor_tiles(source: Json, level: str | None, floor: float, top: float) -> list[_Tile]:
    """Returns the lowest first. Hidden tiles, roofs and canopies are not among them."""
    tiles = []
    for fields in listed(source.get("tiles")):
        try:
            tile = _Tile.model_validate(fields)
        except ValidationError:
            continue
        if tile.overhead and tile.elevation is None:
            # Before Foundry 12, the Levels module made an upper floor of an overhead tile with a range.
            tile = tile.model_copy(update={"elevation": _number(dig(fields, "flags", "levels", "rangeBottom"))})
        elevation = tile.elevation or 0
        fades = dig(fields, "occlusion", "modes") or dig(fields, "occlusion", "mode")
        is_roof = (tile.overhead and tile.elevation is None) or (elevation > floor and fades)
        is_here = level in tile.levels if level and tile.levels else floor <= elevation
        if tile.path and is_here and elevation < top and not (tile.hidden or is_roof):
            tiles.append(tile)
    return sorted(tiles, key=lambda it: (it.elevation or 0, it.sort))[:MOST_TILES]


def _floor_and_top(source: Json, dimensions: Dimensions, level: str | None) -> tuple[float, float]:
    for it in dimensions.document.levels or ():
        if it.id == level:
            return it.elevation.bottom or 0, inf if it.elevation.top is None else it.elevation.top
    ground = _ground(source)
    # The Levels module lists a bottom, a top and a name for each storey.
    floors = [_number(band[0]) for band in listed(dig(source, "flags", "levels", "sceneLevels")) if listed(band)]
    foreground = (
        _number(source.get("foregroundElevation")) or ground + FOREGROUND_SPACES * dimensions.document.grid.distance
    )
    return ground, min((floor for floor in floors if floor is not None and floor > ground), default=foreground)


def _ground(source: Json) -> float:
    return _number(dig(source, "flags", "levels", "backgroundElevation")) or 0


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if isfinite(number) else None


def _with_tiles(
    background: MapPicture | None,
    bounds: Bounds,
    tiles: list[_Tile],
    dimensions: Dimensions,
    images: _Images,
    warnings: list[Phrase],
) -> MapPicture | None:
    width, height = bounds.right - bounds.left, bounds.bottom - bounds.top
    if min(width, height) < 1:
        return background
    scale = min(PIXELS_PER_SPACE / dimensions.document.grid.size, sqrt(MOST_PIXELS / (width * height)))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    sheet = background.image.resize(size).convert("RGBA") if background else Image.new("RGBA", size)
    painted = 0
    for number, tile in enumerate(tiles):
        if painted > MOST_PAINTED_PIXELS or images.decoded_pixels > MOST_DECODED_PIXELS:
            warnings.append(phrase("tiles_left_out", count=len(tiles) - number))
            break
        if image := images.at(tile.path):
            # From Foundry 14 on a tile's place is that of its anchor. Before, it was its top left corner.
            x, y = tile.x, tile.y
            if dimensions.document.levels is None:
                x, y = x + abs(tile.width) / 2, y + abs(tile.height) / 2
            painted += _draw(sheet, image, tile, (x - bounds.left) * scale, (y - bounds.top) * scale, scale)
    return MapPicture(sheet, bounds) if sheet.getbbox() else None


def _draw(sheet: Image.Image, image: Image.Image, tile: _Tile, x: float, y: float, scale: float) -> int:
    """Draws a tile whose anchor is at `x`, `y` of a sheet that has `scale` pixels for each of the canvas.

    Returns the work that it took, in pixels painted. Scaling a picture down is many times quicker than painting it.
    """
    texture = tile.texture
    across, down = abs(tile.width) / image.width, abs(tile.height) / image.height
    both = {"contain": min(across, down), "cover": max(across, down), "width": across, "height": down}.get(texture.fit)
    width = (both or across) * image.width * texture.scale_x * scale
    height = (both or down) * image.height * texture.scale_y * scale
    if min(abs(width), abs(height)) < 1:
        return 0
    along, aside = cos(radians(tile.rotation)), sin(radians(tile.rotation))
    offsets = [((u - texture.anchor_x) * width, (v - texture.anchor_y) * height) for u in (0, 1) for v in (0, 1)]
    xs, ys = [x + u * along - v * aside for u, v in offsets], [y + u * aside + v * along for u, v in offsets]
    left, top = max(0, int(min(xs))), max(0, int(min(ys)))
    right, bottom = min(sheet.width, int(max(xs)) + 1), min(sheet.height, int(max(ys)) + 1)
    if right <= left or bottom <= top:
        return 0
    small = image.reduce(max(1, int(min(image.width / abs(width), image.height / abs(height))))).convert("RGBA")
    # Pillow asks where each pixel of the patch comes from: turn it back about the anchor, and undo the stretch.
    matrix: list[float] = []
    for pixels, length, anchor, by_x, by_y in (
        (small.width, width, texture.anchor_x, along, aside),
        (small.height, height, texture.anchor_y, -aside, along),
    ):
        per_x, per_y = by_x * pixels / length, by_y * pixels / length
        matrix += per_x, per_y, anchor * pixels + per_x * (left - x) + per_y * (top - y)
    patch = small.transform((right - left, bottom - top), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    if tile.alpha < 1:
        patch.putalpha(patch.getchannel("A").point(lambda alpha: round(alpha * max(0, tile.alpha))))
    sheet.alpha_composite(patch, (left, top))
    return patch.width * patch.height + image.width * image.height // 20
