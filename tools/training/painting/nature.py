"""Designs of plants and stones."""

from math import radians, tau

import numpy as np
from shapely import LineString, MultiPoint, Polygon, affinity, get_coordinates, get_parts, voronoi_polygons

from oslona_rules.geometry.shapes import Shape
from tools.training.painting import textures, things
from tools.training.painting.assets import Design, design
from tools.training.painting.easel import Colour, Easel
from tools.training.painting.materials import beside, foliage, leaf, lump, oblong, point_in, stone, usual, wood


def crown(easel: Easel, radius: float) -> Shape:
    """Heaps clumps of leaves, which grow lighter towards the top. An artist draws all crowns in one manner."""
    chance, colour, manner = easel.chance, usual(easel, foliage), easel.style.palette % 4
    if manner == 0 and chance.random() < 0.5 and easel.style.medium != "lines":
        things.tree(easel, (0, 0), radius * 0.9, colour, chance.choice(["leaves", "puffs"]))
        return easel.silhouette()
    size, inked = chance.uniform(0.1, 0.2), easel.style.ink_pixels > 1 and chance.random() < 0.6
    easel.fill(lump(chance, (0, 0), radius * 0.62, 20, 0.3), colour.times(0.4))
    for reach, light, count in ((0.68, 0.72, 13), (0.42, 1, 7), (0.14, 1.22, 3)):
        for step in range(count):
            at = beside((0, 0), (step + chance.random()) * 360 / count, radius * reach * chance.uniform(0.65, 1.2), 0)
            own, wide = colour.times(light * chance.uniform(0.9, 1.15)), radius * chance.uniform(0.2, 0.36)
            clump = lump(chance, at, wide, 20, 0.35).buffer(wide / 12, 2)
            if manner == 1 or easel.style.medium in ("flat", "lines"):
                easel.fill(clump, own, 0.4, 0.3, inked=manner != 1 or easel.style.medium == "lines" or reach > 0.5)
                easel.dab(get_coordinates(lump(chance, point_in(chance, clump), wide / 3, 12, 0.6)), own.times(1.15))
                continue
            for _ in range(2 + round(6 * (wide / size) ** 2)):
                place = beside(at, chance.uniform(0, 360), (out := chance.random() ** 0.5) * wide, 0)
                shade = own.times(chance.uniform(1.05, 1.45) - 0.45 * out)
                easel.dab(leaf(place, chance.uniform(0, tau), size * 1.3, size * 0.8), shade, inked)
    return easel.silhouette()


broadleaf = Design("tree", 6, 2.4, lambda easel: crown(easel, easel.chance.uniform(1.4, 2.5)))
bush = Design("bush", 3, 0.8, lambda easel: crown(easel, easel.chance.uniform(0.45, 0.85)))
weed = Design("clutter", 1, 0.2, lambda easel: _whorls(easel, usual(easel, foliage).times(1.2), 0.27, 2, False))


@design("tree", 5, 2.4)
def spruce(easel: Easel) -> Shape:
    chance = easel.chance
    colour = Colour(0.22 + easel.style.palette % 23 / 100, chance.uniform(0.3, 0.6), chance.uniform(0.28, 0.45))
    return _whorls(easel, colour, chance.uniform(1.2, 2.1), chance.randint(4, 6), easel.style.palette % 3 > 0)


def _whorls(easel: Easel, colour: Colour, radius: float, tiers: int, has_needles: bool) -> Shape:
    chance = easel.chance
    for tier in range(tiers):
        reach, own, count = radius * (1 - tier / tiers), colour.times(0.7 + 0.8 * tier / tiers), 17 - 2 * tier
        boughs = [
            ((it + chance.uniform(0, 0.6)) * 360 / count, reach * chance.uniform(0.75, 1.05)) for it in range(count)
        ]
        spikes = [
            beside((0, 0), turn + 90 * it / count, long * (1 - it * 0.16), 0)
            for turn, long in boughs
            for it in (0, 1.6)
        ]
        star = Polygon(np.array(spikes) * (0.85 if has_needles else 1)).buffer(0)
        easel.fill(star, own.times(0.7 if has_needles else 1), 0.5, -0.2, inked=not has_needles)
        for turn, long in boughs:
            for share in np.arange(0.45, 0.97, 0.09 / reach).tolist() if has_needles else [0.65]:
                for side in (-1, 1):
                    at, angle = (
                        beside((0, 0), turn, long * share, side * 0.2 * (1.05 - share)),
                        radians(turn + side * 35),
                    )
                    shade = own.times(chance.uniform(0.5, 0.9) + share / 2)
                    easel.dab(leaf(at, angle, min(radius / 2, 0.55 - 0.33 * share), 0.06), shade)
    return easel.silhouette()


def stone_mass(easel: Easel, whole: Shape, faces: int) -> Shape:
    """Breaks a stone into faces, each lit by where it lies. Some artists leave their stones smooth."""
    chance, colour, middle = easel.chance, usual(easel, stone), whole.centroid
    texture, relief = textures.mottle(chance, 0.07), 0.1 if easel.style.palette % 5 < 2 else 0.3
    top, reach = affinity.scale(whole, 0.62, 0.62, origin=point_in(chance, whole)), whole.area**0.5
    for face in get_parts(
        voronoi_polygons(MultiPoint([point_in(chance, whole) for _ in range(faces)]), extend_to=whole)
    ):
        if face := face & whole:
            light = 1 + relief * (2 * (middle.y - face.centroid.y) / reach + chance.uniform(-0.5, 0.5))
            easel.fill(face, colour.times(light), 0, relief, texture, inked=False)
            easel.fill(face & top, colour.times(0.6 + 0.55 * light), 0.2, 0, texture, inked=False)
            easel.stroke([face.boundary - top] * (chance.random() < 2 * relief), colour.times(0.5))
    easel.stroke([whole.boundary], colour.times(easel.style.ink_light))
    return whole


def _rock(easel: Easel, radius: float) -> Shape:
    chance = easel.chance
    whole = lump(chance, (0, 0), radius, chance.randint(7, 10) + round(5 * radius), 0.32)
    whole = whole.buffer(-radius / 4).buffer(radius / 4, 3) if easel.style.palette % 2 else whole
    return stone_mass(easel, affinity.scale(whole, 1, chance.uniform(0.6, 1)), 4 + round(6 * radius))


pebble = Design("boulder", 1, 0.3, lambda easel: _rock(easel, easel.chance.uniform(0.1, 0.26)))
boulder = Design("boulder", 2, 1, lambda easel: _rock(easel, easel.chance.uniform(0.4, 0.85)))
crag = Design("boulder", 7, 2, lambda easel: _rock(easel, easel.chance.uniform(1.2, 3.2)))


@design("low_wall", 5, 0.7)
def fallen_log(easel: Easel) -> Shape:
    chance, half = easel.chance, easel.chance.uniform(1, 2.1)
    trunk: Shape = LineString([(-half, 0), (0, chance.uniform(-0.2, 0.2)), (half, 0)]).buffer(0.26, cap_style="flat")
    trunk |= affinity.rotate(oblong(0.6, 0.13, 0.4, 0.3), 50)
    easel.fill(trunk, usual(easel, wood).times(0.75), 0, 0.6, textures.streaks(chance, 10, 110, 0.22))
    return trunk
