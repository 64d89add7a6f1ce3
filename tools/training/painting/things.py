"""Things in a plain manner, each painted at a place and an angle. The map in the tests is made of them."""

from itertools import pairwise
from math import atan2

from shapely import LineString, affinity, get_coordinates
from shapely import Point as Dot

from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from tools.training.labelled_maps import Thing
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.materials import beside, dye, hatch, leaf, lump, point_in, slab, stone, wood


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


def boulder(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    return [_rock(easel, at, degrees, 0.45 + 2 * easel.chance.random() ** 2, stone(easel.chance))]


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
    easel.fill(slab(at, degrees, length, width), colour, height=0.8)
    spans = round(length / chance.uniform(0.5, 1.5))
    for post in range(spans + 1):
        place = beside(at, degrees, (post / spans - 0.5) * length, 0)
        easel.fill(slab(place, degrees, width + 0.08, width + 0.08), colour.times(0.85), height=0.4)
    return [Thing("low_wall", slab(at, degrees, length + width, width + 0.06))]


def table(easel: Easel, at: Point, degrees: float) -> list[Thing]:
    """The seats around it are not cover."""
    chance, colour = easel.chance, wood(easel.chance)
    is_round, width = chance.random() < 0.35, chance.uniform(0.7, 1.4)
    length = width if is_round else width * chance.uniform(1, 2.6)
    gap, seats = chance.uniform(0.05, 0.35), chance.choice(["chairs", "chairs", "benches", "none"])
    for side in (-1, 1):
        if seats == "benches":
            easel.fill(slab(beside(at, degrees, 0, side * (width / 2 + 0.25)), degrees, length, 0.27), colour, 0.5)
        elif seats == "chairs":
            _chair(easel, beside(at, degrees, side * (length / 2 + gap), 0), degrees + 90 - 90 * side)
            _chair(easel, beside(at, degrees, 0, side * (width / 2 + gap)), degrees + 90 * side)
    top = Dot(at).buffer(width / 2) if is_round else slab(at, degrees, length, width)
    return _laid(easel, top, colour, degrees)


def _chair(easel: Easel, at: Point, degrees: float) -> None:
    chance, colour = easel.chance, wood(easel.chance)
    size = chance.uniform(0.3, 0.5)
    if chance.random() < 0.3:
        easel.fill(Dot(at).buffer(size / 2.3), colour, height=0.4)
    else:
        easel.fill(slab(at, degrees, size, size), chance.choice([colour, colour, dye(chance)]), height=0.4)
        easel.fill(slab(beside(at, degrees, size / 2, 0), degrees, 0.09, size + 0.05), colour.times(0.8), height=0.3)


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
