"""Terrain walls outline a thing, so they hide only what lies behind two of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from oslona_rules.scene.walls import Wall
from oslona_rules.sight.shadows.shadow import SLIVER, Band, Shadow

SAME_POINT = 0.01
"""Two walls that a sight line crosses this close together are one wall, drawn twice."""
SAME_POINT_AS_PATCH = 1.0
"""A patch lies right beside the walls that it joins, and must not count as a second one."""


@dataclass(slots=True)
class TerrainShadow(Shadow):
    obstacle: Wall
    left_scale: float
    right_scale: float


def paired(shadows: list[TerrainShadow], low_terrain: list[TerrainShadow], depth: float) -> list[Shadow]:
    """Return the shadows of what lies behind two terrain walls.

    A target crouches behind a low outline as it does behind a low wall, even where sight lines clear the side of the
    outline that faces the attacker. So the outline's shelter pairs with `low_terrain` too.
    """
    found: list[Shadow] = []
    for low_side in low_terrain:
        for shadow in shadows:
            if shadow.band and shadow.band.crouching_only:
                found += _pairs([low_side, shadow], depth)
    return found + _pairs(shadows, depth)


def _pairs(shadows: list[TerrainShadow], depth: float) -> list[Shadow]:
    shadows = sorted(shadows, key=attrgetter("left"))
    found = []
    for index, first in enumerate(shadows, 1):
        slope = (first.right_scale - first.left_scale) / (first.right - first.left)
        for second in shadows[index:]:
            left = second.left
            if left > first.right - SLIVER:
                break
            right = first.right if first.right < second.right else second.right
            # A wall lies `depth / scale` ahead of the eye. These are the gaps between the two, as shares of the depth.
            second_scale = second.between(right, second.left_scale, second.right_scale)
            left_gap = 1 / second.left_scale - 1 / (first.left_scale + slope * (left - first.left))
            right_gap = 1 / second_scale - 1 / (first.left_scale + slope * (right - first.left))
            same = (SAME_POINT_AS_PATCH if first.obstacle.patch or second.obstacle.patch else SAME_POINT) / depth
            if abs(left_gap) > same or abs(right_gap) > same:
                behind = second if left_gap + right_gap > 0 else first
                if first.band is None and second.band is None:
                    degree = min(first.highest_degree, second.highest_degree)
                    found.append(Shadow(left, right, None, degree, behind.obstacle, behind.distance))
                else:
                    found += _overlap(first, second, left, right, behind)
    return found


def _overlap(first: Shadow, second: Shadow, left: float, right: float, behind: Shadow) -> Iterator[Shadow]:
    """Yield what two shadows share between two sides, cut where their edges cross."""
    banded = [(shadow, band) for shadow in (first, second) if (band := shadow.band)]

    def lows(aside: float) -> list[float]:
        return [shadow.between(aside, band.low_left, band.low_right) for shadow, band in banded]

    def highs(aside: float) -> list[float]:
        return [shadow.between(aside, band.high_left, band.high_right) for shadow, band in banded]

    cuts = {left, right}
    for edges in (lows, highs) if len(banded) == 2 else ():
        left_gap, right_gap = (one - other for one, other in (edges(left), edges(right)))
        if left_gap * right_gap < 0:
            cuts.add(left + (right - left) * left_gap / (left_gap - right_gap))
    degree = min(first.highest_degree, second.highest_degree)
    crouching_only = any(band.crouching_only for _, band in banded)
    for start, stop in pairwise(sorted(cuts)):
        band = Band(max(lows(start)), max(lows(stop)), min(highs(start)), min(highs(stop)), crouching_only)
        if stop - start > SLIVER and (band.high_left > band.low_left or band.high_right > band.low_right):
            yield Shadow(start, stop, band, degree, behind.obstacle, behind.distance)
