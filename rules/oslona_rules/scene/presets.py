"""The obstacles that the rule names."""

from dataclasses import dataclass

from oslona_rules.degree import HALF, THREE_QUARTERS, TOTAL, Degree


@dataclass(frozen=True, slots=True)
class Preset:
    highest_degree: Degree
    height: float | None = None


PRESETS = {
    "low_wall": Preset(HALF, 3.0),
    "furniture": Preset(HALF, 3.0),
    "narrow_trunk": Preset(HALF),
    "portcullis": Preset(THREE_QUARTERS),
    "arrow_slit": Preset(THREE_QUARTERS),
    "thick_trunk": Preset(THREE_QUARTERS),
    "glass": Preset(TOTAL),
}
