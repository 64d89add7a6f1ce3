"""The shadows of solids, floors and long creatures.

Each side of a prism is seen as a wall is (see walls.py). Between two neighbouring corners every sight line crosses the
same sides. Walking from the panel to the eye, it enters the prism at the first of them, leaves at the second, and so
on. Most prisms stand on the ground in one piece, and have shorter ways to their shadows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, inf

from oslona_rules.geometry.plane import EPSILON, edges
from oslona_rules.sight.heights import Heights
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.prisms import Prism
from oslona_rules.sight.shadows.shadow import SCALE_AT_THE_EYE, SLIVER, Band, Eye, Scales, Shadow, bands_of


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
        band = Band(panel.feet, panel.feet, high, high, crouching_only=heights.shelter > -inf)
    return Shadow(left, right, band, prism.obstacle.highest_degree, prism.obstacle, prism.near_ahead)


def prism_shadows(panel: Panel, eye: Eye, prism: Prism) -> Iterator[Shadow]:
    faces = list(_faces(panel, eye, prism))
    heights, obstacle = prism.heights, prism.obstacle
    strips = _top_edge(faces, heights, eye) if prism.is_plain and heights else _strips(faces)
    for left, right, front, back in strips:
        for band in bands_of(heights, eye.height, panel, front, back) if heights else [None]:
            yield Shadow(left, right, band, obstacle.highest_degree, obstacle, prism.near_ahead)


def _top_edge(faces: list[_Face], heights: Heights, eye: Eye) -> Iterator[tuple[float, float, Scales, Scales]]:
    """A prism on the ground hides all below its top: the near rim if that is above the eye, else the far rim."""
    for face in faces:
        if face.faces_the_eye == (heights.top > eye.height):
            scales = face.scales(face.left, face.right)
            # Its bottom is taken to be right under the eye, which puts the lower edge below the panel.
            yield face.left, face.right, scales if face.faces_the_eye else (SCALE_AT_THE_EYE, SCALE_AT_THE_EYE), scales


def _strips(faces: list[_Face]) -> Iterator[tuple[float, float, Scales, Scales]]:
    """Yield the sides, front face and back face of each stretch of the prism that sight lines run through."""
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
