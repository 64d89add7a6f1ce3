"""What needs no model: tiles that are named as cover, and leaving out what a scene has already."""

import pytest
from shapely import Point, Polygon, box, union_all

from oslona_bridge.files.map_picture import tile_files
from oslona_bridge.finding.candidates import KnownCover, candidate_of, chosen, tree_of
from oslona_bridge.finding.model.crowns import crowns_of
from oslona_bridge.finding.named_tiles import named_tiles
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_rules.geometry.plane import Bounds
from tests.finding.camp import export, tile
from tests.support.layouts import SEE_THROUGH, WINDOW, board_of, heights, outline, rectangle, scene, tag, wall

TABLE = candidate_of(box(200, 200, 500, 400), "furniture", 0.8)
TREE = tree_of(Point(1000, 1000).buffer(300), 0.8, 100)


def named(*tiles):
    source = export(tiles=list(tiles))
    return list(named_tiles(SearchedStorey(board_of(source), tile_files=tile_files(source))))


def left_of(candidates, *walls, **fields):
    return chosen(candidates, KnownCover(SearchedStorey(board_of(scene(*walls, **fields)))))


@pytest.mark.parametrize(
    ("file", "preset"),
    [
        ("assets/Table_Oak_A1_2x1.webp", "furniture"),
        ("https://example.com/Wooden%20Crates.png?v=2", "furniture"),
        ("tiles/oakTree03.webp", "narrow_trunk"),
        ("tree-stump.png", "low_wall"),
        ("STÓŁ.PNG", "furniture"),
        ("tree_shadow.webp", None),
        ("tables/vegetable.webp", None),
        ("street.webp", None),
    ],
)
def test_a_tile_s_file_name_says_what_it_is(file, preset):
    assert [it.preset for it in named(tile(file, 2, 2, 2, 2))] == [preset] * bool(preset)


def test_a_turned_tile_gives_a_turned_box_and_a_tree_tile_a_trunk():
    table, tree = named(tile("table.png", 2, 2, 4, 2, rotation=90), tile("tree.png", 8, 8, 6, 6, elevation=20))
    assert table.shape.bounds == pytest.approx((300, 100, 500, 500))
    assert tree.preset == "thick_trunk"
    assert Polygon(tree.proposal(100).outline).bounds == pytest.approx((1055, 1055, 1145, 1145))


@pytest.mark.parametrize("fields", [{"hidden": True}, {"elevation": 20}, tag(cover="none"), {"width": 9000}])
def test_a_tile_that_is_hidden_upstairs_tagged_or_huge_is_left_alone(fields):
    assert named(tile("table.png", 2, 2) | fields) == []


@pytest.mark.parametrize(
    ("walls", "is_left"),
    [
        (outline(2, 2, 5, 4), False),
        (outline(2.3, 2.3, 4.7, 3.7), False),
        ([wall(2, 2, 5, 4), wall(2, 4, 5, 2)], False),
        ([wall(0, 2, 9, 2)], True),
        (outline(0, 0, 9, 9), True),
        (outline(2, 2, 5, 4, **SEE_THROUGH), True),
        (outline(2, 2, 5, 4, **WINDOW), True),
        (outline(2, 2, 5, 4, **heights(20, 30)), True),
    ],
)
def test_a_thing_is_left_out_only_if_walls_on_its_storey_give_its_cover(walls, is_left):
    assert left_of([TABLE], walls) == [TABLE] * is_left


def test_a_tree_is_left_out_if_its_trunk_is_walled_or_tagged_even_off_its_middle():
    trunk = {"_id": "trunk", "shapes": [rectangle(10.6, 10, 11, 10.4)], **tag(preset="thick_trunk")}
    assert left_of([TREE], outline(10.6, 10, 11, 10.4)) == left_of([TREE], regions=[trunk]) == []
    assert left_of([TREE], wall(0, 11, 20, 11)) == [TREE]


def test_an_accepted_outline_does_not_make_way_for_its_rival():
    rival = candidate_of(box(350, 200, 750, 400), "furniture", 0.5)
    accepted = {"_id": "table", "shapes": [rectangle(2, 2, 5, 4)], **tag(preset="furniture")}
    assert left_of([rival, TABLE]) == [TABLE]
    assert left_of([rival, TABLE], regions=[accepted]) == []


def test_a_walled_room_that_is_taken_for_an_object_does_not_hide_its_furniture():
    room = candidate_of(box(20, 20, 880, 880), "boulder", 0.9)
    assert left_of([room, TABLE], outline(0, 0, 9, 9)) == [TABLE]


@pytest.mark.parametrize("middles", [[(900, 900)], [(900, 900), (1200, 950)], [(900, 900), (1200, 900), (1500, 1100)]])
def test_crowns_that_have_grown_together_each_get_their_own_middle(middles):
    foliage = union_all([Point(it).buffer(200) for it in middles])
    found = sorted(it.centroid.coords[0] for it in crowns_of(foliage, 100, Bounds(0, 0, 3000, 3000)))
    assert found == [pytest.approx(it, abs=25) for it in middles]
