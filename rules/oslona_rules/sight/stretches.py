"""Walls as they lie in a shot's frame."""

from dataclasses import dataclass
from math import hypot

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Point, crossing, distance_to_segment
from oslona_rules.scene.walls import Wall


@dataclass(slots=True, eq=False)
class Segment:
    """A straight line in the shot's frame. Its near end is the one that lies less far ahead."""

    near_ahead: float
    near_aside: float
    far_ahead: float
    far_aside: float

    def at(self, along: float) -> Point:
        """Return the point that lies this share of the way from the near end to the far one."""
        return (
            self.near_ahead + (self.far_ahead - self.near_ahead) * along,
            self.near_aside + (self.far_aside - self.near_aside) * along,
        )

    def aside_at(self, ahead: float) -> float:
        """Return where its line lies at this distance ahead. It must not run straight across the shot."""
        run = self.far_ahead - self.near_ahead
        return self.near_aside + (self.far_aside - self.near_aside) * (ahead - self.near_ahead) / run

    def is_crossed_by(self, ahead0: float, aside0: float, ahead1: float, aside1: float) -> bool:
        ends = self.near_ahead, self.near_aside, self.far_ahead, self.far_aside
        return crossing(ahead0, aside0, ahead1, aside1, *ends) is not None

    def passes_through(self, ahead: float, aside: float) -> bool:
        ends = self.near_ahead, self.near_aside, self.far_ahead, self.far_aside
        return distance_to_segment(ahead, aside, *ends) < EPSILON


@dataclass(slots=True, eq=False)
class Stretch(Segment):
    """A wall, with the heights that it has for this shot."""

    wall: Wall
    bottom: float
    top: float

    def is_solid_at(self, height: float) -> bool:
        """Whether it parts a creature whose eye is at this height from whatever lies beyond."""
        return self.wall.highest_degree is TOTAL and self.bottom <= height <= self.top


def without_walls_through_centres(stretches: list[Stretch], length: float) -> list[Stretch]:
    """Drop each wall through the centre of either end, and the walls that carry its line on."""
    dropped = [
        it
        for it in stretches
        # Only a wall that meets the line between the centres, and reaches one of its ends, is worth measuring.
        if it.near_aside * it.far_aside < 1e-4 and (it.near_ahead < EPSILON or it.far_ahead > length - EPSILON)
        if it.passes_through(0, 0) or it.passes_through(length, 0)
    ]
    if not dropped:
        return stretches
    kept = [it for it in stretches if it not in dropped]
    while dropped:
        line = dropped.pop()
        joined = [it for it in kept if _carries_on(line, it)]
        dropped += joined
        kept = [it for it in kept if it not in joined]
    return kept


def _carries_on(line: Segment, other: Segment) -> bool:
    run_ahead, run_aside = line.far_ahead - line.near_ahead, line.far_aside - line.near_aside
    # The cross product of the line's run with the way to a point is that point's distance from it, times its length.
    tolerance = 1e-6 * hypot(run_ahead, run_aside)
    return all(
        abs((ahead - line.near_ahead) * run_aside - (aside - line.near_aside) * run_ahead) < tolerance
        for ahead, aside in (other.at(0), other.at(1))
    ) and other.is_crossed_by(*line.at(0), *line.at(1))
