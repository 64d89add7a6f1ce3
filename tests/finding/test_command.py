"""`oslona find`, as a user or a script runs it."""

import json
import subprocess
import sys

import pytest
from PIL import Image, ImageChops
from shapely import Polygon, affinity

from tests.finding import camp
from tests.support.layouts import token
from tests.support.running import oslona


def at(name):
    return "--at={:.0f},{:.0f}".format(*camp.middle_of(name))


def test_each_click_gets_one_line_in_order_and_is_drawn(found, camp_file, tmp_path):
    names = ["boulder", "crate 2", "table", "boulder"]
    lines = found(camp_file, *map(at, names), "-o", tmp_path / "seen.png")
    assert [set(it) for it in lines] == [{"preset", "outline", "confidence", "group", "height"}] * 4
    assert all(camp.overlap(it["outline"], name) > 0.7 for it, name in zip(lines, names, strict=True))
    with Image.open(tmp_path / "seen.png") as seen:
        drawn = ImageChops.difference(seen, camp.painted()[0])
    scale = drawn.width / (camp.SIDE * camp.SQUARE)
    changed = {
        name: drawn.crop([side * scale for side in camp.shape_of(name).bounds]).getbbox()
        for name in ("boulder", "tree")
    }
    assert changed["boulder"] and not changed["tree"]


def test_a_padded_export_gains_cover_that_counts_and_gains_it_once(found, tmp_path):
    padding = 9 * camp.SQUARE
    x, y = (9 + it / camp.SQUARE - 0.5 for it in camp.middle_of("crate 0"))
    source = camp.export(padding=0.5, tokens=[token("Archer", x - 6, y), token("Orc", x + 1.2, y)])
    before, after, picture = tmp_path / "before.json", tmp_path / "after.json", tmp_path / "camp.png"
    before.write_text(json.dumps(source))
    picture.write_bytes(camp.picture_file())

    lines = found(before, "--picture", picture, "-o", after)
    unpadded = [affinity.translate(Polygon(it["outline"]), -padding, -padding) for it in lines]
    assert max(camp.overlap(it, "crate 0") for it in unpadded) > 0.8
    rulings = [oslona("check", it, "--from", "Archer", "--to", "Orc", "--json").stdout for it in (before, after)]
    assert [json.loads(it)["ac_bonus"] for it in rulings] == [0, 2]
    obstacles = json.loads(after.read_text())["flags"]["oslona"]["obstacles"].values()
    assert [(it["preset"], it["guessed"]) for it in obstacles] == [(it["preset"], True) for it in lines]
    assert found(after, "--picture", picture) == []


def test_a_tree_is_two_lines_of_one_group_but_a_click_on_it_is_one(found, camp_file):
    lines = found(camp_file)
    (trunk,) = [it for it in lines if it["preset"] == "thick_trunk"]
    assert [(it["preset"], it["height"]) for it in lines if it["group"] == trunk["group"]] == [
        ("thick_trunk", None),
        ("canopy", 40),
    ]
    assert [it["preset"] for it in found(camp_file, at("tree"))] == ["thick_trunk"]


def test_named_tiles_are_found_with_no_picture_and_no_model(find, tmp_path):
    (file := tmp_path / "scene.json").write_text(json.dumps(camp.export(tiles=[camp.tile("Barrel_02.webp", 3, 4)])))
    done = find(file)
    assert done.returncode == 0
    assert "furniture at 350,450" in done.stdout
    assert "only the names of tiles" in done.stderr
    assert "--picture" in done.stderr


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (lambda: json.dumps(camp.export()).encode(), [], "name one with --picture"),
        (lambda: camp.universal_vtt(b""), [], "holds no picture"),
        (lambda: camp.universal_vtt(camp.picture_file()[:5000]), [], "picture is damaged"),
        (camp.picture_file, [], "is a picture"),
        (camp.universal_vtt, ["--picture", "absent.png"], "absent.png"),
        (camp.universal_vtt, ["-o", "found.txt"], "must end in one of"),
        (camp.universal_vtt, ["-o", "absent/found.png"], "there is no folder absent"),
        (camp.universal_vtt, ["-o", "map.json"], "would be lost"),
        (camp.universal_vtt, ["--level", "Attic"], "no level named 'Attic'"),
        (camp.universal_vtt, ["--weights", "."], "model.safetensors is missing"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(find, tmp_path, monkeypatch, content, options, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.json").write_bytes(content())
    done = find("map.json", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_no_command_loads_the_model_s_libraries_to_start():
    code = "import sys, oslona_bridge.cli.main; print(*{'cv2', 'onnx', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
