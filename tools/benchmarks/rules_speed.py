"""The rules alone: against the plain ray caster, and on ten times the map."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.scene.scene import Scene
from oslona_rules.tactics.planner import SHOOTING
from tests.rules.ray_caster import cast
from tools.benchmarks.scenes import Pair, landscape, town, with_a_fight

BLOCKS = 150


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def per_ruling(scene: Scene, pairs: list[Pair]) -> float:
    questions = [CoverQuestion(scene.tokens[attacker], scene.tokens[target]) for attacker, target in pairs]
    return median(seconds(partial(rule, scene, it, Settings(), SHOOTING)) for it in questions)


def against_ray_casting(source: Json, pairs: list[Pair]) -> float:
    scene = Board.load(source, []).scene
    some = pairs[:: len(pairs) // 9]
    casting = median(seconds(partial(cast, scene, scene.tokens[a], scene.tokens[t])) for a, t in some)
    return casting / min(per_ruling(scene, some) for _ in range(5))


def memory(source: Json) -> int:
    gc.collect()
    tracemalloc.start()
    board = Board.load(source, [])
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert board.walls
    return used


def ten_times_the_landscape() -> float:
    """A ruling in the large landscape as a multiple of one in the small. The fight is in the block that they share."""
    small, pairs, _ = with_a_fight(landscape(), tries=0)
    small_scene, large_scene = (Board.load(it, []).scene for it in (small, landscape(10) | {"tokens": small["tokens"]}))
    return median(per_ruling(large_scene, pairs) / per_ruling(small_scene, pairs) for _ in range(9))


def ten_times() -> dict[str, float]:
    """The large town's figures as multiples of the small one's. The two take turns, so a busy moment slows both."""
    (small, small_pairs, _), (large, large_pairs, _) = (with_a_fight(town(it)) for it in (BLOCKS, 10 * BLOCKS))
    small_scene, large_scene = (Board.load(it, []).scene for it in (small, large))

    def loading(source: Json) -> float:
        return seconds(lambda: Board.load(source, []))

    return {
        "ruling": median(per_ruling(large_scene, large_pairs) / per_ruling(small_scene, small_pairs) for _ in range(9)),
        "load": median(loading(large) / loading(small) for _ in range(9)),
        "memory": memory(large) / memory(small),
    }
