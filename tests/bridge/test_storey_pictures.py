"""The picture that a storey's files make, and the files that a scene cannot reach."""

import pytest
from PIL import Image

from oslona_bridge.files.packs import data_folder
from oslona_bridge.files.storey_pictures import PictureFiles, storey_picture
from tests.support.layouts import board_of, scene

GREEN, RED, BLUE = (0, 255, 0), (255, 0, 0), (0, 0, 255)


@pytest.fixture
def data(tmp_path):
    """Foundry's Data, with a green floor and a rug whose left half is red and whose right half is blue."""
    (folder := tmp_path / "Data").mkdir()
    Image.new("RGB", (10, 10), GREEN).save(folder / "floor.png")
    rug = Image.new("RGB", (40, 20), RED)
    rug.paste(BLUE, (20, 0, 40, 20))
    rug.save(folder / "rug.png")
    return folder


def shown(data, level=None, **fields):
    source = scene(width=1000, height=1000, padding=0, **{"background": {"src": "floor.png"}, **fields})
    warnings = []
    picture = storey_picture(PictureFiles(data_folder(data)), source, board_of(source).dimensions, level, warnings)
    return picture, [warning.values["cause"].code for warning in warnings]


def colours(picture, *points):
    image = picture.image.convert("RGB")
    return [image.getpixel((x * image.width // 1000, y * image.height // 1000)) for x, y in points]


def rug(**fields):
    return {"x": 300, "y": 400, "width": 400, "height": 200, "texture": {"src": "rug.png"}, **fields}


@pytest.mark.parametrize(
    ("fields", "left_right_above"),
    [
        ({}, [RED, BLUE, GREEN]),
        ({"rotation": 90}, [GREEN, GREEN, RED]),
        ({"texture": {"src": "rug.png", "scaleX": -1}}, [BLUE, RED, GREEN]),
        ({"hidden": True}, [GREEN] * 3),
        ({"overhead": True}, [GREEN] * 3),
        ({"elevation": 10, "occlusion": {"mode": 1}}, [GREEN] * 3),
    ],
)
def test_a_tile_lies_where_foundry_puts_it(data, fields, left_right_above):
    picture, _ = shown(data, tiles=[rug(**fields)])
    assert colours(picture, (350, 500), (650, 500), (500, 350)) == left_right_above


def test_each_level_has_its_own_background_and_tiles(data):
    levels = [
        {"_id": "down", "background": {"src": "floor.png"}, "elevation": {"bottom": 0, "top": 10}},
        {"_id": "up", "elevation": {"bottom": 10, "top": 20}},
    ]
    tiles = [rug(x=500, y=500, levels=["up"], elevation=10)]
    down, up = (shown(data, level, levels=levels, tiles=tiles)[0] for level in ("down", "up"))
    assert colours(down, (350, 500)) + colours(up, (350, 500), (50, 50)) == [GREEN, RED, (0, 0, 0)]


def test_a_missing_tile_costs_only_itself(data):
    picture, causes = shown(data, tiles=[rug(texture={"src": "gone.png"}), rug(texture={"src": "fire.webm"}), rug()])
    assert (colours(picture, (350, 500)), causes) == ([RED], ["picture_not_in_data", "picture_is_video"])


def test_a_path_yields_only_a_picture_from_under_data(data, tmp_path):
    outside = tmp_path / "private.png"
    outside.write_bytes((data / "floor.png").read_bytes())
    (data / "link.png").symlink_to(outside)
    paths = "../private.png", "..%2Fprivate.png", "..\\private.png", "link.png", "floor.png\0", "floor.png:stream"
    for path in (*paths, str(outside), outside.as_uri(), f"/{outside}", "\\\\floor.png", "//floor.png"):
        assert shown(data, background={"src": path}) == (None, ["picture_not_in_data"]), path
    (data / "secret.png").write_text("the password")
    assert shown(data, background={"src": "secret.png"}) == (None, ["picture_unreadable"])
