"""What holds for every layout. A failure is shrunk to the smallest layout that shows it."""

import random
from collections import Counter
from math import inf

import pytest
import shapely
from hypothesis import assume, example, given
from hypothesis import strategies as st

from oslona_bridge.engine.accounts import account_of
from oslona_bridge.engine.asking import Case, rule_on
from oslona_bridge.files.scenes import read_scenes
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.placing import new_token, place
from oslona_rules.degree import HALF, NONE, THREE_QUARTERS, TOTAL, Degree
from oslona_rules.geometry.plane import placed
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.index import WallIndex
from oslona_rules.scene.question import CoverQuestion, Settings, Use
from oslona_rules.sight.body import least_hidden
from oslona_rules.sight.corridor import corridor_of, panel_of
from oslona_rules.sight.look import look_from
from oslona_rules.sight.measure import Detail, measure
from oslona_rules.sight.screens import ShotScreens
from oslona_rules.sight.shot import shot_of
from oslona_rules.sight.woods import Branches
from tests.rules.random_layouts import (
    WOODS,
    any_of,
    anywhere,
    areas,
    landscapes,
    layouts,
    pillars,
    redrawn,
    regions,
    tokens,
    tries,
    walls,
)
from tests.rules.ray_caster import branches_between, cast, feet_of, tucked_behind
from tests.support.layouts import (
    CURTAIN,
    SEE_THROUGH,
    WINDOW,
    board_of,
    fence,
    heights,
    rectangle,
    ruling,
    scene,
    tag,
    tagged,
    token,
    wall,
)

GRIDS = {"gridless": 0, "square": 1, "hex rows": 2, "hex columns": 5}


def verdicts(source):
    world = board_of(source).scene
    rulings = [
        rule(world, CoverQuestion(world.tokens[attacker], world.tokens[target]), Settings(method), Use(None))
        for method in ("body", "corners")
        for attacker, target in ("AT", "TA")
    ]
    return [(it.degree, it.close_call, it.blocked, it.view.hidden) for it in rulings]


def assert_same(one, other):
    for (*verdict, hidden), (*expected, other_hidden) in zip(verdicts(one), verdicts(other), strict=True):
        assert (verdict, hidden) == (expected, pytest.approx(other_hidden, abs=1e-4))


REDRAWINGS = {
    "moving": lambda source, _: redrawn(source, lambda x, y: (x + 31_337, y - 7_001)),
    "rescaling": lambda source, _: redrawn(source, lambda x, y: (x * 1.4, y * 1.4), size=140),
    "mirroring": lambda source, grid: redrawn(source, lambda x, y: (-x, y), flips=True, flips_rows=grid == 5),
    "turning": lambda source, grid: redrawn(source, lambda x, y: (-y, x), swaps_axes=True, flips_rows=grid == 2),
}


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@pytest.mark.parametrize("redraw", REDRAWINGS.values(), ids=REDRAWINGS)
@tries(12)
@given(data=st.data())
def test_redrawing_a_layout_changes_nothing(redraw, grid, data):
    source = data.draw(layouts(grid))
    assert_same(source, redraw(source, grid))


@pytest.mark.parametrize("redraw", REDRAWINGS.values(), ids=REDRAWINGS)
@tries(15)
@given(data=st.data())
def test_redrawing_a_landscape_changes_nothing(redraw, data):
    grid = data.draw(any_of(*GRIDS.values()))
    source = data.draw(landscapes(grid))
    assert_same(source, redraw(source, grid))


@tries(40)
@given(layouts() | landscapes(), st.data())
def test_the_order_of_documents_changes_nothing_at_all(source, data):
    shuffled = {key: data.draw(st.permutations(source[key])) for key in ("walls", "tokens", "regions")}
    assert ruling(source) == ruling(source | shuffled)


def test_the_order_in_which_walls_are_filed_does_not_change_the_obstacles_that_are_named(shared, monkeypatch):
    """The index gives its walls as a set, whose order differs from run to run. This shot is past low terrain."""
    board = Board.load(read_scenes(shared / "scenes/v12-wellspring-lodge-gridless.json", [])[0], [])
    world = board.changed({"tokens": {"T": place(board, new_token("T", "T"), 3741, 3550, 10)}}, []).scene
    question, in_cells, named = (
        CoverQuestion(world.tokens["mdVQUUt37YcwfJ0E"], world.tokens["T"]),
        WallIndex.in_cells,
        set(),
    )
    chance = random.Random(1)

    def shuffled(index, cells):
        walls = sorted(in_cells(index, cells), key=lambda it: (it.id, it.ends))
        return chance.sample(walls, len(walls))

    monkeypatch.setattr(WallIndex, "in_cells", shuffled)
    for _ in range(10):
        named.add(tuple(it.id for it in rule(world, question, Settings(), Use(None)).obstacles))
    assert len(named) == 1


def line(it):
    return shapely.LineString([it["c"][:2], it["c"][2:]])


@tries(40)
@given(layouts(), anywhere(0.2, 0.8))
@example(
    # The low wall hides a strip from head to foot. Only its far part, which is behind C, is too low for that.
    scene(
        token("A", 0, 0, statuses=["prone"]),
        token("T", 8, 3, 2, statuses=["prone"]),
        token("C", 7, 3),
        wall(7.2679, 2.0042, 7.2679, 3.482, **tag(preset="low_wall")),
    ),
    0.601,
)
def test_splitting_a_wall_away_from_others_changes_nothing(source, along):
    pieces = []
    for it in source["walls"]:
        cut = line(it).interpolate(along, normalized=True)
        if line(it).length > 60 and all(other is it or line(other).distance(cut) > 25 for other in source["walls"]):
            pieces += [it | {"c": [*it["c"][:2], cut.x, cut.y]}, it | {"_id": None, "c": [cut.x, cut.y, *it["c"][2:]]}]
        else:
            pieces.append(it)
    assert_same(source, source | {"walls": pieces})


@tries(40)
@given(layouts(most_walls=3), walls(snap=False, left=3, right=5), tokens("new", 3, 1))
def test_a_new_obstacle_clear_of_tokens_and_walls_never_lowers_cover(source, new_wall, new_token):
    ends = [
        shapely.box(it["x"], it["y"], it["x"] + 100 * it["width"], it["y"] + 100 * it["width"])
        for it in source["tokens"][:2]
    ]
    assume(min(line(new_wall).distance(other) for other in (*ends, *map(line, source["walls"]))) > 75)
    more = {"walls": [*source["walls"], new_wall], "tokens": [*source["tokens"], new_token]}
    for (before, *_), (after, *_) in zip(verdicts(source), verdicts(source | more), strict=True):
        assert after >= before


@tries(40)
@given(layouts(most_walls=0, most_creatures=12, most_regions=0))
def test_creatures_alone_never_give_more_than_half(source):
    assert {degree for degree, *_ in verdicts(source)} <= {NONE, HALF}


@tries(40)
@given(layouts(most_walls=12), st.lists(walls(snap=True), max_size=12), st.data())
def test_a_scene_built_from_changes_rules_like_the_same_scene_sent_whole(final, first_walls, data):
    for it in final["walls"]:
        it["c"] = [value + data.draw(st.sampled_from([0, 0, 2, -3])) for value in it["c"]]
    board = board_of(scene(token("A", 3, 3), first_walls))
    edits = [("walls", key, None) for key in board.walls if key not in {it["_id"] for it in final["walls"]}]
    edits += [(name, it["_id"], it) for name in ("walls", "tokens", "regions") for it in final[name]]
    for name, key, document in data.draw(st.permutations(edits)):
        board = board.changed({name: {key: document}}, [])
    assert filed(board) == filed(board_of(final))
    case = Case(question={"scene": "scene", "attacker": "A", "target": "T"})
    assert account_of(board.dimensions, *rule_on(board, case)) == ruling(final)


@tries(30)
@given(landscapes(), landscapes(), st.data())
def test_a_landscape_built_from_changes_stands_as_the_same_one_sent_whole(first, final, data):
    board, names = board_of(first), ("walls", "tokens", "regions")
    edits = {(name, it["_id"]): None for name in names for it in first[name]}
    edits |= {(name, it["_id"]): it for name in names for it in final[name]}
    for (name, key), document in data.draw(st.permutations(list(edits.items()))):
        board = board.changed({name: {key: document}}, [])
    whole = board_of(final)
    assert filed(board) == filed(whole)
    assert standing_heights(board.scene) == standing_heights(whole.scene)


def standing_heights(world):
    indexes = world.solid_index, world.slab_index, world.wood_index
    solids = [sorted((it.id, it.bottom, it.top, it.bounds) for it in index.in_cells(index.cells)) for index in indexes]
    return solids, {key: it.elevation for key, it in world.tokens.items()}


@tries(30)
@given(layouts(most_regions=0), any_of(20, -15))
def test_a_layout_on_a_vast_plateau_or_in_a_vast_pit_rules_as_on_the_floor(source, height):
    source["walls"] = [it for it in source["walls"] if not it.get("flags", {}).get("wall-height")]
    raised = [it | {"elevation": it["elevation"] and it["elevation"] + height + 1e-3} for it in source["tokens"]]
    level = [it | {"elevation": it["elevation"] and it["elevation"] + 1e-3} for it in source["tokens"]]
    plateau = tagged(rectangle(-20, -20, 30, 30), ground=height)
    assert_same(source | {"tokens": level}, source | plateau | {"tokens": raised})


def filed(board):
    return {cell: sorted(map(repr, walls)) for cell, walls in board.scene.wall_index.cells.items()}


@pytest.mark.parametrize(("drawn", "count"), [(layouts, 80), (landscapes, 60)], ids=["flat", "with heights"])
def test_the_geometry_agrees_with_plain_ray_casting(drawn, count):
    beyond_doubt = Counter()

    @tries(count)
    @example(scene(fence(5)))
    @example(scene(fence(5, **WINDOW)))
    @example(scene(fence(5, **CURTAIN)))
    @given(drawn(snap=False))
    def compare(source):
        board = board_of(source)
        attacker, target = board.scene.tokens["A"], board.scene.tokens["T"]
        view, *_ = measure(board.scene, CoverQuestion(attacker, target), Settings(), creatures_count=True)
        patches = [patch for group in board.scene.wall_index.patches.values() for patch in group]
        assume(all(any(patch.ends == it.ends for it in board.scene.all_walls()) for patch in patches))
        # The ray caster knows no roofs or ceilings, no thickets that follow the ground, and no low walls for the small.
        assume(not any(it.part_of and it.kind == "bush" for it in board.scene.standing_solids()))
        assume(
            not any(it.hides_the_small and it.highest_degree > HALF for it in view.obstacles if it.kind == "low_wall")
        )
        slabs = board.scene.slab_index.in_cells(board.scene.slab_index.cells)
        assume(not any(it.is_thing for it in slabs))
        assume(not any(0 < it.top - end.elevation < end.height for it in slabs for end in (attacker, target)))
        shares = cast(board.scene, attacker, target, also_from=view.vantage)
        assert shares[-1][(view.generous or 1) - 1] == pytest.approx(view.hidden, abs=0.06)
        at_least, at_most = (min(degree_by(it, margin) for it in shares) for margin in (0.06, -0.06))
        assert at_least <= view.degree <= at_most
        beyond_doubt[view.degree] += at_least == at_most

    compare()
    assert min(beyond_doubt[degree] for degree in Degree) >= 1, "the layouts lack some degree"


@tries(60)
@given(landscapes(snap=False))
def test_where_creatures_stand_agrees_with_sampling(source):
    """Walls would open a building, which sampling knows nothing of."""
    world = board_of(source | {"walls": []}).scene
    for it in world.tokens.values():
        lowest, highest = sorted(feet_of(world, it, margin) for margin in (0.02, -0.02))
        assert lowest - 1e-6 <= it.elevation <= highest + 1e-6


def test_the_depth_of_branches_agrees_with_sampling():
    found = Counter()

    @tries(60)
    @given(landscapes(snap=False), st.tuples(*(areas(it, WOODS, snap=False) for it in "UVW")))
    def compare(source, woods):
        world = board_of(source | {"regions": [*source["regions"], *woods]}).scene
        ends = world.tokens["A"], world.tokens["T"]
        minimum = Branches(world, shot_of(world, CoverQuestion(*ends))).minimum(NONE)
        depth, _ = branches_between(world, *ends)
        assert depth - 1.1 <= minimum.feet <= depth + 0.1 if minimum else depth < 15.1
        found[bool(minimum)] += 1

    compare()
    assert min(found[True], found[False]) >= 5


def test_tucking_in_agrees_with_sampling():
    beyond_doubt = Counter()
    target = token("T", 8, 2)

    @tries(300)
    @given(st.integers(0, 6), st.integers(1, 3), regions("R", target) | pillars(target))
    def compare(x, y, thing):
        is_region = isinstance(thing, dict)
        world = board_of(scene(token("A", x, y), target, [] if is_region else thing, regions=[thing] * is_region)).scene
        ends = world.tokens["A"], world.tokens["T"]
        if is_region:
            (solid,) = world.all_solids()
            shape, top, degree = solid.shape, solid.top, solid.highest_degree
            assume(solid.bottom < 0)
        else:
            shape, top, degree = shapely.Polygon([(it.ax, it.ay) for it in world.all_walls()]), inf, None
        spaces = [shapely.Polygon(it.outline) for it in ends]
        assume(
            not any(
                space.intersects(shapely.multipoints([shape.centroid, shape.envelope.centroid])) for space in spaces
            )
        )
        assume(not any(shape.contains(space.centroid) for space in spaces))
        (view,) = measure(world, CoverQuestion(*ends), Settings(), creatures_count=True)
        at_least, at_most = (max(view.strict, it) for it in tucked_behind(shape, top, degree, *ends))
        assert at_least <= (view.minimum.degree if view.minimum else view.strict) <= at_most
        beyond_doubt[at_least > view.strict] += at_least == at_most

    compare()
    assert min(beyond_doubt[True], beyond_doubt[False]) >= 10


@tries(40)
@given(layouts(most_walls=0), walls(snap=False), any_of(2, 4, 9))
def test_two_storeys_of_wall_that_miss_by_a_foot_are_one_wall(source, drawn, top):
    ends = {"c": drawn["c"]}
    stacked = [ends | heights(None, top), ends | heights(top + 1, 30)]
    for method in ("body", "corners"):
        one, other = (
            ruling(source | {"walls": it}, settings={"method": method}).degree
            for it in (stacked, [ends | heights(None, 30)])
        )
        assert one == other


@tries(40)
@given(layouts(most_walls=0), anywhere(1.6, 7.4), anywhere(-1, 3), anywhere(0.5, 3))
def test_a_see_through_door_between_walls_is_as_a_tagged_portcullis(source, x, y, width):
    flanks = [wall(x, -9, x, y), wall(x, y + width, x, 12)]
    gate, portcullis = (wall(x, y, x, y + width, door=1, **SEE_THROUGH, **it) for it in ({}, tag(preset="portcullis")))
    assert_same(source | {"walls": [*flanks, gate]}, source | {"walls": [*flanks, portcullis]})


@tries(40)
@given(layouts() | landscapes(), st.data())
def test_less_detail_gives_the_same_ruling(source, data):
    world = board_of(source).scene
    question = CoverQuestion(world.tokens["A"], world.tokens["T"])
    method = Settings(method=data.draw(any_of("body", "corners")))
    rulings = [rule(world, question, method, Use(None), detail) for detail in Detail]
    assert len({(it.degree, it.blocked, it.close_call) for it in rulings}) == 1


def test_an_estimate_is_never_more_than_a_look_finds():
    exact = Counter()

    @tries(50)
    @given(layouts(most_walls=12, most_creatures=4))
    def compare(source):
        world = board_of(source).scene
        question = CoverQuestion(world.tokens["A"], world.tokens["T"])
        shot = shot_of(world, question)
        assume(shot.length > 1)
        corridor = corridor_of(world, shot, question, Settings(), creatures_count=True)
        panel, tall = panel_of(shot, corridor), ShotScreens(shot, corridor).tall
        leans = [shot.to_frame(*it) for it in placed(shot.viewer.footprint.leans, shot.x, shot.y)]
        leans = [(ahead, aside) for ahead, aside in leans if ahead < shot.length - 1e-6]
        looks = [look_from(it, shot, panel, tall) for it in leans]
        for degree in HALF, THREE_QUARTERS, TOTAL:
            for look, least in zip(looks, least_hidden(leans, shot, panel, tall, degree), strict=True):
                assert least <= look.hidden.towards(degree) + 1e-6
                if look.hidden.towards(degree):
                    exact[least >= look.hidden.towards(degree) - 1e-6] += 1

    compare()
    assert exact[True] > exact[False], "an estimate that is seldom exact saves no time"


def degree_by(shares, margin):
    return max((n for n, line in enumerate((0.5, 0.75, 0.98), 1) if shares[n - 1] >= min(1, line + margin)), default=0)
