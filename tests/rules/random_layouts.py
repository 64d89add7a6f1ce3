"""Generated layouts, and the ways of redrawing one that must not change a ruling."""

import copy
import os
from math import atan2, cos, degrees, radians, sin

from hypothesis import settings
from hypothesis import strategies as st

from oslona_bridge.foundry.tokens import space_for
from tests.support.layouts import (
    CURTAIN,
    SEE_THROUGH,
    TERRAIN,
    WINDOW,
    board_of,
    heights,
    outline,
    polygon,
    scene,
    tag,
    token,
    wall,
)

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


OUTLINES = [
    [(0, 0), (1, 0), (1, 1), (0, 1)],
    [(0, 0), (1, 0), (0, 1)],
    [(0, 0), (1, 0), (1, 0.4), (0.4, 0.4), (0.4, 1), (0, 1)],
]
REGION_TAGS = [
    *(tag(preset=name) for name in ("furniture", "thick_trunk", "narrow_trunk", "boulder", "bush")),
    tag(cover="total", top=4),
    tag(cover="total", bottom=3, top=5),
]
GOLDEN = (5**0.5 - 1) / 2


def tries(count):
    """Tries this many examples. OSLONA_EXAMPLES=10 tries ten times as many, for a change to the geometry."""
    return settings(max_examples=count * int(os.environ.get("OSLONA_EXAMPLES", "1")))


def anywhere(low, high):
    """Numbers that are spread evenly and are never round, which Hypothesis's own floats and integers often are."""
    phase = (low * 2**0.5 + high * 3**0.5) % 1
    return st.integers(0, 9999).map(lambda number: low + (high - low) * ((phase + number * GOLDEN) % 1))


def any_of(*choices):
    return st.sampled_from(choices)


@st.composite
def walls(draw, snap, left=-1, right=9):
    """Snapped walls meet, touch and run along each other and along tokens, as drawn maps' walls do."""
    x, y = draw(anywhere(left, right)), draw(anywhere(-2, 5))
    ends = x, y, x + draw(anywhere(-2, 2)), y + draw(anywhere(-3, 3))
    fields = draw(any_of(*KINDS)) | draw(any_of(*FLAGS))
    return wall(*(round(end * 2) / 2 if snap else end for end in ends), **fields)


@st.composite
def tokens(draw, name, x, y, **fields):
    size, elevation = draw(any_of(1, 1, 1, 1, 2, 0.5)), draw(any_of(*[0] * 8, 5, 15))
    statuses = draw(any_of(*[[]] * 9, ["prone"]))
    return token(name, x, y, size, statuses, elevation=elevation, disposition=draw(any_of(-1, 1)), **fields)


@st.composite
def regions(draw, name, target):
    """A triangle, a box or an L, either on the way to the target or about its own space."""
    x, y = draw(anywhere(2, 5)), draw(anywhere(-1, 3))
    if draw(st.booleans()):
        x, y = target["x"] / 100 + draw(anywhere(-1.3, 0.4)), target["y"] / 100 + draw(anywhere(-0.4, 0.6))
    width, depth = draw(anywhere(0.3, 1.2)), draw(anywhere(0.3, 1.6))
    corners = [(x + across * width, y + down * depth) for across, down in draw(any_of(*OUTLINES))]
    return {"_id": name, "shapes": [polygon(*corners)], **draw(any_of(*REGION_TAGS))}


@st.composite
def floors(draw):
    """It is at 12 ft, between the creatures that are at 15 and those on the ground."""
    x, y = draw(anywhere(-1, 6)), draw(anywhere(-2, 2))
    corners = [(x + across * 4.1, y + down * 4.3) for across, down in draw(any_of(*OUTLINES))]
    return {
        "_id": "F",
        "shapes": [polygon(*corners)],
        "elevation": {"bottom": 12},
        "behaviors": [{"type": "defineSurface"}],
    }


@st.composite
def pillars(draw, target):
    x, y = target["x"] / 100 - draw(anywhere(0.5, 1.4)), target["y"] / 100 + draw(anywhere(-0.2, 0.7))
    size = draw(anywhere(0.2, 0.48))
    return outline(x, y, x + size, y + 1.5 * size, **draw(any_of({}, TERRAIN)))


@st.composite
def stacks(draw):
    """Two walls in one place, with a slip or a slot between them."""
    ends, top = draw(walls(snap=False))["c"], draw(any_of(2, 4, 9))
    return [{"c": ends, **heights(0, top)}, {"c": ends, **heights(top + draw(any_of(1, 2)), 19)}]


@st.composite
def shelters(draw, target):
    """A wall right in front of the target, since walls put anywhere seldom give partial cover."""
    x, y = target["x"] / 100 - draw(any_of(0, 0.5) | anywhere(0, 1)), target["y"] / 100
    fields = draw(any_of(*KINDS)) | draw(any_of(*FLAGS))
    return wall(x, y - draw(anywhere(0, 1.1)), x, y + draw(anywhere(0, 1.5)), **fields)


@st.composite
def layouts(draw, grid=1, snap=None, most_walls=7, most_creatures=2, most_regions=2):
    """A stands in the west, and T some way east of it."""
    snap = draw(st.booleans()) if snap is None else snap
    attacker = draw(tokens("A", 0, draw(st.integers(0, 2)), shape=draw(st.integers(0, 5)) if grid != 1 else 4))
    target = draw(tokens("T", draw(any_of(8, 7, 6, 4, 2)), draw(st.integers(-1, 4))))
    places = draw(st.lists(st.tuples(st.integers(1, 7), st.integers(-1, 3)), max_size=most_creatures))
    others = [draw(tokens(f"C{number}", *place)) for number, place in enumerate(places)]
    drawn = [draw(shelters(target)), *draw(st.lists(walls(snap), max_size=most_walls))] if most_walls else []
    if most_walls:
        drawn += draw(st.just([]) | pillars(target) | stacks())
    source = scene(attacker, target, others, drawn)
    source["grid"]["type"] = grid
    source["regions"] = [draw(regions(f"R{number}", target)) for number in range(draw(st.integers(0, most_regions)))]
    if most_regions and {attacker["elevation"], target["elevation"]} == {0, 15}:
        source["regions"].append(draw(floors()))
    return source


@st.composite
def areas(draw, name, tags, snap):
    """A large triangle, box or L, anywhere about the two."""
    x, y, width, depth = draw(anywhere(-3, 7)), draw(anywhere(-4, 2)), draw(anywhere(1.2, 7)), draw(anywhere(3, 8))
    corners = [(x + across * width, y + down * depth) for across, down in draw(any_of(*OUTLINES))]
    corners = [(round(x), round(y)) for x, y in corners] if snap else corners
    return {"_id": name, "shapes": [polygon(*corners)], **tag(**draw(tags))}


GROUNDS = any_of(*({"ground": it} for it in (20, 10, 4, 0, -3, -10)), {"ground": 8, "deck": True}) | st.builds(
    dict, ground=any_of(0, -6), groundTo=any_of(5, 12), direction=anywhere(0, 360), step=any_of(None, 3)
)
MASSES = any_of({"preset": "building"}, {"preset": "rock"}, {"preset": "rock", "height": 3})
WOODS = any_of(
    *({"preset": it} for it in ("foliage", "canopy", "bush")), {"preset": "foliage", "cover": "three_quarters"}
)


@st.composite
def landscapes(draw, grid=1, snap=None):
    """A layout with ground, tall things and woods."""
    snap = draw(st.booleans()) if snap is None else snap
    source = draw(layouts(grid, snap, most_walls=draw(any_of(0, 0, 2)), most_regions=0))
    tags = [GROUNDS] * draw(st.integers(0, 3)) + [MASSES] * draw(any_of(0, 0, 1)) + [WOODS] * draw(any_of(0, 0, 1, 2))
    source["regions"] = [draw(areas(f"G{number}", it, snap and it is not WOODS)) for number, it in enumerate(tags)]
    for number in range(draw(st.integers(0, 2))):
        preset = draw(any_of("tall_furniture", "palisade", "tent", "furniture", "boulder"))
        source["regions"].append(draw(regions(f"R{number}", source["tokens"][1])) | tag(preset=preset))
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
        if "direction" in (flags := it.get("flags", {}).get("oslona", {})):
            angle = radians(flags["direction"])
            (x0, y0), (x1, y1) = move(0, 0), move(1000 * sin(angle), -1000 * cos(angle))
            flags["direction"] = degrees(atan2(x1 - x0, y0 - y1))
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
