"""The colours, outlines and patterns that painted things are made of."""

import random
from collections.abc import Callable
from math import cos, radians, sin, tau

import numpy as np
from shapely import LineString, Polygon, affinity, box, get_parts

from oslona_bridge.finding.model.graph import Floats
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape
from tools.training.painting.easel import Colour, Easel


def wood(chance: random.Random) -> Colour:
    return Colour(chance.uniform(0.04, 0.11), chance.uniform(0.3, 0.75), chance.uniform(0.28, 0.8))


def stone(chance: random.Random) -> Colour:
    return Colour(chance.choice([0.07, 0.1, 0.13, 0.6]), chance.uniform(0, 0.3), chance.uniform(0.3, 0.78))


def foliage(chance: random.Random) -> Colour:
    """One plant in eight has the colours of autumn."""
    hue = chance.uniform(0.16, 0.42) if chance.random() > 1 / 8 else chance.uniform(0, 0.15)
    return Colour(hue, chance.uniform(0.35, 0.8), chance.uniform(0.28, 0.6))


def dye(chance: random.Random) -> Colour:
    return Colour(chance.random(), chance.uniform(0.1, 0.75), chance.uniform(0.35, 0.85))


def cloth(chance: random.Random) -> Colour:
    hue = chance.choice([0, 0, 0.03, 0.1, 0.27, 0.45, 0.58, 0.62, 0.78, 0.95]) + chance.uniform(-0.02, 0.02)
    return Colour(hue, chance.uniform(0.25, 0.65), chance.uniform(0.35, 0.62))


def linen(chance: random.Random) -> Colour:
    return Colour(chance.uniform(0.08, 0.14), chance.uniform(0.05, 0.35), chance.uniform(0.6, 0.9))


def usual(easel: Easel, material: Callable[[random.Random], Colour]) -> Colour:
    """Mostly returns a shade of the one colour that this material has all over the map."""
    shared = random.Random(f"{easel.style.palette} {material.__name__}")
    hue, saturation, value = material(shared if easel.chance.random() < 0.7 else easel.chance)
    return Colour(hue, saturation * 0.88, 0.12 + 0.8 * value).times(easel.chance.uniform(0.85, 1.15))


def oblong(length: float, width: float, x: float = 0, y: float = 0) -> Shape:
    return box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)


def slab(at: Point, degrees: float, length: float, width: float) -> Shape:
    return affinity.translate(affinity.rotate(oblong(length, width), degrees), *at)


def beside(at: Point, degrees: float, along: float, across: float) -> Point:
    x, y = cos(radians(degrees)), sin(radians(degrees))
    return at[0] + along * x - across * y, at[1] + along * y + across * x


def lump(chance: random.Random, at: Point, radius: float, corners: int, roughness: float) -> Shape:
    """Returns a ring whose corners lie inside the radius by up to the share `roughness`."""
    turn = chance.uniform(0, tau)
    spokes = [(turn + tau * it / corners, radius * (1 - roughness * chance.random())) for it in range(corners)]
    return Polygon([(at[0] + reach * cos(angle), at[1] + reach * sin(angle)) for angle, reach in spokes])


def leaf(at: Point, angle: float, length: float, width: float) -> Floats:
    along, across = np.array([cos(angle), sin(angle)]) * length, np.array([-sin(angle), cos(angle)]) * width
    outline = np.array([(-0.5, 0), (-0.25, 0.45), (0.15, 0.45), (0.5, 0), (0.15, -0.45), (-0.25, -0.45)])
    return np.asarray(at + outline @ np.stack([along, across]), np.float32)


def point_in(chance: random.Random, shape: Shape) -> Point:
    """Returns a point between the middle of a shape and its rim."""
    rim, middle = shape.boundary.interpolate(chance.random(), normalized=True), shape.centroid
    share = chance.random() ** 0.5
    return middle.x + share * (rim.x - middle.x), middle.y + share * (rim.y - middle.y)


def hatch(easel: Easel, shape: Shape, colour: Colour, gap: float, degrees: float) -> None:
    """Draws parallel lines across a shape, as between planks or steps."""
    middle, reach = shape.centroid, shape.envelope.length / 3
    for offset in np.arange(-reach, reach, gap):
        level = LineString([(middle.x - reach, middle.y + offset), (middle.x + reach, middle.y + offset)])
        easel.stroke(get_parts(affinity.rotate(level, degrees, middle).intersection(shape)), colour)
