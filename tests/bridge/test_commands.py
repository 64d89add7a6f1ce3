from xml.etree import ElementTree

import pytest
from PIL import Image, ImageColor

from oslona_bridge.text.palette import DEGREES
from tests.support.layouts import fence, rectangle, scene, tag, token, wall


def test_check_prints_the_agreed_fields(lines, saved):
    (found,) = lines("check", saved(scene(token("B", 5, 0))), "--from", "A", "--to", "T", "--json")
    expected = {"source": "A", "target": "T", "degree": "half", "ac_bonus": 2, "save_bonus": 2, "targetable": True}
    assert found.items() >= (expected | {"hidden": 1, "close_call": False, "obstacles": ["B"]}).items()


def test_check_takes_every_pair_an_origin_and_placed_tokens(lines, saved):
    file = saved(scene(fence(5)))
    assert len(lines("check", file, "--all", "--place", "New=250,450", "--json")) == 6
    assert [it["save_bonus"] for it in lines("check", file, "--origin", "-50,50", "--to", "T", "--json")] == [5]
    (moved,) = lines("check", file, "--from", "A", "--to", "T", "--place", "A=612,95", "--json")
    assert (moved["degree"], moved["vantage"]) == ("none", [650, 50])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("check --from A", "say what to rule on"),
        ("check --from A --to Nobody", "no token 'Nobody'; choose from: A, T, Twin"),
        ("check --from Twin --to T", "2 tokens are named 'Twin'; give one of their ids: one, two"),
        ("check --origin 1,nan --to T", "not a number"),
        ("check --all --place A", "is not NAME=X,Y"),
        ("check --all --method dice", "invalid choice"),
        ("map --from A -o map.doc", "must end in"),
        ("map --from A -o nowhere/map.png", "cannot be written"),
        ("map --side friendly -o map.png", "no friendly creature"),
        ("plan --token A --speed -5", "speed must be"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(run, saved, args, cause):
    command, *options = args.split()
    twins = (token(key, 3, y) | {"name": "Twin"} for key, y in (("one", 3), ("two", 4)))
    status, out, err = run(command, saved(scene(*twins)), *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_map_counts_spaces_and_a_side_leaves_the_least_cover(run, saved, tmp_path):
    tokens = token("A", 0, 0, disposition=-1), token("T", 9, 0, disposition=-1)
    file, picture = saved(scene(fence(5), *tokens, width=1000, height=100, padding=0)), tmp_path / "map.png"
    assert (
        "4 spaces with no cover, 0 spaces with half cover, 0 spaces with three-quarters cover, 5 spaces with total"
        in run("map", file, "--from", "A", "-o", picture)[1]
    )
    with Image.open(picture) as image:
        shades = [image.getpixel((int(image.width * x), 25)) for x in (0.22, 0.72)]
    assert shades == [ImageColor.getrgb(DEGREES[name].shade) for name in ("none", "total")]
    assert "8 spaces with no cover" in run("map", file, "--side", "hostile", "-o", picture)[1]


def test_names_stay_text_in_a_picture(run, saved, tmp_path):
    file = saved(scene(token("A", 0, 0) | {"name": "<img onerror=x>\x00"}))
    for command in (("map",), ("check", "--to", "T")):
        assert run(*command, file, "--from", "A", "-o", tmp_path / "it.svg")[0] == 0
        assert "<img onerror=x> " in [node.text for node in ElementTree.parse(tmp_path / "it.svg").iter()]


@pytest.fixture
def plan(lines, saved):
    def moves(*things, speed=30, **fields):
        file = saved(scene(token("A", 0, 0, disposition=1), token("T", 10, 0, disposition=-1), *things, **fields))
        return lines("plan", file, "--token", "T", "--speed", speed, "--json")[0]["moves"]

    return moves


def test_a_plan_takes_cover_and_keeps_a_shot(plan):
    best = plan(wall(9, 3, 9, 5, **tag(preset="low_wall")), wall(9, -6, 9, -1))[0]
    assert best["facings"][0]["cover"] in ("half", "three_quarters")
    assert best["facings"][0]["shot"] == "none"
    assert "a clear shot at A" in best["reason"]


def test_a_plan_counts_allies_and_does_not_end_on_them(plan):
    moves = plan(token("Ogre", 10, 3, disposition=-1))
    assert "behind Ogre" in moves[0]["reason"]
    assert (1050, 350) not in [(move["x"], move["y"]) for move in moves]


def test_a_plan_goes_round_walls(plan):
    room = [wall(9, -1, 12, -1), wall(9, -1, 9, 2), wall(9, 2, 12, 2)]
    assert "no shot" in plan(*room, speed=10)[0]["reason"]
    best = plan(*room)[0]
    assert ("no shot" in best["reason"], best["path"][2][0]) == (False, 1250)
    assert "no shot" in plan(*room, wall(12, -1, 12, 0.49), wall(12, 0.51, 12, 2, door=1), speed=60)[0]["reason"]


def test_a_plan_stands_behind_a_trunk_and_not_in_it(plan):
    best = plan(regions=[{"shapes": [rectangle(8, 2, 9, 3)], **tag(preset="thick_trunk")}])[0]
    assert (best["x"] > 900, best["facings"][0]["cover"]) == (True, "three_quarters")
