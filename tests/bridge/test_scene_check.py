"""The scene check finds what misleads rulings, and each cure makes the ruling right."""

import pytest

from oslona_bridge.basics.errors import NotFoundError
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.engine.scene_check import SceneCheck
from oslona_bridge.foundry.storeys import NamedStorey
from tests.support.layouts import (
    CURTAIN,
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    board_of,
    circle,
    fence,
    ground,
    heights,
    obstacle,
    outline,
    ruling,
    scene,
    tag,
    tagged,
    token,
    wall,
)

MAP = {"width": 3000, "height": 3000, "padding": 0}
WALKER = {"can_fly": False}
GAP = [wall(5, -9, 5, 0.35), wall(5, 0.6, 5, 9)]
TWO_LEVELS = [
    {"_id": "down", "name": "Hall", "elevation": {"bottom": 0, "top": 10}},
    {"_id": "up", "name": "Loft", "elevation": {"bottom": 10, "top": 20}},
]

FINDINGS = {
    "gap": ([wall(5, -9, 5, 3), wall(5, 3.1, 5, 9)], {}, (500, 305)),
    "token_in_wall": ([wall(9, -1, 12, 2)], {}, (1050, 50)),
    "seam": ([wall(5, 2, 5, 6, **heights(0, 8)), wall(5, 1, 5, 9, **heights(10, 20))], {}, (500, 400)),
    "lone_terrain": ([wall(5, 2, 5, 6, **TERRAIN), *outline(1, 3, 1.3, 6, **TERRAIN)], {}, (500, 400)),
    "lone_curtain": ([wall(5, 2, 5, 6, **CURTAIN), *outline(1, 3, 1.3, 6, **CURTAIN)], {}, (500, 400)),
    "see_through": (
        [wall(5, 2, 5, 6, **SEE_THROUGH), wall(7, 2, 7, 6, **SEE_THROUGH, **tag(cover="half"))],
        {},
        (500, 400),
    ),
    "no_heights": ([wall(5, 2, 5, 6), wall(7, 2, 7, 6, **heights(0, 3))], {}, (500, 400)),
    "many_curtains": ([wall(5 + y % 2, y, 6 - y % 2, y + 1, **CURTAIN) for y in range(2, 22)], {}, (550, 250)),
    "unknown_units": ([fence(5)], {"grid": {"units": "cubits"}}, None),
    "no_cover": (outline(0, 0, 30, 30), MAP, None),
    "little_cover": ([], MAP | tagged(circle(9, 9, 3), preset="pillar"), None),
}


def found(source, dismissed=()):
    return {it.kind: it for it in SceneCheck(board_of(source), []).report(set(dismissed)).findings}


def cured(source, kind, cure, shown=0):
    places, scene = {place.key for place in found(source)[kind].places}, PreparedScene.load(source, [])
    changes = SceneCheck(scene.board, []).cured(kind, cure, places, scene.storeys[shown])
    return scene.after(changes, strictly=True)[0].as_file()


@pytest.mark.parametrize("kind", FINDINGS)
def test_the_command_finds_and_locates(lines, saved, kind):
    things, fields, where = FINDINGS[kind]
    (finding,) = lines("audit", saved(scene(*things, **fields)), "--json")[0]["findings"]
    assert (finding["kind"], finding["count"]) == (kind, 1)
    assert [(place["x"], place["y"]) for place in finding["places"]] == ([where] if where else [])


def test_a_sound_scene_has_no_findings_and_its_sides_are_counted(lines, saved):
    overshoot = wall(2, 3, 6.1, 3), wall(6, 2.9, 6, 6), wall(2, 3, 2, 5, door=1, ds=1), wall(2, 5.02, 2, 7)
    overshoot += wall(20, 0, 20, 3), wall(20, 3.1, 20, 6), wall(20.35, 0, 20.35, 6)
    source = scene(
        token("A", 0, 0, disposition=1),
        token("T", 10, 0, disposition=-1),
        wall(10, -1, 10, 2, **tag(preset="low_wall")),
        *overshoot,
    )
    (audit,) = lines("audit", saved(source), "--json")
    assert audit["findings"] == []
    assert [(it["side"], it["degrees"]["half"]) for it in audit["sides"]] == [("friendly", 0), ("hostile", 1)]


def test_a_map_with_cover_all_over_it_is_not_called_bare():
    trunks = [circle(x, y, 3) for x in range(3, 30, 8) for y in range(3, 30, 8)]
    assert found(scene(**MAP, **tagged(*trunks, preset="thick_trunk"))) == {}


@pytest.mark.parametrize(
    "walls",
    [
        pytest.param([fence(5, **heights(0, 9)), fence(5, **heights(10, 19))], id="a slip that rulings bridge"),
        pytest.param([fence(5, **heights(0, 3)), fence(5, **heights(7, 19))], id="a sill and a lintel"),
        pytest.param([fence(5, **heights(0, 8)), fence(5, **heights(20, 30))], id="a storey left open"),
        pytest.param([fence(5, **heights(0, 8)), wall(3, 5, 8, 5, **heights(10, 19))], id="walls that cross"),
        pytest.param(
            [fence(5, **heights(0, 8)), fence(5, **heights(8, 10), **WINDOW), fence(5, **heights(10, 19))],
            id="a fanlight",
        ),
    ],
)
def test_what_is_no_seam(walls):
    assert "seam" not in found(scene(walls))


FLYERS = token("A", 0, 0, elevation=5), token("T", 10, 0, elevation=7)
CURTAINS = [wall(5, y - 10, 5, y - 9, **CURTAIN) for y in range(20)]
CRATES = [outline(9.1, y - 0.2, 9.8, y + 1.2, **TERRAIN) for y in range(0, 10, 2)]
CURES = [
    ("gap", "close", GAP, "none", "total"),
    ("seam", "raise", [*FLYERS, fence(5, **heights(0, 8)), fence(5, **heights(12, 20))], "none", "total"),
    ("lone_terrain", "low_wall", [fence(10, **TERRAIN)], "none", "half"),
    ("lone_curtain", "nothing", [fence(5, **CURTAIN)], "half", "none"),
    ("lone_curtain", "solid", [fence(5, **CURTAIN)], "half", "total"),
    ("see_through", "railing", [fence(10, **SEE_THROUGH)], "none", "half"),
    ("see_through", "bars", [fence(5, **SEE_THROUGH)], "none", "three_quarters"),
    ("see_through", "glass", [fence(5, **SEE_THROUGH)], "none", "total"),
    ("no_heights", "wall_height", [token("A", 0, 0, elevation=60), fence(2)], "total", "none"),
    ("many_curtains", "all_fog", CURTAINS, "half", "none"),
    ("many_curtains", "all_solid", CURTAINS, "half", "total"),
    ("much_terrain", "furniture", CRATES, "total", "half"),
    ("much_terrain", "all_stout", CRATES, "total", "three_quarters"),
]


@pytest.mark.parametrize(("kind", "cure", "things", "before", "after"), CURES, ids=[f"{it[0]} {it[1]}" for it in CURES])
def test_a_cure_mends_the_ruling_and_ends_the_finding(kind, cure, things, before, after):
    source = scene(*things)
    mended = cured(source, kind, cure)
    assert (ruling(source).degree, ruling(mended).degree) == (before, after)
    assert kind not in found(mended)


def test_a_gap_is_on_the_storey_that_its_walls_share_and_is_closed_there_alone():
    source = scene(GAP[0] | {"door": 1}, GAP[1] | {"levels": ["up"]}, levels=TWO_LEVELS)
    assert [place.storeys for place in found(source)["gap"].places] == [[1]]
    new = cured(source, "gap", "close")["walls"][-1]
    assert (new["c"], new["levels"], "door" in new) == ([500, 35, 500, 60], ["up"], False)

    source = scene(GAP[0] | heights(0, 19), GAP[1] | heights(10, 29))
    assert cured(source, "gap", "close")["walls"][-1]["flags"] == {"wall-height": {"bottom": 10, "top": 19}}


def test_the_default_height_reaches_the_highest_storey_in_the_scenes_units():
    source = scene(fence(3), fence(5, **heights(3, 7.5)), grid={"size": 100, "distance": 1.5, "units": "m"})
    assert cured(source, "no_heights", "wall_height")["flags"] == {"oslona": {"wallHeight": 7.5}}


def test_a_dismissed_place_stays_dismissed_when_others_come():
    # Drafts hold this key.
    left = ["gap:a8ce9da76b4a"]
    assert found(scene(GAP), left) == {}
    more = scene(GAP, wall(8, -9, 8, 3), wall(8, 3.1, 8, 9))
    assert [place.x for place in found(more, left)["gap"].places] == [800]


def test_a_place_that_has_been_mended_is_not_mended_again():
    source = scene(GAP, wall(8, -9, 8, 3), wall(8, 3.1, 8, 9))
    keys = {place.key for place in found(source)["gap"].places}
    with pytest.raises(NotFoundError):
        SceneCheck(board_of(scene(GAP)), []).cured("gap", "close", keys, NamedStorey())


def test_a_railing_is_tagged_on_the_storey_that_is_shown():
    upstairs = token("A", 0, 0, elevation=10), token("T", 10, 0, elevation=10)
    storeys = {"levels": {"sceneLevels": [[0, 10, "Hall"], [10, 20, "Gallery"]]}}
    source = scene(*upstairs, fence(9.9, **SEE_THROUGH), flags=storeys)
    assert [ruling(cured(source, "see_through", "railing", shown)).degree for shown in (0, 1)] == ["none", "half"]


def test_a_drawn_line_is_no_wall_with_a_gap_in_it():
    ends = {"north": [[500, -900], [500, 300]], "south": [[500, 310], [500, 900]]}
    lines = {key: {"cover": "total", "outline": it} for key, it in ends.items()}
    assert found(scene(**tag(obstacles=lines))) == {}


def kinds_found(lines, file):
    return [it["kind"] for it in lines("audit", file, "--json")[0]["findings"]]


def test_a_picture_with_no_obstacle_on_its_storey_has_not_been_searched(lines, saved):
    picture = {"background": {"src": "yard.webp"}}
    assert kinds_found(lines, saved(scene(fence(5)))) == []
    assert kinds_found(lines, saved(scene(fence(5), **picture))) == ["not_searched"]
    assert kinds_found(lines, saved(scene(**picture, **tag(obstacles={"it": obstacle(3, 3, 4, 4)})))) == []
    levels = [{"_id": it, "name": it, "elevation": {"bottom": at}, **picture} for it, at in (("Hall", 0), ("Loft", 10))]
    source = scene(levels=levels, **tag(obstacles={"it": obstacle(3, 3, 4, 4, levels=["Hall"])}))
    (finding,) = lines("audit", saved(source), "--json")[0]["findings"]
    assert (finding["kind"], finding["details"]) == ("not_searched", ["Loft"])


def test_only_a_walker_that_is_raised_on_nothing_wants_ground(lines, saved):
    def is_found(*things, actor=WALKER, **fields):
        source = scene(token("T", 10, 0, elevation=20, actor=actor), *things, **fields)
        return "no_ground" in kinds_found(lines, saved(source))

    assert is_found()
    assert not is_found(actor={})
    assert not is_found(actor=WALKER | {"statuses": ["flying"]})
    assert not is_found(**tag(obstacles={"it": ground(8, -2, 12, 3, 20)}))
    assert not is_found(**tag(obstacles={"it": obstacle(8, -2, 12, 3, "building", height=20)}))
    assert not is_found(outline(8, -2, 12, 3, **heights(20, 30)))
