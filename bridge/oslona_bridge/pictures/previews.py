"""A map's picture as a small file, which a message to the review page or an SVG file can carry."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image

LONGEST_SIDE = 4096


class Preview(NamedTuple):
    data: bytes
    media_type: str


def preview_of(image: Image.Image) -> Preview:
    """Returns the image as a compressed file. A large one is scaled down."""
    if max(image.size) > LONGEST_SIDE:
        image = image.copy()
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    kind, file = "webp" if image.mode == "RGBA" else "jpeg", BytesIO()
    image.save(file, kind, quality=88, method=0)
    return Preview(file.getvalue(), f"image/{kind}")
