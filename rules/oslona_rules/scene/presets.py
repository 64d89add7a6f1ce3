"""The obstacles that the rule names."""

from dataclasses import dataclass
from enum import Enum, auto

from oslona_rules.degree import HALF, THREE_QUARTERS, TOTAL, Degree


class Sharing(Enum):
    """Where a creature is, when its token lies on an obstacle's outline."""

    INSIDE = auto()
    """It is covered from every side, as in a bush."""
    BESIDE = auto()
    """Nobody stands in a trunk, so it is next to it."""
    ON_OR_BESIDE = auto()
    """It stands on the obstacle if that fills most of its space, and is next to it otherwise."""


@dataclass(frozen=True, slots=True)
class Preset:
    highest_degree: Degree
    height: float | None = None
    sharing: Sharing = Sharing.INSIDE


PRESETS = {
    "low_wall": Preset(HALF, 3.0, Sharing.ON_OR_BESIDE),
    "furniture": Preset(HALF, 3.0, Sharing.ON_OR_BESIDE),
    "narrow_trunk": Preset(HALF, sharing=Sharing.BESIDE),
    "bush": Preset(HALF, 4.0),
    "portcullis": Preset(THREE_QUARTERS),
    "arrow_slit": Preset(THREE_QUARTERS),
    "thick_trunk": Preset(THREE_QUARTERS, sharing=Sharing.BESIDE),
    "boulder": Preset(THREE_QUARTERS, 4.5, Sharing.ON_OR_BESIDE),
    "pillar": Preset(THREE_QUARTERS, sharing=Sharing.BESIDE),
    "glass": Preset(TOTAL),
}


def sharing_of(kind: str) -> Sharing:
    """An area that is tagged with a plain degree covers whoever is inside."""
    return PRESETS[kind].sharing if kind in PRESETS else Sharing.INSIDE
