"""What stands where on a map that is being painted."""

from collections.abc import Sequence

from shapely import Polygon, STRtree, box, intersects, union_all

from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, box_sides, pieces_of
from tools.training.labelled_maps import Thing
from tools.training.painting.assets import Asset, Copy, Design
from tools.training.painting.easel import Easel


class Scene:
    def __init__(self, easel: Easel) -> None:
        self.easel, self.chance, self.side = easel, easel.chance, easel.side
        self.whole = box(0, 0, self.side, self.side)
        self.taken: list[Shape] = [Polygon()]
        self.doubtful: list[Shape] = [Polygon()]
        self.things: list[Thing] = []
        self._assets: dict[tuple[Design, int], Asset] = {}

    def asset(self, design: Design, variants: int = 2) -> Asset:
        if (key := (design, self.chance.randrange(variants))) not in self._assets:
            self._assets[key] = Asset(design, self.easel)
        return self._assets[key]

    def anywhere(self, area: Shape | None = None) -> Point:
        left, top, right, bottom = (area or self.whole).bounds
        return self.chance.uniform(left, right), self.chance.uniform(top, bottom)

    def is_free(self, shape: Shape) -> bool:
        return not intersects(self.taken, shape).any()

    def add(self, *copies: Copy) -> None:
        for copy in copies:
            copy.cast_shadow(self.easel)
            copy.stamp(self.easel)
            kind, outline = copy.asset.design.kind, copy.outline
            if kind == "boulder":
                across = max(box_sides(outline))
                kind = "rock" if across > 1.5 else kind if across > 0.55 else "clutter" if across > 0.33 else None
            if kind:
                self.things.append(Thing(kind, outline))
                self.taken.append(outline)

    def put(self, copy: Copy, overlap: float = 0.03) -> bool:
        """Adds a copy, unless more than its rim would lie on something else."""
        core = copy.outline.convex_hull.buffer(-overlap, 2)
        if fits := self.is_free(core or copy.outline):
            self.add(copy)
        return fits

    def scatter(self, designs: Sequence[Design], tries: int, area: Shape | None = None, overlap: float = 0.03) -> None:
        for _ in range(tries):
            asset, scale = self.asset(self.chance.choice(designs), 3), self.chance.uniform(0.8, 1.15)
            self.put(Copy(asset, self.anywhere(area), self.chance.uniform(0, 360), scale), overlap)

    def labels(self) -> tuple[list[Thing], Shape]:
        """Returns what can be seen of each thing, and the doubtful area, which takes in the scraps of hidden things."""
        index, seen, scraps = STRtree([it.shape for it in self.things]), [], []
        for number, thing in enumerate(self.things):
            hidden = union_all([Polygon(), *(self.things[it].shape for it in index.query(thing.shape) if it > number)])
            pieces = sorted(pieces_of((thing.shape & self.whole) - hidden), key=lambda it: -it.area)
            for rank, piece in enumerate(pieces):
                is_run = thing.kind in ("wall", "low_wall", "palisade")
                if piece.area > 0.04 and (is_run or (rank == 0 and piece.area > 0.25 * thing.shape.area)):
                    seen += [Thing(thing.kind, it) for it in _without_holes(piece)]
                else:
                    scraps.append(piece)
        unknown = union_all(self.doubtful) - union_all([Polygon(), *(it.shape for it in seen)])
        return seen, union_all([unknown & self.whole, *scraps])


def _without_holes(shape: Shape) -> list[Shape]:
    """Small holes are filled, and a ring is cut in two."""
    assert isinstance(shape, Polygon)
    if not (holes := [it for it in map(Polygon, shape.interiors) if it.area > shape.area / 4]):
        return [Polygon(shape.exterior)]
    half = box(-99, -99, holes[0].centroid.x, 99)
    return [it for side in (shape & half, shape - half) for piece in pieces_of(side) for it in _without_holes(piece)]
