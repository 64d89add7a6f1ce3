"""Whether an area reaches round corners. It starts at 6.5, 4.5, just west of a room that T stands in."""

from heapq import heappop, heappush
from math import dist, inf

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from oslona_rules.degree import TOTAL
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.features import Feature, Trait
from oslona_rules.scene.question import AreaOrigin, CoverQuestion, Settings, Use
from oslona_rules.sight.shot import shot_of
from oslona_rules.sight.spreading import is_sealed_off
from tests.rules.random_layouts import anywhere, tries
from tests.support.layouts import TERRAIN, WINDOW, board_of, heights, outline, rectangle, scene, tagged, token, wall

FIREBALL = Feature("it", "Fireball", Trait(spreads=True))
TARGET = token("T", 7, 5)


def room(doorway=None, **fields):
    """Its west wall has a doorway from y = 2 to 4, which is empty unless it is given."""
    walls = [*outline(7, 2, 11, 7, **fields)[:3], wall(7, 7, 7, 4, **fields)]
    return walls if doorway is None else [*walls, wall(7, 4, 7, 2, **doorway)]


def blast(source, radius, areas="book", features=(FIREBALL,), x=32.5):
    world = board_of(source).scene
    question = CoverQuestion(AreaOrigin(x, 22.5, radius=radius), world.tokens["T"], features=features)
    found = rule(world, question, Settings(areas=areas), Use("save", "it"))
    assert found.degree is TOTAL
    return found


LAYOUTS = {
    "an open doorway": (False, room()),
    "a shut door": (True, room({"door": 1})),
    "an open door": (False, room({"door": 1, "ds": 1})),
    "a window": (False, room(WINDOW)),
    "a door with a slip beside it": (True, [*room(), wall(7, 3.97, 7, 2, door=1)]),
    "a storey's walls": (True, room(heights(0, 9), **heights(0, 9))),
    "a yard's wall that it spills over": (False, room(heights(0, 8), **heights(0, 8))),
    "terrain": (False, [*outline(6.6, 2, 6.9, 7, **TERRAIN)]),
}


@pytest.mark.parametrize(("sealed_off", "walls"), LAYOUTS.values(), ids=LAYOUTS)
def test_by_the_book_it_reaches_only_where_a_path_leads(sealed_off, walls):
    found = blast(scene(TARGET, walls), 20)
    assert (found.sealed_off, found.blocked) == (sealed_off, sealed_off)
    assert found.steps[-1].kind == ("left_out" if sealed_off else "spreads")


def test_the_path_is_no_longer_than_the_radius():
    to_the_post, on_to_the_space = dist((32.5, 22.5), (35, 20)), dist((35, 20), (35.25, 25.25))
    for margin, sealed_off in (-0.05, True), (0.05, False):
        assert blast(scene(TARGET, room()), to_the_post + on_to_the_space + margin).sealed_off is sealed_off


def test_by_default_it_still_reaches_but_says_that_the_creature_is_sealed_off():
    found = blast(scene(TARGET, room({})), 20, areas="reach", features=())
    assert (found.blocked, found.sealed_off) == (False, True)


def test_nobody_is_sealed_off_from_an_area_of_unknown_size():
    assert not blast(scene(TARGET, room({})), None).blocked


def test_a_tagged_block_seals_a_doorway():
    assert blast(scene(TARGET, room(), **tagged(rectangle(6.9, 1.9, 7.1, 4.1), cover="total")), 20).sealed_off


@pytest.mark.parametrize("x", [37.5, 42.5], ids=["straight below", "aslant"])
def test_it_comes_through_a_floor_only_by_a_stairwell_in_range(x):
    def house(*holes):
        floor = {
            "shapes": [rectangle(-9, -9, 30, 30), *holes],
            "elevation": {"bottom": 10},
            "behaviors": [{"type": "defineSurface"}],
        }
        return scene(token("T", 7, 4, elevation=10), regions=[floor])

    assert blast(house(), 20, x=x).sealed_off
    assert not blast(house(rectangle(7, 6, 9, 7, hole=True)), 20, x=x).sealed_off
    assert blast(house(rectangle(7, 8, 9, 9, hole=True)), 20, x=x).sealed_off


def shortest_by_lattice(world, start, step=0.5):
    """The walk to T's space over a fine lattice with knight's moves, which is up to 3% and a few steps too long."""
    walls = shapely.MultiLineString([it.ends for it in world.wall_index.along(*start, *start, 60)])
    target = world.tokens["T"]
    moves = [(dx, dy) for dx in range(-2, 3) for dy in range(-2, 3) if {abs(dx), abs(dy)} in ({0, 1}, {1}, {1, 2})]
    queue, seen = [(0.0, 0.0, (0, 0))], set()
    while queue:
        _, length, node = heappop(queue)
        x, y = start[0] + node[0] * step, start[1] + node[1] * step
        if node in seen or length > 30:
            continue
        seen.add(node)
        if max(abs(x - target.x), abs(y - target.y)) <= 2.25:
            return length
        lines = shapely.linestrings([[(x, y), (x + dx * step, y + dy * step)] for dx, dy in moves])
        for (dx, dy), blocked in zip(moves, shapely.intersects(walls, lines), strict=True):
            if not blocked:
                further = length + step * dist((0, 0), (dx, dy))
                heappush(
                    queue,
                    (
                        further + dist((x + dx * step, y + dy * step), (target.x, target.y)),
                        further,
                        (node[0] + dx, node[1] + dy),
                    ),
                )
    return inf


@tries(20)
@given(st.lists(st.tuples(anywhere(-1.4, 0.3), anywhere(0.7, 2.1)), min_size=1, max_size=3))
def test_the_shortest_path_agrees_with_a_search_over_a_lattice(spans):
    walls = [wall(1.03 + 0.6 * number, top, 1.03 + 0.6 * number, bottom) for number, (top, bottom) in enumerate(spans)]
    world = board_of(scene(token("T", 3, 0), walls)).scene
    shot = shot_of(world, CoverQuestion(AreaOrigin(2.5, 2.5), world.tokens["T"]))
    length = shortest_by_lattice(world, (2.5, 2.5))
    assert not is_sealed_off(world, shot, length + 1)
    assert is_sealed_off(world, shot, length / 1.03 - 2.5)
