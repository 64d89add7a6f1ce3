"""A scene's picture from a file, put where Foundry puts it."""

import binascii
import mmap
from pathlib import Path
from typing import Any

import orjson
from PIL import Image
from pydantic import Field

from oslona_bridge.basics.errors import UserError, system_cause
from oslona_bridge.basics.fields import Json, Model, Number
from oslona_bridge.files.map_picture import (
    MAX_PICTURE_BYTES,
    MapPicture,
    decode_picture,
    picture_file_too_large,
    placed_picture,
)
from oslona_bridge.files.text import embedded_text
from oslona_bridge.foundry.dimensions import Dimensions
from oslona_bridge.foundry.lenient import OrWarn, dig, listed
from oslona_bridge.foundry.validation import by_id
from oslona_rules.geometry.plane import Bounds


class _Texture(Model):
    """How a scene's `background`, or from Foundry 14 on a Level's `textures`, fits the picture to the map."""

    offset_x: OrWarn[Number] = Field(0, alias="offsetX")
    offset_y: OrWarn[Number] = Field(0, alias="offsetY")
    scale_x: OrWarn[Number] = Field(1, alias="scaleX")
    scale_y: OrWarn[Number] = Field(1, alias="scaleY")
    rotation: OrWarn[Number] = 0


class _Shift(Model):
    x: OrWarn[Number] = Field(0, alias="shiftX")
    y: OrWarn[Number] = Field(0, alias="shiftY")


def read_picture(path: Path) -> Image.Image:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_PICTURE_BYTES:
                raise picture_file_too_large()
            return decode_picture(file.read(MAX_PICTURE_BYTES + 1))
    except OSError as error:
        raise UserError("file_unopenable", cause=system_cause(error)) from None


def read_embedded_picture(path: Path) -> Image.Image | None:
    """Returns the picture in a Universal VTT file, or None for a file that carries none."""
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return embedded_picture(data)
    except OSError as error:
        raise UserError("file_unopenable", cause=system_cause(error)) from None


def embedded_picture(data: bytes | mmap.mmap) -> Image.Image | None:
    """Returns the picture in the bytes of a Universal VTT file, or None if they carry none."""
    text = embedded_text(data, MAX_PICTURE_BYTES * 3 // 2)
    if text is None:
        raise picture_file_too_large()
    if not text:
        return None
    # Some editors write a data address, and some JSON writers escape slashes or break the lines.
    text = text[text.find(b",", 0, 100) + 1 :]
    try:
        if b"\\" in text:
            text = orjson.loads(b'"%b"' % text.translate(None, b"\t\r\n")).encode()
        return decode_picture(binascii.a2b_base64(text + b"=="))
    except (binascii.Error, orjson.JSONDecodeError):
        raise UserError("picture_unreadable") from None


def scene_picture(image: Image.Image, source: Json, dimensions: Dimensions, level: str | None = None) -> MapPicture:
    """Returns the image as the background of a scene export, or of one of its Levels.

    The scene's shift moves the whole map against the grid. Its scale and rotation act about the map's centre.
    """
    in_feet = dimensions.picture_bounds()
    if in_feet is None:
        raise UserError("picture_has_no_place")
    left, top, right, bottom = (side / dimensions.feet_per_pixel for side in in_feet)
    shift = _Shift.model_validate(source)
    x, y = (left + right) / 2 - shift.x, (top + bottom) / 2 - shift.y
    if dimensions.document.levels is None:
        texture = _texture(source.get("background"))
        # Versions 10 to 13 keep the shift here.
        x, y = x - (0 if shift.x else texture.offset_x), y - (0 if shift.y else texture.offset_y)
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


def _texture(fields: Any) -> _Texture:
    return _Texture.model_validate(fields if isinstance(fields, dict) else {})
