"""python -m tests.benchmarks [PART ...]: every figure of docs/speed.md. Real scenes come from OSLONA_SHARED."""

import sys

from tests.benchmarks import rules_speed, soak, socket_speed
from tests.benchmarks.browser import measure as prompt_share
from tests.benchmarks.scenes import largest, town, with_a_fight


def report(what, value, target=None, unit="x"):
    verdict = "" if target is None else f"  (target {target}: {'met' if value <= target else 'MISSED'})"
    print(f"  {what}: {value:,.2f}{unit}{verdict}", flush=True)


def questions():
    for number, (name, source) in enumerate((largest() | {"generated town": town(150)}).items()):
        source, pairs, partly = with_a_fight(source)
        found = socket_speed.measure(source, pairs, with_map=number == 0)
        print(f"{name}: {len(source['walls'])} walls, {len(pairs)} pairs, {partly:.0%} partly covered")
        report("echo", found["echo"] * 1e6, unit=" microseconds")
        report("question, median", found["median"], 4)
        report("question, p99", found["p99"], 20)
        report("after a move, median", found["tokens"], 8)
        report("after a door, median", found["walls"], 8)
        if "map" in found:
            report("cover map of 2,500 spaces", found["map"], 3000)
            report("questions meanwhile, p99", found["meanwhile"], 30)
        report("the ray caster is slower by", rules_speed.against_ray_casting(source, pairs))


def scale():
    print("Ten times the walls on ten times the area")
    for name, value in rules_speed.ten_times().items():
        report(name, value, 1.5 if name == "ruling" else 12)


def tables():
    print(f"{soak.TABLES} tables, {2 * soak.TABLES * soak.TURNS:,} changes and rolls")
    found = soak.soak()
    report("decisions lost, or stored without their scene", found["lost"], 0, "")
    print("  memory at each tenth, MB:", *(f"{value:.0f}" for value in found["megabytes"]))
    report("most memory", max(found["megabytes"]), 200, " MB")
    report("log size for each decision", found["bytes_each"], unit=" bytes")


def log():
    print("The first page of the log")
    report("100,000 decisions against 1,000", soak.first_page(), 2)


def browser():
    print("Rolls made 300 ms after targeting")
    report("waited for a round trip", 100 * (1 - prompt_share()), 5, "%")


PARTS = {part.__name__: part for part in (questions, scale, tables, log, browser)}

if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"No such part: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
for name in sys.argv[1:] or PARTS:
    PARTS[name]()
