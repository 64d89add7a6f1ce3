"""The ground of a map: the pieces that the GM draws, and the level patches that they come to.

Where several pieces hold a point, the one of least area decides. What is left of each is one patch, or one for each
tread of a ramp. A patch is a prism like any other, so ground needs no shadows of its own. The flat floor of a storey
can hide something only from within a pit, and so has a patch only round each pit.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from typing import NamedTuple

import numpy as np
import shapely

from oslona_rules.errors import RulesError
from oslona_rules.geometry.plane import EPSILON, Bounds, box, placed
from oslona_rules.geometry.shapes import SLIVER, Shape, combine, pieces_of, without_slivers
from oslona_rules.scene.index import SolidIndex
from oslona_rules.scene.obstacles import Level, Solid

SMOOTH_STEP = 1.0
"""A smooth ramp is taken for stairs that rise no more than this many feet at a time."""
MOST_STEPS = 30
MOST_MEETINGS = 100_000
"""Pairs of a piece of ground and something that may lie on it, in one change."""
RIM = 15.0
"""The patch round a pit is this many feet wide, which is more than any token's space takes out of it."""
STANDS_FROM = 1 / 4
"""A thing stands on the highest ground that lies under this share of it."""


class Ramp(NamedTuple):
    """Ground that runs evenly from one height to another."""

    angle: float
    """The direction in which it runs, in radians."""
    start: float
    end: float
    """How far in that direction from the map's origin its two ends lie."""
    rise: float
    """It is negative for a ramp that runs down."""
    step: float | None = None
    """The height of one stair. A smooth ramp has none."""

    def rise_at(self, x: float, y: float) -> float:
        """Return how far it has risen level with a point. Beyond an end, that is as far as at the end."""
        ((along, _),) = placed([(x, y)], 0, 0, -self.angle)
        return self.rise * min(1.0, max(0.0, (along - self.start) / (self.end - self.start)))


def ramp_over(shape: Shape, angle: float, rise: float, step: float | None) -> Ramp:
    """Return the ramp that runs across the whole of a shape."""
    alongs = [along for along, _ in placed(shapely.get_coordinates(shape).tolist(), 0, 0, -angle)]
    return Ramp(angle, min(alongs), max(alongs), rise, step)


@dataclass(frozen=True, eq=False)
class Ground(Solid):
    """A piece of ground as it was drawn, or a patch of one, whose `top` is then the height of that patch.

    Its `floor` is that of its storey, and it is a `slab` if it is a deck.
    """

    floor: float = 0.0
    height: float = 0.0
    """The elevation of the piece, or of the start of its ramp."""
    ramp: Ramp | None = None
    is_rim: bool = False
    """It is the storey's own floor round a pit, and has that pit's id."""

    @property
    def lowest(self) -> float:
        return self.height + min(0.0, self.ramp.rise if self.ramp else 0.0)


class _Setting(NamedTuple):
    """All that the patches of a piece depend on."""

    piece: Ground
    neighbours: tuple[Ground, ...]
    """The other solid pieces of its storey that are near it, the smallest first."""
    bottom: float
    """The lowest ground of its storey. No patch reaches below that, where there may be another storey."""


class Underfoot(NamedTuple):
    height: float
    patch: Ground | None
    """None where no ground is drawn."""


@dataclass(frozen=True, slots=True)
class Relief:
    """All the ground of a scene. It is never changed in place."""

    index: SolidIndex
    """It holds every patch."""
    patches: Mapping[_Setting, tuple[Ground, ...]] = field(default_factory=dict)
    storeys: frozenset[tuple[Level | None, float]] = frozenset()
    """The level and the floor of each storey that has ground."""

    def changed(self, removed: Iterable[Ground], added: Iterable[Ground]) -> "Relief":
        """Only the pieces that have changed, and their neighbours, are worked out again."""
        gone = set(removed)
        by_storey: dict[tuple[Level | None, float], list[Ground]] = {}
        for piece in (*(it.piece for it in self.patches if it.piece not in gone), *added):
            by_storey.setdefault((piece.level, piece.floor), []).append(piece)
        settings = [it for pieces in by_storey.values() for it in _settings(pieces)]
        patches = {it: self.patches[it] if it in self.patches else tuple(_patches_of(it)) for it in settings}
        index = self.index.changed(_only_in(self.patches, patches), _only_in(patches, self.patches))
        return Relief(index, patches, frozenset(by_storey))

    def all_patches(self) -> set[Ground]:
        return {patch for group in self.patches.values() for patch in group}

    def near(self, bounds: Bounds, level: Level | None, floor: float) -> list[Ground]:
        """Return the patches of one storey that may reach into the bounds, the highest first."""
        found = [
            it
            for it in self.index.meeting(bounds)
            if isinstance(it, Ground) and it.floor == floor and (level is None or it.level == level)
        ]
        return sorted(found, key=lambda it: (-it.top, it.id, it.bounds))

    def without_pits(self, floor: Solid) -> Solid:
        """Return a floor less the ground that is sunk through it."""
        pits = [
            it.shape
            for it in self.index.meeting(floor.bounds)
            if isinstance(it, Ground) and not it.slab and it.top < floor.top <= it.floor + EPSILON
        ]
        return replace(floor, shape=floor.shape.difference(shapely.union_all(pits))) if pits else floor


def highest_under(shares: Iterable[tuple[Ground, float]], floor: float, highest_deck: float) -> Underfoot:
    """Return what a thing stands on, given the share of it that lies on each patch, the highest patch first.

    It passes under any deck that is above `highest_deck`.
    """
    solid: list[tuple[Underfoot, float]] = []
    decks: list[tuple[Underfoot, float]] = []
    for patch, share in shares:
        if not patch.is_rim and (not patch.slab or patch.top <= highest_deck + EPSILON):
            (decks if patch.slab else solid).append((Underfoot(patch.top, patch), share))
    solid.append((Underfoot(floor, None), 1 - sum(share for _, share in solid)))
    solid.sort(key=lambda it: -it[0].height)
    return max(filter(None, map(_with_a_quarter, (solid, decks))), key=lambda it: it.height)


def _with_a_quarter(shares: list[tuple[Underfoot, float]]) -> Underfoot | None:
    so_far = 0.0
    for underfoot, share in shares:
        if (so_far := so_far + share) >= STANDS_FROM - SLIVER:
            return underfoot
    return None


def _only_in(one: Mapping[_Setting, tuple[Ground, ...]], other: Mapping[_Setting, object]) -> list[Ground]:
    return [patch for setting, group in one.items() if setting not in other for patch in group]


def _rank(piece: Ground) -> tuple[float, float, str]:
    """Of two pieces that hold a point, the one of lower rank decides."""
    return round(piece.shape.area, 6), -piece.height, piece.id


def _settings(pieces: list[Ground]) -> Iterator[_Setting]:
    """The pieces are those of one storey."""
    solid = sorted((it for it in pieces if not it.slab), key=_rank)
    bottom = min([pieces[0].floor, *(it.lowest for it in solid)])
    tree = shapely.STRtree([it.shape for it in solid])
    meetings = 0
    for piece in pieces:
        around = piece.bounds.grown(RIM if piece.lowest < piece.floor else 0.0)
        near = [] if piece.slab else sorted(tree.query(shapely.box(*around)).tolist())
        if (meetings := meetings + len(near)) > MOST_MEETINGS:
            raise RulesError("ground_too_dense")
        yield _Setting(piece, tuple(solid[it] for it in near if solid[it] is not piece), bottom)


def _patches_of(setting: _Setting) -> Iterator[Ground]:
    piece, neighbours, bottom = setting
    rank = _rank(piece)
    shape = combine([(piece.shape, False), *((it.shape, True) for it in neighbours if _rank(it) < rank)])
    treads = sorted(_treads(piece, shape), key=lambda it: it[1])
    # A tread of a deck reaches down to the one below it, so that nobody sees between them.
    for (tread, top), (_, below) in zip(treads, [treads[0], *treads], strict=False):
        for part in _parts(tread):
            yield replace(piece, shape=part, bottom=below if piece.slab else bottom, top=top)
    if piece.lowest < piece.floor and not piece.slab:
        around = piece.shape.convex_hull.buffer(RIM, quad_segs=1)
        for part in _parts(around.difference(shapely.union_all([it.shape for it in (piece, *neighbours)]))):
            yield replace(piece, shape=part, bottom=bottom, top=piece.floor, ramp=None, is_rim=True)


def _parts(shape: Shape) -> list[Shape]:
    return pieces_of(without_slivers(shape))


def _treads(piece: Ground, shape: Shape) -> Iterator[tuple[Shape, float]]:
    """Yield each level part of the shape with its height. The first and last tread of a ramp have its two heights."""
    ramp = piece.ramp
    if ramp is None:
        yield shape, piece.height
        return
    wanted = round(abs(ramp.rise) / ramp.step) if ramp.step else ceil(abs(ramp.rise) / SMOOTH_STEP - EPSILON)
    steps = min(MOST_STEPS, max(1, wanted))
    cuts = np.linspace(ramp.start, ramp.end, steps + 2).tolist()
    cuts[0], cuts[-1] = ramp.start - 1, ramp.end + 1
    x, y, radius = piece.circle
    ((_, aside),) = placed([(x, y)], 0, 0, -ramp.angle)
    for number in range(steps + 1):
        strip = box(cuts[number], aside - radius - 1, cuts[number + 1], aside + radius + 1)
        tread = shape.intersection(shapely.Polygon(placed(strip, 0, 0, ramp.angle)))
        yield tread, piece.height + ramp.rise * number / steps
