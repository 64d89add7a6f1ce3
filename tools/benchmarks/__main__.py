"""python -m tools.benchmarks [PART ...]: every figure of docs/speed.md. Real scenes come from OSLONA_SHARED."""

import asyncio
import math
import sys
from statistics import median
from typing import NamedTuple

from oslona_bridge.basics.fields import Json
from oslona_bridge.cli.main import tune_garbage_collector
from oslona_bridge.foundry.board import Board
from tests.support.layouts import scene
from tools.benchmarks import obstacles, rules_speed, scenes, soak, socket_speed
from tools.benchmarks.browser import measure as prompt_share
from tools.benchmarks.socket_speed import A_AT_T, Bench, Timing, message, question, timed

METHODS = "body", "corners"
MAP_SPACES = 2500


class QuestionTarget(NamedTuple):
    """The most that a question may take, in echoes."""

    median: float
    p99: float


USUAL = QuestionTarget(median=5, p99=30)
HARD = QuestionTarget(median=8, p99=60)
"""For furniture that is packed into the fight, and for shots between storeys."""


def report(what: str, value: float, target: float | None = None, unit: str = "x") -> None:
    verdict = "" if target is None else f"  (target {target}: {'met' if value <= target else 'MISSED'})"
    print(f"  {what}: {value:,.2f}{unit}{verdict}", flush=True)


def report_questions(what: str, found: Timing, target: QuestionTarget) -> None:
    report(f"{what}, median", found.median, target.median)
    report(f"{what}, p99", found.p99, target.p99)


async def questions(bench: Bench) -> None:
    for name, source in (scenes.largest() | {"generated town": scenes.town(150)}).items():
        source, pairs, partly = scenes.with_a_fight(source)
        print(f"{name}: {len(source['walls'])} walls, {len(pairs)} pairs, {partly:.0%} partly covered")
        await bench.put(source)
        found = await bench.questions(pairs)
        report("echo", found.echo_seconds * 1e6, unit=" microseconds")
        report_questions("question", found, USUAL)
        after = await bench.after_changes(source, pairs)
        report("after a move, median", after["tokens"], 8)
        report("after a door, median", after["walls"], 8)
        for where, packed, target in ("over the map", False, USUAL), ("packed into the fight", True, HARD):
            await bench.put(scenes.furnished(source, packed=packed))
            report_questions(f"{scenes.FURNITURE} outlines {where}", await bench.questions(pairs), target)
        report("the ray caster is slower by", rules_speed.against_ray_casting(source, pairs))


async def storeys(bench: Bench) -> None:
    for name, (source, elevations) in scenes.with_storeys().items():
        source, pairs = scenes.on_storeys(scenes.with_a_fight(source, tries=0)[0], elevations)
        print(f"{name}: {len(pairs)} pairs between {len(elevations)} storeys")
        await bench.put(source)
        report_questions("question", await bench.questions(pairs, count=1500), HARD)


async def crowded(bench: Bench) -> None:
    async def seconds(source: Json, method: str) -> float:
        await bench.put(source)
        return median([await timed(bench.socket, question(A_AT_T, 0, method)) for _ in range(15)])

    for name, source in scenes.crowded().items():
        for method in METHODS:
            print(f"{name}, by {method}")
            rounds = [
                [await seconds(it, method) for it in (scene(), scenes.thinned(source, 0.1), source)] for _ in range(5)
            ]
            report("against a question about open ground", median(whole / empty for empty, _, whole in rounds), 150)
            report("against a tenth of the obstacles", median(whole / tenth for _, tenth, whole in rounds), 15)
            report("another table meanwhile, p99", await bench.meanwhile([question(A_AT_T, 0, method)]), 30)


async def tactics(bench: Bench) -> None:
    for name, source in scenes.largest(count=1).items():
        source, _, _ = scenes.with_a_fight(source)
        radius = Board.load(source, []).scene.grid.space * math.sqrt(MAP_SPACES / math.pi)
        keys = [it["_id"] for it in source["tokens"]]
        await bench.put(source)
        for method in METHODS:
            print(f"{name}, by {method}")
            common = {"scene": "scene", "settings": {"method": method}}
            maps = [message("map", enemies=[key], radius=radius, **common) for key in keys[:5]]
            sides = [message("map", enemies=keys[first : first + 12], radius=radius, **common) for first in (0, 9, 18)]
            plans = [message("plan", token=key, speed=120, **common) for key in keys[:3]]
            for what, calls, target in (
                (f"a map of {MAP_SPACES:,} spaces", maps, 1_000 if method == "body" else None),
                ("the same against 12", sides, 10_000),
                ("a plan at speed 120", plans, 10_000),
            ):
                report(what, median([await bench.in_echoes(call) for call in calls]), target)
                report("  another table meanwhile, p99", await bench.meanwhile(calls), 30)


async def hiding(bench: Bench) -> None:
    """Each of the heroes in turn looks for a place to hide from the 12 enemies. The slowest of them counts."""
    for name, source in (
        scenes.largest(count=1) | {"generated town": scenes.town(150), "generated hills": scenes.landscape()}
    ).items():
        source, heroes = scenes.against(12, scenes.with_a_fight(source, tries=500)[0])
        enemies = [it["_id"] for it in source["tokens"] if it["_id"] not in heroes]
        await bench.put(source)
        for method in METHODS:
            print(f"{name}, by {method}")
            common = {"scene": "scene", "settings": {"method": method}}
            calls = [message("hiding", token=key, speed=30, **common) for key in heroes]
            times = [await bench.in_echoes(call) for call in calls]
            report("a hiding map at speed 30 against 12, median", median(times), 2_000)
            report("  the slowest", max(times), 2_000)
            report("  another table meanwhile, p99", await bench.meanwhile(calls), 30)
            maps = [message("map", token=key, enemies=enemies, radius=60, **common) for key in heroes]
            report("  the same during a cover map", await bench.meanwhile(maps), 30)


async def heights(bench: Bench) -> None:
    source, pairs, partly = await asyncio.to_thread(scenes.with_a_fight, scenes.landscape(), 500)
    print(f"40 pieces of ground, 300 trees and 20 buildings: {len(pairs)} pairs, {partly:.0%} partly covered")
    await bench.put(source)
    report_questions("question", await bench.questions(pairs), USUAL)
    report("after a move, median", (await bench.after_changes(source, pairs))["tokens"], 8)
    squares = [[100 * x + 50, 100 * y + 50] for x in range(5, 55) for y in range(5, 55)]
    maps = [message("map", scene="scene", enemies=[it["_id"]], spaces=squares) for it in source["tokens"][:5]]
    times = [await bench.in_echoes(call) for call in maps]
    report(f"a map of {len(squares):,} spaces", median(times), 1_500)
    report("  the first, before any place has been measured", times[0], 1_500)


def scale() -> None:
    print("Ten times the walls on ten times the area")
    for name, value in rules_speed.ten_times().items():
        report(name, value, 1.5 if name == "ruling" else 12)
    report("laying a draft over walls that have no ids", obstacles.ten_times_the_tags(), 12)
    report("a ruling among ten times the ground, trees and buildings", rules_speed.ten_times_the_landscape(), 1.5)


def tables() -> None:
    print(f"{soak.TABLES} tables, {2 * soak.TABLES * soak.TURNS:,} changes and rolls")
    found = soak.soak()
    report("decisions lost, or stored without their scene", found.lost, 0, "")
    print("  memory at each tenth, MB:", *(f"{value:.0f}" for value in found.megabytes))
    report("most memory", max(found.megabytes), 200, " MB")
    report("log size for each decision", found.bytes_each, unit=" bytes")


def log() -> None:
    print("The first page of the log")
    at_the_start, later = soak.first_page()
    report("100,000 decisions against 1,000", later, 2)
    report("the same while the bridge checks its log at the start", at_the_start)


def browser() -> None:
    print("Rolls made 300 ms after targeting")
    report("waited for a round trip", 100 * (1 - prompt_share()), 5, "%")


def editing() -> None:
    for where, few, many in obstacles.measure():
        print(f"Moving one obstacle {where}")
        for count, cost in ((obstacles.FEW, few), (obstacles.MANY, many)):
            print(f"  among {count:,}: {cost.milliseconds:.1f} ms, {cost.bytes:,.0f} bytes")
        report("time", many.milliseconds / few.milliseconds, 2)
        report("bytes", many.bytes / few.bytes, 2)


OVER_THE_SOCKET = {part.__name__: part for part in (questions, storeys, crowded, tactics, hiding, heights)}
OTHERS = {part.__name__: part for part in (scale, tables, log, browser, editing)}
PARTS = [*OVER_THE_SOCKET, *OTHERS]

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No such part: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
tune_garbage_collector()
for chosen in sys.argv[1:] or PARTS:
    if chosen in OVER_THE_SOCKET:
        socket_speed.run(OVER_THE_SOCKET[chosen])
    else:
        OTHERS[chosen]()
