"""Files on the page's socket."""

import json
import random
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from oslona_bridge.server import transfers
from tests.bridge.picture_files import png
from tests.support.client import Client, Refused
from tests.support.layouts import scene

MAP = {"format": 0.3, "resolution": {"map_size": {"x": 4, "y": 3}, "pixels_per_grid": 10}, "line_of_sight": []}


@pytest.fixture
def page(bridge):
    with Client.review(bridge) as opened:
        yield opened


def test_a_backup_too_large_for_memory_comes_and_goes_whole(bridge, page, monkeypatch):
    monkeypatch.setattr(transfers, "MOST_BYTES_IN_MEMORY", 2**20)
    picture = bridge.data_dir / "drafts" / "files" / ("a" * 64)
    picture.parent.mkdir(parents=True)
    picture.write_bytes(noise := random.Random(1).randbytes(3 * transfers.PART_BYTES))
    name = page.call("backup.make")["name"]
    backup = page.call("backup.download", name=name)
    assert backup == (bridge.data_dir / "backups" / name).read_bytes()
    picture.unlink()
    page.upload("backup.restore_file", backup)
    assert picture.read_bytes() == noise


@pytest.mark.parametrize("method", ["scene.open_file", "scene.give_picture", "backup.restore_file"])
def test_a_file_past_its_limit_is_refused_at_its_first_part(page, method):
    page.drop(scene())
    with pytest.raises(Refused) as caught:
        page.send_part(method, b"{", name="huge", size=2**40, offset=0)
    assert caught.value.data["code"] in ("file_too_large_for_page", "picture_file_too_large", "not_a_backup")


def test_a_scene_file_is_sent_once_with_its_picture(page):
    opened = page.drop(MAP | {"image": b64encode(png()).decode()}, "yard.dd2vtt")
    shown = Image.open(BytesIO(page.call("picture", hash=opened["state"]["picture"]["hash"])))
    assert (shown.size, opened["remarks"]) == (Image.open(BytesIO(png())).size, [])


def test_a_map_is_kept_without_its_picture_and_opens_again_with_it_by_either_way(bridge, page):
    walls = [[{"x": 1, "y": 1}, {"x": 2, "y": 1}]]
    file = MAP | {"line_of_sight": walls, "image": (picture := b64encode(png()).decode())}
    first = page.drop(file, "yard.dd2vtt")
    assert not any(picture.encode() in it.read_bytes() for it in (bridge.data_dir / "drafts" / "files").iterdir())
    with Client.review(bridge) as later:
        by_hash = later.call("scene.open", **first["origin"], name="yard.dd2vtt")
        for again in (by_hash, later.drop(file, "yard.dd2vtt")):
            assert (again["drawing"], again["state"], again["remarks"]) == (first["drawing"], first["state"], [])


def test_a_scene_whose_picture_is_damaged_opens_and_says_so(page):
    opened = page.drop(MAP | {"image": b64encode(png()[:30]).decode()}, "yard.dd2vtt")
    assert (opened["state"]["picture"], [it["code"] for it in opened["remarks"]]) == (
        None,
        ["embedded_picture_left_out"],
    )


def test_a_flag_that_is_called_image_survives_however_large(page):
    flags = {"gallery": {"image": "x" * 3 * 2**20}}
    page.drop(scene(flags=flags))
    assert json.loads(page.call("scene.save"))["flags"] == flags
