"""Designs of what people build out of doors."""

from itertools import pairwise
from math import cos, radians

import numpy as np
from shapely import LineString, Polygon, union_all
from shapely import Point as Dot

from oslona_bridge.finding.model.graph import Floats
from oslona_rules.geometry.shapes import Shape
from tools.training.painting import textures
from tools.training.painting.assets import design
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.furniture import IRON, boards
from tools.training.painting.materials import beside, cloth, linen, oblong, stone, usual, wood

Slope = tuple[Shape, float]
"""It is a face of a roof, and the angle of its eaves, which is 0 where it falls towards the bottom of the picture."""


def _ridged(length: float, width: float, hip: float) -> list[Slope]:
    x, y, ridge = length / 2, width / 2, length / 2 - hip
    sides: list[Slope] = [
        (Polygon([(-ridge, 0), (ridge, 0), (x, it * y), (-x, it * y)]), 90.0 - 90 * it) for it in (-1, 1)
    ]
    return sides + [(Polygon([(it * ridge, 0), (it * x, y), (it * x, -y)]), -90.0 * it) for it in (-1, 1) if hip]


def _wing(x: float, half: float, eaves: float, end: float) -> list[Slope]:
    corners = [[(x, eaves - half), (x + it * half, eaves), (x + it * half, end), (x, end)] for it in (-1, 1)]
    return [(Polygon(corners[0]), 90), (Polygon(corners[1]), -90)]


def _cone(radius: float, faces: int) -> list[Slope]:
    turns = pairwise(np.linspace(0, 360, faces + 1).tolist())
    return [(Polygon([(0, 0), *(beside((0, 0), it, 0, radius) for it in pair)]), sum(pair) / 2) for pair in turns]


def _pitched(easel: Easel, slopes: list[Slope], colour: Colour, texture: Floats, is_cloth: bool = False) -> Shape:
    """Cloth sags more than a roof does, and its pattern runs on over the ridge."""
    sag = 0 if len(slopes) > 12 else 0.25 if is_cloth else 0.15
    contrast, sun = easel.chance.uniform(0.12, 0.32), easel.chance.uniform(-50, 50)
    for face, degrees in slopes:
        shade = colour.times(1 + contrast * cos(radians(degrees - sun)))
        easel.fill(face, shade, 0, sag, texture, degrees % 180 if is_cloth else degrees, inked=len(slopes) < 12)
    whole = union_all([face.buffer(0.01, 1) for face, _ in slopes])
    easel.stroke([whole.boundary], colour.times(easel.style.ink_light))
    return whole


@design("building", 9, 2.6)
def roof(easel: Easel) -> Shape:
    chance = easel.chance
    length, width = chance.uniform(4.2, 8), chance.uniform(2.8, 4.2)
    match (easel.style.palette + chance.choice([0, 0, 0, 1, 2])) % 4:
        case 0:
            colour = Colour(chance.uniform(0, 0.06), chance.uniform(0.4, 0.7), chance.uniform(0.45, 0.7))
            texture = textures.courses(chance, chance.choice([12, 16]), chance.randint(14, 22), 0.5, 0.5, 0.4)
        case 1:
            colour = Colour(chance.uniform(0.5, 0.68), chance.uniform(0.05, 0.35), chance.uniform(0.3, 0.55))
            texture = textures.courses(chance, chance.randint(10, 18), chance.randint(10, 18), 0.5, 0.4)
        case 2:
            colour = Colour(chance.uniform(0.09, 0.13), chance.uniform(0.35, 0.65), chance.uniform(0.5, 0.75))
            texture = textures.thatch(chance)
        case _:
            colour, texture = usual(easel, wood), textures.planks(chance).T.copy()
    texture = texture * textures.streaks(chance, 8, 5, 0.07)
    if chance.random() < 0.09:
        return _pitched(easel, _cone(width * 0.65, chance.choice([8, 24])), colour, texture)
    slopes, half = (
        _ridged(length, width, hip := chance.choice([0, 0, width / 4, width / 2])),
        width * chance.uniform(0.35, 0.5),
    )
    whole, trim = _pitched(easel, slopes, colour, texture), chance.choice([colour, usual(easel, wood)])
    easel.fill(oblong(length - 2 * hip, 0.16), trim, 0.2, texture=texture, degrees=90)
    if chance.random() < 0.45:
        x, end = length / 2 - half, width / 2 + chance.uniform(1, 2.2)
        whole |= _pitched(easel, _wing(x, half, width / 2, end), colour, texture)
        easel.fill(LineString([(x, width / 2 - half), (x, end)]).buffer(0.07, cap_style="flat"), trim, 0.2)
    elif chance.random() < 0.5:
        for x in (-length / 5, length / 5):
            _pitched(easel, _wing(x, 0.42, width * 0.28, width * 0.44), colour, texture)
    if chance.random() < 0.7:
        chimney = oblong(0.55, chance.uniform(0.5, 0.8), chance.uniform(-0.35, 0.35) * length, -width / 5)
        easel.fill(chimney, stone(chance), 1.2, texture=textures.flagstones(chance))
        easel.fill(chimney.buffer(-0.13), IRON.times(0.3))
    return whole


@design("tent", 5, 1.5)
def tent(easel: Easel) -> Shape:
    chance, width = easel.chance, easel.chance.uniform(1.5, 2.6)
    ridged = _ridged(width * chance.uniform(1.1, 1.5), width, chance.choice([0, 0.3, width / 2]))
    slopes = ridged if chance.random() < 0.6 else _cone(width * 0.72, chance.choice([6, 8, 10]))
    for x, y in (it for face, _ in slopes for it in face.boundary.coords):
        easel.stroke([LineString([(x, y), (x * 1.22, y * 1.22)])], wood(chance))
    weave = textures.streaks(chance, 28, 4, 0.08) * (textures.stripes(chance) if chance.random() < 0.2 else 1)
    return _pitched(easel, slopes, usual(easel, chance.choice([linen, linen, cloth])).times(0.85), weave, is_cloth=True)


@design("tent", 4, 1.6)
def stall(easel: Easel) -> Shape:
    chance = easel.chance
    length, width = chance.uniform(1.8, 3.2), chance.uniform(1.3, 2)
    goods = boards(easel, oblong(length - 0.3, 0.7, 0, width / 2 + chance.uniform(-0.35, 0.1)), 14)
    slopes = chance.choice([[(oblong(length, width), 0.0)], _ridged(length, width, 0), _ridged(length, width, 0.6)])
    weave = textures.streaks(chance, 20, 5, 0.07) * (textures.stripes(chance) if chance.random() < 0.65 else 1)
    return goods | _pitched(easel, slopes, cloth(chance), weave, is_cloth=True)


@design("furniture", 6, 1)
def cart(easel: Easel) -> Shape:
    chance = easel.chance
    length, width, colour = chance.uniform(1.8, 3), chance.uniform(1.1, 1.5), usual(easel, wood)
    axles = (-length / 3.4, length / 3.4) if length > 2.2 else (0,)
    wheels = union_all([oblong(0.8, 0.13, x, side * (width / 2 + 0.06)) for x in axles for side in (-1, 1)])
    easel.fill(wheels, colour.times(0.6))
    for side in (-1, 1):
        easel.fill(oblong(1.1, 0.07, length / 2 + 0.35, side * 0.3), colour)
    body = boards(easel, oblong(length, width), chance.choice([0, 4]), frame=0.11)
    return body | wheels


@design("tent", 6, 1.6)
def wagon(easel: Easel) -> Shape:
    """It is a cart under a cloth, which sags between its hoops."""
    whole, colour = cart.paint(easel), usual(easel, linen)
    left, top, right, _ = whole.bounds
    for start, end in pairwise(np.linspace(left, right - 0.35, easel.chance.randint(4, 6)).tolist()):
        bay, folds = oblong(end - start, -2 * top - 0.2, (start + end) / 2), textures.streaks(easel.chance, 6, 40, 0.05)
        easel.fill(bay.buffer(-0.05).buffer(0.06), colour, 0, 0.3, folds)
    return whole


@design("furniture", 2, 0.9)
def well(easel: Easel) -> Shape:
    chance = easel.chance
    easel.fill(
        whole := Dot(0, 0).buffer(chance.uniform(0.55, 0.8)), usual(easel, stone), texture=textures.cobbles(chance)
    )
    easel.fill(whole.buffer(-0.22), Colour(0.55, 0.5, chance.uniform(0.1, 0.4)), bulge=0.6)
    boards(easel, oblong(whole.bounds[2] * 2, 0.12))
    return whole


@design("furniture", 2, 0.8)
def hay_bale(easel: Easel) -> Shape:
    whole, straw = oblong(0.9, 0.45).buffer(0.1), Colour(0.12, 0.6, easel.chance.uniform(0.6, 0.85))
    easel.fill(whole, straw, 0, 0.3, textures.streaks(easel.chance, 25, 150, 0.2))
    easel.stroke([LineString([(x, -0.32), (x, 0.32)]) for x in (-0.25, 0.25)], straw.times(0.4))
    return whole
