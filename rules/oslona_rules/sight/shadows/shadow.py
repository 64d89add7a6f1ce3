"""What a shadow is, and how an obstacle's heights become its lower and upper edge.

Let the panel stand `depth` ahead of the eye. By similar triangles, a point that lies `ahead` of the eye appears on the
panel with its offsets from the eye enlarged by

    scale = depth / ahead

So a point `aside` of the eye appears at `eye.aside + aside * scale`, and a point at height `z` appears at
`eye.height + (z - eye.height) * scale`. Along a straight wall the scale changes linearly across the panel (walls.py
derives that), so a level top or bottom casts a straight edge, and every shadow is a trapezoid with upright sides.
"""

from dataclasses import dataclass

from oslona_rules.degree import Degree
from oslona_rules.scene.scene import Obstacle
from oslona_rules.sight.heights import Heights
from oslona_rules.sight.panel import Panel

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
class Band:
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

    def part(self, start: float, stop: float) -> "Band":
        if start == 0 and stop == 1:
            return self
        (low_left, high_left), (low_right, high_right) = self.at(start), self.at(stop)
        return Band(low_left, low_right, high_left, high_right, self.crouching_only)

    def cuts_with(self, other: "Band") -> list[float]:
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
    band: Band | None
    """None if it hides the panel from head to foot."""
    highest_degree: Degree
    obstacle: Obstacle
    distance: float
    """How far ahead of the source its obstacle begins."""

    def between(self, aside: float, at_left: float, at_right: float) -> float:
        """Return the value, at this place, of something that changes evenly from the left side to the right."""
        return at_left + (at_right - at_left) * (aside - self.left) / (self.right - self.left)

    def band_between(self, left: float, right: float) -> Band | None:
        width = self.right - self.left
        return self.band and self.band.part((left - self.left) / width, (right - self.left) / width)


Scales = tuple[float, float]
"""The scale of one face of an obstacle, at the left and the right side of its shadow."""


def bands_of(heights: Heights, eye: float, panel: Panel, front: Scales, back: Scales) -> list[Band | None]:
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
    bands: list[Band | None] = []
    if high_left > panel.feet or high_right > panel.feet:
        bands.append(Band(low_left, low_right, high_left, high_right))
    if heights.shelter > panel.feet:
        bands.append(Band(low_left, low_right, heights.shelter, heights.shelter, crouching_only=True))
    return bands
