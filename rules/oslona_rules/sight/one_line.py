"""What an obstacle on one line to the target can give for its height."""

from math import inf

from oslona_rules.degree import HALF, NONE, PLAIN, THREE_QUARTERS, Degree
from oslona_rules.geometry.plane import Part
from oslona_rules.sight.heights import Heights, shelter_of
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.shadows.shadow import SCALE_AT_THE_EYE, bands_of
from oslona_rules.sight.shot import Shot

ROUNDING = 1e-6


def degree_by_height(shot: Shot, panel: Panel, bottom: float, top: float, part: Part, *, shelters: bool) -> Degree:
    """Return the most that an obstacle can give for its height, up to three-quarters, so that a kerb is not a wall.

    It fills `part` of the line. With `shelters`, it is near enough to the target to crouch behind.
    """
    if bottom <= shot.lowest and top >= shot.highest:
        return THREE_QUARTERS
    heights = (shelter_of(shot, bottom, top) if shelters else None) or Heights(bottom, top)
    # A point that lies a share `along` the line has a scale of 1 / along.
    front, back = (1 / max(along, 1 / SCALE_AT_THE_EYE) for along in part)
    share = 0.0
    for band in bands_of(heights, shot.eye, panel, (front, front), (back, back)):
        low, high = (band.low_left, band.high_left) if band else (-inf, inf)
        share = max(share, (min(panel.crouch, high) - max(panel.feet, low)) / (panel.crouch - panel.feet))
    return (
        THREE_QUARTERS if share >= PLAIN.three_quarters - ROUNDING else HALF if share >= PLAIN.half - ROUNDING else NONE
    )
