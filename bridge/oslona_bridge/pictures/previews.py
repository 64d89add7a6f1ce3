"""A map's picture as text, which a message to the review page or an SVG file can carry."""

from base64 import b64encode
from io import BytesIO

from PIL import Image

from oslona_bridge.basics.fields import Model

LONGEST_SIDE = 4096


class Preview(Model):
    media_type: str
    base64: str


def preview_of(image: Image.Image) -> Preview:
    """Returns the image as a compressed file. A large one is scaled down."""
    if max(image.size) > LONGEST_SIDE:
        image = image.copy()
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    kind, file = "webp" if image.mode == "RGBA" else "jpeg", BytesIO()
    image.save(file, kind, quality=88, method=0)
    return Preview(media_type=f"image/{kind}", base64=b64encode(file.getvalue()).decode())
