import pytest

from oslona_bridge.basics.fields import NAMES
from oslona_rules.scene.obstacles import PRESETS, WOODS
from tests.support.layouts import (
    CURTAIN,
    SEE_THROUGH,
    TERRAIN,
    degree,
    fence,
    heights,
    rectangle,
    ruling,
    scene,
    steps,
    tag,
    thing,
    token,
)


def region(*shapes, **fields):
    return {"regions": [{"_id": "R", "shapes": list(shapes), **fields}]}


def tile(left, top, right, bottom, **fields):
    return {"tiles": [{"_id": "tile", **rectangle(left, top, right, bottom), **fields}]}


@pytest.mark.parametrize("preset", [it for it in PRESETS if it not in WOODS])
def test_a_preset_gives_its_degree_to_a_creature_right_behind_it(preset):
    expected, flags = NAMES[PRESETS[preset].highest_degree], tag(preset=preset)
    assert degree(fence(10, move=0, sight=0, **flags)) == expected
    assert degree(thing("B", 9, 0, **flags)) == expected
    assert degree(**tile(9, 0, 10, 1, **flags)) == expected
    assert degree(**region(rectangle(9, 0, 10, 1), **flags)) == expected


def test_a_flyer_shoots_over_a_low_preset():
    assert degree(token("A", 8, 0, elevation=30), **region(rectangle(9, 0, 10, 1), **tag(preset="furniture"))) == "none"


def test_a_low_preset_stands_on_its_own_storey():
    upstairs = token("A", 0, 0, elevation=10), token("T", 10, 0, elevation=10)
    low_wall = fence(10, **tag(preset="low_wall", bottom=10))
    assert (degree(*upstairs, low_wall), degree(low_wall)) == ("half", "none")


def test_a_tag_replaces_what_a_wall_would_give():
    assert degree(fence(5, **tag(cover="none"))) == "none"
    assert degree(fence(5, **SEE_THROUGH, **tag(cover="total"))) == "total"
    assert degree(fence(5, **TERRAIN, **tag(cover="half"))) == "half"


def test_own_heights_win_over_wall_heights():
    assert degree(fence(10, flags=heights(0, 9)["flags"] | tag(top=3)["flags"])) == "half"


def test_only_the_highest_source_counts():
    assert degree(fence(4, **tag(cover="half")), fence(6, **tag(cover="half")), token("B", 9, 0)) == "half"
    assert degree(fence(4, **tag(cover="three_quarters")), token("B", 9, 0)) == "three_quarters"


def test_a_tagged_corpse_is_cover_and_a_hidden_crate_is_not():
    assert degree(token("B", 5, -1, 3, statuses=["dead"], **tag(cover="three_quarters"))) == "three_quarters"
    assert degree(thing("B", 9, 0, hidden=True, **tag(cover="half"))) == "none"


def test_a_target_inside_an_area_has_its_degree_against_attackers_outside():
    thicket = region(rectangle(8, -3, 14, 3), **tag(cover="three_quarters", top=4))
    assert steps(ruling(scene(**thicket))) == [("geometry", "none"), ("inside", "three_quarters")]
    assert degree(token("A", 8, 0), **thicket) == "none"
    assert degree(token("T", 10, 0, elevation=4), **thicket) == "none"


def test_an_attacker_shoots_over_the_edge_of_its_own_cover():
    assert degree(**region(rectangle(1, -3, 1.4, 3), **tag(cover="half"))) == "none"
    assert degree(**region(rectangle(1, -3, 3, 3), **tag(cover="half"))) == "half"


def test_holes_apply_in_order():
    block, hole = rectangle(4, -3, 6, 3), rectangle(3, -0.5, 7, 1.5, hole=True)
    assert degree(**region(block, hole, **tag(cover="total"))) == "none"
    assert degree(**region(hole, block, **tag(cover="total"))) == "total"
    assert degree(**region(hole, **tag(cover="total"))) == "none"


@pytest.mark.parametrize(
    "shape",
    [
        {"type": "circle", "x": 500, "y": 50, "radius": 90},
        {"type": "ellipse", "x": 500, "y": 50, "radiusX": 200, "radiusY": 10, "rotation": 90},
        {"type": "polygon", "points": [500, -100, 600, 200, 400, 200]},
        {"type": "rectangle", "x": 300, "y": 40, "width": 400, "height": 20, "rotation": 90},
        {"type": "rectangle", "x": 500, "y": -100, "width": 300, "height": 20, "rotation": 90, "anchorX": 0},
        {"type": "line", "x": 500, "y": -100, "length": 300, "width": 20, "rotation": 90},
        {"type": "cone", "x": 500, "y": -200, "radius": 400, "angle": 60, "rotation": 90},
        {"type": "ring", "x": 500, "y": 50, "radius": 100, "innerWidth": 10, "outerWidth": 10},
        {"type": "emanation", "base": {"type": "token", "x": 500, "y": 200, "width": 1, "height": 1}, "radius": 250},
        {"type": "grid", "offsets": [{"i": 0, "j": 5}]},
    ],
    ids=lambda shape: shape["type"],
)
def test_every_shape_of_region_stands_where_it_is_drawn(shape):
    assert degree(**region(shape, **tag(cover="total"))) == "total"
    assert degree(token("A", 0, 7), token("T", 10, 7), **region(shape, **tag(cover="total"))) == "none"


def test_a_tile_is_placed_by_its_anchor_from_version_14():
    crate = tile(5, 0.5, 7, 2.5, **tag(cover="total"))
    assert (degree(**crate), degree(levels=[], **crate)) == ("none", "total")


def test_a_scene_has_its_own_defaults():
    assert degree(fence(5, **CURTAIN), **tag(kinds={"curtain": "total", "wall": ""})) == "total"
    assert degree(fence(5, **CURTAIN, **tag(cover="half")), **tag(kinds={"curtain": "none"})) == "half"
    assert degree(fence(10), **tag(wallHeight=3)) == "half"
    assert degree(fence(10, **heights(0, 20)), **tag(wallHeight=3)) == "total"
