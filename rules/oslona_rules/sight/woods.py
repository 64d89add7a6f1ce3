"""Measures the branches between the two ends. They cast no shadow, and count by depth."""

from collections.abc import Iterable
from functools import cached_property
from math import hypot
from typing import NamedTuple

from oslona_rules.degree import HALF, THREE_QUARTERS, Degree
from oslona_rules.geometry.grid import cells_along
from oslona_rules.geometry.plane import EPSILON, Part, clip
from oslona_rules.geometry.shapes import crossings_of
from oslona_rules.scene.obstacles import WOODS, Solid, span
from oslona_rules.scene.scene import Scene
from oslona_rules.sight.shot import Shot
from oslona_rules.sight.view import Minimum

DEPTH_FOR = {HALF: 15.0, THREE_QUARTERS: 45.0}
"""The feet of branches that give each degree. Only those of a dense wood count towards three-quarters."""
ROUNDING = 1e-4
ASIDE = 1e-6
"""The line is moved this many feet aside, so that on the seam between two woods it is in one of them."""


class Stretch(NamedTuple):
    """A part of the line that runs through branches."""

    start: float
    end: float
    wood: Solid


def is_dense(wood: Solid) -> bool:
    return wood.kind in WOODS and wood.highest_degree >= THREE_QUARTERS


class Branches:
    """Those on the line from the eye to the target's middle. The line is followed only when needed, and then once."""

    def __init__(self, scene: Scene, shot: Shot) -> None:
        self._index, self._shot = scene.wood_index, shot
        self._middle = (shot.target_feet + shot.target_head) / 2
        self._length = hypot(shot.length, self._middle - shot.eye)

    @property
    def feet(self) -> int:
        """How many whole feet of the line run through them, however few those are."""
        return int(self._length * _union_of(self._all) + ROUNDING)

    def minimum(self, measured: Degree) -> Minimum | None:
        """Return what they give, if that is above `measured`."""
        degrees = [it for it in (THREE_QUARTERS, HALF) if it > measured and self._length >= DEPTH_FOR[it] - ROUNDING]
        if not degrees:
            return None
        stretches = self._followed(dense_only=True) if measured is HALF else self._all
        for degree in degrees:
            counted = [it for it in stretches if degree is HALF or is_dense(it.wood)]
            if (depth := self._length * _union_of(counted)) >= DEPTH_FOR[degree] - ROUNDING:
                deepest = max(counted, key=lambda it: (round(it.end - it.start, 6), it.wood.id))
                return Minimum("woods", degree, deepest.wood, feet=int(depth + ROUNDING))
        return None

    @cached_property
    def _all(self) -> list[Stretch]:
        return self._followed(dense_only=False)

    def _followed(self, *, dense_only: bool) -> list[Stretch]:
        shot = self._shot
        woods = self._index.in_cells(cells_along(self._index.size, shot.x, shot.y, shot.target.x, shot.target.y, 0))
        if dense_only:
            woods = set(filter(is_dense, woods))
        start = _out_of_own_space(shot, self._middle) if woods else 0.0
        return [it for wood in woods for it in _stretches(shot, wood, self._middle, start)]


def between_heights(eye: float, middle: float, bottom: float, top: float) -> Part | None:
    """Return the part of the line from the eye's height to the middle's that is between two heights."""
    if abs(middle - eye) < EPSILON:
        return Part(0.0, 1.0) if bottom <= eye <= top else None
    start, end = sorted(((bottom - eye) / (middle - eye), (top - eye) / (middle - eye)))
    return Part(max(0.0, start), min(1.0, end)) if start < 1 and end > 0 else None


def _out_of_own_space(shot: Shot, middle: float) -> float:
    """Return the share of its way at which the line leaves the attacker's space, by a side, the top or the bottom."""
    owner, target = shot.own_cover.owner, shot.target
    if owner is None:
        return 0.0
    x, y = owner.x, owner.y
    across = clip(shot.x - x, shot.y - y, target.x - x, target.y - y, owner.footprint.planes)
    upright = between_heights(shot.eye, middle, owner.elevation, owner.elevation + owner.height)
    return min(across.end, upright.end) if across and upright else 0.0


def _stretches(shot: Shot, wood: Solid, middle: float, start: float) -> list[Stretch]:
    x, y, radius = wood.circle
    if abs(shot.to_frame(x, y)[1]) > radius or not (heights := span(wood.bottom, wood.top, wood.level, shot.level)):
        return []
    if not (part := between_heights(shot.eye, middle, *heights)):
        return []
    start, end = max(start, part.start), part.end
    if shot.length <= EPSILON:
        return [Stretch(start, end, wood)] if start < end and wood.holds(shot.x, shot.y) else []
    alongs = [it / shot.length for it in crossings_of(wood.outline, shot.x, shot.y, shot.dx, shot.dy, ASIDE)]
    inside = ((max(start, enters), min(end, leaves)) for enters, leaves in zip(alongs[::2], alongs[1::2], strict=True))
    return [Stretch(enters, leaves, wood) for enters, leaves in inside if enters < leaves]


def _union_of(stretches: Iterable[Stretch]) -> float:
    """Overlaps count once."""
    share = until = 0.0
    for start, end, _ in sorted(stretches, key=lambda it: it.start):
        if end > until:
            share, until = share + end - max(start, until), end
    return share
