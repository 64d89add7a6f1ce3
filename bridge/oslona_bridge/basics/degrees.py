"""Degrees by the names that documents, messages and the log use."""

from oslona_bridge.basics.fields import DegreeName
from oslona_rules.degree import Degree

NAMES: tuple[DegreeName, ...] = ("none", "half", "three_quarters", "total")
"""Indexed by Degree."""
DEGREES: dict[DegreeName, Degree] = dict(zip(NAMES, Degree, strict=True))
