"""The shadows of solids, floors and long creatures.

Each side of a prism is seen as a wall is (see walls.py). Between two neighbouring corners every sight line crosses the
same sides. Walking from the panel to the eye, it enters the prism at the first of them, leaves at the second, and so
on.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import hypot, inf

from oslona_rules.geometry.plane import EPSILON
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens import Prism
from oslona_rules.sight.shadows.shadow import SCALE_AT_THE_EYE, SLIVER, Eye, Shadow, bands_of
from oslona_rules.sight.stretches import Segment


@dataclass(slots=True)
class _Face:
    """A side as it appears on the panel. Its scale at a place `aside` is `scale_at_middle + slope * aside`."""

    left: float
    right: float
    scale_at_middle: float
    slope: float


def prism_shadows(panel: Panel, eye: Eye, prism: Prism) -> Iterator[Shadow]:
    faces = [face for side in prism.sides if (face := _face(panel, eye, side))]
    obstacle, distance = prism.obstacle, min(side.near_ahead for side in prism.sides)
    for left, right in pairwise(sorted({aside for face in faces for aside in (face.left, face.right)})):
        if right - left < SLIVER:
            continue
        crossed = [
            (face.scale_at_middle + face.slope * left, face.scale_at_middle + face.slope * right)
            for face in faces
            if face.left <= left and face.right >= right
        ]
        crossed.sort(key=sum)
        # A sight line that enters and never leaves is still inside when it comes to the eye.
        crossed.append((SCALE_AT_THE_EYE, SCALE_AT_THE_EYE))
        for back, front in zip(crossed[::2], crossed[1::2], strict=False):
            for band in bands_of(prism.heights, eye.height, panel, front, back) if prism.heights else [None]:
                yield Shadow(left, right, band, obstacle.highest_degree, obstacle, distance)


def _face(panel: Panel, eye: Eye, side: Segment) -> _Face | None:
    """Return None for a side that is behind the eye, is seen edge on, or appears beside the panel."""
    a1, b1 = side.near_ahead - eye.ahead, side.near_aside - eye.aside
    a2, b2 = side.far_ahead - eye.ahead, side.far_aside - eye.aside
    cross = a1 * b2 - a2 * b1
    if a2 <= EPSILON or abs(cross) <= EPSILON * hypot(a2 - a1, b2 - b1):
        return None
    near_end = eye.aside + b1 * eye.depth / a1 if a1 > EPSILON else (inf if cross < 0 else -inf)
    far_end = eye.aside + b2 * eye.depth / a2
    left, right = max(panel.left, min(near_end, far_end)), min(panel.right, max(near_end, far_end))
    if left >= right:
        return None
    return _Face(left, right, (eye.depth * (b2 - b1) + eye.aside * (a2 - a1)) / cross, (a1 - a2) / cross)
