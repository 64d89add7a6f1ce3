"""The hills, floors and props that come from other modules, from Foundry's roofs and from Universal VTT files."""

import json

import pytest

from oslona_bridge.basics.limits import MAX_PAINTED_SHAPES, MAX_PAINTED_SPACES
from oslona_bridge.files.uvtt import scene_of_uvtt
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import storeys_of
from oslona_bridge.text.catalogue import in_words
from oslona_rules.scene.standing import standing
from tests.support.layouts import board_of, degree, obstacle, rectangle, ruling, scene, tag, token
from tests.support.other_modules import (
    HEIGHT_TOOLS,
    TERRAIN_TYPES,
    blocking,
    flagged,
    paint,
    painted,
    plateau,
    ramp,
    region,
    ring,
)
from tests.support.packs import write_pack, write_world

BETWEEN, UNDER_T = rectangle(4, -5, 7, 6), rectangle(3, -5, 15, 6)


@pytest.mark.parametrize(
    ("areas", "expected"),
    [
        ([region(BETWEEN, **plateau(15))], "total"),
        ([region(BETWEEN, bottom=0, top=100, **plateau(1))], "none"),
        ([region(UNDER_T, **plateau(25))], "total"),
        ([region(rectangle(9, -1, 12, 2), **plateau(-20))], "total"),
        ([region(rectangle(-5, -5, 15, 6), **plateau(25))], "none"),
        ([region(rectangle(-5, -5, 1, 6), **plateau(25), **blocking(sight=20, move=20))], "none"),
        ([region(BETWEEN, **flagged("terrainmapper", elevationAlgorithm="none", plateauElevation=30))], "none"),
    ],
    ids=["mesa", "kerb", "cliff", "pit", "both on top", "off a walled edge", "switched off"],
)
def test_plateaus(areas, expected):
    assert degree(regions=areas) == expected


def test_a_plateau_that_begins_in_the_air_is_open_beneath():
    bridge = [region(rectangle(8, -5, 13, 6), bottom=15, **plateau(20))]
    assert degree(regions=bridge) == "none"
    assert degree(token("A", 9, 0, elevation=20), token("T", 11, 0), regions=bridge) == "total"


def test_a_plateau_on_a_plateau_is_stood_on():
    hill = [region(rectangle(-9, -9, 20, 9), **plateau(10)), region(UNDER_T, _id="top", bottom=10, **plateau(35))]
    assert degree(regions=hill) == "total"
    assert degree(token("A", 4, 0), regions=hill) == "none"


@pytest.mark.parametrize(
    ("direction", "low", "high"),
    [(0, (4, 0), (4, 9)), (90, (9, 4), (0, 4)), (180, (4, 9), (4, 0)), (270, (0, 4), (9, 4))],
)
def test_a_ramp_rises_towards_its_direction(direction, low, high):
    source = scene(
        token("A", *low), token("T", *high), regions=[region(rectangle(0, 0, 10, 10), **ramp(5, 25, direction))]
    )
    assert feet_of(source) == pytest.approx((6, 24), abs=1)
    assert ruling(source).degree == "none"


def test_steps_and_separate_ramps():
    stairs = region(rectangle(0, 0, 12, 1), **ramp(0, 20, 270, rampStepSize=10))
    assert [feet % 10 for feet in feet_of(scene(token("A", 5, 0), regions=[stairs]))] == [0, 0]
    pair = rectangle(0, 0, 5, 1), rectangle(10, 0, 15, 1)
    one, other = feet_of(scene(regions=[region(*pair, **ramp(0, 30, 270, splitPolygons=True))]))
    assert one == pytest.approx(other)
    one, other = feet_of(scene(regions=[region(*pair, **ramp(0, 30, 270))]))
    assert other - one == pytest.approx(20, abs=1.5)


def test_the_background_has_a_height_of_its_own():
    hollow = {"regions": [region(rectangle(9, -1, 12, 2), **plateau(0))]}
    assert (
        degree(token("A", 0, 0, elevation=20), **hollow, **flagged("terrainmapper", backgroundElevation=20)) == "total"
    )
    assert degree(**hollow) == "none"


def feet_of(source):
    """Returns the elevations at which A and T really stand."""
    rules_scene = board_of(source).scene
    return tuple(standing(rules_scene, rules_scene.tokens[key]).elevation for key in "AT")


def test_their_heights_are_elevations_wherever_the_floor_lies():
    hills = {"regions": [region(rectangle(-1, -1, 2, 2), **plateau(25))], "terrainTypes": TERRAIN_TYPES}
    flags = painted(9, -1, 12, 2, paint(6))["flags"] | {"levels": {"backgroundElevation": 10}}
    assert feet_of(scene(token("A", 0, 0, elevation=10), token("T", 10, 0, elevation=10), flags=flags, **hills)) == (
        25,
        30,
    )


@pytest.mark.parametrize("version", range(4))
def test_painted_terrain_in_each_format(version):
    assert degree(**painted(4, -3, 6, 4, paint(2), version=version)) == "three_quarters"
    assert degree(**painted(4, 2, 6, 4, paint(2), version=version)) == "none"
    assert degree(**painted(4, -3, 6, 4, paint(0), version=version)) == "none"
    assert degree(**painted(4, -3, 6, 4, paint(2, elevation=3), version=version)) == "none"
    assert degree(**painted(9, -3, 10, 4, paint(0.6), version=version)) == "half"


@pytest.mark.parametrize("version", range(4))
def test_numbers_may_be_text(version):
    def as_text(fields):
        return json.loads(json.dumps(fields), parse_int=str)

    assert degree(**as_text(painted(4, -3, 6, 4, paint(2), version=version))) == "three_quarters"
    assert degree(regions=[region(BETWEEN, **as_text(blocking(sight=20, move=20)))]) == "total"


def test_painted_heights_are_in_spaces():
    metric = {"grid": {"size": 100, "distance": 1.5, "units": "m"}}
    (solid,) = board_of(scene(**painted(4, 0, 6, 2, paint(2, elevation=1))) | metric).scene.all_solids()
    assert (solid.bottom, solid.top, *solid.bounds) == pytest.approx((5, 15, 20, 0, 30, 10))


@pytest.mark.parametrize("kind", range(2, 6))
def test_painted_hexes_are_joined_where_foundry_has_them(kind):
    source = scene(**painted(3, 2, 9, 7, paint(1))) | {"grid": {"type": kind, "size": 100}}
    board = board_of(source)
    (solid,) = board.scene.all_solids()
    inside = {
        (row, column) for row in range(10) for column in range(12) if solid.holds(*board.scene.grid.centre(row, column))
    }
    assert inside == {(row, column) for row in range(2, 7) for column in range(3, 9)}
    assert (solid.shape.area, len(solid.shape.interiors)) == (pytest.approx(30 * 25 * 3**0.5 / 2), 0)


def test_a_hole_in_painted_terrain_is_open_ground():
    crater = {**paint(3), "polygon": ring(-5, -5, 16, 6), "holes": [ring(-1, -1, 12, 2)]}
    flags = flagged(HEIGHT_TOOLS, heightData={"v": 3, "data": {"shapes": [crater]}})
    assert (degree(**flags), degree(token("T", 20, 0), **flags)) == ("none", "three_quarters")


@pytest.mark.parametrize(
    ("kind", "expected"), [("stone", "total"), ("trees", "half"), ("lava", "none"), ("gone", "three_quarters")]
)
@pytest.mark.parametrize("is_old", [False, True], ids=["LevelDB", "NeDB"])
def test_a_world_tells_what_its_terrain_is(lines, tmp_path, kind, expected, is_old):
    world = write_world(tmp_path / "world", [scene(**painted(3, -3, 8, 4, paint(3, kind=kind)))])
    setting = {"_id": "s", "key": f"{HEIGHT_TOOLS}.terrainTypes", "value": json.dumps(TERRAIN_TYPES)}
    if is_old:
        (world / "data" / "settings.db").write_text(f"{json.dumps(setting)}\n")
    else:
        write_pack(world / "data" / "settings", "settings", [{"_id": "other", "key": "core.time"}, setting])
    for path in world, world / "data" / "scenes":
        assert lines("check", path, "--from", "A", "--to", "T", "--json")[0]["degree"] == expected


def test_unreadable_types_leave_the_terrain_unknown(run, tmp_path):
    world = write_world(tmp_path / "world", [scene(**painted(3, -3, 8, 4, paint(3)))])
    write_pack(
        world / "data" / "settings", "settings", [{"_id": "s", "key": f"{HEIGHT_TOOLS}.terrainTypes", "value": "[{"}]
    )
    status, out, err = run("check", world, "--from", "A", "--to", "T", "--json")
    assert (status, json.loads(out)["degree"], "Terrain Height Tools: " in err) == (0, "three_quarters", True)


@pytest.mark.parametrize("types", [TERRAIN_TYPES, None])
def test_painted_terrain_is_stood_on(types):
    assert degree(**painted(-2, -2, 13, 3, paint(2)), terrainTypes=types) == "none"
    assert degree(**painted(-2, -2, 13, 3, paint(2), paint(1, elevation=2)), terrainTypes=types) == "none"
    assert degree(**painted(3, -4, 13, 5, paint(5)), terrainTypes=types) == ("total" if types else "three_quarters")


@pytest.mark.parametrize(
    "data",
    [
        lambda: {"v": 2, "data": [["0|0", [paint(1)] * (MAX_PAINTED_SPACES + 1)]]},
        lambda: [{"position": [0, 0], **paint(1)}] * (MAX_PAINTED_SPACES + 1),
        lambda: {"v": 3, "data": {"shapes": [{**paint(1), "polygon": ring(4, -2, 6, 2) * 5000}] * 11}},
        lambda: {"v": 1, "data": {f"{2 * row}|5": [paint(1)] for row in range(MAX_PAINTED_SHAPES + 1)}},
    ],
    ids=["layers", "spaces", "corners", "pieces"],
)
def test_too_much_painted_terrain_is_left_out(data):
    warnings = []
    board = Board.load(scene(**flagged(HEIGHT_TOOLS, heightData=data())), warnings)
    assert (board.scene_terrain, ["Terrain Height Tools: " in in_words(it) for it in warnings]) == ({}, [True])


def storeys(*bands, **more):
    return flagged("levels", sceneLevels=[list(it) for it in bands], **more)


IN_THE_CELLAR = token("T", 3, 0, elevation=-10)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (storeys(("-10", "-1", "Cellar")), "total"),
        (storeys((-10, 0), (0, 10)), "total"),
        (storeys((-10, 10)), "none"),
        (storeys((-10, -1), backgroundElevation=-10), "none"),
        (storeys(backgroundElevation=0), "none"),
    ],
)
def test_the_background_is_a_floor_over_a_cellar(flags, expected):
    assert degree(IN_THE_CELLAR, **flags) == expected
    assert degree(IN_THE_CELLAR, token("A", 0, 0, elevation=-10), **flags) == "none"


def test_a_pit_cuts_the_background():
    flags = (
        storeys((-20, -11, "Cellar"))["flags"]
        | tag(obstacles={"pit": obstacle(1, -2, 6, 3, None, ground=-10)})["flags"]
    )
    assert degree(token("T", 4, 0), flags=flags) == "none"
    assert degree(token("T", -4, 0, elevation=-20), flags=flags) == "total"


ROOF = {"restrictions": {"light": True, "weather": True}}
STAMP = flagged("levels", rangeTop=None, noCollision=False)


@pytest.mark.parametrize(
    ("tile", "fields", "is_floor"),
    [
        ({"elevation": 20}, {}, False),
        ({"elevation": 20, **STAMP}, storeys(backgroundElevation=0), False),
        ({"elevation": 20, **flagged("levels", rangeTop=29)}, storeys(), True),
        ({"elevation": 20}, storeys((0, 19), (20, 29)), True),
        ({"elevation": 20, **flagged("levels", noCollision=True)}, storeys((0, 19), (20, 29)), False),
        ({"elevation": 20, "hidden": True}, storeys((0, 19), (20, 29)), False),
        ({"elevation": 20, **ROOF}, {}, True),
        ({"elevation": 20, **ROOF}, {"levels": []}, True),
        ({"elevation": 20, "restrictions": {"weather": True}}, {}, False),
        ({"elevation": 20, **ROOF, **tag(cover="none")}, {}, False),
        ({"overhead": True, "roof": True}, {}, True),
        ({"overhead": True, "roof": True}, {"foregroundElevation": 60}, False),
        ({"overhead": False, "roof": True}, {}, False),
        ({"elevation": 20, **flagged("terrainmapper", isFloor=True)}, {}, True),
        ({"elevation": 20, **flagged("terrainmapper", isFloor=False)}, {}, False),
    ],
)
def test_which_tiles_stand_between_a_flyer_and_the_ground(tile, fields, is_floor):
    things = token("A", 8, 0, elevation=40)
    assert degree(things, tiles=[rectangle(5, -5, 35, 25, **tile)], **fields) == (
        "three_quarters" if is_floor else "none"
    )


def test_a_roof_makes_no_storey():
    assert len(storeys_of(board_of(scene(tiles=[rectangle(5, -5, 15, 5, elevation=20, **ROOF)])))) == 1


@pytest.mark.parametrize("is_closed", [True, False])
def test_a_prop_of_a_universal_vtt_file_is_seen_into_and_out_of_and_never_refuses(is_closed):
    corners = [{"x": x, "y": y} for x, y in ((4, -2), (7, -2), (7, 3), (4, 3))]
    source = {"resolution": {}, "objects_line_of_sight": [corners + corners[:is_closed]]}
    walls = scene_of_uvtt(source, "map")["walls"]
    through = ruling(scene(walls))
    assert (through.degree, through.blocked) == ("total", False)
    assert (degree(walls, token("T", 5, 0)), degree(walls, token("A", 5, 0))) == ("none", "none")
