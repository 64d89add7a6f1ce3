"""The degrees of cover, and the shares of a body at which they begin."""

from enum import IntEnum


class Degree(IntEnum):
    NONE = 0
    HALF = 1
    THREE_QUARTERS = 2
    TOTAL = 3

    @property
    def bonus(self) -> int:
        """To AC and Dexterity saves. For total cover it is what applies when the roll goes ahead all the same."""
        return (0, 2, 5, 5)[self]


NONE, HALF, THREE_QUARTERS, TOTAL = Degree

LINES = (0.0, 0.5, 0.75, 0.98)
"""The share at which each degree begins."""
DOUBT = 0.03
"""A share this near to a line is a close call."""
