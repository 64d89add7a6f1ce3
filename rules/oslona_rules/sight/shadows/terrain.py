"""Terrain walls outline a thing, so they hide only what lies behind two of them."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from oslona_rules.degree import NONE
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.shadows.shadow import SLIVER, Band, Shadow

SAME_POINT = 0.01
"""Two walls that a sight line crosses this close together are one wall, drawn twice."""
SURELY_APART = 10 * SAME_POINT
"""A shortcut that measures the gap only roughly asks for this much."""
SAME_POINT_AS_PATCH = 1.0
"""A patch lies right beside the walls that it joins, and must not count as a second one."""


@dataclass(slots=True)
class TerrainShadow(Shadow):
    obstacle: Wall
    left_scale: float
    right_scale: float


def full_height_pairs(shadows: list[TerrainShadow], depth: float) -> list[Shadow]:
    """Return what lies behind two of these shadows, which all run from head to foot.

    From left to right, each needs pairing only with the earlier one that reaches farthest, since that pair hides all
    that any other would. It takes a further partner only to reach a higher degree.
    """
    found: list[Shadow] = []
    earlier: list[TerrainShadow] = []
    for shadow in sorted(shadows, key=lambda it: (it.left, it.distance, it.obstacle.id)):
        degree_reached = NONE
        for partner in reversed(earlier):
            if partner.right - shadow.left < SLIVER or degree_reached >= shadow.highest_degree:
                break
            if partner.highest_degree > degree_reached and (pair := list(behind_both(partner, shadow, depth))):
                found += pair
                degree_reached = partner.highest_degree
        insort(earlier, shadow, key=lambda it: (it.right, -it.distance))
    return found


def behind_both(first: TerrainShadow, second: TerrainShadow, depth: float) -> Iterator[Shadow]:
    """Yield what two shadows share, unless their walls are one. The wall that is crossed second gets the credit."""
    left, right = max(first.left, second.left), min(first.right, second.right)
    if right - left < SLIVER:
        return
    # A wall lies `depth / scale` ahead of the eye, which gives the gap between the two at each side.
    left_gap, right_gap = (
        depth / second.between(side, second.left_scale, second.right_scale)
        - depth / first.between(side, first.left_scale, first.right_scale)
        for side in (left, right)
    )
    same_point = SAME_POINT_AS_PATCH if first.obstacle.patch or second.obstacle.patch else SAME_POINT
    if abs(left_gap) <= same_point and abs(right_gap) <= same_point:
        return
    behind = second if left_gap + right_gap > 0 else first
    degree = min(first.highest_degree, second.highest_degree)
    for start, stop, band in _overlap(first, second, left, right):
        yield Shadow(start, stop, band, degree, behind.obstacle, behind.distance)


def _overlap(first: Shadow, second: Shadow, left: float, right: float) -> Iterator[tuple[float, float, Band | None]]:
    """Yield the sides and the band of each trapezoid that two shadows share, cut wherever two of their edges cross."""
    one, other = first.band_between(left, right), second.band_between(left, right)
    if one is None or other is None:
        yield left, right, one or other
        return
    crouching_only = one.crouching_only or other.crouching_only
    for start, stop in pairwise(one.cuts_with(other)):
        (one_low0, one_high0), (one_low1, one_high1) = one.at(start), one.at(stop)
        (low0, high0), (low1, high1) = other.at(start), other.at(stop)
        band = Band(
            max(low0, one_low0), max(low1, one_low1), min(high0, one_high0), min(high1, one_high1), crouching_only
        )
        if (stop - start) * (right - left) > SLIVER and band.mean_height > 0:
            yield left + (right - left) * start, left + (right - left) * stop, band
