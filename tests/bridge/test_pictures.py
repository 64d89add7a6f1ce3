"""A map's picture reaches the bridge, stays on its disk, and never costs a ruling."""

import os
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image, ImageStat

from oslona_bridge.engine.protocol.session import Code
from oslona_bridge.pictures.store import PictureStore
from tests.bridge.picture_files import png
from tests.support.client import Client, Refused
from tests.support.layouts import accepted, degree, rectangle, scene, token

HASH = "ab" * 16
PLACED = {"hash": HASH, "bounds": [0, -500, 1200, 500]}


def refusal(client, method, **params):
    with pytest.raises(Refused) as caught:
        client.call(method, **params)
    return caught.value.data["code"]


@pytest.mark.own_process
def test_a_picture_is_sent_once_in_parts_and_outlasts_the_bridge(bridge, client):
    assert client.call("picture.place", scene="scene", picture=PLACED) == {"missing": True}
    assert client.put_picture(HASH, png(), part=100) == {"missing": False}
    bridge.kill()
    with Client.module(bridge.start()) as again:
        again.call("scene.put", scene=scene())
        assert again.call("picture.place", scene="scene", picture=PLACED) == {"missing": False}


def test_a_search_says_what_it_lacks(client):
    assert refusal(client, "find", scene="scene") == "picture_missing"
    client.call("picture.place", scene="scene", picture=PLACED)
    assert refusal(client, "find", scene="scene") == "picture_not_kept"
    client.put_picture(HASH, png())
    client.call("scene.put", scene=scene())
    assert refusal(client, "find.at", scene="scene", point=[5, 5]) == "model_missing"
    assert refusal(client, "find", scene="scene", elevation=10) == "picture_missing"
    client.call("picture.place", scene="scene", picture=None)
    assert refusal(client, "find", scene="scene") == "picture_missing"


def test_nothing_is_downloaded_without_agreement(client):
    status = client.call("model.status")
    assert not status["ready"] and status["download_bytes"] > 10**8 and "huggingface.co" in status["source"]
    assert refusal(client, "model.set_up") == refusal(client, "model.set_up", agreed=False) == "call_invalid"


def test_a_bad_picture_is_refused_by_name_and_costs_no_ruling(bridge, client):
    part = {"hash": HASH, "data": b64encode(b"12345").decode()}
    assert refusal(client, "picture.put", **part, size=5) == "picture_unreadable"
    assert refusal(client, "picture.put", **part, size=10, offset=5) == "part_out_of_order"
    assert refusal(client, "picture.put", **part, size=4) == "part_out_of_order"
    assert refusal(client, "picture.put", **part, size=10**9) == "call_invalid"
    assert refusal(client, "picture.put", **part | {"hash": "../log.sqlite3"}, size=5) == "call_invalid"
    assert refusal(client, "picture.place", scene="scene", picture=PLACED | {"bounds": [0, 0, 0, 9]}) == "call_invalid"
    enormous = BytesIO()
    Image.new("1", (10_000, 10_000)).save(enormous, "PNG")
    with pytest.raises(Refused, match="million pixels"):
        client.put_picture(HASH, enormous.getvalue())
    (bridge.data_dir / "pictures").write_text("This file is in the folder's way.")
    with pytest.raises(Refused, match="cannot be kept"):
        client.put_picture(HASH, png())
    assert client.degree() == "half"


def test_a_picture_that_was_damaged_on_the_disk_is_asked_for_again(bridge, client):
    client.put_picture(HASH, png())
    client.call("picture.place", scene="scene", picture=PLACED)
    (bridge.data_dir / "pictures" / HASH).write_bytes(png()[:50])
    assert refusal(client, "find", scene="scene") == "picture_not_kept"
    assert client.call("picture.place", scene="scene", picture=PLACED) == {"missing": True}


def test_nothing_about_pictures_is_answered_before_pairing(bridge):
    with Client(bridge.url) as stranger:
        for method in ("picture.place", "picture.put", "model.status", "model.set_up", "find"):
            with pytest.raises(Refused) as caught:
                stranger.call(method, agreed=True)
            assert caught.value.code == Code.NOT_PAIRED


def test_the_store_deletes_what_was_used_longest_ago(tmp_path):
    store = PictureStore(tmp_path, most_bytes=3 * len(png()))
    for age, key in enumerate("abc"):
        store.add_file(key, png())
        os.utime(tmp_path / "pictures" / key, (age, age))
    assert store.has("a")
    store.add_file("d", png())
    assert [key for key in "abcd" if store.has(key)] == ["a", "c", "d"]


def test_a_named_tile_needs_no_model_and_counts_only_once_it_is_accepted(client):
    client.call("scene.put", scene=scene(tiles=[{"_id": "t", **rectangle(9, -1, 10, 2)}]))
    search = {"scene": "scene", "tile_files": {"t": "props/oak_table.webp"}}
    (proposal,) = client.call("find.tiles", **search)["proposals"]
    assert client.degree() == "none"
    client.change(1, "obstacles", accepted(proposal))
    assert client.degree() == "half"
    assert client.call("find.tiles", **search)["proposals"] == []


def redness(path):
    """Returns how much redder than green the left and the right of a drawn picture's top edge are."""
    with Image.open(path) as drawn:
        sides = [drawn.crop((x, 0, x + drawn.width // 3, 40)) for x in (0, 2 * drawn.width // 3)]
        return [ImageStat.Stat(side).mean[0] - ImageStat.Stat(side).mean[1] for side in sides]


@pytest.mark.parametrize("command", [("check", "--to", "T"), ("map",)])
def test_commands_draw_on_the_picture_and_a_bad_one_costs_only_a_warning(command, run, saved, tmp_path):
    halves = Image.new("RGB", (200, 100), "lime")
    halves.paste("red", (0, 0, 100, 100))
    halves.save(background := tmp_path / "halves.png")
    source = {"resolution": {"map_size": {"x": 20, "y": 10}}, "image": b64encode(background.read_bytes()).decode()}
    export = saved(scene(width=2000, height=1000, padding=0))
    asked = [*command, "--place", "A=550,550", "--place", "T=1450,550", "--from", "A", "-o", tmp_path / "out.png"]
    for file in ([saved(source, "inn.dd2vtt")], [export, "--picture", background]):
        assert run(*asked, *file)[::2] == (0, "")
        left, right = redness(tmp_path / "out.png")
        assert left > 100 and right < -100
    assert run(*asked, export, "--picture", background, "-o", tmp_path / "out.svg")[0] == 0
    assert "data:image/jpeg" in (tmp_path / "out.svg").read_text("utf-8")
    for bad in ([saved(source | {"image": "AAAA"}, "bad.dd2vtt")], [export, "--picture", tmp_path / "gone.png"]):
        status, out, err = run(*asked, *bad)
        assert status == 0 and out and "drawn without the map's picture" in err


WEST_HALF = {"columns": 2, "rows": [[[0, 1]]]}
STAIRWELL = {"columns": 10, "rows": [[[0, 10]]] * 4 + [[[0, 2], [7, 10]]] * 3 + [[[0, 10]]] * 3}


def upper_floor(**fields):
    return {"_id": "f", **rectangle(5, -5, 15, 5), "elevation": 10, "flags": {"levels": {"rangeTop": 19}}, **fields}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "three_quarters"),
        ({"mask": WEST_HALF}, "none"),
        ({"mask": WEST_HALF, "rotation": 180}, "total"),
        ({"mask": {"columns": 1, "rows": [[]]}}, "none"),
    ],
)
def test_a_floor_tile_ends_where_its_picture_is_transparent(fields, expected):
    assert degree(token("A", 13, 0, elevation=10), token("T", 12, 0), tiles=[upper_floor(**fields)]) == expected


def test_a_mask_is_logged_with_its_scene_and_a_wrong_one_is_ignored(bridge, client, logged, run):
    client.call("scene.put", scene=scene(token("A", 9, 0, elevation=10), tiles=[upper_floor()]))
    client.log(client.decision())
    client.change(1, "tiles", upper_floor(mask=STAIRWELL))
    client.log(client.decision())
    assert client.change(2, "tiles", upper_floor(mask={"columns": 2, "rows": [[[0, 3]]]}))["coded_warnings"]
    assert client.degree() == "three_quarters"
    assert [row["degree"] for row in logged()] == ["three_quarters", "none"]
    assert "2 the same, 0 different, 0" in run("replay", "--data-dir", bridge.data_dir)[1]
