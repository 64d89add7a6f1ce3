"""Casts the shadows of screens on the panel, with a lamp at the attacker's eye.

Let the panel stand `depth` ahead of the eye. By similar triangles, a point that lies `ahead` of the eye appears on the
panel with its offsets from the eye enlarged by

    scale = depth / ahead

So a point `aside` of the eye appears at `eye.aside + aside * scale`, and a point at height `z` appears at
`eye.height + (z - eye.height) * scale`. Along a straight wall the scale changes linearly across the panel (that is
derived below), so a level top or bottom casts a straight edge, and every shadow is a trapezoid with upright sides.
"""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import asin, atan2, hypot, inf, pi, sqrt, tan

from oslona_rules.degree import NONE, TOTAL, Degree
from oslona_rules.geometry.plane import EPSILON, edges, inside
from oslona_rules.scene.obstacles import Wall
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.corridor import Panel
from oslona_rules.sight.screens import Cylinder, Prism, WallScreen
from oslona_rules.sight.shot import ScreenHeights, Shot

SCALE_AT_THE_EYE = 1e6
"""The scale has no limit as an obstacle nears the eye, and this stands in for it."""
SLIVER = 1e-9
"""A shadow narrower than this is only rounding."""


@dataclass(slots=True)
class Eye:
    """The attacker's eye at one vantage."""

    ahead: float
    aside: float
    height: float
    depth: float
    """How far ahead of the eye the panel stands."""


@dataclass(slots=True)
class ShadowBand:
    """The heights of a shadow's lower and upper edge, at its left and right side."""

    low_left: float
    low_right: float
    high_left: float
    high_right: float
    crouching_only: bool = False
    """It hides a target that crouches behind the obstacle, and so never counts towards total cover."""

    @property
    def mean_height(self) -> float:
        return (self.high_left + self.high_right - self.low_left - self.low_right) / 2

    def at(self, along: float) -> tuple[float, float]:
        """Return the heights of the lower and the upper edge, this share of the way from the left side to the right."""
        return (
            self.low_left + (self.low_right - self.low_left) * along,
            self.high_left + (self.high_right - self.high_left) * along,
        )

    def part(self, start: float, stop: float) -> "ShadowBand":
        if start == 0 and stop == 1:
            return self
        (low_left, high_left), (low_right, high_right) = self.at(start), self.at(stop)
        return ShadowBand(low_left, low_right, high_left, high_right, self.crouching_only)

    def cuts_with(self, other: "ShadowBand") -> list[float]:
        """Return 0, then each share of the way at which an edge crosses one of a band with the same sides, then 1."""
        cuts = [0.0, 1.0]
        for left_gap, right_gap in (
            (self.low_left - other.low_left, self.low_right - other.low_right),
            (self.low_left - other.high_left, self.low_right - other.high_right),
            (self.high_left - other.low_left, self.high_right - other.low_right),
            (self.high_left - other.high_left, self.high_right - other.high_right),
        ):
            if left_gap * right_gap < 0:
                cuts.append(left_gap / (left_gap - right_gap))
        cuts.sort()
        return cuts


@dataclass(slots=True)
class Shadow:
    left: float
    right: float
    band: ShadowBand | None
    """None if it hides the panel from head to foot."""
    highest_degree: Degree
    obstacle: Obstacle
    distance: float
    """How far ahead of the source its obstacle begins."""

    @property
    def is_of_a_shelter(self) -> bool:
        return self.band is not None and self.band.crouching_only

    def counts_towards(self, degree: Degree) -> bool:
        return self.highest_degree >= degree and not (degree is TOTAL and self.is_of_a_shelter)

    def hides(self, aside: float, height: float) -> bool:
        """Whether it hides a point of the panel that lies between its two sides."""
        low, high = self.band.at((aside - self.left) / (self.right - self.left)) if self.band else (-inf, inf)
        return low <= height <= high

    def between(self, aside: float, at_left: float, at_right: float) -> float:
        """Return the value, at this place, of something that changes evenly from the left side to the right."""
        return at_left + (at_right - at_left) * (aside - self.left) / (self.right - self.left)

    def band_between(self, left: float, right: float) -> ShadowBand | None:
        width = self.right - self.left
        return self.band and self.band.part((left - self.left) / width, (right - self.left) / width)


Scales = tuple[float, float]
"""The scale of one face of an obstacle, at the left and the right side of its shadow."""


def bands_of(heights: ScreenHeights, eye: float, panel: Panel, front: Scales, back: Scales) -> list[ShadowBand | None]:
    """Return the bands that an obstacle hides, given its face towards the eye and its face towards the panel.

    A wall's two faces are one. The list is empty if the shadow misses the panel, and is [None] if it hides the panel
    from head to foot.
    """
    # An edge of the obstacle appears farther from the eye's height the larger its scale. So the front face bounds the
    # shadow where the edge is on the far side of the eye's height, and the back face does where it is not.
    left, right = front if heights.bottom < eye else back
    low_left, low_right = eye + (heights.bottom - eye) * left, eye + (heights.bottom - eye) * right
    if low_left >= panel.head and low_right >= panel.head:
        return []
    left, right = front if heights.top > eye else back
    high_left, high_right = eye + (heights.top - eye) * left, eye + (heights.top - eye) * right
    if low_left <= panel.feet and low_right <= panel.feet and high_left >= panel.head and high_right >= panel.head:
        return [None]
    bands: list[ShadowBand | None] = []
    if high_left > panel.feet or high_right > panel.feet:
        bands.append(ShadowBand(low_left, low_right, high_left, high_right))
    if heights.shelter > panel.feet:
        bands.append(ShadowBand(low_left, low_right, heights.shelter, heights.shelter, crouching_only=True))
    return bands


# Terrain walls outline a thing, so they hide only what lies behind two of them.

SAME_POINT = 0.01
"""Two walls that a sight line crosses this close together are one wall, drawn twice."""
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
    for shadow in sorted(shadows, key=lambda it: (it.left, it.distance, it.obstacle.id, it.right)):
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


def _overlap(
    first: Shadow, second: Shadow, left: float, right: float
) -> Iterator[tuple[float, float, ShadowBand | None]]:
    """Yield the sides and the band of each trapezoid that two shadows share, cut wherever two of their edges cross."""
    one, other = first.band_between(left, right), second.band_between(left, right)
    if one is None or other is None:
        yield left, right, one or other
        return
    crouching_only = one.crouching_only or other.crouching_only
    for start, stop in pairwise(one.cuts_with(other)):
        a, b = one.part(start, stop), other.part(start, stop)
        lows = max(a.low_left, b.low_left), max(a.low_right, b.low_right)
        band = ShadowBand(*lows, min(a.high_left, b.high_left), min(a.high_right, b.high_right), crouching_only)
        if (stop - start) * (right - left) > SLIVER and band.mean_height > 0:
            yield left + (right - left) * start, left + (right - left) * stop, band


# The shadows of walls.
#
# Measured from the eye, let a wall run from (a1, b1) to (a2, b2), where `a` is ahead and `b` is aside. The sight line
# to the point `u` aside of the eye on the panel is made of the points (depth, u) / scale. Such a point lies on the
# wall's line when its cross product with the wall's run equals that of the wall's own end:
#
#     (depth * (b2 - b1) - u * (a2 - a1)) / scale = a1 * b2 - a2 * b1
#
# Solved for the scale, that is linear in `u`. The right-hand side is called `cross` below. Its sign says which way the
# wall passes the eye, and it is zero for a wall that is seen edge on.


def wall_shadows(
    shot: Shot, panel: Panel, eye: Eye, screens: list[WallScreen]
) -> tuple[list[Shadow], list[TerrainShadow]]:
    """Return the shadows of plain walls, and those of terrain walls, which hide nothing until they are paired."""
    eye_ahead, eye_aside, depth = eye.ahead, eye.aside, eye.depth
    eye_x, eye_y = shot.to_map(eye_ahead, eye_aside)
    plain: list[Shadow] = []
    terrain: list[TerrainShadow] = []
    for screen in screens:
        a1, b1 = screen.near_ahead - eye_ahead, screen.near_aside - eye_aside
        a2, b2 = screen.far_ahead - eye_ahead, screen.far_aside - eye_aside
        cross = a1 * b2 - a2 * b1
        if a1 > EPSILON:
            # The whole wall is ahead of the eye.
            left = eye_aside + b1 * depth / a1
        elif a2 > EPSILON and abs(cross) > EPSILON * (a2 - a1):
            # The wall begins behind the eye, so its shadow has no end on the side where it passes.
            left = inf if cross < 0 else -inf
        else:
            # The wall is wholly behind the eye, or runs through it.
            continue
        right = eye_aside + b2 * depth / a2
        if left > right:
            left, right = right, left
        if left < panel.left:
            left = panel.left
        if right > panel.right:
            right = panel.right
        wall = screen.wall
        if right - left < SLIVER or (wall.blocks_from and not inside(eye_x, eye_y, wall.blocks_from)):
            continue
        scales = (
            (depth * (b2 - b1) - (left - eye_aside) * (a2 - a1)) / cross,
            (depth * (b2 - b1) - (right - eye_aside) * (a2 - a1)) / cross,
        )
        for band in bands_of(screen.heights, eye.height, panel, scales, scales) if screen.heights else (None,):
            if wall.limited:
                terrain.append(TerrainShadow(left, right, band, wall.highest_degree, wall, screen.near_ahead, *scales))
            else:
                plain.append(Shadow(left, right, band, wall.highest_degree, wall, screen.near_ahead))
    return plain, terrain


# The shadows of round creatures, which are upright cylinders.


def cylinder_shadows(panel: Panel, eye: Eye, cylinder: Cylinder) -> list[Shadow]:
    ahead, aside, radius = cylinder.ahead - eye.ahead, cylinder.aside - eye.aside, cylinder.radius
    if ahead <= -radius:
        return []
    left, right = panel.left, panel.right
    if (away := hypot(ahead, aside)) > radius:
        # The tangents leave the eye at asin(radius / away) to either side of the bearing of the centre.
        bearing, spread = atan2(aside, ahead), asin(radius / away)
        if abs(bearing) - spread >= pi / 2:
            return []
        if bearing - spread > -pi / 2:
            left = max(left, eye.aside + eye.depth * tan(bearing - spread))
        if bearing + spread < pi / 2:
            right = min(right, eye.aside + eye.depth * tan(bearing + spread))
        if right - left < SLIVER:
            return []

    # The top of a cylinder casts a curve. A level edge stands in for it, taken from the sight line through the middle
    # of the shadow. That line passes the centre at `miss`, so by Pythagoras it runs inside for `half_chord` each way.
    middle = (left + right) / 2 - eye.aside
    line_length = hypot(eye.depth, middle)
    to_centre = (ahead * eye.depth + aside * middle) / line_length
    miss = (aside * eye.depth - ahead * middle) / line_length
    half_chord = sqrt(max(0.0, radius * radius - miss * miss))
    if to_centre - half_chord >= line_length or to_centre + half_chord <= EPSILON:
        return []
    token = cylinder.token
    if cylinder.heights is None:
        return [Shadow(left, right, None, token.highest_degree, token, cylinder.ahead)]
    # A circle's mean chord is pi / 4 of its longest. The more of the circle's width shows, the more of that applies.
    width_showing = min(1.0, (right - left) * away / (2 * radius * line_length))
    half_chord *= 1 - (1 - pi / 4) * width_showing**2
    front = max(1.0, line_length / max(to_centre - half_chord, line_length / SCALE_AT_THE_EYE))
    back = max(1.0, line_length / max(to_centre + half_chord, line_length / SCALE_AT_THE_EYE))
    bands = bands_of(cylinder.heights, eye.height, panel, (front, front), (back, back))
    return [Shadow(left, right, band, token.highest_degree, token, cylinder.ahead) for band in bands]


# The shadows of solids, floors and long creatures.
#
# Each side of a prism is seen as a wall is. Between two neighbouring corners every sight line crosses the
# same sides. Walking from the panel to the eye, it enters the prism at the first of them, leaves at the second, and so
# on. Most prisms stand on the ground in one piece, and have shorter ways to their shadows.


@dataclass(slots=True)
class _Face:
    """A side as it appears on the panel. Its scale at a place `aside` is `scale_at_middle + slope * aside`."""

    left: float
    right: float
    scale_at_middle: float
    slope: float
    faces_the_eye: bool

    def scales(self, left: float, right: float) -> Scales:
        return self.scale_at_middle + self.slope * left, self.scale_at_middle + self.slope * right


def envelope(panel: Panel, eye: Eye, prism: Prism) -> Shadow | None:
    """Return a rectangle that holds a plain prism's whole shadow, or None if the shadow misses the panel.

    It is the shadow itself if it runs from head to foot or is a shelter's. Otherwise it tells cheaply whether the true
    shadow could hide anything new.
    """
    eye_ahead, eye_aside = eye.ahead, eye.aside
    slopes = [(aside - eye_aside) / (ahead - eye_ahead) for ring in prism.rings for ahead, aside in ring]
    left, right = (
        max(panel.left, eye_aside + min(slopes) * eye.depth),
        min(panel.right, eye_aside + max(slopes) * eye.depth),
    )
    if right - left < SLIVER:
        return None
    band = None
    if heights := prism.heights:
        scale = eye.depth / ((prism.near_ahead if heights.top > eye.height else prism.far_ahead) - eye_ahead)
        high = max(heights.shelter, eye.height + (heights.top - eye.height) * scale)
        if high <= panel.feet:
            return None
        band = ShadowBand(panel.feet, panel.feet, high, high, crouching_only=heights.shelter > -inf)
    return Shadow(left, right, band, prism.obstacle.highest_degree, prism.obstacle, prism.near_ahead)


def prism_shadows(panel: Panel, eye: Eye, prism: Prism) -> Iterator[Shadow]:
    faces = list(_faces(panel, eye, prism))
    heights, obstacle = prism.heights, prism.obstacle
    strips = _top_edge(faces, heights, eye) if prism.is_plain and heights else _strips(faces)
    for left, right, front, back in strips:
        for band in bands_of(heights, eye.height, panel, front, back) if heights else [None]:
            yield Shadow(left, right, band, obstacle.highest_degree, obstacle, prism.near_ahead)


def _top_edge(faces: list[_Face], heights: ScreenHeights, eye: Eye) -> Iterator[tuple[float, float, Scales, Scales]]:
    """A prism on the ground hides all below its top: the near rim if that is above the eye, else the far rim."""
    for face in faces:
        if face.faces_the_eye == (heights.top > eye.height):
            scales = face.scales(face.left, face.right)
            # Its bottom is taken to be right under the eye, which puts the lower edge below the panel.
            yield face.left, face.right, scales if face.faces_the_eye else (SCALE_AT_THE_EYE, SCALE_AT_THE_EYE), scales


def _strips(faces: list[_Face]) -> Iterator[tuple[float, float, Scales, Scales]]:
    """Yield the sides, front face and back face of each part of the prism that sight lines run through."""
    waiting = sorted(faces, key=lambda face: -face.left)
    crossed: list[_Face] = []
    for left, right in pairwise(sorted({aside for face in faces for aside in (face.left, face.right)})):
        while waiting and waiting[-1].left <= left:
            crossed.append(waiting.pop())
        crossed = [face for face in crossed if face.right >= right]
        if right - left >= SLIVER:
            scales = sorted((face.scales(left, right) for face in crossed), key=sum)
            # A sight line that enters and never leaves is still inside when it comes to the eye.
            scales.append((SCALE_AT_THE_EYE, SCALE_AT_THE_EYE))
            for back, front in zip(scales[::2], scales[1::2], strict=False):
                if sum(front) - sum(back) > SLIVER:
                    yield left, right, front, back


def _faces(panel: Panel, eye: Eye, prism: Prism) -> Iterator[_Face]:
    """Leave out the sides that are behind the eye, are seen edge on, or appear beside the panel."""
    eye_aside, depth = eye.aside, eye.depth
    for ring in prism.rings:
        for (a1, b1), (a2, b2) in edges([(ahead - eye.ahead, aside - eye_aside) for ahead, aside in ring]):
            cross = a1 * b2 - a2 * b1
            if (a1 <= EPSILON and a2 <= EPSILON) or abs(cross) <= EPSILON * hypot(a2 - a1, b2 - b1):
                continue
            # With a positive `cross` the side runs to the right. An end behind the eye appears endlessly far off.
            start = eye_aside + b1 * depth / a1 if a1 > EPSILON else (-inf if cross > 0 else inf)
            end = eye_aside + b2 * depth / a2 if a2 > EPSILON else (inf if cross > 0 else -inf)
            left, right = (start, end) if cross > 0 else (end, start)
            left, right = max(left, panel.left), min(right, panel.right)
            if left < right:
                yield _Face(
                    left, right, (depth * (b2 - b1) + eye_aside * (a2 - a1)) / cross, (a1 - a2) / cross, cross < 0
                )
