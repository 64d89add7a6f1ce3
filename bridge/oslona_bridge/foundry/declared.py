"""What a GM declared of an obstacle, with its preset worked out."""

from math import inf

from oslona_bridge.basics.fields import DEGREES
from oslona_bridge.foundry.flags import Declared
from oslona_rules.degree import Degree
from oslona_rules.scene.obstacles import PRESETS, Level


def declared_degree(flags: Declared) -> Degree | None:
    if flags.cover:
        return DEGREES[flags.cover]
    return PRESETS[flags.preset].highest_degree if flags.preset else None


def preset_height(flags: Declared) -> float | None:
    return PRESETS[flags.preset].height if flags.preset else None


def top_above_floor(height: float, bottom: float, level: Level | None) -> float:
    """Returns the top of a thing of this height. It stands on its own bottom, its level's floor or the ground."""
    floor = bottom if bottom > -inf or level is None else level.bottom
    return (floor if floor > -inf else 0.0) + height
