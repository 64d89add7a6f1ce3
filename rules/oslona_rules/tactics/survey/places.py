"""The places that a survey asks about, and the bounds that it finds for them."""

from dataclasses import dataclass

import numpy as np

from oslona_rules.degree import NONE, TOTAL
from oslona_rules.tactics.survey.horizon import Bools, Floats, Ints


@dataclass(frozen=True, slots=True)
class Places:
    """Where the body's centre is put, and how each place lies from the attacker's centre."""

    x: Floats
    y: Floats
    dx: Floats
    dy: Floats
    length: Floats

    def __len__(self) -> int:
        return len(self.x)

    def only(self, chosen: Bools | Ints) -> "Places":
        return Places(self.x[chosen], self.y[chosen], self.dx[chosen], self.dy[chosen], self.length[chosen])


@dataclass(slots=True)
class DegreeBounds:
    """For each place, the lowest and the highest degree that it may have, in any reading of a close call."""

    at_least: Ints
    at_most: Ints

    @staticmethod
    def unknown(count: int) -> "DegreeBounds":
        return DegreeBounds(np.full(count, int(NONE)), np.full(count, int(TOTAL)))

    def forget(self, chosen: Bools) -> None:
        self.at_least[chosen], self.at_most[chosen] = NONE, TOTAL
