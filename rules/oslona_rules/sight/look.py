"""The part of the panel that is still in sight, as shadows are laid on it one after another.

It is kept as trapezoids with upright sides, like the shadows themselves, so its area is exact. With the largest shadows
laid first, most later ones fall on what is hidden already, and cost no more than a look at the few openings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from operator import attrgetter

from oslona_rules.degree import GENEROUS, HALF, THREE_QUARTERS, TOTAL, Degree, Shares
from oslona_rules.geometry.plane import Point
from oslona_rules.sight.corridor import Panel
from oslona_rules.sight.screens import Prism, Screens
from oslona_rules.sight.shadows import (
    SLIVER,
    Eye,
    Shadow,
    ShadowBand,
    TerrainShadow,
    behind_both,
    cylinder_shadows,
    envelope,
    full_height_pairs,
    prism_shadows,
    wall_shadows,
)
from oslona_rules.sight.shot import CROUCH, Shot


@dataclass(slots=True)
class _Window:
    left: float
    right: float
    band: ShadowBand

    def part(self, left: float, right: float) -> "_Window":
        width = self.right - self.left
        return _Window(left, right, self.band.part((left - self.left) / width, (right - self.left) / width))


class StillInSight:
    def __init__(self, gaps: list[tuple[float, float]], feet: float, top: float) -> None:
        """At first it is open from the feet to the top in each gap, which is given by its left and right side."""
        self._openings = [_Window(left, right, ShadowBand(feet, feet, top, top)) for left, right in gaps]
        self._height = top - feet

    def __bool__(self) -> bool:
        return bool(self._openings)

    @property
    def area(self) -> float:
        return sum((it.right - it.left) * it.band.mean_height for it in self._openings)

    @property
    def any_is_cut_short(self) -> bool:
        """Whether the target is anywhere seen over or under something, rather than from head to foot."""
        return any(it.band.mean_height < self._height - SLIVER for it in self._openings)

    def meets(self, shadow: Shadow) -> bool:
        """Whether the shadow would hide anything that is still in sight."""
        left, right = shadow.left + SLIVER, shadow.right - SLIVER
        return any(it.left < right and it.right > left and _meets(it, shadow) for it in self._openings)

    def hide(self, shadow: Shadow) -> bool:
        """Take the shadow away, and return whether it hid anything that was still in sight."""
        left, right = shadow.left + SLIVER, shadow.right - SLIVER
        remaining: list[_Window] = []
        hid = False
        for opening in self._openings:
            if opening.left < right and opening.right > left and _meets(opening, shadow):
                remaining += _without(opening, shadow)
                hid = True
            else:
                remaining.append(opening)
        self._openings = remaining
        return hid


def _meets(opening: _Window, shadow: Shadow) -> bool:
    """Edges are straight, so a shadow that is under an opening at both ends of their overlap misses it.

    The same holds for one that is over it.
    """
    dark, light = shadow.band, opening.band
    if dark is None:
        return True
    under = over = True
    for side in max(opening.left, shadow.left), min(opening.right, shadow.right):
        dark_low, dark_high = dark.at((side - shadow.left) / (shadow.right - shadow.left))
        light_low, light_high = light.at((side - opening.left) / (opening.right - opening.left))
        under = under and dark_high <= light_low + SLIVER
        over = over and dark_low >= light_high - SLIVER
    return not (under or over)


def _without(opening: _Window, shadow: Shadow) -> Iterator[_Window]:
    """Yield what is left of the opening: to either side of the shadow, under it and over it."""
    left, right = max(opening.left, shadow.left), min(opening.right, shadow.right)
    if left - opening.left > SLIVER:
        yield opening.part(opening.left, left)
    if opening.right - right > SLIVER:
        yield opening.part(right, opening.right)
    dark = shadow.band_between(left, right)
    if dark is None:
        return
    light, width = opening.part(left, right).band, right - left
    # Between two cuts no edges cross, so whichever edge is the lower at one end is the lower all along.
    for start, stop in pairwise(light.cuts_with(dark)):
        if (stop - start) * width > SLIVER:
            lit, shaded = light.part(start, stop), dark.part(start, stop)
            under = ShadowBand(
                lit.low_left, lit.low_right, min(lit.high_left, shaded.low_left), min(lit.high_right, shaded.low_right)
            )
            over = ShadowBand(
                max(lit.low_left, shaded.high_left),
                max(lit.low_right, shaded.high_right),
                lit.high_left,
                lit.high_right,
            )
            for band in under, over:
                if band.mean_height > SLIVER:
                    yield _Window(left + width * start, left + width * stop, band)


# How much of the panel shadows hide together.

LEAST_CROUCHING_FOR_TOTAL = 1 - (1 - GENEROUS.total) / CROUCH - 1e-5
"""With less of the crouching target hidden, too much of the whole body shows for total cover."""


@dataclass(slots=True)
class _PartialShadows:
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


def shares_with(partial: _PartialShadows, panel: Panel, eye: Eye, full_height: list[Shadow]) -> Laid:
    """Return the shares that all the shadows hide.

    A degree is measured only if some partial shadow could add to it. Where total cover is out of reach, its share is
    that of the full-height shadows alone.
    """
    hidden = full_height_shares(panel, full_height)
    best = max(it.highest_degree for it in (*partial.banded, *partial.terrain, *(it for it, _ in partial.envelopes)))
    counted: list[Shadow] = []
    left_open: list[StillInSight] = []

    def share(degree: Degree) -> float:
        top = panel.head if degree is TOTAL else panel.crouch
        openings = StillInSight(_open_strips(panel, counting_towards(degree, full_height)), panel.feet, top)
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


def _any_gives_only_half(partial: _PartialShadows, full_height: list[Shadow]) -> bool:
    shadows = (
        *full_height,
        *partial.banded,
        *partial.terrain,
        *partial.low_terrain,
        *(it for it, _ in partial.envelopes),
    )
    return any(shadow.highest_degree is HALF for shadow in shadows)


def _open_strips(panel: Panel, shadows: list[Shadow]) -> list[tuple[float, float]]:
    """Return the left and right side of each strip that these shadows, in order of their left sides, leave open."""
    gaps, until = [], panel.left
    for shadow in shadows:
        if shadow.left > until + SLIVER:
            gaps.append((until, shadow.left))
        until = max(until, shadow.right)
    return [*gaps, (until, panel.right)] if panel.right > until + SLIVER else gaps


def _lay(partial: _PartialShadows, degree: Degree, openings: StillInSight, panel: Panel, eye: Eye) -> Iterator[Shadow]:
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


# What the attacker sees of the panel from one vantage.

_by_left_side = attrgetter("left")
_band_of = attrgetter("band")


@dataclass(slots=True)
class Look:
    vantage: Point
    """In the shot's frame."""
    hidden: Shares
    full_height: list[Shadow]
    """The shadows that run from head to foot, in order of their left sides."""
    banded: list[Shadow]
    """The other shadows that hide something."""
    past_low_things: bool = False
    """Some of the target is seen over or under an obstacle. Unlike `banded`, it is the same however a wall is cut."""


def look_from(vantage: Point, shot: Shot, panel: Panel, screens: Screens) -> Look:
    ahead, aside = vantage
    eye = Eye(ahead, aside, shot.eye, shot.length - ahead)
    shadows: list[Shadow] = []
    terrain: list[TerrainShadow] = []
    if screens.pieces:
        shadows, terrain = wall_shadows(shot, panel, eye, screens.pieces)
    if terrain:
        shadows += full_height_pairs([it for it in terrain if it.band is None], eye.depth)
        if all(it.band is None for it in terrain):
            terrain = []
    if screens.cylinders:
        shadows += cylinder_shadows(panel, eye, screens.cylinders)
    envelopes: list[tuple[Shadow, Prism]] = []
    for prism in screens.prisms:
        if not prism.is_plain:
            shadows += prism_shadows(panel, eye, prism)
        elif outer := envelope(panel, eye, prism):
            if outer.band is None or outer.band.crouching_only:
                shadows.append(outer)
            else:
                envelopes.append((outer, prism))

    shadows.sort(key=_by_left_side)
    if not (terrain or envelopes or any(map(_band_of, shadows))):
        return Look(vantage, full_height_shares(panel, shadows), shadows, [])
    banded = [it for it in shadows if it.band]
    full_height = [it for it in shadows if it.band is None]
    _, far_sides = wall_shadows(shot, panel, eye, screens.low_terrain)
    partial = _PartialShadows(
        banded, envelopes, terrain, [it for it in far_sides if it.band and it.band.crouching_only]
    )
    laid = shares_with(partial, panel, eye, full_height)
    return Look(vantage, laid.hidden, full_height, laid.counted, laid.past_low_things)
