"""Maps of our own drawing, and the documents that show them."""

import random
import uuid
from io import BytesIO

from PIL import Image, ImageDraw

TABLE = (560, 220, 680, 480)
"""It stands between the archer and the orc of the usual layout."""
BARRELS = [(250, 120), (420, 120), (850, 650)]


def room():
    """Returns a paved room of 10 by 8 squares, with a long table and three barrels."""
    picture, chance = Image.new("RGB", (1000, 800), "#55524c"), random.Random(1)
    pen = ImageDraw.Draw(picture)
    for x in range(0, 1000, 40):
        for y in range(0, 800, 40):
            grey = chance.randint(112, 124)
            pen.rectangle((x, y, x + 38, y + 38), (grey, grey - 2, grey - 8))
    left, top, right, bottom = TABLE
    pen.rectangle((left + 6, top + 6, right + 6, bottom + 6), "#34312c")
    pen.rectangle(TABLE, "#9a6532", "#2b1a0c", 4)
    for x in range(left + 30, right, 30):
        pen.line((x, top, x, bottom), "#70461f", 2)
    for x, y in BARRELS:
        pen.circle((x + 4, y + 4), 38, "#34312c")
        pen.circle((x, y), 38, "#7d5127", "#1d1d20", 5)
        pen.circle((x, y), 27, "#a8763e", "#2b1a0c", 2)
    return picture


def plain(colour, size=(100, 100)):
    return Image.new("RGBA", size, colour)


def upload(host, name, content):
    """Puts a picture, or any bytes, among Foundry's files, and returns its path there."""
    if isinstance(content, Image.Image):
        file = BytesIO()
        content.save(file, "PNG")
        content = file.getvalue()
    path = f"maps/{uuid.uuid4().hex[:8]}/{name}"
    host.uploads[path] = content
    return path


def backdrop(src, width=1000, height=800, **texture):
    """Returns the fields that give a scene this background, in Foundry 13 and in Foundry 14."""
    shift = {"shiftX": texture.get("offsetX", 0), "shiftY": texture.get("offsetY", 0)}
    unshifted = {key: value for key, value in texture.items() if not key.startswith("offset")}
    ground = {"_id": "ground", "name": "Ground", "background": {"src": src}, "textures": unshifted}
    return {"width": width, "height": height, "background": {"src": src, **texture}, "levels": [ground], **shift}


def tile(src, x, y, width, height, texture=None, **more):
    box = {"x": x, "y": y, "width": width, "height": height}
    return {"_id": uuid.uuid4().hex[:16], **box, "texture": {"src": src, **(texture or {})}, **more}
