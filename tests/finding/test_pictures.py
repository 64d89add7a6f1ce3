"""Reading a map's picture, putting it where Foundry does, and cutting it into crops."""

import struct
import zlib
from base64 import b64encode

import pytest
from PIL import Image
from shapely import box, union_all

from oslona_bridge.basics.errors import UserError
from oslona_bridge.files.map_picture import MapPicture, decode_base64_picture, decode_picture, scene_picture
from oslona_bridge.files.scenes import scenes_of_file
from oslona_bridge.finding.crops import CROP_PIXELS, Zoom, crops_of
from oslona_rules.geometry.plane import Bounds
from tests.finding import camp
from tests.support.layouts import board_of

RED, BLUE = (255, 0, 0), (0, 0, 255)


def marked():
    """Returns a blue picture whose top left quarter is red."""
    image = Image.new("RGB", (80, 40), BLUE)
    image.paste(RED, (0, 0, 40, 20))
    return image


def colour_at(picture, x, y):
    left, top, right, bottom = picture.bounds
    place = (x - left) / (right - left) * picture.image.width, (y - top) / (bottom - top) * picture.image.height
    return picture.image.convert("RGB").getpixel(place)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "P"), ("PNG", "RGBA"), ("JPEG", "RGB"), ("JPEG", "CMYK"), ("WEBP", "RGB"), ("GIF", "P"), ("BMP", "RGB")],
)
def test_each_kind_of_file_gives_the_same_colours(kind, mode):
    image = decode_picture(camp.picture_file(marked().convert(mode), kind))
    assert image.getpixel((10, 10))[:3] == pytest.approx(RED, abs=8)
    assert image.getpixel((70, 30))[:3] == pytest.approx(BLUE, abs=8)


def test_a_photograph_is_turned_as_a_browser_turns_it():
    (exif := Image.Exif())[0x0112] = 6
    assert decode_picture(camp.picture_file(marked(), "JPEG", exif=exif)).size == (40, 80)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_picture_that_is_cut_short_is_refused(kind):
    with pytest.raises(UserError, match="picture_unreadable"):
        decode_picture(camp.picture_file(camp.painted()[0].reduce(4), kind)[:2000])


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_an_enormous_picture_is_refused_from_its_header(side):
    data = camp.picture_file(marked())
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(UserError, match="picture_too_large"):
        decode_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@pytest.mark.parametrize(
    "written",
    [
        lambda text: text,
        lambda text: text.rstrip("="),
        lambda text: f"data:image/png;base64,{text}",
        lambda text: text.replace("/", r"\/"),
        lambda text: text.replace("+", r"\u002B").replace("=", r"\u003D").replace("/", r"\u002f"),
        lambda text: r"\r\n".join(text[start : start + 76] for start in range(0, len(text), 76)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_embedded_picture_is_read_however_it_was_written(written, encoding):
    image = camp.painted()[0].reduce(16)
    text = written(b64encode(camp.picture_file(image)).decode())
    (scene,) = scenes_of_file(f'{{"walls": [], "grid": 100, "image" : "{text}"}}'.encode(encoding), "map", []).scenes
    assert decode_base64_picture(scene.packed.picture).tobytes() == image.tobytes()


@pytest.mark.parametrize(
    ("fields", "bounds", "red"),
    [
        ({}, (0, 0, 800, 400), (200, 100)),
        ({"padding": 0.25}, (200, 100, 1000, 500), (400, 200)),
        ({"shiftX": 30, "shiftY": -20}, (-30, 20, 770, 420), (170, 120)),
        ({"background": {"offsetX": 30}}, (-30, 0, 770, 400), (170, 100)),
        ({"background": {"scaleX": 0.5}}, (200, 0, 600, 400), (300, 100)),
        ({"background": {"scaleX": -1}}, (0, 0, 800, 400), (600, 100)),
        ({"background": {"rotation": 90}}, (200, -200, 600, 600), (500, 0)),
    ],
)
def test_the_picture_lies_where_the_scene_puts_it(fields, bounds, red):
    source = camp.export(width=800, height=400, **fields)
    picture = scene_picture(marked(), source, board_of(source).dimensions)
    assert picture.bounds == pytest.approx(bounds)
    assert colour_at(picture, *red) == RED


@pytest.mark.parametrize(("width", "height", "count"), [(3, 2, 1), (17, 17, 1), (30, 30, 4), (100, 21, 16)])
def test_the_cores_of_the_crops_cover_a_map_once(width, height, count):
    bounds = Bounds(-70, 35, width * 70 - 70, height * 70 + 35)
    crops = crops_of(bounds, 70, Zoom.NEAR)
    cores = [box(*it.core) for it in crops]
    assert len(crops) == count
    assert union_all(cores).equals(box(*bounds))
    assert sum(it.area for it in cores) == pytest.approx(box(*bounds).area)


@pytest.mark.parametrize(("squares", "side"), [(4, 10), (12, 12), (18, 10), (27, 15)])
def test_crops_are_as_small_as_their_number_allows_so_that_small_things_are_seen_larger(squares, side):
    crops = crops_of(Bounds(0, 0, squares * 70, squares * 70), 70, Zoom.NEAR)
    assert [it.side for it in crops] == pytest.approx([side * 70] * len(crops))


@pytest.mark.parametrize(("grey", "shown"), [(0, 0), (40, 85), (160, 160)])
def test_only_a_dark_crop_is_brightened(grey, shown):
    picture = MapPicture(Image.new("RGB", (50, 50), (grey,) * 3), Bounds(0, 0, 500, 500))
    (crop,) = crops_of(picture.bounds, 100, Zoom.NEAR)
    pixels = Image.frombytes("RGB", (CROP_PIXELS, CROP_PIXELS), crop.pixels_of(picture))
    assert (pixels.getpixel((9, 9)), pixels.getpixel((900, 900))) == ((shown,) * 3, (0, 0, 0))
