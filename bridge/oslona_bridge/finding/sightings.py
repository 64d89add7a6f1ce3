"""What the model tells apart, and what it reports of each outline that it has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oslona_rules.geometry.shapes import Shape

KINDS = (
    *("floor", "clutter", "wall"),
    *("furniture", "tall_furniture", "low_wall", "palisade", "stone", "pillar", "bush", "tree", "tent", "building"),
)
"""Clutter is what stands about and is too small for cover, such as a chair. A wall is one of a room.

The rest are presets, but for a stone and a tree, whose presets depend on their size.
"""
COVER = KINDS[3:]
WALLS = ("wall", "low_wall", "palisade")

SMALLEST_CROWN = 1.5
"""Foliage that covers fewer squares is a bush."""
LARGE_AREA = 8
LEAST_FOR_LARGE = 0.15
"""To miss a thing of LARGE_AREA squares costs many shots, so it is asked about even at this confidence."""


def numbers_of(kinds: Sequence[str]) -> list[int]:
    return [KINDS.index(it) for it in kinds]


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    shape: Shape
    """A polygon in canvas pixels."""
    kinds: NDArray[np.float32]
    """The chance of each of KINDS."""
    confidence: float
    """The chance that it is one whole thing that gives cover."""
    look: NDArray[np.float32]
    """Like things have looks that point the same way."""
    is_stretch: bool = False
    """It is a stretch of some wall, which may go on in other sightings."""

    def chance_of(self, kinds: Sequence[str]) -> float:
        return float(self.kinds[numbers_of(kinds)].sum())

    def likeliest(self, kinds: Sequence[str] = COVER) -> str:
        return kinds[int(self.kinds[numbers_of(kinds)].argmax())]
