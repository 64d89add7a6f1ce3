"""Lays all the shadows from one vantage on the panel, and finds the share of it that they hide for each degree.

Shadows from head to foot hide a union of strips. What they leave in sight is kept as trapezoids with upright sides,
like the shadows themselves, and the other shadows are taken away from it one by one. So its area is exact.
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

LEAST_CROUCHING_FOR_TOTAL = 1 - (1 - GENEROUS.total) / CROUCH - 1e-5
"""With less of the crouching target hidden, too much of the whole body shows for total cover."""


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


@dataclass(slots=True)
class _LowShadows:
    """The shadows that may hide only some of the panel's height."""

    shadows: list[tuple[Shadow, Prism | None]]
    """One that comes with a prism is that prism's envelope."""
    far_sides: list[TerrainShadow]
    """The shadows of `Screens.low_terrain`, in an order that does not depend on how their walls were filed."""


def look_from(vantage: Point, shot: Shot, panel: Panel, screens: Screens) -> Look:
    ahead, aside = vantage
    eye = Eye(ahead, aside, shot.eye, shot.length - ahead)
    shadows, terrain = wall_shadows(shot, panel, eye, screens.walls)
    if terrain:
        shadows += full_height_pairs([it for it in terrain if it.band is None], eye.depth)
    for cylinder in screens.cylinders:
        shadows += cylinder_shadows(panel, eye, cylinder)
    envelopes = []
    for prism in screens.prisms:
        if not prism.is_plain:
            shadows += prism_shadows(panel, eye, prism)
        elif outer := envelope(panel, eye, prism):
            if outer.band is None or outer.is_of_a_shelter:
                shadows.append(outer)
            else:
                envelopes.append((outer, prism))

    shadows.sort(key=attrgetter("left"))
    full_height = [it for it in shadows if it.band is None]
    look = Look(vantage, _full_height_shares(panel, full_height), full_height, [])
    low = [it for it in shadows if it.band] + (terrain if any(it.band for it in terrain) else [])
    if low or envelopes:
        far_sides = [it for it in wall_shadows(shot, panel, eye, screens.low_terrain)[1] if it.is_of_a_shelter]
        far_sides.sort(key=_highest_first)
        _add_low_shadows(look, _LowShadows([*((it, None) for it in low), *envelopes], far_sides), panel, eye)
    return look


def _full_height_shares(panel: Panel, shadows: list[Shadow]) -> Shares:
    """Return the shares that shadows from head to foot hide. They must be in order of their left sides.

    Each share is the length of a union of intervals. One pass finds it for all three degrees, by keeping how far to the
    right each union has come.
    """
    half = three_quarters = total = 0.0
    half_until = three_quarters_until = total_until = panel.left
    for shadow in shadows:
        left, right, degree = shadow.left, shadow.right, shadow.highest_degree
        if right > half_until:
            half, half_until = half + right - max(left, half_until), right
        if degree >= THREE_QUARTERS and right > three_quarters_until:
            three_quarters, three_quarters_until = three_quarters + right - max(left, three_quarters_until), right
        if degree is TOTAL and right > total_until:
            total, total_until = total + right - max(left, total_until), right
    width = panel.width
    return Shares(_share(half, width), _share(three_quarters, width), _share(total, width))


def _share(part: float, whole: float) -> float:
    """Shares are rounded to six places, so that two which differ only by rounding errors are equal."""
    return round(part / whole * 1e6) / 1e6


def _open_strips(panel: Panel, shadows: list[Shadow], degree: Degree) -> list[tuple[float, float]]:
    """Return the sides of each strip that the shadows of a degree, in order of their left sides, leave open."""
    strips, until = [], panel.left
    for shadow in shadows:
        if shadow.highest_degree >= degree and shadow.right > until:
            if shadow.left > until + SLIVER:
                strips.append((until, shadow.left))
            until = shadow.right
    return [*strips, (until, panel.right)] if panel.right > until + SLIVER else strips


def _add_low_shadows(look: Look, low: _LowShadows, panel: Panel, eye: Eye) -> None:
    """Complete a look that has only its full-height shadows.

    A degree is measured again only if some low shadow could add to it. Where total cover is out of reach, its share
    stays that of the full-height shadows alone.
    """
    hidden, shadows = look.hidden, [shadow for shadow, _ in low.shadows]
    best = max(it.highest_degree for it in shadows)
    hiding: dict[int, Shadow] = {}

    def share(degree: Degree) -> float:
        top = panel.head if degree is TOTAL else panel.crouch
        in_sight = _StillInSight(_open_strips(panel, look.full_height, degree), panel.feet, top)
        hiding.update((id(it), it) for it in _lay(low, degree, in_sight, panel, eye))
        look.past_low_things |= in_sight.any_is_cut_short
        return _share(panel.width - in_sight.area / (top - panel.feet), panel.width)

    if best >= THREE_QUARTERS and hidden.three_quarters < 1:
        hidden.three_quarters = share(THREE_QUARTERS)
    if best is TOTAL and hidden.total < 1 and hidden.three_quarters >= LEAST_CROUCHING_FOR_TOTAL:
        hidden.total = share(TOTAL)
    any_gives_only_half = any(it.highest_degree is HALF for it in (*look.full_height, *shadows, *low.far_sides))
    if hidden.three_quarters == 1 or not any_gives_only_half:
        hidden.half = hidden.three_quarters
    elif hidden.half < 1:
        hidden.half = share(HALF)
    look.banded += hiding.values()


def _lay(low: _LowShadows, degree: Degree, in_sight: "_StillInSight", panel: Panel, eye: Eye) -> Iterator[Shadow]:
    """Lay the shadows that count towards a degree, and yield each that hides something.

    The highest go first, so that most later ones fall on what is hidden already.
    """
    waiting = [(shadow, prism) for shadow, prism in low.shadows if shadow.counts_towards(degree)]
    unpaired: list[TerrainShadow] = []
    for shadow, prism in sorted(waiting, key=lambda entry: _highest_first(entry[0])):
        if in_sight.is_empty:
            return
        if prism:
            if in_sight.meets(shadow):
                yield from filter(in_sight.hide, prism_shadows(panel, eye, prism))
        elif not isinstance(shadow, TerrainShadow):
            if in_sight.hide(shadow):
                yield shadow
        elif in_sight.meets(shadow):
            # A terrain shadow that meets no opening is dropped for good, since no pair of it could meet one either.
            for partner in (*unpaired, *(low.far_sides if shadow.is_of_a_shelter else ())):
                if (shadow.band or partner.band) and partner.highest_degree >= degree:
                    hiding = [it for it in behind_both(partner, shadow, eye.depth) if in_sight.hide(it)]
                    yield from hiding
                    if hiding and not in_sight.meets(shadow):
                        break
            else:
                unpaired.append(shadow)


def _highest_first(shadow: Shadow) -> tuple[float, float, float, str, float]:
    """A wall's patches and pieces share its id, so the right side settles what ties are left."""
    high = max(shadow.band.high_left, shadow.band.high_right) if shadow.band else inf
    return -high, shadow.left, shadow.distance, shadow.obstacle.id, shadow.right


@dataclass(slots=True)
class _Opening:
    """A trapezoid of the panel that is in sight."""

    left: float
    right: float
    band: ShadowBand

    def part(self, left: float, right: float) -> "_Opening":
        width = self.right - self.left
        return _Opening(left, right, self.band.part((left - self.left) / width, (right - self.left) / width))


class _StillInSight:
    """The part of the panel that no shadow has hidden yet."""

    def __init__(self, strips: list[tuple[float, float]], feet: float, top: float) -> None:
        """At first it is open from the feet to the top in each strip, which is given by its left and right side."""
        self._openings = [_Opening(left, right, ShadowBand(feet, feet, top, top)) for left, right in strips]
        self._height = top - feet

    @property
    def is_empty(self) -> bool:
        return not self._openings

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
        remaining: list[_Opening] = []
        hid = False
        for opening in self._openings:
            if opening.left < right and opening.right > left and _meets(opening, shadow):
                remaining += _without(opening, shadow)
                hid = True
            else:
                remaining.append(opening)
        self._openings = remaining
        return hid


def _meets(opening: _Opening, shadow: Shadow) -> bool:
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


def _without(opening: _Opening, shadow: Shadow) -> Iterator[_Opening]:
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
                    yield _Opening(left + width * start, left + width * stop, band)
