"""The rules alone: against the plain ray caster, and on ten times the map."""

import gc
import time
import tracemalloc
from statistics import median

from oslona_bridge.foundry.board import Board
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.tactics.planner import SHOOTING
from tests.rules.ray_caster import cast
from tools.benchmarks.scenes import town, with_a_fight

BLOCKS = 150


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def per_ruling(scene, pairs):
    questions = [CoverQuestion(scene.tokens[attacker], scene.tokens[target]) for attacker, target in pairs]
    return median(seconds(lambda it=it: rule(scene, it, Settings(), SHOOTING)) for it in questions)


def against_ray_casting(source, pairs):
    scene = Board.load(source, []).scene
    some = pairs[:: len(pairs) // 9]
    casting = median(seconds(lambda a=a, t=t: cast(scene, scene.tokens[a], scene.tokens[t])) for a, t in some)
    return casting / min(per_ruling(scene, some) for _ in range(5))


def memory(source):
    gc.collect()
    tracemalloc.start()
    board = Board.load(source, [])
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert board.walls
    return used


def ten_times():
    """The large town's figures as multiples of the small one's."""
    towns = [with_a_fight(town(blocks))[:2] for blocks in (BLOCKS, 10 * BLOCKS)]
    loaded = [(Board.load(source, []).scene, pairs) for source, pairs in towns]

    def ratio(measure, both, runs):
        """Small and large take turns, so that a busy moment slows both."""
        return median(measure(*both[1]) / measure(*both[0]) for _ in range(runs))

    return {
        "ruling": ratio(per_ruling, loaded, 9),
        "load": ratio(lambda source, _: seconds(lambda: Board.load(source, [])), towns, 9),
        "memory": ratio(lambda source, _: memory(source), towns, 1),
    }
