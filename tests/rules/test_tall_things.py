"""Bookcases, tents, rocks and houses. A stands at 0,0 and T at 10,0, unless they are given."""

import pytest

from tests.support.layouts import (
    SEE_THROUGH,
    board_of,
    fence,
    obstacle,
    outline,
    polygon,
    rectangle,
    ruling,
    scene,
    steps,
    tag,
    thing,
    token,
    wall,
    with_obstacles,
)

HOUSE = obstacle(3, -3, 8, 4, "building")
HOUSE_WALLS = outline(3.1, -2.9, 7.9, 3.9)
LOW_WALL = obstacle(9.7, -3, 9.9, 4, "low_wall")


def elevation(source, key="T"):
    return board_of(source).scene.tokens[key].elevation


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("tall_furniture", "total"),
        ("palisade", "total"),
        ("tent", "three_quarters"),
        ("rock", "total"),
        ("building", "total"),
    ],
)
def test_a_tall_thing_midway_hides_a_creature_but_not_from_high_above(by_both, preset, expected):
    between = obstacle(4, -3, 5, 4, preset)
    assert by_both(with_obstacles(scene(), between)) == expected
    assert by_both(with_obstacles(scene(token("A", 0, 0, elevation=60)), between)) == "none"


@pytest.mark.parametrize(("across", "feet"), [(1, 6), (5, 12.5), (12, 20)])
def test_a_rock_is_half_as_high_as_it_is_narrow_however_it_is_turned(across, feet):
    turned = [(0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y) for x, y in ((0, 0), (20, 0), (20, across), (0, across))]
    source = scene(regions=[{"_id": "R", "shapes": [polygon(*turned)], **tag(preset="rock")}])
    assert [it.top for it in board_of(source).scene.all_solids()] == [pytest.approx(feet)]


@pytest.mark.parametrize(
    ("keys", "top"), [({"height": 2}, 2), ({"height": 2, "top": 9}, 9), ({"height": 2, "bottom": 4}, 6)]
)
def test_anything_may_have_a_height_and_top_and_bottom_still_win(keys, top):
    flags = tag(preset="palisade", **keys)
    documents = {
        name: [{"_id": name, **rectangle(4, 0, 5, 1), "shapes": [rectangle(4, 0, 5, 1)], **flags}]
        for name in ("tiles", "regions")
    }
    line = {"outline": [[0, 300], [100, 300]], "preset": "palisade", **keys}
    source = with_obstacles(
        scene(fence(5, **flags), fence(6, **tag(**keys)), **documents), obstacle(4, 2, 5, 3, "palisade") | keys, line
    )
    world = board_of(source).scene
    assert [it.top for it in (*world.all_walls(), *world.all_solids())] == [top] * 6


def test_a_height_is_in_the_scenes_units():
    metres = {"type": 1, "size": 100, "distance": 1.5, "units": "m"}
    source = with_obstacles(
        scene(grid=metres), obstacle(4, 0, 5, 1, "building", height=3), obstacle(6, 0, 7, 1, "building")
    )
    assert [it.top for it in board_of(source).scene.all_solids()] == pytest.approx([10, 15])


def test_a_roof_tile_that_is_tagged_as_a_building_stands_on_the_ground(by_both):
    roof = {"_id": "roof", **rectangle(3, -3, 8, 4), "elevation": 20, **tag(preset="building")}
    assert by_both(scene(tiles=[roof])) == "total"


@pytest.mark.parametrize("method", ["body", "corners"])
@pytest.mark.parametrize(
    "source",
    [
        with_obstacles(scene(), HOUSE | {"guessed": True}),
        with_obstacles(scene(), obstacle(3, -3, 8, 4, None, ground=20, guessed=True)),
        with_obstacles(
            scene(token("A", 0, 0, elevation=10), fence(9)), obstacle(7, -3, 8, 4, "building", guessed=True)
        ),
        scene(fence(5, **tag(preset="palisade", guessed=True))),
    ],
    ids=["a house", "a hill", "with a wall of unknown height", "a wall"],
)
def test_total_cover_that_rests_on_a_guess_goes_ahead_at_plus_five(source, method):
    account = ruling(source, settings={"method": method})
    assert (account.degree, account.blocked, account.close_call, account.bonus) == ("total", False, True, 5)
    assert steps(account)[-1] == ("guess", "total")


def test_a_guess_changes_nothing_where_a_sure_wall_hides_the_target_too():
    assert ruling(with_obstacles(scene(fence(9)), HOUSE | {"guessed": True})).blocked


def test_the_guess_is_named_first_where_it_only_completes_total_cover():
    account = ruling(
        with_obstacles(scene(wall(9.9, -9, 9.9, 0.8)), obstacle(9.6, 0.7, 9.8, 5, "palisade", guessed=True))
    )
    assert (account.blocked, [it.kind for it in account.deciders]) == (False, ["palisade", "wall"])


def test_a_guess_leaves_nobody_out_of_an_area():
    source = with_obstacles(scene(), obstacle(3, -30, 8, 30, "building", guessed=True))
    account = ruling(source, settings={"areas": "book"}, area={"templates": [{"x": 50, "y": 50, "distance": 60}]})
    assert (account.blocked, account.sealed_off) == (False, False)


@pytest.mark.parametrize(
    ("preset", "typed", "feet"),
    [
        ("furniture", 0, 3),
        ("building", 0, 15),
        ("building", 10, 15),
        ("building", 40, 40),
        ("tall_furniture", 0, 0),
        ("tent", 0, 0),
    ],
)
def test_a_creature_on_a_thing_is_at_its_top_or_as_typed_if_that_is_higher(preset, typed, feet):
    assert elevation(with_obstacles(scene(token("T", 5, 0, elevation=typed)), HOUSE | {"preset": preset})) == feet


def test_nobody_stands_on_what_hangs_over_them_or_on_themselves():
    assert elevation(with_obstacles(scene(token("T", 5, 0)), HOUSE | {"preset": "rock", "bottom": 10, "top": 20})) == 0
    assert elevation(scene(thing("T", 5, 0, **tag(preset="furniture")))) == 0


def test_a_creature_stands_across_two_roofs_that_touch():
    houses = obstacle(3, -3, 5.5, 4, "building"), obstacle(5.5, -3, 8, 4, "building")
    assert elevation(with_obstacles(scene(token("T", 5, 0)), *houses)) == 15


def test_a_roof_hides_what_is_under_its_edge_and_a_table_does_not(by_both):
    at_the_foot = token("T", 8, 0)
    assert by_both(with_obstacles(scene(token("A", 3, 0), at_the_foot), HOUSE)) == "total"
    assert by_both(with_obstacles(scene(token("A", 7, 0), token("T", 12, 0)), HOUSE)) == "none"
    prone = token("T", 8, 0, statuses=["prone"])
    assert by_both(with_obstacles(scene(token("A", 3, 0), prone), HOUSE | {"preset": "boulder"})) == "none"


def test_a_token_that_overlaps_a_house_is_beside_it_and_the_rest_of_the_house_counts(by_both):
    house = obstacle(3, -3, 10.6, 4, "building")
    assert elevation(with_obstacles(scene(), house)) == 0
    assert by_both(with_obstacles(scene(), house)) == "total"
    assert by_both(with_obstacles(scene(token("A", 10, 0), token("T", 0, 0)), house)) == "total"
    assert by_both(with_obstacles(scene(token("A", 15, 0)), house)) == "none"
    assert by_both(with_obstacles(scene(token("A", 10, 0), token("T", 15, 0)), house)) == "none"


def test_a_bookcase_through_a_tokens_centre_covers_it_from_its_far_side_and_refuses_nothing(by_both):
    bookcase = obstacle(10.2, -3, 10.55, 4, "tall_furniture")
    assert by_both(with_obstacles(scene(), bookcase)) == "three_quarters"
    assert by_both(with_obstacles(scene(token("A", 20, 0)), bookcase)) == "none"


def test_a_creature_in_a_tent_is_covered_only_from_outside(by_both):
    tent = obstacle(8, -1, 12, 2, "tent")
    assert by_both(with_obstacles(scene(), tent)) == "three_quarters"
    assert by_both(with_obstacles(scene(token("A", 8, 0)), tent)) == "none"


def house_with_a_door(*things, is_open):
    west = [wall(3.1, -2.9, 3.1, 0), wall(3.1, 0, 3.1, 1, door=1, ds=int(is_open)), wall(3.1, 1, 3.1, 3.9)]
    return with_obstacles(scene(HOUSE_WALLS[:3], west, *things), HOUSE)


def test_the_walls_of_a_building_rule_and_a_token_there_is_inside(by_both):
    inside = token("T", 5, 0)
    assert elevation(house_with_a_door(inside, is_open=True)) == 0
    assert by_both(house_with_a_door(inside, is_open=True)) == "none"
    assert by_both(house_with_a_door(inside, is_open=False)) == "total"
    assert by_both(house_with_a_door(inside, token("A", 7, 2), is_open=False)) == "none"


def test_a_raised_token_is_on_the_roof_of_a_building_that_has_walls(by_both):
    on_the_roof = token("A", 7, 0, elevation=5)
    assert elevation(house_with_a_door(on_the_roof, is_open=False), "A") == 15
    assert by_both(house_with_a_door(on_the_roof, token("T", 13, 0), is_open=False)) == "none"
    for x in 5, 7:
        account = ruling(house_with_a_door(on_the_roof, token("T", x, 0), is_open=False))
        assert (account.blocked, account.deciders[0].kind) == (True, "building")


def test_a_building_follows_its_walls_as_they_come_and_go():
    door = {"_id": "door", **wall(3, 0, 3, 1, door=1, ds=1)}
    solid = board_of(with_obstacles(scene(token("T", 5, 0)), HOUSE))
    entered = solid.changed({"walls": {"door": door}}, [])
    boards = solid, entered, entered.changed({"walls": {"door": None}}, [])
    assert [it.scene.tokens["T"].elevation for it in boards] == [15, 0, 15]


def test_a_neighbours_wall_or_a_fence_does_not_open_a_building(by_both):
    assert by_both(with_obstacles(scene(wall(0, 4, 20, 4), wall(5, 2, 5, 9, **SEE_THROUGH)), HOUSE)) == "total"


@pytest.mark.parametrize(
    ("walls", "expected"),
    [
        ([wall(0, 2.5, 20, 2.5)], "total"),
        ([wall(0, 2.5, 5, 2), wall(20, 2.5, 5, 2)], "total"),
        ([wall(0, 2.5, 5, 2)], "none"),
        ([wall(3, 2.5, 8, 2.5)], "none"),
    ],
    ids=["straight through", "with a bend indoors", "ending indoors", "a partition"],
)
def test_a_wall_that_only_passes_through_a_building_does_not_open_it(by_both, walls, expected):
    assert by_both(with_obstacles(scene(walls), HOUSE)) == expected


def test_an_area_that_is_placed_against_a_house_is_not_on_its_roof():
    source = with_obstacles(scene(token("T", 8, 0)), HOUSE)
    degrees = [ruling(source, area={"templates": [{"x": x, "y": 50}]}).degree for x in (795, 305, 400)]
    assert degrees == ["none", "total", "total"]


@pytest.mark.parametrize("as_a_wall", [False, True])
@pytest.mark.parametrize(
    ("target", "keys", "expected"),
    [
        ({}, {}, "half"),
        ({"actor": {"size": "sm"}}, {}, "three_quarters"),
        ({"statuses": ["prone"]}, {}, "three_quarters"),
        ({"statuses": ["prone"]}, {"cover": "half"}, "half"),
    ],
    ids=["a human", "a halfling", "prone", "with a degree of its own"],
)
def test_a_low_wall_gives_three_quarters_to_those_it_nearly_hides(by_both, as_a_wall, target, keys, expected):
    walls = [fence(9.8, **SEE_THROUGH, **tag(preset="low_wall", **keys))] * as_a_wall
    source = with_obstacles(scene(token("T", 10, 0, **target), walls), *[LOW_WALL | keys] * (not as_a_wall))
    assert by_both(source) == expected


def test_a_human_behind_a_low_wall_has_half_even_against_a_prone_attacker(by_both):
    source = with_obstacles(scene(token("A", 0, 0, statuses=["prone"])), obstacle(3, -3, 3.2, 4, "low_wall"))
    assert by_both(source) == "half"
