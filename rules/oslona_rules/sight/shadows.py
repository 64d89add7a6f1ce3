"""The shadows that obstacles cast on the panel from one vantage.

In perspective the reciprocal of a wall's distance is linear across the panel, so every shadow is a trapezoid.
`k` is that reciprocal: the panel's distance over the obstacle's, along one sight line.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import asin, atan2, hypot, inf, pi, sqrt, tan
from operator import itemgetter

from oslona_rules.degree import Degree
from oslona_rules.geometry.plane import EPSILON, inside
from oslona_rules.scene.scene import Obstacle
from oslona_rules.scene.walls import Wall
from oslona_rules.sight.panel import Cylinder, Heights, Panel, Piece

Band = tuple[float, float, float, float, bool] | None
"""The lower edge at the shadow's two sides, the upper edge likewise, and whether it hides only a crouching target.
None: from head to foot."""
Shadow = tuple[float, float, Degree, Band, float, Obstacle]
"""Its left and right side, its highest_degree, its band, how far its obstacle is from the source, and that obstacle."""
Limited = tuple[float, float, Band, float, float, float, Wall]
"""Sides, band, k at each side, distance and wall."""

AT_THE_EYE = 1e6
SLIVER = 1e-9
SAME_POINT = 0.01
SAME_POINT_AS_PATCH = 1.0
by_left = itemgetter(0)


def cast(panel: Panel, eye_d: float, eye_v: float, pieces: list[Piece], cylinders: list[Cylinder]) -> list[Shadow]:
    """In order of their left sides."""
    left, right = panel.left, panel.right
    depth = panel.shot.length - eye_d
    shadows: list[Shadow] = []
    limited: list[Limited] = []
    low_sides: list[Limited] = []
    eye_x, eye_y = panel.shot.to_map(eye_d, eye_v)
    for d1, v1, d2, v2, heights, wall in pieces:
        a1, a2, b1, b2 = d1 - eye_d, d2 - eye_d, v1 - eye_v, v2 - eye_v
        if a1 > EPSILON:
            u0 = eye_v + b1 * depth / a1
        elif a2 > EPSILON and abs(side := b1 * a2 - b2 * a1) > EPSILON * (a2 - a1):
            u0 = inf if side > 0 else -inf
        else:
            continue
        u1 = eye_v + b2 * depth / a2
        if u0 > u1:
            u0, u1 = u1, u0
        if u1 <= left or u0 >= right:
            continue
        if u0 < left:
            u0 = left
        if u1 > right:
            u1 = right
        if u1 - u0 < SLIVER:
            continue
        if wall.blocks_from:
            nx, ny, offset = wall.blocks_from[0]
            if nx * eye_x + ny * eye_y > offset or (wall.patch and not inside(eye_x, eye_y, wall.blocks_from)):
                continue
        if heights is None and not wall.limited:
            shadows.append((u0, u1, wall.highest_degree, None, d1, wall))
            continue
        cross = a1 * b2 - a2 * b1
        k0 = (depth * (b2 - b1) - (u0 - eye_v) * (a2 - a1)) / cross
        k1 = (depth * (b2 - b1) - (u1 - eye_v) * (a2 - a1)) / cross
        if heights is None:
            limited.append((u0, u1, None, k0, k1, d1, wall))
            continue
        for band in bands(panel.shot.eye, panel.shot.bottom, panel.shot.top, heights, k0, k1, k0, k1):
            if wall.limited:
                limited.append((u0, u1, band, k0, k1, d1, wall))
            else:
                shadows.append((u0, u1, wall.highest_degree, band, d1, wall))
        bottom, top, lift = heights
        if wall.limited and lift == -inf and panel.shot.feet < top < panel.shot.eye:
            for band in bands(panel.shot.eye, panel.shot.bottom, panel.shot.top, (bottom, top, top), k0, k1, k0, k1):
                if band and band[4]:
                    low_sides.append((u0, u1, band, k0, k1, d1, wall))
    # A target crouches behind a low outline as behind a low wall, even if sight lines clear the outline's far side.
    for low_side in low_sides:
        for other in limited:
            if other[2] and other[2][4]:
                shadows += _crossed_twice([low_side, other], depth)
    if len(limited) > 1:
        shadows += _crossed_twice(limited, depth)
    for cylinder in cylinders:
        d, v, radius, heights, token = cylinder
        a, b = d - eye_d, v - eye_v
        if heights is None and radius + EPSILON < a < depth - radius:
            # Wholly between, and tall enough: only its two tangents matter.
            spread, scale = radius * sqrt(a * a + b * b - radius * radius), depth / (a * a - radius * radius)
            u0, u1 = eye_v + (a * b - spread) * scale, eye_v + (a * b + spread) * scale
            if u0 < right - SLIVER and u1 > left + SLIVER:
                shadows.append(
                    (u0 if u0 > left else left, u1 if u1 < right else right, token.highest_degree, None, d, token)
                )
        else:
            shadows += _of_cylinder(panel, eye_d, eye_v, cylinder)
    if panel.prisms:
        shadows += _of_prisms(panel, eye_d, eye_v)
    shadows.sort(key=by_left)
    return shadows


def bands(
    eye: float, feet: float, head: float, heights: Heights, near0: float, near1: float, far0: float, far1: float
) -> list[Band]:
    """Of an obstacle whose near and far faces have these k at the shadow's two sides."""
    if heights is None:
        return [None]
    bottom, top, lift = heights
    k0, k1 = (near0, near1) if bottom < eye else (far0, far1)
    low0, low1 = eye + (bottom - eye) * k0, eye + (bottom - eye) * k1
    if low0 >= head and low1 >= head:
        return []
    k0, k1 = (near0, near1) if top > eye else (far0, far1)
    high0, high1 = eye + (top - eye) * k0, eye + (top - eye) * k1
    if low0 <= feet and low1 <= feet and high0 >= head and high1 >= head:
        return [None]
    found: list[Band] = [(low0, low1, high0, high1, False)] if high0 > feet or high1 > feet else []
    if lift > feet and top < eye:
        found.append((low0, low1, lift, lift, True))
    return found


def _crossed_twice(limited: list[Limited], depth: float) -> Iterator[Shadow]:
    """Limited walls hide only what lies behind two of them, crossed at different points."""
    limited.sort(key=by_left)
    for index, first in enumerate(limited, 1):
        start, end, _, k0, k1, _, wall = first
        slope = (k1 - k0) / (end - start)
        for second in limited[index:]:
            u0, other_end, _, other_k0, other_k1, _, other = second
            if u0 > end - SLIVER:
                break
            u1 = end if end < other_end else other_end
            same = (SAME_POINT_AS_PATCH if wall.patch or other.patch else SAME_POINT) / depth
            apart0 = 1 / other_k0 - 1 / (k0 + slope * (u0 - start))
            apart1 = 1 / _at(second, u1, other_k0, other_k1) - 1 / (k0 + slope * (u1 - start))
            if abs(apart0) > same or abs(apart1) > same:
                behind = second if apart0 + apart1 > 0 else first
                highest_degree = min(wall.highest_degree, other.highest_degree)
                if first[2] is None and second[2] is None:
                    yield u0, u1, highest_degree, None, behind[5], behind[6]
                else:
                    for left, right, band in _overlap(first, second, u0, u1):
                        yield left, right, highest_degree, band, behind[5], behind[6]


def _at(shadow: Limited, u: float, at_left: float, at_right: float) -> float:
    return at_left + (at_right - at_left) * (u - shadow[0]) / (shadow[1] - shadow[0])


def _overlap(first: Limited, second: Limited, u0: float, u1: float) -> Iterator[tuple[float, float, Band]]:
    """What two bands share between u0 and u1, cut where their edges cross."""
    both = [(shadow, band) for shadow in (first, second) if (band := shadow[2])]
    crouching = any(band[4] for _, band in both)
    cuts = {u0, u1}
    if len(both) == 2:
        for edge in (0, 2):
            gap0, gap1 = (
                _at(first, u, both[0][1][edge], both[0][1][edge + 1])
                - _at(second, u, both[1][1][edge], both[1][1][edge + 1])
                for u in (u0, u1)
            )
            if gap0 * gap1 < 0:
                cuts.add(u0 + (u1 - u0) * gap0 / (gap0 - gap1))
    for start, stop in pairwise(sorted(cuts)):
        low0, low1 = (max(_at(shadow, u, band[0], band[1]) for shadow, band in both) for u in (start, stop))
        high0, high1 = (min(_at(shadow, u, band[2], band[3]) for shadow, band in both) for u in (start, stop))
        if stop - start > SLIVER and (high0 > low0 or high1 > low1):
            yield start, stop, (low0, low1, high0, high1, crouching)


def _of_cylinder(panel: Panel, eye_d: float, eye_v: float, cylinder: Cylinder) -> list[Shadow]:
    d, v, radius, heights, token = cylinder
    shot = panel.shot
    depth, a, b = shot.length - eye_d, d - eye_d, v - eye_v
    u0, u1 = panel.left, panel.right
    if (away := hypot(a, b)) > radius:
        bearing, spread = atan2(b, a), asin(radius / away)
        if abs(bearing) - spread >= pi / 2:
            return []
        if bearing - spread > -pi / 2:
            u0 = max(u0, eye_v + depth * tan(bearing - spread))
        if bearing + spread < pi / 2:
            u1 = min(u1, eye_v + depth * tan(bearing + spread))
        if u1 - u0 < SLIVER:
            return []
    # Its depth is taken along the sight line through the middle of the shadow, less for a wide shadow's thin sides.
    across = (u0 + u1) / 2 - eye_v
    ray = hypot(depth, across)
    along, aside = (a * depth + b * across) / ray, (b * depth - a * across) / ray
    chord = sqrt(max(0.0, radius * radius - aside * aside))
    if along - chord >= ray or along + chord <= EPSILON:
        return []
    if heights is None:
        return [(u0, u1, token.highest_degree, None, d, token)]
    chord *= 1 - (1 - pi / 4) * min(1.0, (u1 - u0) * away / (2 * radius * ray)) ** 2
    near = max(1.0, ray / max(along - chord, ray / AT_THE_EYE))
    far = max(1.0, ray / max(along + chord, ray / AT_THE_EYE))
    found = bands(shot.eye, shot.bottom, shot.top, heights, near, near, far, far)
    return [(u0, u1, token.highest_degree, band, d, token) for band in found]


def _of_prisms(panel: Panel, eye_d: float, eye_v: float) -> Iterator[Shadow]:
    """Walking from the panel to the eye, a sight line enters and leaves a prism at alternate edges."""
    shot = panel.shot
    depth = shot.length - eye_d
    for sides, heights, source in panel.prisms:
        seen = []
        for d1, v1, d2, v2 in sides:
            a1, a2, b1, b2 = d1 - eye_d, d2 - eye_d, v1 - eye_v, v2 - eye_v
            cross = a1 * b2 - a2 * b1
            if a2 > EPSILON and abs(cross) > EPSILON * hypot(a2 - a1, b2 - b1):
                one = eye_v + b1 * depth / a1 if a1 > EPSILON else (inf if cross < 0 else -inf)
                other = eye_v + b2 * depth / a2
                u0, u1 = max(panel.left, min(one, other)), min(panel.right, max(one, other))
                if u0 < u1:
                    seen.append((u0, u1, (depth * (b2 - b1) + eye_v * (a2 - a1)) / cross, (a1 - a2) / cross))
        distance = min(side[0] for side in sides)
        for u0, u1 in pairwise(sorted({u for side in seen for u in side[:2]})):
            if u1 - u0 < SLIVER:
                continue
            faces = sorted(
                ((k + slope * u0, k + slope * u1) for start, end, k, slope in seen if start <= u0 and end >= u1),
                key=sum,
            )
            faces.append((AT_THE_EYE, AT_THE_EYE))
            for far, near in zip(faces[::2], faces[1::2], strict=False):
                for band in bands(shot.eye, shot.bottom, shot.top, heights, *near, *far):
                    yield u0, u1, source.highest_degree, band, distance, source
