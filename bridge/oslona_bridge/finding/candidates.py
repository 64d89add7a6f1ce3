"""Outlines that may become proposals, and the choice among them.

An outline is dropped if it repeats a better one, or cover that the storey has already as walls or tagged areas.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import pi, sqrt

import numpy as np
from numpy.typing import NDArray
from shapely import LineString, STRtree, affinity, get_num_coordinates, union_all

from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.finding.crops import Zoom
from oslona_bridge.finding.proposals import FEET_PER_SQUARE, SearchedStorey
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, rings_of
from oslona_rules.scene.obstacles import WOODS, usual_height

WALL_REACH = 0.2
"""A painted wall reaches this many squares to each side of the line that is drawn along it."""
MOST_ON_WALLS = 0.6
MOST_WALLED_BORDER = 0.75
MOST_TAGGED = 0.4
MOST_ENCLOSED = 0.5
LEAST_ROOM_SQUARES = 6

THICK_CANOPY_SQUARES = 5
"""A tree whose canopy is this many squares across is taken to have a thick trunk."""
TRUNK_RADII = {"narrow_trunk": 0.2, "thick_trunk": 0.45}
"""They are in squares."""
CROWNS: Mapping[str | None, str] = {"narrow_trunk": "foliage", "thick_trunk": "canopy"}
MOST_CORNERS = 14
"""A longer outline may have a corner for each square of its border."""
LEAST_OF_A_BOX = 0.88
FINEST_DETAIL = 0.025
"""An outline is not bent for less than this many squares."""
MOST_OVERLAP = 0.3
MOST_CANOPY_OVERLAP = 0.5


class KnownCover:
    """The cover that a storey has already."""

    def __init__(self, storey: SearchedStorey) -> None:
        scene, scale = storey.board.before_any_fight().scene, 1 / storey.board.dimensions.feet_per_pixel
        self._least_room = LEAST_ROOM_SQUARES * storey.square**2
        self._reach = WALL_REACH * storey.square
        # A see-through wall or a window along a counter leaves the counter to be found.
        self._walls = STRtree(
            [
                LineString([(x * scale, y * scale) for x, y in wall.ends])
                for group in scene.walls.values()
                for wall in group
                if (wall.highest_degree or wall.open)
                and wall.kind != "window"
                and storey.holds(wall.bottom, wall.top, wall.level)
            ]
        )
        tagged = [
            (solid.kind, affinity.scale(solid.shape, scale, scale, origin=(0, 0)))
            for group in scene.solids.values()
            for solid in group
            if solid.is_thing and storey.holds(solid.bottom, solid.top, solid.level)
        ]
        self._trunks = STRtree([shape for kind, shape in tagged if kind.endswith("_trunk")])
        # Woods that hold a trunk are a tree's crown. Other things stand under that, other trunks among them.
        self._tagged = STRtree(
            [shape for kind, shape in tagged if kind not in WOODS or not len(self._trunks.query(shape, "contains"))]
        )

    def has_trunk(self, trunk: Shape, canopy: Shape) -> bool:
        """Returns whether a tree is known. A trunk that was walled or tagged may be off the canopy's middle."""
        heart = trunk.centroid.buffer(sqrt(canopy.area / pi) / 2)
        return self.has(trunk) or any(len(it.query(heart, "contains")) for it in (self._walls, self._trunks))

    def has(self, shape: Shape) -> bool:
        """Returns whether a shape in canvas pixels is tagged, is part of a wall, or has walls around or within it."""
        tagged = union_all(self._tagged.geometries[self._tagged.query(shape)])
        if shape.intersection(tagged).area > MOST_TAGGED * shape.area:
            return True
        # The walls of a rock are often drawn well inside it, so that players see some of its picture.
        within = union_all(self._walls.geometries[self._walls.query(shape.buffer(self._reach), "contains")])
        if within.convex_hull.area > MOST_ENCLOSED * shape.area:
            return True
        walled = self._walled(shape, self._reach)
        return bool(
            shape.intersection(walled).area > MOST_ON_WALLS * shape.area
            or shape.boundary.intersection(walled).length > MOST_WALLED_BORDER * shape.length
        )

    def is_room(self, shape: Shape) -> bool:
        """Returns whether a shape is large, and has walls along most of its border."""
        if shape.area < self._least_room:
            return False
        return bool(shape.boundary.intersection(self._walled(shape, 2 * self._reach)).length > 0.6 * shape.length)

    def unwalled(self, shape: Shape) -> Shape:
        """Returns what is left of a painted wall without the parts along which walls are drawn."""
        return shape.difference(self._walled(shape, 3 * self._reach))

    def _walled(self, shape: Shape, reach: float) -> Shape:
        """Returns the ground that is within reach of the walls near a shape."""
        near = self._walls.geometries[self._walls.query(shape, "dwithin", reach)]
        return union_all([it.buffer(reach, 2) for it in near])


@dataclass(frozen=True, slots=True)
class Candidate:
    """Its shapes are polygons in canvas pixels."""

    shape: Shape
    painted: Shape
    """All that the picture shows of it. That is its shape, but for a tree it is the canopy."""
    preset: str | None
    confidence: float
    look: NDArray[np.float32] | None = field(default=None, compare=False)
    """What the model saw in it, if the model found it."""

    @property
    def is_tree(self) -> bool:
        return self.preset in TRUNK_RADII

    def is_among(self, known: KnownCover) -> bool:
        return known.has_trunk(self.shape, self.painted) if self.is_tree else known.has(self.shape)

    def proposal(self, square: float, group: int = 0) -> Proposal:
        """`square` is 5 ft in canvas pixels."""

        def part(shape: Shape, preset: str | None, crown: Proposal | None = None) -> Proposal:
            in_feet = affinity.scale(shape, FEET_PER_SQUARE / square, FEET_PER_SQUARE / square)
            height = usual_height(preset, in_feet) if preset else None
            return Proposal(
                preset=preset,
                outline=outline_of(shape),
                confidence=round(self.confidence, 3),
                group=group,
                height=height and round(height, 1),
                crown=crown,
            )

        crown = part(few_cornered(self.painted, square), CROWNS[self.preset]) if self.preset in CROWNS else None
        return part(self.shape, self.preset, crown)


@dataclass(frozen=True, slots=True)
class Likeness:
    """What the twins of an example are recognised by."""

    example: Proposal
    painted: Shape
    looks: Mapping[Zoom, Sequence[float]]
    """What the model sees within the example at each zoom."""


def candidate_of(shape: Shape, preset: str | None, confidence: float) -> Candidate:
    return Candidate(shape, shape, preset, confidence)


def tree_of(canopy: Shape, confidence: float, square: float, preset: str | None = None) -> Candidate:
    """Returns an eight-sided trunk at the middle of a canopy. `square` is 5 ft in canvas pixels."""
    across = 2 * sqrt(canopy.area / pi) / square
    preset = preset or ("thick_trunk" if across >= THICK_CANOPY_SQUARES else "narrow_trunk")
    return Candidate(canopy.convex_hull.centroid.buffer(TRUNK_RADII[preset] * square, 2), canopy, preset, confidence)


def few_cornered(shape: Shape, square: float) -> Shape:
    """Returns a polygon as a turned box if it nearly is one, and otherwise with few corners for its length."""
    box = shape.oriented_envelope
    if shape.area >= LEAST_OF_A_BOX * box.area:
        return box
    tolerance, most = FINEST_DETAIL * square, max(MOST_CORNERS, shape.length / square)
    while get_num_coordinates(simpler := shape.simplify(tolerance)) > most + 1:
        tolerance *= 1.3
        if tolerance > shape.length:
            return box
    return simpler


def outline_of(shape: Shape) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in next(rings_of(shape)))


def overlap(first: Shape, second: Shape) -> float:
    """Returns the area that two shapes share, as a share of the area that they cover together."""
    shared = first.intersection(second).area
    return float(shared / (first.area + second.area - shared))


def chosen(candidates: Iterable[Candidate], known: KnownCover) -> list[Candidate]:
    """Returns the candidates, best first, without those that repeat a better one or cover that is known.

    One that is known still displaces its rivals. Otherwise a second search would offer the next best outline of
    everything that was accepted after the first. A room that was taken for an object displaces nothing.
    """
    ranked = sorted((it for it in candidates if not known.is_room(it.painted)), key=lambda it: -it.confidence)
    kept = unrepeated([it.painted for it in ranked], [it.is_tree for it in ranked])
    return [ranked[it] for it in kept if not ranked[it].is_among(known)]


def unrepeated(shapes: Sequence[Shape], are_crowns: Sequence[bool]) -> list[int]:
    """Returns the numbers of the shapes that do not repeat earlier ones. Crowns may grow into each other."""
    index, kept = STRtree(shapes), set[int]()
    for number, (shape, is_crown) in enumerate(zip(shapes, are_crowns, strict=True)):
        earlier = union_all([shapes[it] for it in index.query(shape) if it in kept])
        if shape.intersection(earlier).area <= (MOST_CANOPY_OVERLAP if is_crown else MOST_OVERLAP) * shape.area:
            kept.add(number)
    return sorted(kept)
