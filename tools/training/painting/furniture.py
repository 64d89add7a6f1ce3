"""Designs of what stands in rooms, and of what lies on their floors."""

import numpy as np
from shapely import LineString, affinity, get_coordinates
from shapely import Point as Dot

from oslona_rules.geometry.shapes import Shape
from tools.training.painting import textures
from tools.training.painting.assets import design
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.materials import beside, cloth, linen, lump, oblong, point_in, slab, stone, usual, wood

IRON, FLAME = Colour(0.6, 0.1, 0.27), Colour(0.08, 0.85, 1)


def boards(easel: Easel, top: Shape, items: float = 0, frame: float = 0) -> Shape:
    """Paints a wooden top, with about so many plates, papers and pots to a square."""
    chance, colour = easel.chance, usual(easel, wood)
    if frame:
        easel.fill(top, colour.times(chance.uniform(0.65, 1.2)), 0.3, texture=textures.streaks(chance, 9, 120, 0.08))
    grain = textures.planks(chance) if chance.random() < 0.7 else textures.streaks(chance, 6, 130, 0.1)
    easel.fill(top.buffer(-frame), colour, 0.3, chance.uniform(0, 0.3), grain)
    for _ in range(round(top.area * items * chance.uniform(0, 2))):
        at, size = point_in(chance, top), chance.uniform(0.05, 0.13)
        item = chance.choice([Dot(at).buffer(size), slab(at, chance.uniform(0, 180), 2.4 * size, 1.7 * size)])
        if top.contains(item):
            easel.fill(item, own := chance.choice([cloth, linen, linen, stone])(chance), 0.15)
            easel.dab(get_coordinates(affinity.scale(item, 0.6, 0.6)), chance.choice([own, wood(chance)]), True)
    return top


@design("furniture", 4, 0.8)
def table(easel: Easel) -> Shape:
    chance, width = easel.chance, easel.chance.uniform(0.7, 1.35)
    top = oblong(width * chance.uniform(1, 2.7), width).buffer(-0.04).buffer(0.04)
    top = Dot(0, 0).buffer(width * 0.62) if chance.random() < 0.3 else top
    boards(easel, top, 2.5, chance.choice([0, 0, 0.07]))
    return top


@design("furniture", 5, 0.9)
def counter(easel: Easel) -> Shape:
    length = 1.1 + 3 * easel.chance.random() ** 2
    top = oblong(length, easel.chance.uniform(0.5, 0.8))
    return boards(easel, top | oblong(0.6, 1.8, length / 2 - 0.3, 0.7) if length > 3 else top, 5)


@design("tall_furniture", 3, 1.7)
def bookcase(easel: Easel) -> Shape:
    """Artists show the books or the jars of the top shelf, or let them peep out at the front."""
    chance = easel.chance
    length, depth, has_books = chance.uniform(1.1, 2.6), chance.uniform(0.4, 0.65), chance.random() < 0.7
    whole, bindings = (
        boards(easel, oblong(length, depth)),
        [chance.choice([cloth, cloth, wood])(chance) for _ in range(6)],
    )
    easel.fill(oblong(length - 0.13, depth - 0.13), usual(easel, wood).times(0.45))
    x = 0.08 - length / 2
    while x < length / 2 - 0.25:
        wide = chance.uniform(0.05, 0.1) if has_books else chance.uniform(0.16, 0.24)
        book = oblong(wide, (depth - 0.14) * chance.uniform(0.7, 1), x + wide / 2)
        item = book if has_books else lump(chance, (x + wide / 2, 0.05), wide / 2, chance.choice([4, 12]), 0)
        x += wide
        if chance.random() < 0.9:
            easel.dab(get_coordinates(item), chance.choice(bindings).times(chance.uniform(0.8, 1.3)), True)
    if chance.random() < 0.6:
        boards(easel, oblong(length, lid := depth * chance.uniform(0.25, 0.55), 0, (lid - depth) / 2))
    for x in np.linspace(0.04 - length / 2, length / 2 - 0.04, chance.randint(2, 4)):
        easel.fill(oblong(0.07, depth, x), usual(easel, wood), 0.2)
    return whole


@design("tall_furniture", 2, 1.8)
def wardrobe(easel: Easel) -> Shape:
    depth = easel.chance.uniform(0.5, 0.75)
    for x in (-0.08, 0.08):
        easel.fill(Dot(x, depth / 2 + 0.02).buffer(0.035), linen(easel.chance))
    return boards(easel, oblong(easel.chance.uniform(1, 1.7), depth), frame=0.08)


@design("furniture", 3, 0.6)
def bed(easel: Easel) -> Shape:
    chance, sheet, blanket = easel.chance, linen(easel.chance), cloth(easel.chance)
    width, length = chance.choice([0.8, 0.95, 1.4]), chance.uniform(1.45, 2)
    whole = boards(easel, oblong(width, length))
    easel.fill(oblong(width - 0.1, length - 0.18), sheet, bulge=0.3)
    for x in (-0.3, 0.3) if width > 1 else (0,):
        easel.fill(
            slab((x, 0.3 - length / 2), chance.uniform(-8, 8), 0.38, 0.14).buffer(0.06), sheet.times(1.1), 0.2, 0.3
        )
    folds = textures.streaks(chance, 9, 24, 0.1)
    easel.fill(
        oblong(width - 0.1, length - 0.72, 0, 0.23).buffer(0.04), blanket, 0.2, 0.3, folds, chance.uniform(0, 90)
    )
    easel.fill(oblong(width - 0.03, 0.16, 0, 0.6 - length / 2), chance.choice([sheet, blanket.times(1.2)]), 0.15)
    return whole


@design("furniture", 2, 0.9)
def crate(easel: Easel) -> Shape:
    size = easel.chance.uniform(0.55, 0.95)
    whole = boards(easel, oblong(size * easel.chance.choice([1, 1, 1.4]), size), frame=size / 8)
    for degrees in easel.chance.choice([[], [45], [45, 135]]):
        easel.fill(slab((0, 0), degrees, 2, size / 8) & whole.buffer(-size / 8), usual(easel, wood), 0.1)
    return whole


@design("furniture", 2, 0.9)
def barrel(easel: Easel) -> Shape:
    easel.fill(whole := Dot(0, 0).buffer(easel.chance.uniform(0.28, 0.45)), usual(easel, wood), bulge=0.5)
    easel.fill(whole.buffer(-0.035), IRON.times(easel.chance.uniform(1, 2)))
    boards(easel, whole.buffer(-0.065), frame=0.04)
    return whole


@design("furniture", 4, 0.7)
def pew(easel: Easel) -> Shape:
    whole = boards(easel, oblong(length := easel.chance.uniform(2, 3.2), 0.52))
    if easel.chance.random() < 0.4:
        easel.fill(whole.buffer(-0.07), cloth(easel.chance), bulge=0.3)
    boards(easel, whole - oblong(length - 0.16, 0.52, 0, 0.13))
    return whole


@design("furniture", 3, 0.9)
def altar(easel: Easel) -> Shape:
    """Without its cloth it is a sarcophagus."""
    chance, colour = easel.chance, usual(easel, stone)
    easel.fill(whole := oblong(chance.uniform(1.5, 2.3), chance.uniform(0.75, 1.1)), colour.times(0.85))
    easel.fill(whole.buffer(-0.09), colour.times(1.15), 0.3, 0.2, textures.mottle(chance))
    effigy = oblong(0.8, 0.1, 0.1).buffer(0.13) | Dot(-0.5, 0).buffer(0.12)
    easel.fill(*chance.choice([(effigy, colour.times(1.3)), (whole & oblong(0.6, 2), cloth(chance))]), 0.2, 0.3)
    return whole


@design("pillar", 2, 2.2)
def pillar(easel: Easel) -> Shape:
    chance, colour, radius = easel.chance, usual(easel, stone), easel.chance.uniform(0.3, 0.62)
    base = Dot(0, 0).buffer(radius, chance.choice([2, 8, 8]), cap_style=chance.choice(["round", "square"]))
    easel.fill(base, colour.times(0.85), texture=textures.mottle(chance))
    for share in (0.85, 0.65)[: chance.randint(1, 2)]:
        easel.fill(Dot(0, 0).buffer(radius * share), colour.times(chance.choice([0.4, 1.1, 1.2])), 0.4, 0.25)
    return base


@design("pillar", 2, 1.8)
def statue(easel: Easel) -> Shape:
    chance, colour = easel.chance, usual(easel, stone).times(1.25)
    easel.fill(base := Dot(0, 0).buffer(0.55, cap_style=chance.choice(["round", "square"])), colour.times(0.7))
    easel.fill(base.buffer(-0.07), colour.times(0.8))
    easel.fill(lump(chance, (0, -0.05), 0.34, 14, 0.3), colour, 0.5, 0.4, textures.streaks(chance, 50, 8, 0.15))
    arms = LineString([(chance.uniform(-0.4, 0), 0.35), (-0.28, 0), (0.28, 0), (chance.uniform(0, 0.4), 0.3)])
    for part in (arms.buffer(0.08), Dot(0, 0.03).buffer(0.13)):
        easel.fill(part, colour.times(1.1), 0.3, 0.4)
    return base


@design("clutter", 1, 0.4)
def chair(easel: Easel) -> Shape:
    chance, size = easel.chance, easel.chance.uniform(0.38, 0.55)
    if chance.random() < 0.25:
        return boards(easel, Dot(0, 0).buffer(size / 2.1))
    whole = boards(easel, oblong(size - 0.1, size - 0.1).buffer(0.05))
    if chance.random() < 0.4:
        easel.fill(whole.buffer(-0.05), usual(easel, cloth), bulge=0.4)
    return whole | boards(easel, oblong(size + 0.04, 0.1, 0, 0.03 - size / 2))


@design("clutter", 2, 0.4)
def bench(easel: Easel) -> Shape:
    return boards(easel, oblong(easel.chance.uniform(1.1, 1.8), easel.chance.uniform(0.25, 0.36)))


@design("clutter", 1, 0.4)
def chest(easel: Easel) -> Shape:
    whole = boards(easel, oblong(easel.chance.uniform(0.6, 0.85), 0.45), frame=0.04)
    for x in (-0.2, 0.2):
        easel.fill(oblong(0.06, 0.45, x), IRON.times(1.6))
    return whole


@design("clutter", 1, 0.4)
def sack(easel: Easel) -> Shape:
    colour, whole = linen(easel.chance).times(0.8), affinity.scale(lump(easel.chance, (0, 0), 0.27, 11, 0.15), 0.8, 1)
    easel.fill(whole, colour, bulge=0.5)
    easel.fill(lump(easel.chance, (0, -0.14), 0.1, 9, 0.5), colour, 0.2)
    return whole


@design("clutter", 1, 0.3)
def fire(easel: Easel) -> Shape:
    easel.fill(whole := Dot(0, 0).buffer(easel.chance.uniform(0.24, 0.4)), IRON.times(1.6))
    easel.fill(whole.buffer(-0.06), IRON.times(0.5))
    easel.fill(lump(easel.chance, (0, 0), 0.22, 16, 0.6), FLAME, bulge=0.5, inked=False)
    return whole


@design(None, 4, 0)
def rug(easel: Easel) -> Shape:
    chance, colours = easel.chance, [cloth(easel.chance).times(0.8), easel.chance.choice([cloth, linen])(easel.chance)]
    whole = chance.choice([oblong(chance.uniform(1.8, 3.6), chance.uniform(1.1, 2.4))] * 3 + [Dot(0, 0).buffer(1.1)])
    for band, inset in enumerate((0, 0.08, 0.2, 0.25)[: chance.randint(2, 4)]):
        weave = chance.choice([textures.mottle, textures.mottle, textures.chequers])(chance) ** 0.5
        easel.fill(
            whole.buffer(-inset),
            colours[band % 2],
            texture=weave,
            degrees=45,
            inked=not band or easel.style.medium == "lines",
        )
    for radius in (0.5, 0.35, 0.15):
        easel.fill(lump(chance, (0, 0), radius, 8, 0), colours[radius == 0.35], inked=False)
    return whole


@design(None, 4, 0)
def sigil(easel: Easel) -> Shape:
    colour, whole = cloth(easel.chance), Dot(0, 0).buffer(easel.chance.uniform(0.9, 1.8))
    star = LineString([beside((0, 0), 144 * it, whole.bounds[2] - 0.2, 0) for it in range(6)])
    easel.fill((whole.boundary | whole.buffer(-0.2).boundary | star).buffer(0.025), colour)
    return whole


@design(None, 3, 0.2)
def stairs(easel: Easel) -> Shape:
    colour, width = usual(easel, easel.chance.choice([wood, stone])), easel.chance.uniform(1, 1.8)
    for step in range(-3, 5):
        easel.fill(oblong(0.28, width, (step - 0.5) * 0.28), colour.times(0.9 + step / 10), 0.3, 0.2)
    return oblong(2.24, width)
