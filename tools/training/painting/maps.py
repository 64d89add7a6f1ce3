"""Whole maps: a ground, and things scattered over it."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import dist, tau

import numpy as np
from PIL import Image
from shapely import LineString, Polygon, affinity, box, get_coordinates, union_all

from oslona_bridge.files.map_picture import MapPicture
from oslona_rules.geometry.plane import Bounds, Point
from tools.training.labelled_maps import LabelledMap, Thing
from tools.training.painting import things
from tools.training.painting.easel import PIXELS_PER_SQUARE, Colour, Easel
from tools.training.painting.materials import foliage, hatch, leaf, lump, stone, wood

Painter = Callable[[Easel, Point, float], list[Thing]]

PANEL_SQUARES = 18
"""Two panels each way make the largest map that four near crops cover."""
_INDOORS: Sequence[Painter] = (
    *(things.table, things.table, things.table, things.counter, things.counter, things.stores, things.stores),
    *(things.bed, things.pillar, things.chair, things.rug, things.stairs),
)
_OUTDOORS: Sequence[Painter] = (
    *(things.boulder, things.boulder, things.boulder, things.fence, things.fence, things.stone_wall, things.log),
    *(things.bush, things.bush, things.stores, things.pool, things.roof),
)


def painted_map(seed: int) -> LabelledMap:
    """Returns a map of four panels, each in a style of its own: two woods, a yard and a hall."""
    chance = random.Random(seed)
    return _joined(chance, [(it, PANEL_SQUARES) for it in chance.sample([_woods, _woods, _yard, _hall], 4)])


def painted_houses(seed: int) -> LabelledMap:
    """Returns a map of four houses, each drawn to a scale of its own, as artists do."""
    return _joined(random.Random(f"houses {seed}"), [(_house, squares) for squares in (12, 15, 18, 24)])


def _joined(chance: random.Random, panels: Sequence[tuple[Callable[[Easel], list[Thing]], int]]) -> LabelledMap:
    """Each panel is painted on an easel of so many squares, and is then stretched over a quarter of the map."""
    side = PANEL_SQUARES * PIXELS_PER_SQUARE
    image, found = Image.new("RGB", (2 * side, 2 * side)), []
    for (left, top), (panel, squares) in zip(product((0, side), repeat=2), panels, strict=True):
        easel, scale = Easel(squares, chance), side / squares
        for thing in panel(easel):
            shape = thing.shape.intersection(box(0, 0, squares, squares))
            found.append(replace(thing, shape=affinity.affine_transform(shape, [scale, 0, 0, scale, left, top])))
        image.paste(easel.image().resize((side, side)), (left, top))
    picture = MapPicture(image, Bounds(0, 0, *image.size))
    return LabelledMap(picture, PIXELS_PER_SQUARE, tuple(found), Polygon())


def _woods(easel: Easel) -> list[Thing]:
    """The canopies grow into each other, and hide what stands under them."""
    chance = easel.chance
    _earth(easel)
    below = _scattered(easel, _OUTDOORS, spacing=6, upright=False)
    colour, manner = foliage(chance), chance.choice(["leaves", "needles", "puffs"])
    typical, crowding = chance.uniform(1.4, 3.4), chance.uniform(0.65, 0.95)
    standing: list[tuple[Point, float]] = []
    trees = []
    for _ in range(round(90 / typical**1.5)):
        at, radius = _anywhere(easel), max(1.05, typical * chance.uniform(0.65, 1.35))
        if all(dist(at, other) > crowding * (radius + reach) for other, reach in standing):
            standing.append((at, radius))
            own = colour.times(chance.uniform(0.85, 1.15)) if chance.random() < 0.8 else foliage(chance)
            trees += things.tree(easel, at, radius, own, manner)
    canopies = union_all([it.shape for it in trees])
    seen = [replace(it, shape=it.shape.difference(canopies)) for it in below]
    return trees + [it for it in seen if it.shape.area > 0.15]


def _yard(easel: Easel) -> list[Thing]:
    easel.chance.choice([_earth, _earth, _paving])(easel)
    return _scattered(easel, [*_OUTDOORS, things.crag], spacing=3.6, upright=False)


def _hall(easel: Easel) -> list[Thing]:
    _paving(easel)
    middle = easel.side / 2
    return _scattered(easel, _INDOORS, spacing=3, upright=True) + [
        shelf
        for at, degrees in (((middle, 0.3), 0), ((0.3, middle), 270), ((middle, 12), 0))
        for shelf in things.house_wall(easel, at, degrees)
    ]


def _house(easel: Easel) -> list[Thing]:
    """Its rooms have floors of their own, and some are a dark void. A room is not cover, however neat it is."""
    chance = easel.chance
    painted: list[Thing] = []
    _paving(easel)
    cuts = [[0.4, *(it + chance.uniform(-1, 1) for it in range(5, easel.side - 4, 5)), easel.side - 0.4] for _ in "xy"]
    rooms = [box(left, top, right, bottom) for (left, right), (top, bottom) in product(*map(pairwise, cuts))]
    for room in rooms:
        if chance.random() < 0.12:
            easel.fill(room, stone(chance).times(0.15))
            continue
        if chance.random() < 0.5:
            easel.fill(room, colour := chance.choice([wood, stone])(chance))
            for degrees in chance.choice([[], [0], [90], [0, 90]]):
                hatch(easel, room, colour.times(0.7), chance.uniform(0.25, 0.6), degrees)
        middle = room.centroid.x, room.centroid.y
        chance.choice([things.rug, things.sigil, things.sigil, things.stairs, things.chair])(easel, middle, 0)
        for corner in chance.sample(range(4), chance.randint(1, 3)):
            x, y = get_coordinates(room.buffer(-1.2, join_style="mitre"))[corner]
            painter = chance.choice(
                [things.table, things.table, things.table, things.stores, things.bed, things.pillar]
            )
            painted = _added(painted, painter(easel, (x, y), chance.choice([0, 90])))
    colour, width = chance.choice([wood, stone, stone])(chance), chance.uniform(0.08, 0.2)
    easel.fill(walls := union_all([it.boundary for it in rooms]).buffer(width, join_style="mitre"), colour, height=1.2)
    hatch(easel, walls, colour.times(0.5), 0.45, 45)
    return [it for it in painted if it.shape.area > 0.1]


def _added(earlier: list[Thing], later: list[Thing]) -> list[Thing]:
    """What a later thing hides is taken from the earlier one."""
    hidden = union_all([it.shape for it in later])
    return [replace(it, shape=it.shape.difference(hidden)) for it in earlier] + later


def _scattered(easel: Easel, painters: Sequence[Painter], spacing: float, *, upright: bool) -> list[Thing]:
    """Paints a thing near each point of a grid."""
    chance, steps = easel.chance, np.arange(spacing / 2, easel.side, spacing).tolist()
    painted: list[Thing] = []
    # Flat and wide things come first, so that the others stand on them.
    flat = things.rug, things.pool, things.roof, things.stairs, things.crag
    places = [(chance.choice(painters), at) for at in product(steps, steps)]
    for painter, (x, y) in sorted(places, key=lambda it: it[0] not in flat):
        degrees = (
            chance.choice([0, 90, 180, 270]) if chance.random() < (0.8 if upright else 0.3) else chance.uniform(0, 360)
        )
        new = painter(easel, (x + chance.uniform(-0.5, 0.5), y + chance.uniform(-0.5, 0.5)), degrees)
        painted = _added(painted, new)
    return [it for it in painted if it.shape.area > 0.1]


def _earth(easel: Easel) -> None:
    """Covers the panel in grass, earth or rock, with tufts and pebbles, and perhaps with a grid."""
    chance = easel.chance
    grass = Colour(chance.uniform(0.17, 0.32), chance.uniform(0.3, 0.7), chance.uniform(0.35, 0.7))
    colour = chance.choice([grass, grass, grass, wood(chance).times(0.8), stone(chance).times(0.8)])
    easel.fill(box(-1, -1, easel.side + 1, easel.side + 1), colour)
    easel.wash(chance.choice([foliage, wood, stone])(chance), chance.uniform(0.2, 0.9), chance.uniform(1, 4))
    for _ in range(chance.choice([300, 2000, 8000])):
        easel.dab(leaf(_anywhere(easel), chance.uniform(0, tau), 0.18, 0.05), colour.times(chance.uniform(0.6, 1.3)))
    for _ in range(chance.randint(0, 25)):
        small = chance.choice([stone, foliage])(chance)
        easel.fill(lump(chance, _anywhere(easel), chance.uniform(0.06, 0.22), 8, 0.4), small, 0.2, 0.3)
    if chance.random() < 0.4:
        for line in range(easel.side):
            across = [LineString([(line, 0), (line, easel.side)]), LineString([(0, line), (easel.side, line)])]
            easel.stroke(across, colour.times(0.6))


def _paving(easel: Easel) -> None:
    """Covers the panel in planks or in flagstones, each of a slightly different shade."""
    chance = easel.chance
    are_planks, size = chance.random() < 0.45, chance.choice([0.4, 0.5, 1, 1])
    colour: Colour = (wood if are_planks else stone)(chance)
    length, width = (
        (chance.uniform(1.5, 4), chance.uniform(0.2, 0.4)) if are_planks else (size * chance.choice([1, 1.4]), size)
    )
    unevenness, staggered = chance.uniform(0.03, 0.2), are_planks or chance.random() < 0.5
    for top in np.arange(0, easel.side, width):
        for left in np.arange(-length * chance.random() * staggered, easel.side, length):
            slab = get_coordinates(box(left, top, left + length, top + width)).astype(np.float32)
            easel.dab(slab, colour.times(1 + chance.uniform(-unevenness, unevenness)), inked=True)
    easel.wash(colour, chance.uniform(0.2, 0.6), 0.3)
    easel.wash(colour.times(0.4), chance.uniform(0, 0.5), 3)


def _anywhere(easel: Easel) -> Point:
    return easel.chance.uniform(0.3, easel.side - 0.3), easel.chance.uniform(0.3, easel.side - 0.3)
