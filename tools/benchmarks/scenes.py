"""Scenes to measure on, each with a fight on it."""

import math
import os
import random
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from oslona_bridge.basics.fields import Json
from oslona_bridge.files.scenes import read_scenes
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.placing import new_token, place
from oslona_rules.geometry.plane import box, edges, oval
from oslona_rules.geometry.plane import placed as turned_and_moved
from oslona_rules.ruling.engine import rule
from oslona_rules.scene.question import CoverQuestion, Settings
from oslona_rules.tactics.planner import SHOOTING
from tests.support.layouts import TERRAIN, WINDOW, heights, outline, scene, tag, wall, with_obstacles

TOKENS = 30
RANGE = 120
FURNITURE = 150
OBSTACLES = "walls", "tiles", "regions"

Pair = tuple[str, str]
"""The ids of an attacker and its target."""


def largest(count: int | None = 3) -> dict[str, Json]:
    """Of the real scenes, if they are at hand."""
    folder = os.environ.get("OSLONA_SHARED")
    files = [file for file in sorted(Path(folder, "scenes").iterdir()) if file.suffix != ".md"] if folder else []
    found = [(file.stem, source) for file in files for source in read_scenes(file, [])]
    return dict(sorted(found, key=lambda it: -len(it[1]["walls"]))[:count])


def crowded() -> dict[str, Json]:
    """The scenes in which one shot, from A to T, passes hundreds of obstacles."""
    folder = os.environ.get("OSLONA_SHARED")
    files = sorted(Path(folder, "crowded").glob("*.json")) if folder else []
    return {file.stem: read_scenes(file, [])[0] | {"_id": "scene"} for file in files}


def thinned(source: Json, share: float) -> Json:
    """Keeps the first part of each kind of obstacle. They lie at random, so the scene is as wide and less dense."""
    return source | {key: source[key][: round(share * len(source[key]))] for key in OBSTACLES if key in source}


def with_storeys() -> dict[str, tuple[Json, list[float]]]:
    """The real scenes that have floors above the ground, each with the heights that one can stand at."""
    found = {}
    for name, source in largest(count=None).items():
        board = Board.load(source, [])
        heights = sorted({floor.top for floor in board.scene.floors if floor.top > 0} | {0})
        if len(heights) > 1:
            found[name] = source, [height / board.dimensions.feet_per_unit for height in heights[:3]]
    return found


def on_storeys(source: Json, elevations: list[float]) -> tuple[Json, list[Pair]]:
    """Spreads a fight's creatures over the storeys. Returns the scene, and the pairs that are on different ones."""
    tokens = [
        it | {"elevation": elevations[n % len(elevations)], "level": None} for n, it in enumerate(source["tokens"])
    ]
    pairs = [(a["_id"], t["_id"]) for a, t in permutations(tokens, 2) if a["elevation"] != t["elevation"]]
    return source | {"tokens": tokens}, pairs


def against(count: int, source: Json) -> tuple[Json, list[str]]:
    """Makes this many of a fight's creatures hostile, and returns the scene with the ids of the friendly ones.

    The enemies are those in the west. Were they all round, nearly every space would be given up at the first few.
    """
    from_the_west = enumerate(sorted(source["tokens"], key=lambda it: it["x"]))
    tokens = [it | {"disposition": -1 if number < count else 1} for number, it in from_the_west]
    return source | {"tokens": tokens}, [it["_id"] for it in tokens[count:]]


def furnished(source: Json, *, packed: bool) -> Json:
    """Adds uneven outlines of 2 to 8 ft with 4 to 16 corners, all over the map or packed where the fight is."""
    rng, feet_per_pixel = random.Random(5), Board.load(source, []).dimensions.feet_per_pixel
    marks = [(it["x"], it["y"]) for it in source["tokens"]] if packed else [it["c"][:2] for it in source["walls"]]
    xs, ys = zip(*marks, strict=True)
    regions = list(source.get("regions", []))
    for number in range(FURNITURE):
        centre = rng.uniform(min(xs), max(xs)), rng.uniform(min(ys), max(ys))
        ring = oval(
            rng.uniform(1, 2) / feet_per_pixel, rng.uniform(1, 4) / feet_per_pixel, rng.choice([4, 4, 8, 12, 16])
        )
        uneven = [(x * size, y * size) for x, y in ring for size in [rng.uniform(0.9, 1.1)]]
        points = [value for corner in turned_and_moved(uneven, *centre, rng.uniform(0, math.tau)) for value in corner]
        regions.append(
            {"_id": f"table{number}", "shapes": [{"type": "polygon", "points": points}], **tag(preset="furniture")}
        )
    return source | {"regions": regions}


def town(blocks: int) -> Json:
    """Blocks of 10 by 10 squares, each with a house, a boulder and a low wall: 17 walls."""
    rng, across, walls = random.Random(1), math.ceil(blocks**0.5), []
    for block in range(blocks):
        x, y = block % across * 10 + rng.random(), block // across * 10 + rng.random()
        corners = [(0, 0), (2, 0), (3, 0), (5, 0), (5, 1), (5, 2), (5, 4), (3, 4), (2, 4), (0, 4), (0, 2), (0, 1)]
        kinds = {1: {"door": 1}, 4: WINDOW, 7: {"door": 1, "ds": 1}, 10: WINDOW}
        for side, ((ax, ay), (bx, by)) in enumerate(edges(corners)):
            walls.append(wall(x + ax, y + ay, x + bx, y + by, **kinds.get(side, {})))
        walls += [*outline(x + 7, y + 6, x + 8, y + 7, **TERRAIN), wall(x + 1, y + 7, x + 4, y + 7, **heights(0, 3))]
    return dict(scene(walls, width=across * 1000, height=across * 1000, padding=0))


def landscape(blocks: int = 1) -> Json:
    """Blocks of 60 by 60 squares in a row, each with 40 pieces of ground, 300 trees and 20 buildings.

    A tree is a trunk and a crown. Every other building has walls and a door.
    """
    rng, walls, obstacles = random.Random(6), [], list[Json]()

    def blob(x: float, y: float, spaces: float, corners: int) -> list[list[float]]:
        ring = oval(spaces * rng.uniform(0.7, 1.3), spaces * rng.uniform(0.7, 1.3), corners)
        uneven = [(px * size, py * size) for px, py in ring for size in [rng.uniform(0.85, 1.15)]]
        return [[100 * px, 100 * py] for px, py in turned_and_moved(uneven, x, y, rng.uniform(0, math.tau))]

    def anywhere(block: int) -> tuple[float, float]:
        return 60 * block + rng.uniform(0, 60), rng.uniform(0, 60)

    for block in range(blocks):
        for number in range(40):
            height = rng.choice([5, 10, 10, 15, 20, -5, -10])
            if number % 10 == 0:
                obstacles.append({"outline": blob(*anywhere(block), 2.5, 4), "ground": 0, "groundTo": abs(height)})
            elif number % 20 == 1:
                obstacles.append({"outline": blob(*anywhere(block), 2.5, 4), "ground": 10, "deck": True})
            else:
                obstacles.append({"outline": blob(*anywhere(block), rng.uniform(2, 6), 16), "ground": height})
        for _ in range(300):
            at = anywhere(block)
            obstacles.append({"outline": blob(*at, 0.25, 8), "preset": rng.choice(["narrow_trunk", "thick_trunk"])})
            obstacles.append({"outline": blob(*at, 1.5, 12), "preset": rng.choice(["foliage", "canopy"])})
        for number in range(20):
            corners = turned_and_moved(box(-2.5, -2, 2.5, 2), *anywhere(block), rng.uniform(0, math.tau))
            obstacles.append({"outline": [[100 * x, 100 * y] for x, y in corners], "preset": "building"})
            if number % 2:
                walls += [wall(*start, *end, door=int(not side)) for side, (start, end) in enumerate(edges(corners))]
    return dict(with_obstacles(scene(walls, width=6000 * blocks, height=6000, padding=0), *obstacles))


def with_a_fight(source: Json, tries: int = 5000) -> tuple[Json, list[Pair], float]:
    """Thirty creatures among the walls, shuffled about until a third of the pairs in range are partly covered.

    Returns the scene, those pairs, and the share of them that is partly covered.
    """
    rng = random.Random(2)
    source = source | {"_id": "scene", "tokens": []}
    board = Board.load(source, [])
    ends = [it.c[:2] for it in board.walls.values()]
    middle = [sorted(values)[len(ends) // 2] for values in zip(*ends, strict=True)]
    x, y = min(ends, key=lambda end: math.dist(end, middle))
    spread = RANGE / 2 / board.dimensions.feet_per_pixel
    keys, placed = [f"t{number}" for number in range(TOKENS)], dict[str, Json]()

    def moved(board: Board, key: str) -> tuple[Board, Json]:
        while True:
            at = x + rng.uniform(-spread, spread), y + rng.uniform(-spread, spread)
            document = place(board, new_token(key, key, rng.choice([-1, 1])), *at, 0)
            if all((it["x"], it["y"]) != (document["x"], document["y"]) for it in placed.values()):
                return board.changed({"tokens": {key: document}}, []), document

    def partly(board: Board, pairs: Iterable[Pair]) -> dict[Pair, bool]:
        tokens = board.scene.tokens
        near = [
            (tokens[a], tokens[t])
            for a, t in pairs
            if math.dist(*((tokens[k].x, tokens[k].y) for k in (a, t))) <= RANGE
        ]
        return {
            (a.id, t.id): rule(board.scene, CoverQuestion(a, t), Settings(), SHOOTING).degree in (1, 2) for a, t in near
        }

    for key in keys:
        board, placed[key] = moved(board, key)
    pairs = partly(board, permutations(keys, 2))
    for _ in range(tries):
        if sum(pairs.values()) >= len(pairs) / 3:
            pairs = partly(board, permutations(keys, 2))
            if sum(pairs.values()) >= len(pairs) / 3:
                break
        key = rng.choice(keys)
        tried, document = moved(board, key)
        new = {pair: it for pair, it in pairs.items() if key not in pair}
        new |= partly(tried, (pair for pair in permutations(keys, 2) if key in pair))
        if sum(new.values()) / len(new) > sum(pairs.values()) / len(pairs):
            board, pairs, placed[key] = tried, new, document
    pairs = partly(board, permutations(keys, 2))
    return source | {"tokens": list(placed.values())}, list(pairs), sum(pairs.values()) / len(pairs)
