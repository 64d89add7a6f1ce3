"""Seeded layouts, and the ways of redrawing one that must not change a ruling."""

import copy
import random

from oslona_bridge.foundry.tokens import space_for
from tests.layouts import CURTAIN, SEE_THROUGH, TERRAIN, WINDOW, board_of, heights, rectangle, scene, tag, token, wall

KINDS = [
    {},
    {},
    {},
    TERRAIN,
    TERRAIN,
    TERRAIN,
    WINDOW,
    WINDOW,
    CURTAIN,
    CURTAIN | TERRAIN,
    SEE_THROUGH,
    {"dir": 1},
    {"dir": 2},
]
FLAGS = [{}] * 6 + [heights(None, 3), heights(0, 4.5), heights(4, 9), tag(cover="half"), tag(preset="low_wall")]


def random_wall(rng, snap, left=-1, right=9):
    """Snapped walls meet, touch and run along each other and along tokens, as drawn maps' walls do."""
    x, y = rng.uniform(left, right), rng.uniform(-2, 5)
    ends = x, y, x + rng.uniform(-2, 2), y + rng.uniform(-3, 3)
    return wall(*(round(end * 2) / 2 if snap else end for end in ends), **rng.choice(KINDS), **rng.choice(FLAGS))


def random_token(rng, name, x, y, **fields):
    size, elevation = rng.choice([1, 1, 1, 1, 2, 0.5]), rng.choice([0] * 8 + [5, 15])
    statuses = rng.choice([[]] * 9 + [["prone"]])
    return token(name, x, y, size, statuses, elevation=elevation, disposition=rng.choice([-1, 1]), **fields)


def random_region(rng, name):
    x, y = rng.uniform(2, 5), rng.uniform(-1, 3)
    shape = rectangle(x, y, x + rng.uniform(0.3, 1), y + rng.uniform(0.3, 2))
    corners = [
        shape["x"],
        shape["y"],
        shape["x"] + shape["width"],
        shape["y"],
        shape["x"],
        shape["y"] + shape["height"],
    ]
    flags = rng.choice([tag(preset="furniture"), tag(preset="thick_trunk"), tag(cover="total", top=4)])
    return {"_id": name, "shapes": [{"type": "polygon", "points": corners}], **flags}


def random_layout(seed, grid=1, snap=None, walls=7, creatures=2, regions=1):
    rng = random.Random(seed)
    snap = rng.random() < 0.5 if snap is None else snap
    tokens = [
        random_token(rng, "A", 0, rng.randint(0, 2), shape=rng.randint(0, 5) if grid != 1 else 4),
        random_token(rng, "T", rng.choice([2, 4, 6, 7, 8, 8]), rng.randint(-1, 4)),
        *(random_token(rng, f"C{n}", rng.randint(1, 7), rng.randint(-1, 3)) for n in range(rng.randint(0, creatures))),
    ]
    source = scene(*tokens, *(random_wall(rng, snap) for _ in range(rng.randint(min(walls, 2), walls))))
    if walls:
        x, y = tokens[1]["x"] / 100 - rng.choice([0, 0.5, rng.random()]), tokens[1]["y"] / 100
        shelter = wall(x, y - rng.random(), x, y + 1.5 * rng.random(), **rng.choice(KINDS), **rng.choice(FLAGS))
        source["walls"].append({"_id": "shelter", **shelter})
    source["grid"]["type"] = grid
    source["regions"] = [random_region(rng, f"R{n}") for n in range(regions) if rng.random() < 0.3]
    return source


def redrawn(source, move, *, size=100, flips=False, swaps_axes=False, flips_rows=False):
    """`move` takes a pixel to its new place. Tokens keep their centres under it, whatever their shape."""
    old, new = board_of(source), copy.deepcopy(source)
    new["grid"]["size"] = size
    if swaps_axes:
        new["grid"]["type"] = {2: 4, 3: 5, 4: 2, 5: 3}.get(source["grid"]["type"], source["grid"]["type"])
    for it in new["walls"]:
        it["c"] = [*move(*it["c"][:2]), *move(*it["c"][2:])]
        if flips and it.get("dir"):
            it["dir"] = 3 - it["dir"]
    for it in new["regions"]:
        points = it["shapes"][0]["points"]
        it["shapes"][0]["points"] = [value for pair in map(move, points[::2], points[1::2]) for value in pair]
    for it in new["tokens"]:
        if flips_rows and source["grid"]["type"] > 1:
            it["shape"] = it.get("shape", 0) ^ 1
    shaped = board_of(new)
    for it in new["tokens"]:
        body = old.scene.tokens[it["_id"]]
        x, y = move(body.x / old.dimensions.feet_per_pixel, body.y / old.dimensions.feet_per_pixel)
        _, (dx, dy) = space_for(shaped.tokens[it["_id"]], shaped.dimensions)
        it["x"], it["y"] = x - dx / shaped.dimensions.feet_per_pixel, y - dy / shaped.dimensions.feet_per_pixel
    return new
