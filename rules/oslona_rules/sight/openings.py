"""The part of the panel that is still in sight, as shadows are laid on it one after another.

It is kept as trapezoids with upright sides, like the shadows themselves, so its area is exact. With the largest shadows
laid first, most later ones fall on what is hidden already, and cost no more than a look at the few openings.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from oslona_rules.sight.shadows.shadow import SLIVER, Band, Shadow


@dataclass(slots=True)
class _Opening:
    left: float
    right: float
    band: Band

    def part(self, left: float, right: float) -> "_Opening":
        width = self.right - self.left
        return _Opening(left, right, self.band.part((left - self.left) / width, (right - self.left) / width))


class Openings:
    def __init__(self, gaps: list[tuple[float, float]], feet: float, top: float) -> None:
        """At first it is open from the feet to the top in each gap, which is given by its left and right side."""
        self._openings = [_Opening(left, right, Band(feet, feet, top, top)) for left, right in gaps]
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
            under = Band(
                lit.low_left, lit.low_right, min(lit.high_left, shaded.low_left), min(lit.high_right, shaded.low_right)
            )
            over = Band(
                max(lit.low_left, shaded.high_left),
                max(lit.low_right, shaded.high_right),
                lit.high_left,
                lit.high_right,
            )
            for band in under, over:
                if band.mean_height > SLIVER:
                    yield _Opening(left + width * start, left + width * stop, band)
