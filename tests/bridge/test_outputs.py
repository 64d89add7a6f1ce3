"""What `-o` may replace: an earlier output, whole or not at all, and never anything that the command works from."""

import errno
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from oslona_bridge.basics.errors import UserError
from oslona_bridge.storage.whole_files import guarded_output, write_whole
from tests.support.layouts import scene
from tests.support.packs import write_world
from tests.support.running import oslona_process

STORED_DATA = Path(__file__).parents[1] / "promises" / "release-a81c897" / "data"
BARREL = {"_id": "b", "x": 300, "y": 300, "width": 100, "height": 100, "texture": {"src": "props/Barrel_02.webp"}}
SIZE = {"width": 1200, "height": 500, "padding": 0}
YARD = scene(**SIZE, background={"src": "worlds/home/my%20yard.png"}, tiles=[BARREL])
CELLAR = scene(**SIZE, _id="cellar", name="Cellar", tiles=[BARREL | {"texture": {"src": "props/rug.png"}}])
CHECK, MAP, FIND = "check --from A --to T", "map --from A --radius 10", "find --data-dir oslona"
WORLD = "Data/worlds/home"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with a world, a folder of sources, an export and its picture, and the model's weights."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OSLONA_WEIGHTS", raising=False)
    monkeypatch.delenv("OSLONA_DOWNLOAD", raising=False)
    write_world(tmp_path / WORLD, [YARD, CELLAR], [])
    for name in ("Data/props", "sources", "weights"):
        Path(name).mkdir()
    for name in ("map.png", f"{WORLD}/my yard.png", "Data/props/rug.png"):
        Image.new("RGB", (12, 5), "green").save(name)
    for name, source in {"yard.json": YARD, "sources/yard.json": YARD, "sources/cellar.json": CELLAR}.items():
        Path(name).write_text(json.dumps(source))
    Path("weights/model.safetensors").write_bytes(b"weights")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def is_refused(run):
    def check(command, output):
        before = contents()
        status, out, err = run(*command.split(), "-o", output)
        assert (status, out, "would be lost" in err.splitlines()[-1]) == (2, "", True), err
        return contents() == before

    return check


@pytest.mark.parametrize("command", [CHECK, MAP, FIND])
@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("yard.json --picture map.png", "map.png"),
        ("yard.json --picture map.png", "sources/../map.png"),
        (WORLD, f"{WORLD}/my yard.png"),
        (f"{WORLD}/data/scenes", f"{WORLD}/my yard.png"),
        (f"{WORLD} --picture map.png", f"{WORLD}/my yard.png"),
        (WORLD, "Data/props/rug.png"),
    ],
)
def test_no_drawing_replaces_a_picture_that_is_given_or_that_any_scene_names(is_refused, command, source, output):
    assert is_refused(f"{command} {source} --scene Yard", output)


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("yard.json", "yard.json"),
        ("sources", "sources/yard.json"),
        ("sources", "sources/cellar.json"),
        (WORLD, f"{WORLD}/world.json"),
        (f"{WORLD}/data/scenes", f"{WORLD}/world.json"),
    ],
)
def test_found_cover_replaces_no_source(is_refused, source, output):
    assert is_refused(f"{FIND} {source} --scene Yard", output)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (os.link, f"{WORLD}/my yard.png"),
        (os.symlink, f"{WORLD}/my yard.png"),
        (os.symlink, f"{WORLD}/data/scenes/000010.ldb"),
        (os.symlink, f"{WORLD}/data/actors/CURRENT"),
        (os.symlink, "weights/model.safetensors"),
    ],
)
def test_a_source_is_known_by_any_name(is_refused, link, target):
    link(target, "link.png")
    assert is_refused(f"{FIND} {WORLD} --scene Yard --weights weights", "link.png")


@pytest.mark.parametrize("options", ["--format csv", "--export 1", "--backup"])
def test_nothing_in_the_data_folder_is_replaced(is_refused, options):
    shutil.copytree(STORED_DATA, "oslona")
    kept = [path for path in Path("oslona").rglob("*") if path.is_file()]
    assert len(kept) > 3
    for output in (*kept, "oslona/log.sqlite3-journal"):
        assert is_refused(f"log --data-dir oslona {options}", output)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (f"{CHECK} {WORLD} --scene Yard", f"{WORLD}/shot.png"),
        (f"{MAP} sources --scene Yard", "sources/map.svg"),
        (f"{FIND} yard.json", "found.json"),
        ("log --data-dir oslona --format csv", "oslona/log.csv"),
        ("log --data-dir oslona --backup", "backup.zip"),
    ],
)
def test_an_earlier_output_is_replaced_whole_or_not_at_all(run, monkeypatch, command, output):
    def full(_):
        raise OSError(errno.ENOSPC, "full")

    shutil.copytree(STORED_DATA, "oslona")
    assert [run(*command.split(), "-o", output)[0] for _ in range(2)] == [0, 0]
    before = Path(output).read_bytes(), Path(output).stat().st_ino
    monkeypatch.setattr(os, "fsync", full)
    status, _, err = run(*command.split(), "-o", output)
    assert (status, "disk is full" in err) == (2, True), err
    assert (Path(output).read_bytes(), Path(output).stat().st_ino) == before
    assert not list(Path().rglob("*.partial"))


def test_a_reader_that_passes_over_every_error_still_costs_no_source():
    before = contents()
    with pytest.raises(UserError, match="output_is_source"), guarded_output(Path("map.png")):
        with suppress(Exception):
            Path("map.png").read_bytes()
        write_whole(Path("map.png"), b"a drawing")
    assert contents() == before


def test_an_output_goes_through_a_link_to_a_file_or_a_pipe(run):
    Path("link.svg").symlink_to("shot.svg")
    assert run(*CHECK.split(), "yard.json", "-o", "link.svg")[0] == 0
    Path("pipe.svg").symlink_to("/dev/stdout")
    piped = oslona_process(*CHECK.split(), "yard.json", "-o", "pipe.svg")
    assert (piped.returncode, piped.stdout.startswith(Path("shot.svg").read_text())) == (0, True)
