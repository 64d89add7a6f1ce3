"""Storeys that keep their own walls."""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True, slots=True)
class Level:
    id: str
    bottom: float = -inf
    top: float = inf


def span(bottom: float, top: float, level: Level, shared: Level | None) -> tuple[float, float] | None:
    """Between which heights an obstacle on `level` stands, or None if it is not there at all.

    For two tokens on one level (`shared`) only that level's obstacles exist, and those with no heights have no ends.
    Between levels each obstacle fills its own storey, or a shot from a balcony would stop at the walls beneath it.
    """
    if shared is not None:
        return (bottom, top) if level.id == shared.id else None
    return (level.bottom if bottom == -inf else bottom), (level.top if top == inf else top)
