"""Fences, palisades, hedges and stone walls, each made of pieces that are stamped along a path."""

from itertools import pairwise
from math import atan2, degrees
from typing import NamedTuple

import numpy as np
from shapely import Point as Dot
from shapely import get_parts, union_all

from oslona_rules.geometry.shapes import Shape, pieces_of
from tools.training.labelled_maps import Thing
from tools.training.painting import nature, textures
from tools.training.painting.assets import Copy, Design
from tools.training.painting.easel import Easel
from tools.training.painting.materials import beside, lump, oblong, slab, stone, usual, wood
from tools.training.painting.scene import Scene


class Barrier(NamedTuple):
    piece: Design
    step: float
    disorder: float
    """The pieces are turned by up to this many degrees."""


def _span(easel: Easel) -> Shape:
    chance, colour = easel.chance, usual(easel, wood)
    width, grain = chance.uniform(0.09, 0.17), textures.streaks(chance, 8, 120, 0.14)
    easel.fill(oblong(1.25, width), colour, 0, 0.25, grain)
    for x in np.arange(-0.45, 0.6, 0.2).tolist() if chance.random() < 0.3 else []:
        easel.fill(oblong(0.13, 0.08, x, width / 2), colour.times(chance.uniform(0.9, 1.3)))
    post = Dot(-0.6, 0).buffer(width / 2 + 0.05, cap_style=chance.choice(["round", "square"]))
    easel.fill(post, colour.times(1.1), 0.3, 0.3, grain)
    return oblong(1.25, width + 0.06) | post


def _stake(easel: Easel) -> Shape:
    """It is a log on end, which is sawn flat or cut to a point."""
    chance, colour = easel.chance, usual(easel, wood)
    easel.fill(whole := lump(chance, (0, 0), 0.25, 12, 0.12), colour.times(0.7), 0, 0.4, textures.mottle(chance))
    heart, is_pointed = colour._replace(saturation=colour.saturation * 0.75).times(1.35), chance.random() < 0.6
    easel.fill(whole.buffer(-0.06), heart, 0, 0.3, inked=not is_pointed)
    for turn in range(0, 360, 60) if is_pointed else []:
        facet = [(0, 0), beside((0, 0), turn, 0.19, 0), beside((0, 0), turn + 60, 0.19, 0)]
        easel.dab(facet, heart.times(0.65 + abs(turn - 180) / 400), easel.style.ink_pixels > 1)
    easel.stroke([whole.buffer(-0.15).boundary] * (not is_pointed), colour)
    return whole


def _leaning_stake(easel: Easel) -> Shape:
    colour, whole = usual(easel, wood), (oblong(0.3, 0.5, 0, 0.12) | Dot(0, -0.45).buffer(0.01)).convex_hull
    easel.fill(whole, colour.times(0.85), 0, 0.5, textures.streaks(easel.chance, 110, 10, 0.18))
    easel.fill(whole & oblong(1, 0.5, 0, -0.38), colour.times(1.4), 0, 0.3)
    easel.fill(oblong(0.33, 0.06, 0, 0.15), colour.times(0.6))
    return whole


def _spikes(easel: Easel) -> Shape:
    colour = usual(easel, wood)
    for part in (oblong(0.6, 0.2), slab((-0.1, 0), 80, 0.95, 0.11), slab((0.12, 0), 102, 0.95, 0.11)):
        easel.fill(part, colour, 0.3, 0.4)
    return oblong(0.6, 0.8)


def _dry_stones(easel: Easel) -> Shape:
    chance, colour = easel.chance, usual(easel, stone)
    for at in ((-0.12, -0.11), (0.13, 0.1), (-0.13, 0.12), (0.12, -0.12), (0, 0)):
        easel.fill(lump(chance, at, 0.18, 7, 0.3), colour.times(chance.uniform(0.8, 1.25)), 0.15, 0.35)
    return easel.silhouette()


def _block(easel: Easel) -> Shape:
    return nature.stone_mass(easel, oblong(0.5, easel.chance.uniform(0.3, 0.42)).buffer(0.05, 1), 3)


def _masonry(easel: Easel) -> Shape:
    whole, bricks = oblong(0.9, easel.chance.uniform(0.55, 0.8)), textures.courses(easel.chance, 16, 9, 0.5)
    easel.fill(whole, colour := usual(easel, stone).times(1.2), texture=bricks, inked=False)
    easel.stroke([whole.boundary & oblong(0.88, 1)], colour.times(0.2))
    return whole


FENCE = Barrier(Design("low_wall", 2, 0.7, _span), 1.2, 1.5)
BARRICADE = Barrier(Design("low_wall", 2, 0.6, _spikes), 0.55, 6)
DRY_WALL = Barrier(Design("low_wall", 1, 0.7, _dry_stones), 0.4, 180)
LOW_WALL = Barrier(Design("low_wall", 1, 0.6, _block), 0.58, 5)
HIGH_WALL = Barrier(Design("palisade", 2, 2.8, _masonry), 0.85, 1.5)
PALISADE = Barrier(Design("palisade", 1, 2.4, _stake), 0.42, 25)
STOCKADE = Barrier(Design("palisade", 1, 2.2, _leaning_stake), 0.29, 4)
HEDGE = Barrier(Design("bush", 2, 1, lambda easel: nature.crown(easel, 0.55)), 0.45, 180)


def build(scene: Scene, barrier: Barrier, paths: Shape) -> None:
    """Builds along the paths, but leaves gaps where the ground is taken, as by a road."""
    chance, copies, asset = scene.chance, [], scene.asset(barrier.piece, 1)
    scale, near = chance.uniform(0.85, 1.2), scene.whole.buffer(1)
    for path in (it for it in get_parts(paths & near) if it.length > 0.5):
        count = max(1, round(path.length / barrier.step / scale))
        for start, end in pairwise(path.interpolate(it / count, normalized=True) for it in range(count + 1)):
            turn = degrees(atan2(end.y - start.y, end.x - start.x)) + chance.uniform(-1, 1) * barrier.disorder
            size = path.length / count / barrier.step * (1 + chance.uniform(0, 0.15) * (barrier.disorder > 3))
            at = (start.x + end.x) / 2, (start.y + end.y) / 2
            if scene.is_free(Dot(at).buffer(asset.front + 0.05, 2)):
                copies.append(Copy(asset, at, turn, size))
    for copy in copies[:: 2 if barrier.step < 0.5 else 1]:
        copy.cast_shadow(scene.easel)
    for copy in copies:
        copy.stamp(scene.easel)
    runs = pieces_of(union_all([it.outline.buffer(0.12, 2) for it in copies]).buffer(-0.11, 2).simplify(0.02))
    scene.things += [Thing(str(barrier.piece.kind), it) for it in runs]
    scene.taken += runs
