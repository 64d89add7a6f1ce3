"""Degrees by the names that documents, messages and the log use."""

from typing import Literal, get_args

from oslona_rules.degree import Degree

DegreeName = Literal["none", "half", "three_quarters", "total"]

NAMES: tuple[DegreeName, ...] = get_args(DegreeName)
"""The name of each degree, indexed by the degree."""
DEGREES: dict[DegreeName, Degree] = dict(zip(NAMES, Degree, strict=True))
