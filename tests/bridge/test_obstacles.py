"""Obstacles in the flags of a scene and of its tiles: in files, over the socket, in the log and in `find -o`."""

import json

import pytest

from oslona_bridge.foundry.board import Board, export_of
from oslona_bridge.foundry.outlines import obstacles_in
from tests.support.layouts import board_of, obstacle, ruling, scene, tag, token
from tests.support.packs import write_pack

MAP = {"width": 1200, "height": 800, "padding": 0}
TABLE = obstacle(9, -0.5, 9.9, 1.5)
TILE = {"_id": "tile", "x": 900, "y": -50, "width": 90, "height": 200}


def holding(*things, fields=MAP, **obstacles):
    return scene(*things, **fields, **tag(obstacles=obstacles))


def framed(outline, source, holder=""):
    return outline | {"frame": board_of(source).holder(holder).frame.model_dump(mode="json")}


def bounds_of(source):
    """Returns the box around the scene's only obstacle, in canvas pixels."""
    board = board_of(source)
    (solid,) = board.scene.all_solids()
    return [round(it / board.dimensions.feet_per_pixel) for it in solid.bounds]


def test_a_ruling_names_the_very_one_that_decided(lines, saved):
    source = holding(near=TABLE | {"name": "Bar"}, far=obstacle(9, 5, 9.9, 6))
    (line,) = lines("check", saved(source), "--from", "A", "--to", "T", "--json")
    assert (line["degree"], line["obstacles"], "Bar" in line["reason"]) == ("half", ["near"], True)


@pytest.mark.parametrize(
    ("fields", "degree"),
    [
        ({"cover": "none"}, "none"),
        ({"cover": "total", "top": 10}, "total"),
        ({"preset": "pillar"}, "three_quarters"),
        ({"preset": "pillar", "floor": 10, "ceiling": 20}, "none"),
        ({"preset": "pillar", "floor": -10, "ceiling": 0}, "none"),
        ({"preset": "low_wall", "outline": [[990, -200], [990, 300]]}, "half"),
    ],
)
def test_its_keys_mean_what_those_of_a_tag_do(fields, degree):
    assert ruling(holding(it=TABLE | fields)).degree == degree


@pytest.mark.parametrize(
    ("fields", "bounds"),
    [
        ({}, [900, -50, 990, 150]),
        ({"padding": 0.25}, [1200, 150, 1290, 350]),
        ({"width": 2400, "height": 1600}, [1800, -100, 1980, 300]),
        ({"background": {"offsetX": 30, "offsetY": -20}}, [870, -30, 960, 170]),
        ({"shiftX": 30, "levels": []}, [870, -50, 960, 150]),
    ],
)
def test_it_stays_on_the_picture_when_that_moves_or_is_scaled(fields, bounds):
    assert bounds_of(holding(fields=MAP | fields, it=framed(TABLE, scene(**MAP)))) == bounds


def test_on_hexes_it_is_not_moved_by_a_guess_of_where_the_picture_lies():
    hexes = MAP | {"padding": 0.25, "grid": {"type": 2, "size": 100}}
    drawn_in_foundry = framed(TABLE, scene(**hexes, pictureAt=[350, 260]))
    assert bounds_of(holding(fields=hexes, it=drawn_in_foundry)) == [900, -50, 990, 150]
    unpadded = hexes | {"padding": 0, "pictureAt": [0, 0]}
    assert bounds_of(holding(fields=unpadded, it=drawn_in_foundry)) == [550, -310, 640, -110]


@pytest.mark.parametrize(
    ("tile", "fields", "bounds"),
    [
        ({"x": 100, "y": 0}, {}, [100, 0, 145, 100]),
        ({"rotation": 90}, {}, [945, 5, 1045, 50]),
        ({"width": 180}, {}, [900, -50, 990, 50]),
        ({"texture": {"scaleX": -1}}, {}, [945, -50, 990, 50]),
        # Foundry 14 places a tile by its anchor.
        ({"x": 945, "y": 50}, {"levels": []}, [900, -50, 945, 50]),
        ({"rotation": 90, "texture": {"anchorX": 0, "anchorY": 0}}, {"levels": []}, [800, -50, 900, -5]),
    ],
)
def test_one_on_a_tile_moves_turns_and_is_scaled_with_it(tile, fields, bounds):
    quarter = framed(obstacle(9, -0.5, 9.45, 0.5), scene(tiles=[TILE]), "tile")
    assert bounds_of(scene(tiles=[TILE | tile | tag(obstacles={"it": quarter})], **fields)) == bounds


def test_one_on_a_tile_hides_is_copied_and_goes_with_it(client):
    tile = TILE | tag(obstacles={"it": framed(TABLE, scene(tiles=[TILE]), "tile")})
    client.call("scene.put", scene=scene(tiles=[tile]))

    def deciding():
        return [it["outline"] for it in client.rule()["outcome"]["obstacles"]]

    assert deciding() == ["tile.it"]
    for seq, (document, ids) in enumerate([(tile | {"hidden": True}, []), (tile | {"y": 900}, []), (TILE, [])], 1):
        client.change(seq, "tiles", document)
        assert deciding() == ids
    client.change(4, "tiles", tile | {"_id": "copy"})
    assert deciding() == ["copy.it"]
    client.call("scene.change", scene="scene", seq=5, changes=[{"collection": "tiles", "id": "copy"}])
    assert deciding() == []


def test_one_is_streamed_by_itself_and_its_ruling_is_logged_and_replayed(bridge, client, run):
    tile = TILE | {"y": 900} | tag(obstacles={"it": obstacle(9, 9, 10, 10)})
    client.call("scene.put", scene=scene(tiles=[tile], **MAP))
    client.change(1, "obstacles", TABLE | {"_id": "table"})
    assert client.call("overlay", scene="scene")["obstacles"] == {"tile.it": "half", "table": "half"}
    client.log(client.decision())
    status, exported, _ = run("log", "--export", 1, "--data-dir", bridge.data_dir)
    assert (status, sorted(obstacles_in(json.loads(exported)))) == (0, ["table", "tile.it"])
    assert run("replay", "--data-dir", bridge.data_dir)[0] == 0


def test_they_travel_in_a_compendium_and_through_a_boards_export(lines, tmp_path):
    source = holding(it=TABLE) | {"tiles": [TILE | {"y": 900} | tag(obstacles={"own": obstacle(9, 9, 10, 10)})]}
    pack = write_pack(tmp_path / "pack", "scenes", [source])
    assert lines("check", pack, "--from", "A", "--to", "T", "--json")[0]["obstacles"] == ["it"]
    assert obstacles_in(export_of(board_of(source))) == obstacles_in(source)


DAMAGED = {
    "text": "a table",
    "short": {"preset": "furniture", "outline": [[1, 2]], "name": "Stool"},
    "far": {"preset": "furniture", "outline": [[0, 0], [1e99, 0], [0, 5]]},
    "flat": TABLE | {"frame": {"x": 0, "y": 0, "width": 0, "height": 5}},
}


@pytest.mark.parametrize("held", [DAMAGED, ["no", "object"]])
def test_a_damaged_one_is_named_and_skipped_and_find_keeps_it(run, saved, tmp_path, held):
    tile = TILE | {"texture": {"src": "oak_table.png"}}
    source, warnings = scene(token("B", 3, 3), tiles=[tile], **MAP, **tag(obstacles=held, wallHeight=9)), []
    assert Board.load(source, warnings).obstacles == {}
    names = ["text", "short (Stool)", "far", "flat"] if held is DAMAGED else ["damaged"]
    assert [it.values["name"] for it in warnings] == names

    status, _, err = run("find", saved(source), "-o", tmp_path / "found.json", "--data-dir", tmp_path / "data")
    found = json.loads((tmp_path / "found.json").read_bytes())
    assert (status, f"obstacle {names[0]}" in err, found["flags"]) == (0, True, source["flags"])
    ((key, accepted),) = found["tiles"][0]["flags"]["oslona"]["obstacles"].items()
    assert (len(key), accepted["preset"], "regions" in found) == (16, "furniture", False)


def test_a_scene_with_too_many_is_refused(run, saved):
    status, _, err = run("audit", saved(holding(**{f"o{number}": TABLE for number in range(20_001)})))
    assert (status, "20000" in err.replace(",", "")) == (2, True)
