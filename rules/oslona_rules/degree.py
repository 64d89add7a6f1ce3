"""The degrees of cover, and the shares of a body at which they begin."""

from dataclasses import dataclass
from enum import IntEnum


class Degree(IntEnum):
    NONE = 0
    HALF = 1
    THREE_QUARTERS = 2
    TOTAL = 3

    @property
    def bonus(self) -> int:
        """The bonus to AC and Dexterity saves. Total cover has one for the rolls that go ahead all the same."""
        return (0, 2, 5, 5)[self]


NONE, HALF, THREE_QUARTERS, TOTAL = Degree


@dataclass(slots=True)
class Shares:
    """A share of the target's body, from 0 to 1, for each degree of cover.

    As a measurement, each is the share that is hidden by the obstacles that can give that degree or more.
    """

    half: float
    three_quarters: float
    total: float

    def towards(self, degree: Degree) -> float:
        return self.total if degree is TOTAL else self.three_quarters if degree is THREE_QUARTERS else self.half

    def degree(self, thresholds: "Shares") -> Degree:
        """Return the highest degree whose threshold its share reaches."""
        if self.total >= thresholds.total:
            return TOTAL
        if self.three_quarters >= thresholds.three_quarters:
            return THREE_QUARTERS
        return HALF if self.half >= thresholds.half else NONE


PLAIN = Shares(half=0.5, three_quarters=0.75, total=0.98)
"""The share at which each degree begins."""

# A share within three points of a threshold is a close call, unless the target is wholly hidden. These two readings
# differ for just those shares, which are rounded to six places.
GENEROUS = Shares(half=0.47, three_quarters=0.72, total=0.95)
STRICT = Shares(half=0.530001, three_quarters=0.780001, total=1.0)
