"""Scene files as GMs have them. In each, a boulder of terrain walls lies between A and T."""

import codecs
import gzip
import json
import os
from base64 import b64encode
from io import BytesIO
from itertools import product
from unicodedata import normalize

import pytest
from PIL import Image

from oslona_bridge.files.scenes import read_scenes
from tests.support.layouts import TERRAIN, fence, outline, scene, tag, token
from tests.support.running import oslona_process

CLEAN = scene(outline(4, -2, 6, 3, **TERRAIN), token("T", 10, 0) | {"name": "Żółw"})
TEXT = json.dumps(CLEAN, indent=2, ensure_ascii=False)


def as_strings(value):
    if isinstance(value, dict):
        return {key: as_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_strings(item) for item in value]
    return str(value) if isinstance(value, int | float) else value


OLD_WALLS = [{"c": it["c"], "move": 1, "sense": 2} for it in CLEAN["walls"]]
SAVED_AS = {
    "a byte-order mark": codecs.BOM_UTF8 + TEXT.encode(),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "UTF-16 with no mark, low byte first": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "UTF-32 with no mark": TEXT.encode("utf-32-le"),
    "what a converter leaves in a flag": CLEAN | {"flags": {"other": [float("nan"), 10**400, "\ud83d"]}},
    "a Polish code page": TEXT.encode("cp1250"),
    "accents apart from their letters": normalize("NFD", TEXT).encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "numbers as strings": as_strings(CLEAN),
    "a list of one": [CLEAN],
    "an adventure": {"name": "Adventure", "scenes": [CLEAN]},
    "version 0.7": CLEAN | {"walls": OLD_WALLS, "grid": 100, "gridType": 1, "gridDistance": 5, "gridUnits": "FT"},
    "nulls for defaults": CLEAN | {"walls": [it | {"dir": None, "ds": None, "flags": None} for it in CLEAN["walls"]]},
    "a pack": "\r\n".join(
        json.dumps(it) for it in (scene(), scene() | {"_id": "x"}, CLEAN, {"_id": "x", "$$deleted": True})
    ).encode("utf-16"),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_every_way_of_saving_gives_the_clean_result(run, saved, content):
    status, out, err = run("check", saved(content), "--from", "A", "--to", "Żółw")
    assert (status, normalize("NFC", out), err) == (0, "A -> Żółw: total cover: 100% hidden by terrain\n", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250"])
def test_polish_names_come_out_right_however_few_their_letters(saved, encoding):
    for name in ("Ś", "ą", "Łoś", "ŻÓŁĆ", "Źdźbło", "Zażółć gęślą jaźń", "Karczma „Pod Złotym Wężem”, piętro"):
        for walls, indent in product((0, 1, 300), (None, 2)):
            text = json.dumps({"name": name, "walls": [{"c": [0, 0, 1, 1]}] * walls}, ensure_ascii=False, indent=indent)
            assert read_scenes(saved(text.encode(encoding)), [])[0]["name"] == name


@pytest.mark.parametrize(
    "name", ["Гоблин-лучник", "龍の洞窟", "★ 🐉 ★", "Forêt d'Élan", "★★★ ⚔️ ★★★", "ÀÉÎÕÜ ñ", "½¼¾ ±§¶"]
)
def test_names_in_any_script_come_out_right(saved, name):
    for source in (CLEAN | {"name": name}, {"name": name, "tokens": [{"name": name, "x": 0, "y": 0}] * 90}):
        text = json.dumps(source, ensure_ascii=False)
        assert [read_scenes(saved(text.encode(it)), [])[0]["name"] for it in ("utf-8", "utf-16")] == [name, name]


@pytest.mark.parametrize("picture", [False, True], ids=["an export", "with its own picture"])
def test_a_scene_is_written_again_with_every_value_that_it_had(run, saved, tmp_path, picture):
    barrel = {"x": 300, "y": 300, "width": 100, "height": 100, "texture": {"src": "props/Barrel_02.webp"}}
    flags = {"notes": {"image": "handouts/letter.png", "author": 2**63 + 1, "text": '"image": "x"'}}
    source = {"flags": flags} | scene(width=1200, height=500, tiles=[barrel | {"flags": flags}]) | {"flags": flags}
    if picture:
        Image.new("RGB", (12, 5)).save(file := BytesIO(), "PNG")
        source["image"] = b64encode(file.getvalue()).decode()
    options = "--data-dir", tmp_path, "--weights", tmp_path, "-o", tmp_path / "found.json"
    status, _, err = run("find", saved(source), *options)
    written = json.loads((tmp_path / "found.json").read_bytes())
    found = written["tiles"][0]["flags"].pop("oslona")["obstacles"]
    assert (status, len(found), written) == (0, 1, source), err


MISTAKES = {
    "a video": b"\0\0\0\x20ftypisom" + bytes(99),
    "a PDF document": b"%PDF-1.7\n",
    "a web page": b"<!DOCTYPE html><html></html>",
    "a database": b"SQLite format 3\0" + bytes(99),
    "unpack it first": gzip.compress(TEXT.encode()),
    "not a text file": b"\x81\x98\xff",
    "not valid JSON at line 2": TEXT[:9].encode("utf-16"),
    "a picture": b"\x89PNG\r\n\x1a\n" + bytes(99),
    "an archive": b"PK\x03\x04" + bytes(99),
    "an actor, not a scene": {"name": "Hero", "type": "character", "items": [], "prototypeToken": {}},
    "a journal entry": {"name": "Notes", "pages": []},
    "empty": b"",
    "not valid JSON at line 4": TEXT.encode()[:50],
    "holds no scene": [1, 2],
    "holds 2 scenes; choose with --scene": [CLEAN, CLEAN | {"name": "Other"}],
    "grid.size": CLEAN | {"grid": {"size": -1}},
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_wrong_file_is_named_for_what_it_is(run, saved, cause):
    status, out, err = run("check", saved(MISTAKES[cause]), "--all")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_missing_file_and_a_folder(run, tmp_path):
    assert "cannot be opened" in run("check", tmp_path / "nothing.json", "--all")[2]
    assert "holds no world, module, pack" in run("check", tmp_path, "--all")[2]


def test_a_scene_of_a_pack_by_name(lines, saved):
    pack = saved("\n".join(json.dumps(it) for it in (CLEAN, scene(name="Field") | {"_id": "2"})).encode(), "pack.db")
    assert lines("check", pack, "--scene", "field", "--all", "--json")[0]["degree"] == "none"


def test_a_wrong_flag_costs_a_warning_and_not_the_wall(run, saved):
    _, out, err = run("check", saved(scene(fence(5, **tag(cover="lots")))), "--from", "A", "--to", "T")
    assert ("total cover" in out, err) == (True, "oslona: warning: wall w1: cover cannot be 'lots', so it is ignored\n")


def test_an_export_tells_of_conditions_and_feats(lines, saved):
    def exported(name, x, **fields):
        return {"_id": name, "x": x * 100, "y": 0, "actorId": name, **fields}

    def degree(*tokens, action=()):
        return lines("check", saved(scene(*tokens)), "--from", "A", "--to", "T", "--json", *action)[0]["degree"]

    assert degree(exported("B", 5, delta={"effects": [{"statuses": ["dead"], "disabled": True}]})) == "half"
    assert degree(exported("B", 5, delta={"system": {"attributes": {"hp": {"value": 0}}}})) == "none"
    assert degree(exported("B", 5, actorData={"effects": [{"flags": {"core": {"statusId": "dead"}}}]})) == "none"
    archer = exported("A", 0, delta={"items": [{"system": {"identifier": "sharpshooter"}}]})
    assert degree(archer, exported("B", 5), action=("--action", "rwak")) == "none"


@pytest.mark.parametrize(("closed", "expected", "megabytes"), [(True, "total", 70), (False, "three_quarters", 1)])
def test_universal_vtt_with_a_large_picture(lines, saved, closed, expected, megabytes):
    def points(*ys):
        return [{"x": 25, "y": y} for y in ys]

    source = {
        "resolution": {"map_origin": {"x": 20, "y": 10}, "map_size": {"x": 12, "y": 9}, "pixels_per_grid": 70},
        "line_of_sight": [points(0, 8, 13), points(16, 30)],
        "portals": [{"bounds": points(13, 16), "closed": closed}],
        "image": "A" * megabytes * 10**6,
    }
    places = "--place", "A=35,315", "--place", "T=700,280"
    assert lines("check", saved(source, "map.dd2vtt"), *places, "--all", "--json")[0]["degree"] == expected


def test_polish_names_print_where_the_code_page_lacks_them(saved):
    result = oslona_process("check", saved(CLEAN), "--all", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, "A -> Żółw" in result.stdout) == (0, True)
