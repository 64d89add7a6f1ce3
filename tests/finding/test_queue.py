"""The queue of a whole adventure, through the bridge's sockets and `find --all`."""

import gc
import json
import multiprocessing
import shutil
import sys

import pytest
import trustme

from oslona_bridge.api.adventure import searching
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.queue import SceneQueue
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.storage.data_folder import held
from tests.bridge.picture_files import png
from tests.support.adventures import SIDE, bare_picture, put_pictures_in, room, states, until_activity
from tests.support.client import Client, Refused
from tests.support.layouts import scene
from tests.support.packs import write_pack, write_package, write_world
from tests.support.running import Bridge, BridgeProcess, oslona, wait_until
from tests.support.scene_client import SceneClient

HOME = {"source": "package", "package": "worlds/home"}
PICTURES = "worlds/home"
HASH = "a" * 16


@pytest.fixture
def world(tmp_path):
    """Writes a world of these scenes into Foundry's data folder, and returns its folder."""

    def write(*scenes):
        put_pictures_in(folder := write_world(tmp_path / "Data" / "worlds" / "home", scenes))
        return folder

    (tmp_path / "Data" / "worlds").mkdir(parents=True)
    return write


def lines(result):
    assert result.returncode == 0, result.stderr
    return {it["scene"]: it for it in map(json.loads, result.stdout.splitlines())}


def test_a_world_is_searched_once_though_the_bridge_is_killed_and_its_list_damaged(tmp_path, world, install_model):
    levels = [
        {"_id": key, "name": key, "elevation": {"bottom": bottom}, "background": {"src": f"{PICTURES}/floor.png"}}
        for key, bottom in (("cellar", -20), ("ground", 0))
    ]
    folder = world(
        room("Attic", PICTURES),
        room("Broken", PICTURES, "broken.png"),
        room("Empty", PICTURES, None, tiles=()),
        room("Gone", PICTURES, "gone.png", tiles=()),
        room("Odd", PICTURES, grid={"size": -1}),
        room("Tower", PICTURES, None, levels=levels),
        room("Yard", PICTURES, tiles=()),
    )
    data = install_model(tmp_path / "data")
    with BridgeProcess(data, "--foundry-data", tmp_path / "Data") as bridge:
        with Client.review(bridge) as page:
            for press in [page.send("adventure.add", **HOME), page.send("adventure.add", **HOME)]:
                assert [it["name"] for it in page.reply(press)["scenes"] if not it["draft"]] == ["Empty"]
            wait_until(lambda: states(page)["Attic"] == "searched")
        bridge.kill()
        bridge.start()
        with SceneClient.review(bridge) as page:
            listed = {it["name"]: it for it in until_activity(page, "idle")["scenes"]}
            assert {name: (it["state"], it["questions"]) for name, it in listed.items()} == {
                "Attic": ("searched", 2),
                "Broken": ("passed_over", 0),
                "Gone": ("passed_over", 0),
                "Odd": ("passed_over", 0),
                "Tower": ("searched", 2),
                "Yard": ("searched", 0),
            }
            assert [it["level"] for it in listed["Tower"]["asking"]] == ["ground"]
            page.call("scene.open", **HOME, id="tower")
            assert page.call("check.scene")["unsearched"] == []
            page.call("scene.open", **HOME, id="attic")
            assert len(page.proposals) == 2

        printed = lines(oslona("find", folder, "--all", "--json", "--data-dir", data))
        assert printed["Attic"] == {"scene": "Attic", "state": "searched", "questions": 2, "problems": []}
        assert printed["Empty"]["state"] == "no_picture"
        assert "broken.png: the map's picture is damaged" in printed["Broken"]["problems"][0]
        assert "gone.png: it is not a file" in printed["Gone"]["problems"][0]
        assert "grid.size" in printed["Odd"]["problems"][0]

    (data / "queue.json").write_text('{"format": 1, "scenes": [{"dra')
    with Bridge(data, foundry_data=tmp_path / "Data") as bridge, Client.review(bridge) as page:
        assert page.call("adventure")["problem"]["code"] == "queue_unreadable"
        page.call("adventure.stop")
        page.call("adventure.add", **HOME)
        assert [name for name, state in states(page).items() if state == "searched"] == ["Attic", "Tower", "Yard"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes the system's certificates from a variable")
def test_the_command_queues_with_a_bridge_whose_certificate_the_system_trusts(
    tmp_path, world, install_model, monkeypatch
):
    authority, data = trustme.CA(), install_model(tmp_path / "data")
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "bridge.pem")
    command = "find", world(room("Attic", PICTURES)), "--all", "--json", "--data-dir", data
    with BridgeProcess(data, "--certificate", tmp_path / "bridge.pem"):
        refused = oslona(*command)
        assert (refused.returncode, "certificate verify failed" in refused.stderr) == (2, True), refused.stderr
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
        assert lines(oslona(*command))["Attic"]["state"] == "searched"


def test_the_queue_yields_outlives_its_model_and_keeps_nothing(tmp_path, world, install_model, monkeypatch):
    world(room("Attic", PICTURES), room("Barn", PICTURES), room("Cave", PICTURES))
    monkeypatch.setattr(searching, "GAME_SECONDS", 1e6)
    monkeypatch.setattr(searching, "GM_SECONDS", 1e6)
    gc.collect()
    others = [it for it in gc.get_objects() if type(it) in (Draft, PreparedScene, MapPicture)]
    strangers = multiprocessing.active_children()
    data = install_model(tmp_path / "data")
    with (
        Bridge(data, foundry_data=tmp_path / "Data") as bridge,
        Client.module(bridge) as tab,
        Client.review(bridge) as page,
    ):
        tab.call("scene.put", scene=scene())
        tab.call("picture.place", scene="scene", picture={"hash": HASH, "bounds": [0, 0, SIDE, SIDE]})
        tab.put_picture(HASH, bare_picture())
        tab.call("find.prepare", scene="scene")
        page.call("adventure.add", **HOME)
        until_activity(page, "yielding_to_gm")
        tab.rule()
        until_activity(page, "yielding_to_game")
        page.call("adventure.stop")
        assert page.call("adventure")["activity"] == "stopped"
        page.call("adventure.go_on")
        until_activity(page, "yielding_to_game")
        assert set(states(page).values()) == {"waiting"}

        (model,) = set(multiprocessing.active_children()) - set(strangers)
        model.kill()
        # The tab stays open, and asks nothing more.
        monkeypatch.setattr(searching, "GAME_SECONDS", 0)
        monkeypatch.setattr(searching, "GM_SECONDS", 0)
        first, *rest = until_activity(page, "idle")["scenes"]
        assert [it["code"] for it in first["problems"]] == ["model_stopped"]
        assert [it["questions"] for it in rest] == [2, 2]

        def kept():
            gc.collect()
            return [
                type(it)
                for it in gc.get_objects()
                if type(it) in (Draft, PreparedScene, MapPicture) and all(it is not old for old in others)
            ]

        # The picture of the GM's own search is kept for a while.
        wait_until(lambda: kept() in ([MapPicture], []))

        page.call("adventure.stop")
        page.call("adventure.add", **HOME)
        state = page.call("adventure")
        assert [it["state"] for it in state["scenes"]] == ["waiting", "searched", "searched"]
        assert state["done"] == pytest.approx(2 / 3) and state["seconds_left"] is not None


def test_the_command_searches_a_modules_zip_by_itself_and_the_page_shows_its_picture(tmp_path, install_model):
    packs = [{"name": "maps", "label": "Maps", "type": "Scene"}, {"name": "all", "label": "All", "type": "Adventure"}]
    module = write_package(tmp_path / "tomb", "module", packs=[*packs, {"name": "old", "type": "Scene"}])
    scenes = [room("Crypt", "modules/tomb"), room("Hall", "modules/tomb")]
    write_pack(module / "packs" / "maps", "scenes", scenes)
    write_pack(module / "packs" / "all", "adventures", [{"_id": "tomb", "name": "Tomb", "scenes": scenes}])
    (module / "packs" / "old.db").write_text("{ no pack")
    put_pictures_in(module)
    archive, data = shutil.make_archive(tmp_path / "tomb", "zip", module), install_model(tmp_path / "data")
    with Bridge(data) as bridge, Client.review(bridge) as page:
        page.call("adventure.stop")
        page.call("adventure.add_path", path=archive)
    # The bridge has died twice in the search of one, and three times in that of the other.
    stored = json.loads((data / "queue.json").read_bytes())
    for tries, it in enumerate(stored["scenes"], 2):
        it["storeys"][0]["tries"] = tries
    (data / "queue.json").write_text(json.dumps(stored))

    result = oslona("find", archive, "--all", "--data-dir", data)
    crypt, hall = result.stdout.splitlines()
    assert "old.db" in result.stderr
    assert crypt == "Crypt: searched, 2 questions left"
    assert hall.startswith("Hall: passed over; Oslona was ended abruptly three times")

    with Bridge(data) as bridge, SceneClient.review(bridge) as page:
        crypt, _ = page.call("adventure")["scenes"]
        assert page.call("scene.open", source="draft", draft=crypt["draft"])["remarks"] == []
        assert len(page.proposals) == 2
        assert page.call("scene.storey_picture")["picture"]["bounds"] == [0, 0, SIDE, SIDE]
        page.call("drafts.discard", key=crypt["draft"])
        assert list(states(page)) == ["Hall"]


def test_a_search_that_a_restored_backup_lacks_is_made_again(tmp_path, world, install_model):
    world(room("Attic", PICTURES))
    with (
        Bridge(install_model(tmp_path / "data"), foundry_data=tmp_path / "Data") as bridge,
        Client.review(bridge) as page,
    ):
        page.call("adventure.stop")
        page.call("adventure.add", **HOME)
        backup = page.call("backup.make")
        page.call("adventure.go_on")
        until_activity(page, "idle")
        page.call("backup.restore", name=backup["name"])
        assert [it["questions"] for it in until_activity(page, "idle")["scenes"]] == [2]


def test_a_handed_picture_is_kept_until_its_scene_leaves_the_list(bridge):
    def hand_over(tab, source):
        wanted = tab.call("adventure.offer", scene=source)["wanted"]
        picture = {"hash": HASH, "bounds": [0, 0, SIDE, SIDE]}
        if wanted:
            tab.put_picture(HASH, bare_picture())
        tab.call("adventure.hand_over", scene=source, storeys=[{"picture": picture} for _ in wanted])
        return wanted

    def outlasts_another():
        store = PictureStore(bridge.data_dir, most_bytes=0, needed=SceneQueue(bridge.data_dir).needed_pictures)
        store.add_file("b" * 16, png())
        return store.has(HASH)

    with Client.review(bridge) as page:
        with Client.module(bridge) as tab, Client.module(bridge, "other") as other:
            tab.call("adventure.expect", count=3)
            assert [hand_over(tab, room("Attic", PICTURES)) for _ in range(2)] == [[0], []]
            tab.call("adventure.hand_over", scene=room("Odd", PICTURES, grid={"size": -1}), storeys=[])
            tab.call("adventure.expect", count=1)
            # Nobody has agreed to the model's download.
            assert until_activity(page, "stopped")["problem"]["code"] == "model_missing"
            assert states(tab) == {"Attic": "waiting", "Odd": "passed_over"}
            assert states(other) == {}
            other.call("adventure.clear")
        wait_until(lambda: page.call("adventure")["arriving"] == 0)
        assert page.call("adventure")["problem"] == {"code": "handing_over_broken_off", "values": {"count": 1}}
        assert not (bridge.data_dir / "model").exists()
        assert outlasts_another()
        with Client.module(bridge) as tab:
            # The scene has been given a padding since, which moves its picture by two squares.
            tab.call("scene.put", scene=room("Attic", PICTURES, padding=0.25))
            page.call("scene.open", source="live", game="world/key", id="attic")
            assert page.call("scene.storey_picture")["picture"]["bounds"] == [200, 200, 200 + SIDE, 200 + SIDE]
        page.call("adventure.clear")
        assert not outlasts_another()


def test_a_dropped_file_is_queued_whole_and_one_with_no_picture_is_refused(bridge):
    def queue(content, name):
        return page.call("adventure.add", **page.drop(content, name)["origin"])

    with Client.review(bridge) as page:
        pack = "\n".join(json.dumps(room(name, PICTURES)) for name in ("Attic", "Barn")).encode()
        for _ in range(2):
            queue(pack, "maps.db")
        assert states(page) == {"Attic": "waiting", "Barn": "waiting"}
        with pytest.raises(Refused, match="has a picture to search"):
            queue(scene(), "yard.json")


@pytest.mark.parametrize(
    "option", ["--scene=Attic", "--picture=a.png", "--level=1", "--elevation=0", "--at=1,1", "-ofound.png"]
)
def test_an_option_for_one_scene_is_refused(tmp_path, option):
    result = oslona("find", tmp_path, "--all", option, "--data-dir", tmp_path / "data")
    assert result.returncode == 2
    assert "is for one scene, and cannot be used with --all" in result.stderr


def test_the_command_queues_nothing_without_consent_or_while_another_holds_the_folder(tmp_path, world, monkeypatch):
    monkeypatch.delenv("OSLONA_DOWNLOAD", raising=False)
    monkeypatch.delenv("OSLONA_WEIGHTS", raising=False)
    command = "find", world(room("Attic", PICTURES)), "--all", "--data-dir", tmp_path / "data"
    assert "add --download" in oslona(*command).stderr
    assert "is not the weights" in oslona(*command, "--weights", tmp_path).stderr
    with held(tmp_path / "data"):
        assert "running `find --all`" in oslona(*command).stderr
    assert not (tmp_path / "data" / "queue.json").exists()
