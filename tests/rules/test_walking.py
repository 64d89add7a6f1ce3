"""Where a token can walk, and how a side moves. T starts at square 0,0 unless it is given, and A is far to the east."""

from math import inf

import pytest
import shapely

from oslona_rules.degree import HALF, NONE, THREE_QUARTERS
from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import Bounds
from oslona_rules.scene.question import Settings
from oslona_rules.tactics.planner import enemies_of, plan_moves, plan_side
from oslona_rules.tactics.walking import DifficultTerrain, Land, walks
from tests.rules.test_tactics import finished
from tests.support.layouts import (
    SEE_THROUGH,
    board_of,
    circle,
    fence,
    heights,
    outline,
    rectangle,
    scene,
    tag,
    tagged,
    token,
    wall,
)

OPEN_LAND = Land()
CORRIDOR = [wall(-9, 0, 30, 0), wall(-9, 1, 30, 1)]
LOW_WALL, SLIT = SEE_THROUGH | tag(preset="low_wall"), SEE_THROUGH | tag(preset="arrow_slit")


def foe(name, x, y, **fields):
    return token(name, x, y, disposition=-1, **fields)


def friend(name, x, y, size=1, **fields):
    return token(name, x, y, size, disposition=1, **fields)


def world_of(*things, **fields):
    return board_of(scene(foe("A", 20, 0), friend("T", 0, 0), *things, **fields)).scene


def square_of(walk, size=1):
    x, y = walk.path[-1]
    return round(x / 5 - size / 2), round(y / 5 - size / 2)


def reached(*things, speed=15, land=OPEN_LAND, size=1, **fields):
    """The walk to each square, by the token's top-left one."""
    world = world_of(*things, **fields)
    mover = world.tokens["T"]
    return {square_of(it, size): it for it in finished(walks(world, land, mover, enemies_of(world, mover), speed))}


def feet_to(square, *things, **options):
    walk = reached(*things, **options).get(square)
    return walk.feet if walk else inf


def test_a_diagonal_is_one_space():
    found = reached()
    assert len(found) == 49
    assert {square: walk.feet for square, walk in found.items()} == {it: 5 * max(map(abs, it)) for it in found}
    assert found[3, 0].path == ((2.5, 2.5), (7.5, 2.5), (12.5, 2.5), (17.5, 2.5))


WAYS = {
    "a wall": (inf, [fence(1)], {}),
    "a railing": (inf, [fence(1, **SEE_THROUGH)], {}),
    "a curtain": (10, [fence(1, move=0)], {}),
    "a shut door": (inf, [fence(1, door=1)], {}),
    "an open door": (10, [fence(1, door=1, ds=1)], {}),
    "a kerb": (10, [fence(1, **heights(0, 1))], {}),
    "a beam overhead": (10, [fence(1, **heights(6, 9))], {}),
    "a slip between two walls": (inf, [wall(1, -9, 1, 0.48), wall(1, 0.52, 1, 9)], {}),
    "the end of a wall": (15, [wall(1, -9, 1, 1)], {}),
    "an ally": (10, [CORRIDOR, friend("B", 1, 0)], {}),
    "an enemy": (inf, [CORRIDOR, foe("B", 1, 0)], {}),
    "a dead enemy": (10, [CORRIDOR, foe("B", 1, 0, statuses=["dead"])], {}),
    "an enemy overhead": (10, [CORRIDOR, foe("B", 1, 0, elevation=20)], {}),
    "a table": (inf, [CORRIDOR], tagged(rectangle(1, 0, 2, 1), preset="furniture")),
    "a bush": (15, [CORRIDOR], tagged(rectangle(1, 0, 2, 1), preset="bush")),
    "smoke": (10, [CORRIDOR], tagged(rectangle(1, 0, 2, 1), cover="half")),
    "the table that it stands on": (10, [CORRIDOR], tagged(rectangle(0, 0, 2, 1), preset="furniture")),
    "a bench between two spaces": (inf, [CORRIDOR], tagged(rectangle(0.8, 0, 1.2, 1), preset="furniture")),
    "a pane between two spaces": (inf, [CORRIDOR], tagged(rectangle(0.95, 0, 1.05, 1), preset="glass")),
    "a crate at the side": (10, [CORRIDOR], tagged(rectangle(1, 0, 2, 0.3), preset="furniture")),
    "a crate that is drawn as a line": (inf, [fence(1, move=0, **tag(preset="furniture"))], {}),
    "a low wall": (15, [CORRIDOR], tagged(rectangle(0.8, 0, 1.2, 1), preset="low_wall")),
    "a low wall that is drawn as a line": (15, [fence(1, move=0, **LOW_WALL)], {}),
    "a low wall that stops movement": (inf, [fence(1, **LOW_WALL)], {}),
    "a low wall that was made high": (inf, [CORRIDOR], tagged(rectangle(0.8, 0, 1.2, 1), preset="low_wall", top=8)),
    "an open gate in a low wall": (10, [fence(1, door=1, ds=1, **LOW_WALL)], {}),
}


@pytest.mark.parametrize(("feet", "things", "fields"), WAYS.values(), ids=WAYS)
def test_what_lies_on_the_way(feet, things, fields):
    assert feet_to((2, 0), *things, **fields) == feet


def test_nobody_stops_in_another_creatures_space_or_leaves_the_map():
    assert (1, 0) not in reached(friend("B", 1, 0))
    assert set(reached(land=Land(Bounds(0, 0, 10, 5)))) == {(0, 0), (1, 0)}


def test_difficult_terrain_costs_double_and_is_walked_round_where_that_is_shorter():
    mud = shapely.box(5, 0, 15, 5)
    assert feet_to((2, 0), CORRIDOR, speed=30, land=Land(difficult=[DifficultTerrain(mud)] * 2)) == 20
    assert feet_to((3, 0), land=Land(difficult=[DifficultTerrain(mud)])) == 15
    assert feet_to((2, 0), CORRIDOR, land=Land(difficult=[DifficultTerrain(mud, bottom=10)])) == 10
    assert feet_to((1, 0), CORRIDOR, speed=30, land=Land(difficult=[DifficultTerrain(mud, cost=4)])) == 20


def test_a_large_token_does_not_stop_with_a_wall_between_its_spaces():
    found = reached(friend("T", 0, 0, 2), wall(3, 1, 9, 1), size=2)
    assert {(1, 0), (2, -1), (2, 1)} <= set(found)
    assert not {(2, 0), (3, 0)} & set(found)


@pytest.mark.parametrize("grid", [0, 1, 2, 4], ids=["gridless", "squares", "hex rows", "hex columns"])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_token_goes_round_boulders_and_crates_and_stops_in_none(size, grid):
    things = circle(4, 1, 5), circle(1, -2, 3), rectangle(-3, 0, -2, 1), rectangle(0, 4.2, 3, 4.6)
    fields = tagged(*things, preset="boulder") | {"grid": {"type": grid, "size": 100, "distance": 5}}
    world = world_of(friend("T", 0, 0, size), **fields)
    mover, solids = world.tokens["T"], shapely.union_all([it.shape for it in world.all_solids()])
    found = finished(walks(world, OPEN_LAND, mover, [], 45))
    assert any(walk.path[-1][0] > 30 for walk in found)
    for walk in found[1:]:
        there = mover.at(*walk.path[-1])
        spaces = shapely.multipoints([(there.x + dx, there.y + dy) for dx, dy in there.footprint.cell_centres])
        assert spaces.convex_hull.distance(solids) > 0.8
        assert not shapely.LineString(walk.path).intersects(solids)


PILLARS = {
    "an outline": ([], tagged(circle(4, 1, 2), preset="pillar")),
    "walls": (outline(3.8, 0.8, 4.2, 1.2), {}),
}


@pytest.mark.parametrize(("things", "fields"), PILLARS.values(), ids=PILLARS)
def test_a_pillar_does_not_pass_between_a_large_tokens_spaces(things, fields):
    found = reached(friend("T", 0, 0, 2), *things, size=2, speed=30, **fields)
    assert (3, 0) not in found
    assert found[6, 0].feet == 30
    assert shapely.LineString(found[6, 0].path).distance(shapely.Point(20, 5)) > 3.5


@pytest.mark.parametrize(("size", "gap", "feet"), [(2, 2, 20), (2, 1, 30), (2, 0, inf), (3, 2, 35), (3, 1, inf)])
def test_a_token_squeezes_through_a_gap_for_one_size_smaller_at_double_cost(size, gap, feet):
    walls = wall(size + 1, -20, size + 1, 0), wall(size + 1, gap, size + 1, 20)
    found = reached(friend("T", 0, 0, size), *walls, size=size, speed=40)
    assert (found[4, 0].feet if (4, 0) in found else inf) == feet
    solid = shapely.MultiLineString([[(5 * size + 5, y) for y in ys] for ys in ((-99, 0), (5 * gap, 99))])
    assert not any(shapely.LineString(it.path).intersects(solid) for it in found.values() if it.feet)


def test_a_low_wall_is_climbed_only_where_the_way_round_is_too_long_and_nobody_stops_on_it():
    low_wall = tagged(rectangle(1, -2, 2, 3), preset="low_wall")
    over, round_it = (reached(speed=speed, **low_wall) for speed in (15, 40))
    assert (over[2, 0].feet, round_it[2, 0].feet) == (15, 40)
    assert not {(1, row) for row in range(-2, 3)} & set(round_it)


def test_a_token_that_overlaps_a_crate_steps_away_from_it_and_not_through_it():
    found = reached(friend("T", 0, 0, 2), size=2, speed=5, **tagged(rectangle(1.3, 0, 2.3, 2), preset="furniture"))
    assert set(found) == {(0, 0), (-1, -1), (-1, 0), (-1, 1)}


def test_a_large_token_does_not_walk_on_through_a_crate_in_one_of_its_spaces():
    found = reached(friend("T", 0, 0, 2), size=2, **tagged(rectangle(1.1, 0.1, 1.9, 0.9), preset="furniture"))
    assert found[-1, 0].feet == found[0, 1].feet == 5
    assert found[2, 0].path == ((5, 5), (10, 10), (15, 5))


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_token_steps_off_a_crate_under_its_centre_in_any_direction(size):
    found = reached(friend("T", 0, 0, size), size=size, **tagged(circle(size / 2, size / 2, 3), preset="furniture"))
    assert [found[it].feet for it in ((3, 0), (-3, 0), (0, 3), (-3, -3))] == [15] * 4


def test_a_bush_under_any_side_of_a_large_token_slows_it():
    bush = tagged(rectangle(2.1, 0.1, 2.9, 0.9), preset="bush")
    assert feet_to((1, 0), friend("T", 0, 0, 2), size=2, **bush) == 10


def test_leaving_an_enemys_reach_provokes_it_once():
    found = reached(foe("B", 1, 0))
    assert [found[it].provokes for it in ((0, 0), (1, 1), (2, 0), (-1, 0), (-3, 0))] == [(), (), (), ("B",), ("B",)]
    assert reached(foe("B", 1, 0), fence(1))[-1, 0].provokes == ()


def test_a_walk_goes_round_an_enemys_reach_if_its_speed_allows():
    round_it, past_it = (reached(foe("B", 2, 1), speed=speed)[4, 1] for speed in (30, 20))
    assert (round_it.feet, round_it.provokes, past_it.feet, past_it.provokes) == (25, (), 20, ("B",))


@pytest.mark.parametrize(("kind", "leaves"), [(LOW_WALL, False), (SLIT, True)], ids=["half", "three-quarters"])
def test_an_opportunity_attack_is_risked_for_good_cover_alone(kind, leaves):
    world = world_of(foe("A", 1, 0), fence(-2, move=0, **kind))
    best, *_ = finished(plan_moves(world, OPEN_LAND, world.tokens["T"], 20, Settings()))
    assert (best.walk.provokes, best.facings[0].cover) == ((("A",), THREE_QUARTERS) if leaves else ((), NONE))


def test_a_plan_needs_an_enemy_and_a_sound_speed():
    world = world_of()
    for scene_, speed in (world, -1), (world, 305), (world.changed(tokens={"A": None}), 30):
        with pytest.raises(RulesError):
            finished(plan_moves(scene_, OPEN_LAND, world.tokens["T"], speed, Settings()))


def test_a_side_shares_out_its_cover_with_no_two_in_one_space():
    world = world_of(friend("T", 4, -2), friend("B", 4, 2), friend("C", 0, 9), wall(5, 0, 5, 1, **LOW_WALL))
    for name in "TB":
        alone, *_ = finished(plan_moves(world, OPEN_LAND, world.tokens[name], 10, Settings()))
        assert square_of(alone.walk) == (4, 0)
    moves = finished(plan_side(world, OPEN_LAND, {"T": 10, "B": 10, "C": 0}, Settings()))
    assert list(moves) == ["B", "T", "C"]
    assert (square_of(moves["B"].walk), square_of(moves["C"].walk)) == ((4, 0), (0, 9))
    assert square_of(moves["T"].walk) != (4, 0)
    assert [move.facings[0].cover for move in moves.values()] == [HALF, HALF, NONE]
