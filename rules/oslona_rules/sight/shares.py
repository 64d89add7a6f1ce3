"""How much of the panel shadows hide together."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from oslona_rules.degree import GENEROUS, HALF, THREE_QUARTERS, TOTAL, Degree, Shares
from oslona_rules.sight.openings import Openings
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.prisms import Prism
from oslona_rules.sight.shadows.prisms import prism_shadows
from oslona_rules.sight.shadows.shadow import SLIVER, Eye, Shadow
from oslona_rules.sight.shadows.terrain import TerrainShadow, behind_both
from oslona_rules.sight.shot import CROUCH

LEAST_CROUCHING_FOR_TOTAL = 1 - (1 - GENEROUS.total) / CROUCH - 1e-5
"""With less of the crouching target hidden, too much of the whole body shows for total cover."""


@dataclass(slots=True)
class Partial:
    """The shadows that hide only some of the panel's height, or need a partner."""

    banded: list[Shadow]
    envelopes: list[tuple[Shadow, Prism]]
    """Low prisms, whose many small shadows are cast only if their envelope meets something that is still in sight."""
    terrain: list[TerrainShadow]
    low_terrain: list[TerrainShadow]


@dataclass(slots=True)
class Laid:
    """What comes of laying all the shadows on the panel."""

    hidden: Shares
    counted: list[Shadow]
    """Those of the partial shadows that hid something."""
    past_low_things: bool
    """Some of the target is seen over or under an obstacle."""


def full_height_shares(panel: Panel, shadows: list[Shadow]) -> Shares:
    """Return the shares that shadows from head to foot hide. They must be in order of their left sides.

    Each share is the length of a union of intervals. One pass finds it for all three degrees, by keeping how far to the
    right each union has come.
    """
    half = three_quarters = total = 0.0
    half_until = three_quarters_until = total_until = panel.left
    for shadow in shadows:
        left, right, degree = shadow.left, shadow.right, shadow.highest_degree
        if right > half_until:
            half += right - (left if left > half_until else half_until)
            half_until = right
        if degree is not HALF and right > three_quarters_until:
            three_quarters += right - (left if left > three_quarters_until else three_quarters_until)
            three_quarters_until = right
        if degree is TOTAL and right > total_until:
            total += right - (left if left > total_until else total_until)
            total_until = right
    width = panel.right - panel.left
    # Most shadows come from one kind of obstacle, so the shares are often equal or nothing, and need no more rounding.
    half_share = _rounded(half / width)
    three_quarters_share = three_quarters and (
        half_share if three_quarters == half else _rounded(three_quarters / width)
    )
    total_share = total and (three_quarters_share if total == three_quarters else _rounded(total / width))
    return Shares(half_share, three_quarters_share, total_share)


def shares_with(partial: Partial, panel: Panel, eye: Eye, full_height: list[Shadow]) -> Laid:
    """Return the shares that all the shadows hide.

    A degree is measured only if some partial shadow could add to it. Where total cover is out of reach, its share is
    that of the full-height shadows alone.
    """
    hidden = full_height_shares(panel, full_height)
    best = max(it.highest_degree for it in (*partial.banded, *partial.terrain, *(it for it, _ in partial.envelopes)))
    counted: list[Shadow] = []
    left_open: list[Openings] = []

    def share(degree: Degree) -> float:
        top = panel.head if degree is TOTAL else panel.crouch
        openings = Openings(_gaps(panel, counting_towards(degree, full_height)), panel.feet, top)
        counted.extend(_lay(partial, degree, openings, panel, eye))
        left_open.append(openings)
        return _rounded(1 - openings.area / (top - panel.feet) / panel.width)

    if best >= THREE_QUARTERS and hidden.three_quarters < 1:
        hidden.three_quarters = share(THREE_QUARTERS)
    if best is TOTAL and hidden.total < 1 and hidden.three_quarters >= LEAST_CROUCHING_FOR_TOTAL:
        hidden.total = share(TOTAL)
    if hidden.three_quarters == 1 or not _any_gives_only_half(partial, full_height):
        hidden.half = hidden.three_quarters
    elif hidden.half < 1:
        hidden.half = share(HALF)
    counted_once = list({id(shadow): shadow for shadow in counted}.values())
    return Laid(hidden, counted_once, past_low_things=any(it.any_is_cut_short for it in left_open))


def counting_towards(degree: Degree, shadows: list[Shadow]) -> list[Shadow]:
    return [shadow for shadow in shadows if _counts(shadow, degree)]


def _counts(shadow: Shadow, degree: Degree) -> bool:
    return shadow.highest_degree >= degree and not (degree is TOTAL and shadow.band and shadow.band.crouching_only)


def _any_gives_only_half(partial: Partial, full_height: list[Shadow]) -> bool:
    shadows = (
        *full_height,
        *partial.banded,
        *partial.terrain,
        *partial.low_terrain,
        *(it for it, _ in partial.envelopes),
    )
    return any(shadow.highest_degree is HALF for shadow in shadows)


def _gaps(panel: Panel, shadows: list[Shadow]) -> list[tuple[float, float]]:
    """Return the left and right side of each strip that these shadows, in order of their left sides, leave open."""
    gaps, until = [], panel.left
    for shadow in shadows:
        if shadow.left > until + SLIVER:
            gaps.append((until, shadow.left))
        until = max(until, shadow.right)
    return [*gaps, (until, panel.right)] if panel.right > until + SLIVER else gaps


def _lay(partial: Partial, degree: Degree, openings: Openings, panel: Panel, eye: Eye) -> Iterator[Shadow]:
    """Lay the shadows that count towards a degree, the highest first, and yield each that hides something."""
    waiting: list[tuple[Shadow, Prism | None]] = [(it, None) for it in (*partial.banded, *partial.terrain)]
    waiting = [(shadow, prism) for shadow, prism in (*waiting, *partial.envelopes) if _counts(shadow, degree)]
    waiting.sort(key=lambda entry: _highest_first(entry[0]))
    unpaired: list[TerrainShadow] = []
    for shadow, prism in waiting:
        if not openings:
            return
        if prism:
            if openings.meets(shadow):
                yield from filter(openings.hide, prism_shadows(panel, eye, prism))
        elif not isinstance(shadow, TerrainShadow):
            if openings.hide(shadow):
                yield shadow
        elif openings.meets(shadow):
            # A terrain shadow that meets no opening is dropped for good, since no pair of it could meet one either.
            far_sides = partial.low_terrain if shadow.band and shadow.band.crouching_only else []
            for partner in (*unpaired, *far_sides):
                if (shadow.band or partner.band) and partner.highest_degree >= degree:
                    hiding = [it for it in behind_both(partner, shadow, eye.depth) if openings.hide(it)]
                    yield from hiding
                    if hiding and not openings.meets(shadow):
                        break
            else:
                unpaired.append(shadow)


def _highest_first(shadow: Shadow) -> tuple[float, float, float, str]:
    high = max(shadow.band.high_left, shadow.band.high_right) if shadow.band else inf
    return -high, shadow.left, shadow.distance, shadow.obstacle.id


def _rounded(value: float) -> float:
    """Round to six places, in a quarter of the time that round(value, 6) takes."""
    return round(value * 1e6) / 1e6
