"""Making outlines from pieces: long walls, roofs, and what a GM clicks together. Sizes are in squares."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from shapely import Polygon, STRtree, boundary, box, buffer, shortest_line, union_all

from oslona_bridge.finding.candidates import FINEST_DETAIL, KnownCover, outline_of
from oslona_bridge.finding.sightings import Sighting
from oslona_rules.geometry.plane import Point
from oslona_rules.geometry.shapes import Shape, pieces_of, rings_of

GAP = 0.12
"""The pieces of a wall are joined across twice this, and those of a roof across this."""
SHORTEST_WALL = 2.5
THICKEST_WALL = 1.5
LEAST_SLENDERNESS = 3.5
"""A wall is at least this many times as long as it is thick."""


def thickness_of(shape: Shape) -> float:
    """Returns about the width of a long strip, and half that of a disc or a square."""
    return float(2 * shape.area / shape.length)


def rest_of(
    stretches: Sequence[Sighting], things: Sequence[Sighting], known: KnownCover, square: float
) -> Iterator[Sighting]:
    """Yields the parts of the stretches that are neither drawn as walls nor outlined as things."""
    taken, hair = STRtree([it.shape for it in things]), GAP * square / 2
    for stretch in stretches:
        rest = known.unwalled(stretch.shape).difference(union_all(taken.geometries[taken.query(stretch.shape)]))
        yield from (replace(stretch, shape=it) for it in pieces_of(rest.buffer(-hair).buffer(hair, 2)))


def joined_masses(pieces: Sequence[Sighting], square: float) -> list[Sighting]:
    return [_blend(parts, _filled(run)) for run, parts in _runs(pieces, GAP * square / 2)]


def joined_walls(pieces: Sequence[Sighting], square: float) -> Iterator[Sighting]:
    """Yields each long and thin run of pieces as a stretch of wall. Three stones or more in a row are a wall too.

    Of any other run, what was outlined stays as it is, and the stretches go.
    """
    for run, parts in _runs(pieces, GAP * square):
        thickness = thickness_of(run)
        length = run.length / 2 - thickness
        is_slender = run.length > 2 * SHORTEST_WALL * square and length > LEAST_SLENDERNESS * thickness
        is_few_stones = len(parts) < 3 and all(it.likeliest() == "stone" and not it.is_stretch for it in parts)
        if is_slender and thickness < THICKEST_WALL * square and not is_few_stones:
            yield from (replace(_blend(parts, it), is_stretch=True) for it in _without_holes(run, square))
        else:
            yield from (it for it in parts if not it.is_stretch)


def amendments(own: Shape, things: Sequence[Shape], square: float, *, adds: bool) -> list[tuple[Point, ...]]:
    """Returns an outline with each of the things that touch it added, or taken out. Its other corners stay."""
    gap, outlines = 2 * GAP * square, []
    for thing in (it.simplify(2 * FINEST_DETAIL * square) for it in things if it.dwithin(own, gap)):
        if adds:
            amended = _grown(_grown(own.union(thing), gap), -gap).union(own)
        else:
            amended = own.difference(_grown(thing, gap / 4))
        if (pieces := pieces_of(amended)) and own.symmetric_difference(amended).area > gap**2:
            largest = max(pieces, key=lambda it: it.area)
            outlines.append(outline_of((largest if adds else _slit(largest)).simplify(FINEST_DETAIL * square / 4)))
    return outlines


def _slit(shape: Shape) -> Shape:
    """An outline has no holes, so each is opened to the outside by a cut a pixel wide."""
    cuts = buffer(shortest_line(boundary(_holes_of(shape)), _filled(shape).boundary), 0.5, cap_style="square")
    return max(pieces_of(shape.difference(union_all(cuts))), key=lambda it: it.area)


def _filled(shape: Shape) -> Shape:
    return Polygon(next(rings_of(shape)))


def _holes_of(shape: Shape) -> list[Shape]:
    return [Polygon(it) for it in list(rings_of(shape))[1:]]


def _grown(shape: Shape, by: float) -> Shape:
    return shape.buffer(by, join_style="mitre", mitre_limit=2)


def _runs(pieces: Sequence[Sighting], gap: float) -> Iterator[tuple[Shape, list[Sighting]]]:
    """Yields each shape that pieces make together, with those pieces."""
    index = STRtree([it.shape for it in pieces])
    for run in pieces_of(union_all([_grown(it.shape, gap) for it in pieces])):
        parts = [pieces[it] for it in index.query(run, "intersects")]
        if len(parts) == 1:
            yield parts[0].shape, parts
        else:
            # Shrinking by the whole gap could part the pieces again.
            shrunk = pieces_of(_grown(run, -gap / 2))
            yield max(shrunk, key=lambda it: it.area), parts


def _blend(parts: Sequence[Sighting], shape: Shape) -> Sighting:
    shares = np.array([it.shape.area for it in parts], np.float32) / sum(it.shape.area for it in parts)
    confidence = min(1, float(shares @ [it.confidence for it in parts]))
    return Sighting(shape, shares @ [it.kinds for it in parts], confidence, shares @ [it.look for it in parts])


def _without_holes(shape: Shape, square: float) -> Iterator[Shape]:
    """An outline has no holes, so a ring of wall is cut in two through its largest. Small holes are filled."""
    holes = [it for it in _holes_of(shape) if it.area > square**2]
    if not holes:
        yield _filled(shape)
        return
    (left, top, right, bottom), cut = shape.bounds, max(holes, key=lambda it: it.area).representative_point().x
    for half in (box(left, top, cut, bottom), box(cut, top, right, bottom)):
        for piece in pieces_of(shape.intersection(half)):
            yield from _without_holes(piece, square)
