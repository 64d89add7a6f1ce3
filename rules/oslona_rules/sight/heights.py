"""What an obstacle's heights mean for one shot."""

from dataclasses import dataclass
from math import inf

from oslona_rules.sight.shot import Shot


@dataclass(slots=True)
class Heights:
    """The heights of a screen that some sight lines pass over or under. One that meets them all has None instead."""

    bottom: float
    top: float
    shelter: float = -inf
    """A target that crouches behind the screen is hidden up to this height, whatever the sight lines do."""


@dataclass(slots=True)
class Sheaf:
    """The heights that sight lines can have over some part of the corridor, from any vantage."""

    lowest: float
    highest: float

    def misses(self, bottom: float, top: float) -> bool:
        return top <= self.lowest or bottom >= self.highest

    def heights(self, bottom: float, top: float) -> Heights | None:
        """Return an obstacle's heights, or None if it meets every sight line."""
        if bottom <= self.lowest and top >= self.highest:
            return None
        # Endless heights are cut to just outside the sight lines, so that they can be calculated with.
        return Heights(max(bottom, self.lowest - 1), min(top, self.highest + 1))


def sheaf_between(shot: Shot, near_ahead: float, far_ahead: float) -> Sheaf:
    """Return the sheaf between two distances ahead.

    A sight line that has come a share of its way has made the same share of its rise or fall. That share is least for
    the near place seen from the foremost vantage, and greatest for the far place seen from the hindmost one.
    """
    reach, length, eye = shot.lean_reach, shot.length, shot.eye
    least = (near_ahead - reach) / (length - reach) if reach < near_ahead < length else 0.0
    most = (far_ahead + reach) / (length + reach) if far_ahead < length else 1.0
    to_feet, to_head = shot.target_feet - eye, shot.target_head - eye
    return Sheaf(eye + to_feet * (most if to_feet < 0 else least), eye + to_head * (most if to_head > 0 else least))


def level_with(shot: Shot, height: float) -> tuple[float, float]:
    """Return the least and the greatest distance ahead at which a sight line is at this height.

    The height must be between the shot's lowest and its highest. The line to a point at height z comes to it at
    (height - eye) / (z - eye) of its way, which is least for the end of the body farthest from the eye's height.
    """
    rise, reach, length = height - shot.eye, shot.lean_reach, shot.length
    if rise == 0:
        return -reach, length
    farthest, nearest = (shot.target_head, shot.target_feet) if rise > 0 else (shot.target_feet, shot.target_head)
    least = rise / (farthest - shot.eye)
    most = rise / (nearest - shot.eye) if shot.is_parted_by(height) else 1.0
    return least * (length + reach) - reach, min(length, most * (length - reach) + reach)


def shelter_of(shot: Shot, bottom: float, top: float) -> Heights | None:
    """Return the heights of an obstacle near the target as a shelter, or None if crouching behind it adds nothing.

    It adds nothing against an attacker who stands as high as its top. Nor does it where the top is above the eye, since
    sight lines alone then hide the target that far up.
    """
    if max(shot.source_feet, shot.target_feet) < top < shot.eye:
        return Heights(max(bottom, shot.lowest - 1), top, shelter=top)
    return None
