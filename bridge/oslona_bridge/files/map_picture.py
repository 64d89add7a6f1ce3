"""A map's picture: decoding it safely, and where it lies on the canvas."""

import struct
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from math import ceil, cos, radians, sin, sqrt

from PIL import Image, ImageOps

from oslona_bridge.basics.errors import UserError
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
