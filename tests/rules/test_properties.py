import random
from collections import Counter

import pytest
import shapely

from oslona_bridge.basics.degrees import DEGREES
from oslona_bridge.engine.rulings.accounts import account_of
from oslona_bridge.engine.rulings.asking import Case, rule_on
from oslona_rules.scene.question import Question, Settings
from oslona_rules.sight.measure import measure
from tests.layouts import board_of, ruling, scene, token
from tests.rules.random_layouts import random_layout, random_token, random_wall, redrawn
from tests.rules.ray_caster import cast

SEEDS = range(120)
GRIDS = {"gridless": 0, "square": 1, "hex rows": 2, "hex columns": 5}


def verdicts(source):
    found = []
    for method in ("body", "corners"):
        for attacker, target in ("AT", "TA"):
            account = ruling(source, settings={"method": method}, attacker=attacker, target=target)
            found.append((account.degree, account.close_call, account.blocked, account.hidden))
    return found


def assert_same(one, other, seed):
    for (*verdict, hidden), (*expected, other_hidden) in zip(verdicts(one), verdicts(other), strict=True):
        assert (verdict, hidden) == (expected, pytest.approx(other_hidden, abs=1e-4)), f"seed {seed}"


def test_the_layouts_have_every_degree():
    counts = Counter(ruling(random_layout(seed)).degree for seed in SEEDS)
    assert min(counts[name] for name in DEGREES) >= 3


REDRAWINGS = {
    "moving": lambda source, _: redrawn(source, lambda x, y: (x + 31_337, y - 7_001)),
    "rescaling": lambda source, _: redrawn(source, lambda x, y: (x * 1.4, y * 1.4), size=140),
    "mirroring": lambda source, grid: redrawn(source, lambda x, y: (-x, y), flips=True, flips_rows=grid == 5),
    "turning": lambda source, grid: redrawn(source, lambda x, y: (-y, x), swaps_axes=True, flips_rows=grid == 2),
}


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
@pytest.mark.parametrize("redraw", REDRAWINGS.values(), ids=REDRAWINGS)
def test_redrawing_a_layout_changes_nothing(redraw, grid):
    for seed in SEEDS[:50]:
        source = random_layout(seed, grid)
        assert_same(source, redraw(source, grid), seed)


def test_the_order_of_walls_and_tokens_changes_nothing_at_all():
    for seed in SEEDS:
        source, rng = random_layout(seed), random.Random(seed)
        shuffled = {key: rng.sample(source[key], len(source[key])) for key in ("walls", "tokens")}
        assert ruling(source) == ruling(source | shuffled), f"seed {seed}"


def line(it):
    return shapely.LineString([it["c"][:2], it["c"][2:]])


def test_splitting_a_wall_away_from_others_changes_nothing():
    for seed in SEEDS:
        source, rng, walls = random_layout(seed), random.Random(seed), []
        for it in source["walls"]:
            cut = line(it).interpolate(rng.uniform(0.2, 0.8), normalized=True)
            if all(other is it or line(other).distance(cut) > 25 for other in source["walls"]):
                walls += [
                    it | {"c": [*it["c"][:2], cut.x, cut.y]},
                    it | {"_id": None, "c": [cut.x, cut.y, *it["c"][2:]]},
                ]
            else:
                walls.append(it)
        assert_same(source, source | {"walls": walls}, seed)


def test_a_new_obstacle_clear_of_tokens_and_walls_never_lowers_cover():
    added = 0
    for seed in range(400):
        source, rng = random_layout(seed), random.Random(-seed)
        extra = random_wall(rng, snap=False, left=2, right=6)
        ends = [
            shapely.box(it["x"], it["y"], it["x"] + 100 * it["width"], it["y"] + 100 * it["width"])
            for it in source["tokens"][:2]
        ]
        if min(line(extra).distance(other) for other in (*ends, *map(line, source["walls"]))) > 75:
            added += 1
            more = {"walls": [*source["walls"], extra], "tokens": [*source["tokens"], random_token(rng, "new", 3, 1)]}
            for before, after in zip(verdicts(source), verdicts(source | more), strict=True):
                assert DEGREES[after[0]] >= DEGREES[before[0]], f"seed {seed}"
    assert added > 50


def test_creatures_alone_never_give_more_than_half():
    found = {
        verdict[0] for seed in SEEDS for verdict in verdicts(random_layout(seed, walls=0, creatures=12, regions=0))
    }
    assert found == {"none", "half"}


def test_a_scene_built_from_changes_rules_like_the_same_scene_sent_whole():
    case = Case(question={"scene": "scene", "attacker": "A", "target": "T"})
    for seed in SEEDS:
        rng, final = random.Random(seed), random_layout(seed, walls=12)
        for it in final["walls"]:
            it["c"] = [value + rng.choice([0, 0, 2, -3]) for value in it["c"]]
        board = board_of(scene(token("A", 3, 3), *(random_wall(rng, snap=True) for _ in range(12))))
        edits = [("walls", key, None) for key in board.walls if key not in {it["_id"] for it in final["walls"]}]
        edits += [(name, it["_id"], it) for name in ("walls", "tokens", "regions") for it in final[name]]
        for edit in rng.sample(edits, len(edits)):
            board = board.changed([edit], [])
        whole = board_of(final)
        assert filed(board) == filed(whole), f"seed {seed}"
        assert account_of(board.dimensions, *rule_on(board, case)) == ruling(final), f"seed {seed}"


def filed(board):
    return {cell: sorted(map(repr, walls)) for cell, walls in board.scene.index.cells.items()}


def test_the_geometry_agrees_with_plain_ray_casting():
    compared = Counter()
    for seed in range(200):
        board = board_of(random_layout(seed, snap=False))
        attacker, target = board.scene.tokens["A"], board.scene.tokens["T"]
        view = measure(board.scene, Question(attacker, target), Settings(), creatures_count=True)
        if board.scene.index.patches or (view.least and view.least[0] == "inside"):
            continue
        shares = cast(board.scene, attacker, target, also_from=view.vantage)
        assert shares[-1][(view.high or 1) - 1] == pytest.approx(view.hidden, abs=0.06), f"seed {seed}"
        at_least, at_most = (min(degree_by(it, margin) for it in shares) for margin in (0.06, -0.06))
        assert at_least <= view.degree <= at_most, f"seed {seed}"
        compared[view.degree] += at_least == at_most
    assert min(compared[degree] for degree in range(3)) >= 10


def degree_by(shares, margin):
    return max((n for n, line in enumerate((0.5, 0.75, 0.98), 1) if shares[n - 1] >= line + margin), default=0)
