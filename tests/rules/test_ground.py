"""Cliffs, pits, ramps and bridges. The plateau begins at x = 6, and A and T are usually at 0,0 and 10,0."""

import pytest

from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.foundry.actors import actor_of_export
from oslona_rules.errors import RulesError
from oslona_rules.sight.profile import form_of, profile_of
from oslona_rules.tactics.walking import Land, walks
from tests.rules.test_tactics import finished, mapped_at
from tests.rules.test_tall_things import elevation
from tests.support.layouts import (
    SEE_THROUGH,
    board_of,
    fence,
    ground,
    heights,
    obstacle,
    rectangle,
    ruling,
    scene,
    tag,
    tagged,
    thing,
    token,
    wall,
    with_obstacles,
)


def ramp(left, top, right, bottom, foot, end, **keys):
    """It runs from west to east, since its first side is the west one."""
    corners = [(left, bottom), (left, top), (right, top), (right, bottom)]
    return {"outline": [[100 * x, 100 * y] for x, y in corners], "ground": foot, "groundTo": end, **keys}


PLATEAU, PIT = ground(6, -20, 30, 20, 20), ground(9, -1, 12, 2, -10)
CHASM, BRIDGE = ground(4, -20, 9, 20, -20), ground(3.5, 0, 9.5, 1, 0, deck=True)
ON_TOP = token("A", 7, 0), token("T", 15, 0)
LEVELS = [{"_id": "down", "elevation": {"bottom": 0, "top": 30}}, {"_id": "up", "elevation": {"bottom": 30, "top": 60}}]
STOREYS = {"levels": {"sceneLevels": [[-20, -1, "Cellar"], [0, 29, "Yard"], [30, 59, "Loft"]]}}
WALKER = {"can_fly": False}


@pytest.mark.parametrize(
    ("ends", "piece", "expected", "form"),
    [
        ((0, 10), ground(3, -3, 7, 4, 10), "total", "hill"),
        ((3, 12), PLATEAU, "total", "cliff"),
        ((12, 4), PLATEAU, "total", "cliff"),
        ((0, 10), PIT, "total", "pit"),
        ((10, 0), PIT, "total", "pit"),
        ((0, 9), ground(9, -9, 10, 9, -3), "half", "pit"),
        ((-20, 6), PLATEAU, "none", None),
        ((6, 0), PLATEAU, "none", None),
        ((7, 20), PLATEAU, "none", None),
        ((0, 15), PIT, "none", None),
        ((8, 11), PIT, "none", None),
    ],
    ids=[
        "hill",
        "up a cliff",
        "down a cliff",
        "into a pit",
        "out of a pit",
        "trench",
        "at the edge",
        "from the edge",
        "on top",
        "over a pit",
        "from the rim",
    ],
)
def test_ground_hides_what_it_hides(by_both, ends, piece, expected, form):
    source = with_obstacles(scene(token("A", ends[0], 0), token("T", ends[1], 0)), piece)
    assert by_both(source) == expected
    question, ruled = rule_on(board_of(source), Case(question={"scene": "scene", "attacker": "A", "target": "T"}))
    assert not form or form_of(ruled.obstacles[0], question) == form


@pytest.mark.parametrize("grid", [0, 2, 4], ids=["gridless", "hex rows", "hex columns"])
def test_ground_is_the_same_on_any_grid_and_in_metres(by_both, grid):
    metres = {"type": grid, "size": 100, "distance": 1.5, "units": "m"}
    source = with_obstacles(scene(token("A", 3, 0), token("T", 12, 0), grid=metres), PLATEAU | {"ground": 6})
    assert (elevation(source), by_both(source)) == (pytest.approx(20), "total")


@pytest.mark.parametrize("method", ["body", "corners"])
@pytest.mark.parametrize(("low", "high"), [((5, 0), (6, 0)), ((5, 0), (6, 1))], ids=["side by side", "diagonally"])
def test_ground_never_gives_total_cover_between_neighbours(method, low, high):
    tower = PLATEAU | {"ground": 200}
    for attacker, target in (low, high), (high, low):
        source = with_obstacles(scene(token("A", *attacker), token("T", *target)), tower)
        assert ruling(source, settings={"method": method}).degree != "total"


def test_the_piece_of_least_area_decides():
    nested = PLATEAU, ground(8, -5, 16, 5, 0), ground(9, -1, 12, 2, 35)
    for pieces in nested, nested[::-1]:
        assert [elevation(with_obstacles(scene(token("T", x, 0)), *pieces)) for x in (0, 7, 8, 10)] == [0, 20, 0, 35]


@pytest.mark.parametrize(
    ("piece", "fields", "feet"),
    [
        (PLATEAU, {"elevation": 5}, 20),
        (PLATEAU, {"elevation": 50}, 50),
        (PLATEAU, {"statuses": ["flying"]}, 20),
        (PIT, {}, -10),
        (PIT, {"elevation": -5}, -5),
        (PIT, {"elevation": -30}, -10),
        (PIT, {"statuses": ["flying"]}, 0),
        (PIT, {"statuses": ["hovering"]}, 0),
    ],
)
def test_a_typed_elevation_or_flight_holds_but_never_under_the_ground(piece, fields, feet):
    source = with_obstacles(scene(token("T", 10, 0, **fields)), piece)
    assert elevation(source) == feet
    assert board_of(source).tokens["T"].elevation == fields.get("elevation", 0)


@pytest.mark.parametrize(("corner", "feet"), [((6, 1), 20), ((6.1, 1), 0)])
def test_a_large_token_stands_on_the_highest_ground_under_a_quarter_of_it(corner, feet):
    assert elevation(with_obstacles(scene(token("T", 5, 0, 2)), ground(*corner, 30, 20, 20))) == feet


def test_an_edge_never_cuts_into_a_token(by_both):
    assert (
        by_both(with_obstacles(scene(token("A", 0, 0), token("T", 10, 0)), ground(10, 0.1, 10.28, 0.9, 20))) == "none"
    )
    assert by_both(with_obstacles(scene(token("A", 10, 0), token("T", 0, 0)), ground(10, 0, 10.2, 1, 20))) == "none"


def test_ground_is_measured_from_the_floor_of_its_level_and_is_not_on_others():
    pieces = PIT | {"levels": ["down"]}, ground(14, -1, 17, 2, 5, levels=["up"])
    tokens = [
        token(f"{level}{x}", x, 0, level=level, elevation=floor)
        for level, floor in (("down", 0), ("up", 30))
        for x in (10, 15)
    ]
    source = with_obstacles(scene(tokens, levels=LEVELS), *pieces)
    assert [elevation(source, it["_id"]) for it in tokens] == [-10, 0, 30, 35]


def test_a_tokens_storey_comes_from_what_was_typed():
    board = board_of(with_obstacles(scene(levels=LEVELS), PLATEAU | {"ground": 40}))
    assert (board.scene.tokens["T"].elevation, board.scene.tokens["T"].level.id) == (40, "down")
    pieces = PLATEAU | {"floor": 0}, ground(9, -1, 12, 2, 5, floor=30)
    typed = -20, 0, 30
    assert [
        elevation(with_obstacles(scene(token("T", 10, 0, elevation=it), flags=STOREYS), *pieces)) for it in typed
    ] == [-20, 20, 35]


@pytest.mark.parametrize(
    "cellar", [{"flags": STOREYS}, {"walls": [{"_id": "w", **fence(40, **heights(-20, -1))}]}], ids=["listed", "walled"]
)
def test_the_ground_above_is_not_in_the_way_in_a_cellar(by_both, cellar):
    source = scene(token("A", 0, 0, elevation=-20), token("T", 10, 0, elevation=-20)) | cellar
    assert by_both(with_obstacles(source, ground(3, -3, 7, 4, 10), ground(12, -3, 14, 4, -30))) == "none"


def test_a_pit_cuts_the_background_of_the_levels_module(by_both):
    source = with_obstacles(
        scene(token("A", 8, 0), token("T", 11, 0), flags=STOREYS, width=3000, height=3000, padding=0),
        ground(9, -1, 12, 3, -10),
    )
    assert (len(board_of(source).scene.floors), by_both(source)) == (1, "none")


def test_a_bridge_is_stood_on_and_is_open_beneath(by_both):
    def over_the_chasm(*tokens):
        return with_obstacles(scene(*tokens), CHASM, BRIDGE, obstacle(6, 0, 6.8, 1, "tall_furniture"))

    assert elevation(over_the_chasm(token("T", 5, 0))) == 0
    assert elevation(over_the_chasm(token("T", 5, 0, elevation=-20))) == -20
    assert by_both(over_the_chasm(token("A", 6, -4), token("T", 6, 4))) == "none"
    assert by_both(over_the_chasm(token("A", 4, 0), token("T", 8, 0))) == "total"
    for x in 4, 5:
        assert by_both(over_the_chasm(token("A", 4, 0, elevation=30), token("T", x, 0, elevation=-20))) == "total"


def test_a_bridge_is_stood_on_though_the_pit_under_it_is_smaller():
    assert elevation(with_obstacles(scene(), PIT, ground(0, -5, 20, 5, 0, deck=True))) == 0


def test_a_ramp_runs_away_from_its_first_side_or_as_its_direction_says():
    def along(source_with):
        return [elevation(source_with(scene(token("T", x, 0)))) for x in (2, 5, 9)]

    rising = along(lambda it: with_obstacles(it, ramp(2, -1, 10, 2, 0, 16)))
    assert rising == pytest.approx([1, 7, 15], abs=1)
    anticlockwise = [[200, -100], [200, 200], [1000, 200], [1000, -100]]
    assert along(lambda it: with_obstacles(it, ramp(2, -1, 10, 2, 0, 16, outline=anticlockwise))) == rising
    assert along(lambda it: it | tagged(rectangle(2, -1, 10, 2), ground=0, groundTo=16, direction=90)) == rising
    assert along(lambda it: with_obstacles(it, ramp(2, -1, 10, 2, 16, 0, direction=270))) == rising


def test_stairs_have_level_treads():
    stairs = ramp(2, -1, 8, 2, 0, 10, step=5)
    assert [elevation(with_obstacles(scene(token("T", x, 0)), stairs)) for x in range(2, 8)] == [0, 0, 5, 5, 10, 10]


def test_a_ramp_hides_nobody_who_is_on_it_but_its_crest_and_its_side_do(by_both):
    pieces = ramp(0, -2, 6, 3, 0, 20), PLATEAU
    for one, other in (-3, 5), (0, 3), (1, 6):
        assert by_both(with_obstacles(scene(token("A", one, 0), token("T", other, 0)), *pieces)) == "none"
        assert by_both(with_obstacles(scene(token("A", other, 0), token("T", one, 0)), *pieces)) == "none"
    assert by_both(with_obstacles(scene(token("A", 0, 0), token("T", 12, 0)), *pieces)) == "total"
    assert by_both(with_obstacles(scene(token("A", 4, -5), token("T", 4, 5)), *pieces)) == "total"


@pytest.mark.parametrize("height", [20, -20])
@pytest.mark.parametrize(
    ("things", "drawn"),
    [
        ([], [obstacle(14.5, -3, 14.9, 4)]),
        ([thing("crate", 14, 0, **tag(preset="furniture"))], []),
        ([fence(14.8, **SEE_THROUGH, **tag(preset="low_wall"))], []),
        ([fence(14.8, **heights(0, 3))], []),
        ([], [{"outline": [[1480, -300], [1480, 400]], "preset": "low_wall"}]),
    ],
    ids=["an outline", "a token", "a tagged wall", "a wall from the floor", "a line"],
)
def test_obstacles_stand_on_the_ground(by_both, height, things, drawn):
    assert by_both(with_obstacles(scene(*ON_TOP, *things), PLATEAU | {"ground": height}, *drawn)) == "half"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (heights(20, 23), "half"),
        (heights(None, 23), "half"),
        (heights(None, 3), "half"),
        (heights(5, 15), "none"),
        (tag(top=3), "none"),
    ],
)
def test_heights_that_are_elevations_stay_where_they_are(by_both, fields, expected):
    assert by_both(with_obstacles(scene(*ON_TOP, fence(14.8, **fields)), PLATEAU)) == expected


@pytest.mark.parametrize("x", [5.9, 6, 6.1])
def test_a_low_wall_along_an_edge_stands_on_its_higher_side(by_both, x):
    ends = token("A", -20, 0), token("T", 6, 0)
    assert by_both(with_obstacles(scene(*ends, fence(x, **SEE_THROUGH, **tag(preset="low_wall"))), PLATEAU)) == "half"
    assert by_both(with_obstacles(scene(*ends), PLATEAU, obstacle(x - 0.08, -5, x + 0.08, 5, "low_wall"))) == "half"


def test_a_wall_across_an_edge_follows_the_ground(by_both):
    across = wall(-5, 0, 15, 0, **heights(0, 3))
    for x in 2, 10:
        assert by_both(with_obstacles(scene(token("A", x, -8), token("T", x, 0), across), PLATEAU)) == "half"


def test_all_that_is_on_a_piece_of_ground_follows_it_when_it_changes():
    board = board_of(with_obstacles(scene(*ON_TOP, fence(14.8, **heights(0, 3))), PLATEAU, obstacle(9, 3, 10, 4)))
    lowered = board.changed({"obstacles": {"o1": PLATEAU | {"ground": 5}}}, [])
    for it, height in (board, 20), (lowered, 5), (lowered.changed({"obstacles": {"o1": None}}, []), 0):
        world = it.scene
        tops = {thing.top for thing in (*world.standing_walls(), *world.standing_solids())}
        assert (world.tokens["T"].elevation, tops) == (height, {height + 3})


def test_moving_a_token_or_a_crate_reworks_no_ground():
    board = board_of(with_obstacles(scene(), PLATEAU, obstacle(9, 3, 10, 4)))
    moved = board.changed({"tokens": {"T": token("T", 2, 2)}, "obstacles": {"o2": obstacle(1, 3, 2, 4)}}, [])
    assert moved.scene.relief is board.scene.relief


@pytest.mark.parametrize("typed", [0, 20])
def test_an_areas_origin_lies_on_the_ground(typed):
    def blast_at(x, *tokens):
        return ruling(with_obstacles(scene(*tokens), PLATEAU), area={"templates": [{"x": x * 100, "y": 50}]}).degree

    on_top = token("A", 7, 5, elevation=typed), token("T", 12, 0, elevation=typed)
    assert [blast_at(x, *on_top) for x in (15, 6, 4)] == ["none", "none", "total"]
    assert blast_at(12, on_top[0], token("T", 5, 0)) == "total"


def test_a_cone_starts_at_the_height_of_its_caster():
    cone = {"templates": [{"t": "cone", "x": 1000, "y": 50, "distance": 60}], "kind": "cone"}
    assert ruling(with_obstacles(scene(token("A", 10, 0), token("T", 20, 0)), PIT), area=cone).degree == "total"


def test_an_opportunity_attack_catches_a_target_on_the_ground_that_it_left():
    source = with_obstacles(scene(token("A", 7, 0), token("T", 2, 0)), PLATEAU)
    retreat = {"path": [{"x": 600, "y": 0, "elevation": 0}], "reach": 5}
    account = ruling(source, retreat=retreat)
    assert (account.degree, account.target_at) == ("none", (650, 50))


def test_ground_is_a_floor_for_the_doubt_about_flyers():
    high = PLATEAU | {"ground": 40}
    assert ruling(with_obstacles(scene(*ON_TOP, fence(10)), high)).blocked
    flyers = [it | {"elevation": 70} for it in ON_TOP]
    assert not ruling(with_obstacles(scene(*flyers, fence(10)), high)).blocked


@pytest.mark.parametrize(
    ("actor", "crate", "expected"),
    [
        (WALKER, obstacle(9.4, -1, 9.9, 2), "half"),
        (WALKER, obstacle(9.4, -1, 9.9, 2, "low_wall"), "half"),
        (WALKER, obstacle(9.4, -1, 9.9, 2, "boulder"), "none"),
        (WALKER, obstacle(9.4, -1, 10.7, 2), "none"),
        (WALKER | {"statuses": ["flying"]}, obstacle(9.4, -1, 9.9, 2), "none"),
        ({"can_fly": True}, obstacle(9.4, -1, 9.9, 2), "none"),
        ({}, obstacle(9.4, -1, 9.9, 2), "none"),
    ],
    ids=["furniture", "a low wall", "a boulder", "under it", "flying", "able to fly", "not known"],
)
def test_low_things_beside_a_raised_walker_stand_at_its_height(by_both, actor, crate, expected):
    assert by_both(with_obstacles(scene(token("T", 10, 0, elevation=20, actor=actor)), crate)) == expected


def test_low_things_stay_on_ground_that_is_drawn(by_both):
    source = scene(token("T", 10, 0, elevation=20, actor=WALKER))
    assert by_both(with_obstacles(source, obstacle(9.4, -1, 9.9, 2), ground(8, -3, 12, 4, 0))) == "none"


@pytest.mark.parametrize(
    ("own", "base", "expected"),
    [
        ({"fly": 0}, None, False),
        ({"fly": "30"}, None, True),
        ({"walk": 5}, None, None),
        ({}, {"walk": 30}, False),
        ({}, {"fly": 60}, True),
    ],
)
def test_a_file_tells_who_can_fly_only_where_it_holds_their_speeds(own, base, expected):
    own, base = ({"system": {"attributes": {"movement": it}}} if it else None for it in (own, base))
    assert actor_of_export({"delta": own}, base)["can_fly"] is expected


def test_a_map_stands_its_creature_on_the_ground_even_if_the_enemy_was_raised():
    source = with_obstacles(scene(token("A", 12, 0, elevation=20), token("T", 12, 9)), PLATEAU)
    assert [mapped_at(source, x, 0).name for x in (4, 8)] == ["TOTAL", "NONE"]


def test_a_profile_has_the_ground_and_what_stands_on_it():
    board = board_of(with_obstacles(scene(fence(8, **heights(0, 3))), PLATEAU, obstacle(2, -1, 3, 2, "canopy")))
    question, _ = rule_on(board, Case(question={"scene": "scene", "attacker": "A", "target": "T"}))
    found = [(it.obstacle.kind, round(it.start, 1), it.top) for it in profile_of(board.scene, question).slices]
    assert found == [("canopy", 7.5, 40), ("ground", 27.5, 20), ("wall", 37.5, 23)]


def columns_reached(*pieces, start=0, things=(), **fields):
    """T walks along a corridor that is one space wide."""
    corridor = wall(-9, 0, 30, 0), wall(-9, 1, 30, 1), wall(0, 0, 0, 1)
    source = scene(token("A", 50, 9), token("T", start, 0, **fields), *corridor, *things)
    world = board_of(with_obstacles(source, *pieces)).scene
    columns = [int(it.path[-1][0] // 5) for it in finished(walks(world, Land(), world.tokens["T"], [], 45))]
    return min(columns), max(columns)


@pytest.mark.parametrize(
    ("pieces", "farthest"),
    [
        ([PLATEAU], 5),
        ([PLATEAU | {"ground": 5}], 9),
        ([PLATEAU | {"ground": -5}], 9),
        ([PLATEAU | {"ground": -6}], 5),
        ([PLATEAU, ramp(4, 0, 6, 1, 0, 20)], 9),
        ([PLATEAU, ramp(2, 0, 6, 1, 0, 20, step=5)], 9),
        ([ramp(4, -5, 6, 5, 0, 40, direction=0)], 3),
        ([ground(2.9, -5, 3.1, 5, 20)], 2),
        ([CHASM], 3),
        ([CHASM, BRIDGE], 9),
        ([PLATEAU | {"ground": 5}, obstacle(8, -1, 9, 2)], 7),
        ([PLATEAU | {"ground": -5}, obstacle(8, -1, 9, 2)], 7),
        ([obstacle(3, -1, 5, 2, "rock")], 2),
        ([obstacle(3, -1, 5, 2, it) for it in ("tent", "foliage", "canopy")], 9),
    ],
    ids=[
        "cliff",
        "step up",
        "step down",
        "drop",
        "steep ramp",
        "stairs",
        "side of a ramp",
        "ridge",
        "chasm",
        "bridge",
        "crate above",
        "crate below",
        "rock",
        "tent and trees",
    ],
)
def test_a_walk_takes_steps_and_ramps_but_no_cliffs(pieces, farthest):
    assert columns_reached(*pieces) == (0, farthest)


@pytest.mark.parametrize("typed", [0, 15])
def test_nobody_walks_off_a_cliff_or_a_rock(typed):
    for piece in ground(3, -1, 7, 2, 15), obstacle(3, -1, 7, 2, "rock", height=15):
        assert columns_reached(piece, start=4, elevation=typed) == (3, 6)


def test_a_creature_on_higher_ground_is_still_in_the_way():
    source = with_obstacles(scene(token("A", 8, 0), token("T", 2, 0)), PLATEAU, ramp(3, -1, 6, 2, 0, 20))
    world = board_of(source).scene
    ends = [it.path[-1] for it in finished(walks(world, Land(), world.tokens["T"], [], 45))]
    assert (37.5, 2.5) in ends
    assert (42.5, 2.5) not in ends


def test_the_walls_of_a_hall_do_not_stand_on_its_gallery_but_a_railing_does(by_both):
    gallery = ground(4, -5, 6, 5, 10, deck=True)
    assert by_both(with_obstacles(scene(fence(6, **heights(0, 9))), gallery)) == "total"
    assert by_both(with_obstacles(scene(token("T", 6, 0), fence(5.9, **heights(0, 3))), gallery)) == "none"


def test_a_cone_that_begins_just_inside_a_cliff_is_measured_from_its_caster():
    cone = {"templates": [{"t": "cone", "x": 602, "y": 100, "distance": 60}], "kind": "cone"}
    assert ruling(with_obstacles(scene(token("A", 5, 0), token("T", 4, 6)), PLATEAU), area=cone).degree == "none"


def test_furniture_downstairs_is_not_raised_to_a_creature_on_a_storey_that_only_walls_show(by_both):
    upstairs = scene(token("T", 10, 0, elevation=20, actor=WALKER), fence(12, **heights(20, 29)))
    assert by_both(with_obstacles(upstairs, obstacle(9.4, -1, 9.9, 2))) == "none"


def test_things_and_ground_on_a_scenes_only_level_stand_on_its_floor(by_both):
    level = [{"_id": "high", "elevation": {"bottom": 100, "top": 140}}]
    source = scene(*(it | {"elevation": 100} for it in ON_TOP), levels=level)
    source = with_obstacles(source, PLATEAU, obstacle(14.5, -3, 14.9, 4))
    assert (elevation(source), by_both(source)) == (120, "half")


def test_hundreds_of_pieces_of_ground_on_one_spot_are_refused():
    with pytest.raises(RulesError, match="ground_too_dense"):
        board_of(with_obstacles(scene(), *(ground(0, 0, 5 + it / 100, 5, it) for it in range(400))))


@pytest.mark.parametrize("method", ["body", "corners"])
def test_nobody_sees_between_the_treads_of_a_sloping_deck(method):
    gangway = ramp(2, -20, 9, 20, 0, 20, deck=True)
    assert ruling(with_obstacles(scene(), gangway), method=method).degree == "total"
    from_behind = with_obstacles(scene(token("A", 14, 0), token("T", 8, 0, elevation=1)), gangway)
    assert ruling(from_behind, method=method).degree == "none"
    on_it = with_obstacles(scene(token("T", 6, 0)), gangway)
    assert ruling(on_it, method=method).degree == "none"
