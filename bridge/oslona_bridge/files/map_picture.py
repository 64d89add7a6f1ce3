"""A map's picture: decoding it safely from a file or from a scene, and putting it where Foundry puts it."""

import binascii
import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from math import ceil, cos, radians, sin, sqrt
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps
from pydantic import Field

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Json, Model, Number
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.documents import by_id
from oslona_bridge.foundry.lenient import OrWarn, dig, listed
from oslona_rules.geometry.plane import Bounds

MAX_PICTURE_BYTES = 128 * 2**20
MAX_PICTURE_PIXELS = 80_000_000
"""A larger picture is refused from its header, before any of it is decoded."""
MAX_KEPT_PIXELS = 36_000_000
"""A larger picture is scaled down after decoding. This many show 115 by 115 squares as sharply as the model sees."""
LONGEST_SIDE = 65_535
"""Each row of pixels costs memory of its own, however short it is."""
MOST_JPEG_SCANS = 500
"""A JPEG is painted in about ten passes. Each takes a few bytes of the file, and a sweep over all of the picture."""
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP")
_SIGNS_OF_DAMAGE = (
    OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, TypeError, LookupError, ArithmeticError,
    AttributeError,
)  # fmt: skip
"""Pillow has no one error for a damaged file."""


@dataclass(frozen=True, slots=True, eq=False)
class MapPicture:
    image: Image.Image
    """It is in RGB or RGBA, and is never changed in place."""
    bounds: Bounds
    """The upright rectangle that the image is stretched over, in canvas pixels."""


def decode_picture(data: bytes) -> Image.Image:
    """Returns the first frame of a picture file, or raises a UserError. It may take seconds, so use a thread."""
    if len(data) > MAX_PICTURE_BYTES:
        raise picture_file_too_large()
    if _webp_pixels(data) > MAX_PICTURE_PIXELS:
        raise _too_many_pixels()
    Image.init()
    file = BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image: Image.Image = Image.open(file, formats=[it for it in _FORMATS if it in Image.OPEN])
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise _too_many_pixels()
        if max(image.size) > LONGEST_SIDE:
            raise UserError("picture_too_long", most=LONGEST_SIDE)
        # What comes before the pixels, such as an editor's own data, may hold the mark of a scan by chance.
        if data.startswith(b"\xff\xd8") and data.count(b"\xff\xda", file.tell()) > MOST_JPEG_SCANS:
            raise UserError("picture_unreadable")
        image.load()
        # Browsers turn a picture as its EXIF data says, and so Foundry shows it turned. They ignore faults in it.
        with suppress(*_SIGNS_OF_DAMAGE):
            ImageOps.exif_transpose(image, in_place=True)
        return _in_colour(image, ceil(sqrt(image.width * image.height / MAX_KEPT_PIXELS)))
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except _SIGNS_OF_DAMAGE:
        raise UserError("picture_unreadable") from None


def _webp_pixels(data: bytes) -> int:
    """Returns the area that a WebP file states, or 0 for any other. Pillow sets its memory aside before it tells."""
    number = partial(int.from_bytes, byteorder="little")
    match data[8:16]:
        case b"WEBPVP8X":
            return (number(data[24:27]) + 1) * (number(data[27:30]) + 1)
        case b"WEBPVP8L":
            return ((number(data[21:25]) & 0x3FFF) + 1) * ((number(data[21:25]) >> 14 & 0x3FFF) + 1)
        case b"WEBPVP8 ":
            return (number(data[26:28]) & 0x3FFF) * (number(data[28:30]) & 0x3FFF)
    return 0


def _too_many_pixels() -> UserError:
    return UserError("picture_too_large", megapixels=MAX_PICTURE_PIXELS // 10**6)


def picture_file_too_large() -> UserError:
    return UserError("picture_file_too_large", megabytes=MAX_PICTURE_BYTES // 2**20)


def placed_picture(image: Image.Image, box: Bounds, rotation: float = 0) -> MapPicture:
    """Returns an image that is stretched over a box, and then turned clockwise about its centre by some degrees.

    A box whose right is less than its left, or whose bottom is less than its top, mirrors the image.
    """
    width, height = box.right - box.left, box.bottom - box.top
    if min(abs(width), abs(height)) < 1:
        raise UserError("picture_has_no_place")
    if rotation % 360 == 0 and width > 0 and height > 0:
        return MapPicture(image, box)
    along, across = cos(radians(rotation)), sin(radians(rotation))
    outer_width, outer_height = abs(width * along) + abs(height * across), abs(width * across) + abs(height * along)
    step = max(
        sqrt(abs(width * height) / (image.width * image.height)), sqrt(outer_width * outer_height / MAX_KEPT_PIXELS)
    )
    size = max(1, round(outer_width / step)), max(1, round(outer_height / step))
    # Pillow asks where each new pixel comes from: turn it back about the centre, and undo the stretch.
    matrix: list[float] = []
    for pixels, length, by_x, by_y in ((image.width, width, along, across), (image.height, height, -across, along)):
        per_x, per_y = by_x * outer_width * pixels / length, by_y * outer_height * pixels / length
        matrix += per_x / size[0], per_y / size[1], (pixels - per_x - per_y) / 2
    upright = image.convert("RGBA").transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    return MapPicture(
        upright, Bounds(x - outer_width / 2, y - outer_height / 2, x + outer_width / 2, y + outer_height / 2)
    )


def _in_colour(image: Image.Image, reduction: int) -> Image.Image:
    if image.mode == "I;16":
        image = image.point(lambda grey: grey / 256)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    # The opened file would keep its bytes and its decoder's buffers alive, so even the smallest image is copied.
    return (image if image.mode == mode else image.convert(mode)).reduce(reduction)


class _PictureFit(Model):
    """How a scene's `background`, or from Foundry 14 on a Level's `textures`, fits the picture to the map."""

    offset_x: OrWarn[Number] = Field(0, alias="offsetX")
    offset_y: OrWarn[Number] = Field(0, alias="offsetY")
    scale_x: OrWarn[Number] = Field(1, alias="scaleX")
    scale_y: OrWarn[Number] = Field(1, alias="scaleY")
    rotation: OrWarn[Number] = 0


def read_picture(path: Path) -> Image.Image:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_PICTURE_BYTES:
                raise picture_file_too_large()
            return decode_picture(file.read(MAX_PICTURE_BYTES + 1))
    except OSError as error:
        raise UserError("file_unopenable", cause=system_cause(error)) from None


def decode_base64_picture(text: str) -> Image.Image:
    # Some editors write a data address, and some leave the padding out.
    try:
        data = binascii.a2b_base64(text[text.find(",", 0, 100) + 1 :] + "==")
    except ValueError:
        raise UserError("picture_unreadable") from None
    return decode_picture(data)


def scene_picture(image: Image.Image, source: Json, dimensions: Dimensions, level: str | None = None) -> MapPicture:
    """Returns the image as the background of a scene export, or of one of its Levels.

    The scene's shift moves the whole map against the grid. Its scale and rotation act about the map's centre.
    """
    in_feet = dimensions.picture_bounds()
    if in_feet is None:
        raise UserError("picture_has_no_place")
    left, top, right, bottom = (side / dimensions.feet_per_pixel for side in in_feet)
    x, y = (left + right) / 2 - dimensions.document.shift_x, (top + bottom) / 2 - dimensions.document.shift_y
    if dimensions.document.levels is None:
        texture = _texture(source.get("background"))
    else:
        texture = _texture(
            next((dig(it, "textures") for it in listed(source["levels"]) if dig(it, "_id") == level), {})
        )
        x, y = x + texture.offset_x, y + texture.offset_y
    across, down = (right - left) * texture.scale_x / 2, (bottom - top) * texture.scale_y / 2
    return placed_picture(image, Bounds(x - across, y - down, x + across, y + down), texture.rotation)


def tile_files(source: Json) -> dict[str, str]:
    """Returns the file that each tile of a scene export shows, by the id that the tile has on a board."""
    tiles = by_id("tiles", listed(source.get("tiles")), [])
    files = {key: dig(tile, "texture", "src") or tile.get("img") for key, tile in tiles.items()}
    return {key: file for key, file in files.items() if isinstance(file, str)}


def _texture(fields: Any) -> _PictureFit:
    return _PictureFit.model_validate(fields if isinstance(fields, dict) else {})
