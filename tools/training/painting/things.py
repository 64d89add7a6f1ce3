"""Things that give cover, and things that only look as if they did.

Each painter takes a place and an angle in degrees, and returns the cover that it painted.
"""

from itertools import pairwise
from math import atan2, cos, radians, sin

from shapely import LineString, affinity, box, get_coordinates, union_all
from shapely import Point as Dot

from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from tools.training.labelled_maps import Thing
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.materials import dye, foliage, hatch, leaf, lump, point_in, stone, wood


def tree(easel: Easel, at: Point, radius: float, colour: Colour, manner: str) -> list[Thing]:
    """`manner` is "leaves", "needles" or "puffs". A small one is a bush."""
    chance = easel.chance
    canopy = lump(chance, at, radius, 26, 0.3 if manner == "needles" else chance.uniform(0.08, 0.22))
    easel.fill(canopy, colour.times(0.6), height=min(2, radius), bulge=0.5)
    size = chance.uniform(0.12, 0.26) * radius**0.5
    places = [point_in(chance, canopy) for _ in range(round(canopy.area / size**2 * (0.5 if manner == "puffs" else 3)))]
    inked = chance.random() < 0.6
    for place in sorted(places, key=lambda it: -Dot(at).distance(Dot(it))):
        shade = colour.times(chance.uniform(0.85, 1.2) * (1.3 - 0.55 * Dot(at).distance(Dot(place)) / radius))
        outward = atan2(place[1] - at[1], place[0] - at[0])
        if manner == "puffs":
            easel.dab(get_coordinates(lump(chance, place, size * 1.2, 12, 0.35)).astype("float32"), shade)
        elif manner == "needles":
            easel.dab(leaf(place, outward + chance.uniform(-0.2, 0.2), size * 2.4, size * 0.4), shade, inked)
        else:
            easel.dab(leaf(place, outward + chance.uniform(-1, 1), size * 1.2, size * 0.7), shade, inked)
    return [Thing("tree" if radius > 0.95 else "bush", canopy.buffer(size).buffer(-size / 2))]


def bush(easel: Easel, at: Point, _degrees: float) -> list[Thing]:
    chance = easel.chance
    return tree(easel, at, chance.uniform(0.4, 0.9), foliage(chance), chance.choice(["leaves", "puffs"]))


def boulder(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    return [_rock(easel, at, degrees, 0.45 + 2 * easel.chance.random() ** 2, stone(easel.chance))]


def crag(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """It is three large boulders of one stone, which lean on each other."""
    colour, radius = stone(easel.chance), easel.chance.uniform(1.5, 3.3)
    return [_rock(easel, _beside(at, degrees + turn, radius * 0.85, 0), turn, radius, colour) for turn in (0, 120, 240)]


def _rock(easel: Easel, at: Point, degrees: float, radius: float, colour: Colour) -> Thing:
    chance = easel.chance
    round_one = lump(chance, at, radius, chance.randint(7, 13), 0.25)
    rock = affinity.rotate(affinity.scale(round_one, 1, chance.uniform(0.6, 1)), degrees)
    easel.fill(rock, colour, height=1.3, bulge=chance.uniform(0.1, 0.6))
    top, corners = point_in(chance, rock.buffer(-radius / 5)), get_coordinates(rock)
    for first, second in pairwise(corners):
        if chance.random() < 0.5:
            facet = LineString([first, second, (second + top) / 2, (first + top) / 2])
            easel.dab(get_coordinates(facet).astype("float32"), colour.times(chance.uniform(0.6, 1.15)))
            easel.stroke([LineString([first, (first + top) / 2, (second + top) / 2])], colour.times(0.45))
    return Thing("boulder", rock)


def fence(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance, colour = easel.chance, wood(easel.chance)
    length, width = chance.uniform(2.5, 7), chance.uniform(0.1, 0.2)
    easel.fill(_slab(at, degrees, length, width), colour, height=0.8)
    spans = round(length / chance.uniform(0.5, 1.5))
    for post in range(spans + 1):
        place = _beside(at, degrees, (post / spans - 0.5) * length, 0)
        easel.fill(_slab(place, degrees, width + 0.08, width + 0.08), colour.times(0.85), height=0.4)
    return [Thing("low_wall", _slab(at, degrees, length + width, width + 0.06))]


def stone_wall(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance, colour = easel.chance, stone(easel.chance)
    length, width = chance.uniform(2.5, 6), chance.uniform(0.3, 0.5)
    easel.fill(whole := _slab(at, degrees, length, width), colour.times(0.6), height=1)
    count = round(length / chance.uniform(0.3, 0.6))
    for number in range(count):
        place = _beside(at, degrees, ((number + 0.5) / count - 0.5) * length, 0)
        block = _slab(place, degrees + chance.uniform(-6, 6), length / count - 0.1, width - 0.08).buffer(0.04)
        easel.fill(block, colour.times(chance.uniform(0.85, 1.2)), bulge=0.2)
    return [Thing("low_wall", whole)]


def house_wall(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """It crosses the whole picture. Only the shelves that stand against it are cover to be found."""
    chance, shelves = easel.chance, []
    colour, width = chance.choice([wood, stone, stone])(chance), chance.uniform(0.2, 0.5)
    for along in chance.sample(range(-7, 8, 3), 3):
        depth = chance.uniform(0.35, 0.7)
        top = _slab(_beside(at, degrees, along, (width + depth) / 2), degrees, chance.uniform(1, 2.8), depth)
        shelves += _laid(easel, top, wood(chance), degrees)
    easel.fill(whole := _slab(at, degrees, easel.side, width), colour, height=1.5, bulge=0.3)
    hatch(easel, whole, colour.times(0.4), chance.uniform(0.3, 0.8), degrees + 90)
    return shelves


def log(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance, colour = easel.chance, wood(easel.chance).times(0.7)
    trunk = _slab(at, degrees, chance.uniform(2, 5), chance.uniform(0.3, 0.6)).buffer(0.1)
    easel.fill(trunk, colour, height=1, bulge=0.6)
    hatch(easel, trunk, colour.times(0.5), 0.12, degrees + 2)
    return [Thing("low_wall", trunk)]


def table(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """The seats around it are not cover."""
    chance, colour = easel.chance, wood(easel.chance)
    is_round, width = chance.random() < 0.35, chance.uniform(0.7, 1.4)
    length = width if is_round else width * chance.uniform(1, 2.6)
    gap, seats = chance.uniform(0.05, 0.35), chance.choice(["chairs", "chairs", "benches", "none"])
    for side in (-1, 1):
        if seats == "benches":
            easel.fill(_slab(_beside(at, degrees, 0, side * (width / 2 + 0.25)), degrees, length, 0.27), colour, 0.5)
        elif seats == "chairs":
            chair(easel, _beside(at, degrees, side * (length / 2 + gap), 0), degrees + 90 - 90 * side)
            chair(easel, _beside(at, degrees, 0, side * (width / 2 + gap)), degrees + 90 * side)
    top = Dot(at).buffer(width / 2) if is_round else _slab(at, degrees, length, width)
    return _laid(easel, top, colour, degrees)


def counter(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """It is a long shelf or a bar, and may turn a corner."""
    chance = easel.chance
    length, width, arm = chance.uniform(1.5, 6), chance.uniform(0.35, 0.8), chance.uniform(1.5, 2.5)
    top = _slab(at, degrees, length, width)
    if length > 3 and chance.random() < 0.5:
        corner = _beside(at, degrees, (length - width) / 2, arm / 2)
        top = union_all([top, _slab(corner, degrees, width, arm)])
    return _laid(easel, top, wood(chance), degrees)


def stores(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """They are a few crates or barrels, side by side."""
    chance, colour = easel.chance, wood(easel.chance)
    size, are_barrels, painted = chance.uniform(0.45, 0.95), chance.random() < 0.5, []
    for column, row in chance.sample([(0, 0), (1, 0), (0, 1), (1, 1), (-1, 0)], chance.randint(1, 4)):
        place, turn = _beside(at, degrees, column * size * 1.12, row * size * 1.12), degrees + chance.uniform(-9, 9)
        whole = Dot(place).buffer(size / 2) if are_barrels else _slab(place, turn, size, size)
        easel.fill(whole, colour.times(0.8), height=1)
        easel.fill(lid := whole.buffer(-size / 8), colour)
        hatch(easel, lid, colour.times(0.5), size / 5, turn)
        if not are_barrels:
            easel.fill(_slab(place, turn + 45, size * 1.05, size / 8), colour.times(0.9))
        painted.append(Thing("furniture", whole))
    return painted


def bed(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance = easel.chance
    length, width = chance.uniform(1.3, 2), chance.uniform(0.7, 1.4)
    easel.fill(frame := _slab(at, degrees, length, width), wood(chance), height=0.8)
    easel.fill(frame.buffer(-0.06), linen := Colour(0.12, 0.1, chance.uniform(0.65, 0.9)), bulge=0.2)
    easel.fill(_slab(_beside(at, degrees, -0.34 * length, 0), degrees, length / 6, width * 0.6), linen, 0.2, 0.3)
    easel.fill(_slab(_beside(at, degrees, 0.13 * length, 0), degrees, length * 0.66, width - 0.05), dye(chance), 0, 0.3)
    return [Thing("furniture", frame)]


def pillar(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance, colour = easel.chance, stone(easel.chance)
    size = chance.uniform(0.55, 1.3)
    base = Dot(at).buffer(size / 2) if chance.random() < 0.6 else _slab(at, degrees, size, size)
    easel.fill(base, colour.times(0.85), height=2)
    easel.fill(Dot(at).buffer(size * 0.38), colour, height=0.4, bulge=0.25)
    return [Thing("pillar", base)]


def chair(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance, colour = easel.chance, wood(easel.chance)
    size = chance.uniform(0.3, 0.5)
    if chance.random() < 0.3:
        easel.fill(Dot(at).buffer(size / 2.3), colour, height=0.4)
    else:
        easel.fill(_slab(at, degrees, size, size), chance.choice([colour, colour, dye(chance)]), height=0.4)
        easel.fill(_slab(_beside(at, degrees, size / 2, 0), degrees, 0.09, size + 0.05), colour.times(0.8), height=0.3)
    return []


def rug(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance = easel.chance
    whole = _slab(at, degrees, chance.uniform(1.5, 4.5), chance.uniform(1.1, 2.8))
    colours = dye(chance), dye(chance)
    whole = whole if chance.random() < 0.8 else Dot(at).buffer(chance.uniform(0.8, 1.6))
    for band, inset in enumerate((0, 0.1, 0.2)):
        easel.fill(whole.buffer(-inset), colours[band % 2])
    easel.dab(leaf(at, radians(degrees), 0.8, 0.5), colours[1])
    return []


def sigil(easel: Easel, at: Point, _degrees: float) -> list[Thing]:
    """It is a pattern of rings and lines that is drawn on the floor."""
    chance = easel.chance
    colour, radius = dye(chance), chance.uniform(0.7, 1.8)
    for share in (1, 0.85, chance.uniform(0.3, 0.6)):
        easel.fill(Dot(at).buffer(radius * share).boundary.buffer(chance.uniform(0.02, 0.06)), colour)
    for degrees in (0, 60, 120):
        hatch(easel, Dot(at).buffer(radius * 0.85), colour, radius * 0.8, degrees)
    return []


def stairs(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance = easel.chance
    colour, width, depth = chance.choice([wood, stone])(chance), chance.uniform(1, 2), chance.uniform(0.2, 0.35)
    for step in range(-4, 4):
        tread = _slab(_beside(at, degrees, step * depth, 0), degrees, depth, width)
        easel.fill(tread, colour.times(1 + step / 12), height=0.2, bulge=0.2)
    return []


def pool(easel: Easel, at: Point, _degrees: float) -> list[Thing]:
    """It is water or a patch of bare earth."""
    chance = easel.chance
    colour = chance.choice([Colour(chance.uniform(0.45, 0.6), 0.5, chance.uniform(0.3, 0.7)), wood(chance)])
    easel.fill(lump(chance, at, chance.uniform(0.6, 2.2), 9, 0.4).buffer(-0.2).buffer(0.3), colour, bulge=-0.25)
    return []


def roof(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    chance = easel.chance
    colour, length, width = chance.choice([wood, dye])(chance), chance.uniform(3.5, 6), chance.uniform(1.4, 2)
    for side, light in ((-1, 0.7), (1, 1)):
        slope = _slab(_beside(at, degrees, 0, side * width / 2), degrees, length, width)
        easel.fill(slope, colour.times(light), height=1)
        for turn in (0, 90):
            hatch(easel, slope, colour.times(light / 2), 0.25, degrees + turn)
    return []


def _laid(easel: Easel, top: Shape, colour: Colour, degrees: float) -> list[Thing]:
    """Paints a wooden top with planks, and with a few small things on it."""
    chance = easel.chance
    easel.fill(top, colour, height=1, bulge=chance.uniform(0, 0.2))
    if chance.random() < 0.75:
        hatch(easel, top, colour.times(0.6), chance.uniform(0.14, 0.3), degrees)
    for _ in range(chance.randint(0, round(top.area * 4))):
        small = lump(chance, point_in(chance, top), chance.uniform(0.06, 0.16), chance.choice([4, 12]), 0.1)
        if top.contains(small):
            easel.fill(small, dye(chance), height=0.15)
    return [Thing("furniture", top)]


def _slab(at: Point, degrees: float, length: float, width: float) -> Shape:
    return affinity.translate(affinity.rotate(box(-length / 2, -width / 2, length / 2, width / 2), degrees), *at)


def _beside(at: Point, degrees: float, along: float, across: float) -> Point:
    x, y = cos(radians(degrees)), sin(radians(degrees))
    return at[0] + along * x - across * y, at[1] + along * y + across * x
