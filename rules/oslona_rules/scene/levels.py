"""Storeys that keep their own walls."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Level:
    id: str
    bottom: float = -inf
    top: float = inf


class Span(NamedTuple):
    bottom: float
    top: float


def span(bottom: float, top: float, level: Level | None, shared: Level | None) -> Span | None:
    """Return the heights between which an obstacle on `level` stands, or None if it is not there at all.

    For two tokens on one level (`shared`) only that level's obstacles exist, and those with no heights have no ends.
    Between levels each obstacle fills its own storey, or a shot from a balcony would stop at the walls beneath it.
    """
    if level is None or shared is None:
        return span_between_levels(bottom, top, level)
    return Span(bottom, top) if level.id == shared.id else None


def span_between_levels(bottom: float, top: float, level: Level | None) -> Span:
    if level is None:
        return Span(bottom, top)
    return Span(level.bottom if bottom == -inf else bottom, level.top if top == inf else top)
