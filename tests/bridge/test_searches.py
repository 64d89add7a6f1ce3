"""The module's calls that find cover, on a socket and with the real model."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image
from shapely import Polygon, clip_by_rect

from oslona_bridge.demo import PICTURE_FILE, SCENE_FILE
from oslona_bridge.engine.protocol.session import Code
from tests.support.client import Client, Refused
from tests.support.layouts import accepted
from tests.support.running import Bridge

HASH = "d" * 32
SEARCH = {"scene": "tollhouse", "asker": "gm"}
SHOT = {"scene": "tollhouse", "attacker": "ranger", "target": "barkeep"}


def test_a_search_can_be_cancelled_and_holds_up_no_ruling(tmp_path, install_model):
    with Bridge(install_model(tmp_path)) as bridge, Client.module(bridge) as client:
        client.call("scene.put", scene=json.loads(SCENE_FILE.read_bytes()))
        client.call("picture.place", scene="tollhouse", picture={"hash": HASH, "bounds": [0, 0, 2200, 1400]})
        client.put_picture(HASH, PICTURE_FILE.read_bytes())
        assert client.call("model.status")["ready"]

        search = client.send("find", **SEARCH)
        assert client.notice("progress") == {"method": "find", "asker": "gm", "done": 0}
        assert client.degree(**SHOT) == "none"
        assert not client.has_reply(search)
        client.call("cancel", method="find", asker="gm")
        with pytest.raises(Refused) as caught:
            client.reply(search)
        assert caught.value.code == Code.CANCELLED

        bar, *_ = client.call("find.at", **SEARCH, point=[210, 1145])["proposals"]
        whole = Polygon(bar["outline"])
        half = clip_by_rect(whole, 0, 0, whole.centroid.x, 1400).envelope
        amended = client.call("find.amend", **SEARCH, outline=half.exterior.coords[1:], point=[210, 1145], adds=True)
        assert Polygon(amended["outlines"][0]).area > 0.9 * whole.area
        client.change(1, "obstacles", accepted(bar), scene="tollhouse")
        assert client.degree(**SHOT) == "half"


def test_a_draft_remembers_a_search_that_found_nothing(tmp_path, install_model):
    Image.new("RGB", (300, 300), "green").save(blank := BytesIO(), "png")
    lawn = {"resolution": {"map_size": {"x": 3, "y": 3}}, "image": b64encode(blank.getvalue()).decode()}

    def unsearched():
        return len(page.call("check.scene")["unsearched"])

    with Bridge(install_model(tmp_path)) as bridge, Client.review(bridge) as page:
        page.drop(lawn, "lawn.dd2vtt")
        page.call("find.tiles", scene="open", into_draft=True)
        assert unsearched() == 1
        assert page.call("find", scene="open", into_draft=True)["proposals"] == []
        assert unsearched() == 0
    with Bridge(tmp_path) as bridge, Client.review(bridge) as page:
        page.drop(lawn, "lawn.dd2vtt")
        assert unsearched() == 0
