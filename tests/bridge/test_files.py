"""Scene files as GMs have them. In each, a boulder of terrain walls lies between A and T."""

import codecs
import json
import os

import pytest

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
    "a Polish code page": TEXT.encode("cp1250"),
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
    assert run("check", saved(content), "--from", "A", "--to", "Żółw") == (
        0,
        "A -> Żółw: total cover: 100% hidden by terrain\n",
        "",
    )


MISTAKES = {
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


@pytest.mark.parametrize(("closed", "expected"), [(True, "total"), (False, "three_quarters")])
def test_universal_vtt_with_a_large_picture(lines, saved, closed, expected):
    def points(*ys):
        return [{"x": 25, "y": y} for y in ys]

    source = {
        "resolution": {"map_origin": {"x": 20, "y": 10}, "map_size": {"x": 12, "y": 9}, "pixels_per_grid": 70},
        "line_of_sight": [points(0, 8, 13), points(16, 30)],
        "portals": [{"bounds": points(13, 16), "closed": closed}],
        "image": "A" * 70_000_000,
    }
    places = "--place", "A=35,315", "--place", "T=700,280"
    assert lines("check", saved(source, "map.dd2vtt"), *places, "--all", "--json")[0]["degree"] == expected


def test_polish_names_print_where_the_code_page_lacks_them(saved):
    result = oslona_process("check", saved(CLEAN), "--all", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, "A -> Żółw" in result.stdout) == (0, True)
