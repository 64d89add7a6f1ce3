"""Lays the profile of a shot out as a small picture, in figures and sight lines that only need painting.

It is a cut along the line between the two centres. An attacker may look past an obstacle on that line, so only the
ground and what decided the ruling stop a sight line in it. Heights are stretched where a long shot would flatten them.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

import shapely

from oslona_rules.geometry.plane import Point, oval, placed
from oslona_rules.geometry.shapes import Shape, pieces_of, rings_of
from oslona_rules.scene.ground import Ground
from oslona_rules.scene.obstacles import BRANCHES, Solid
from oslona_rules.scene.question import CoverQuestion
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.profile import Profile, Slice

Look = Literal["ground", "woods", "thing", "deciding", "creature", "source", "target", "unseen"]

WIDTH, HEIGHT = 360, 140
SIDE, ABOVE, BELOW = 28, 10, 20
"""The margins round the shot."""
MOST_STRETCH = 3
HEADROOM = 15.0
"""An obstacle is shown whole if it ends within this many feet above the higher head."""
THINNEST = 3
"""A wall, a floor or a deck is drawn this many pixels thick."""
AIMS = (0.1, 0.3, 0.5, 0.7, 0.95)
"""Where the sight lines end, as shares of the target's height."""
_PICTURE = shapely.box(0, 0, WIDTH, HEIGHT)
_ORDER: tuple[Look, ...] = ("woods", "thing", "creature", "deciding", "ground")


class Figure(NamedTuple):
    look: Look
    corners: list[Point]


class LinePart(NamedTuple):
    ends: tuple[Point, Point]
    blocked: bool


class Label(NamedTuple):
    at: Point
    feet: float


class SidePicture(NamedTuple):
    figures: list[Figure]
    """They are painted in this order."""
    lines: list[LinePart]
    labels: list[Label]


@dataclass(frozen=True)
class _Scale:
    """From feet along the shot and elevations in feet, to the picture."""

    left: float
    across: float
    lowest: float
    up: float

    def at(self, along: float, elevation: float) -> Point:
        y = HEIGHT - BELOW - (elevation - self.lowest) * self.up
        return self.left + along * self.across, min(HEIGHT + THINNEST, max(-THINNEST, y))

    def box(self, start: float, end: float, bottom: float, top: float) -> Shape:
        (left, low), (right, high) = self.at(start, bottom), self.at(end, top)
        wider = max(0.0, THINNEST - (right - left)) / 2
        return shapely.box(left - wider, high, right + wider, max(low, high + THINNEST))


def side_picture(
    profile: Profile,
    question: CoverQuestion,
    floor: float,
    deciding: Collection[str],
    seen: Sequence[bool] | None,
    *,
    have_woods_decided: bool,
) -> SidePicture:
    """Return the GM's picture, or a player's if `seen` says which equal parts of the way they see.

    `floor` is the height of the ground wherever none is drawn, and `deciding` holds the ids of what decided the ruling.
    """
    if seen is not None:
        profile = profile._replace(slices=[it for it in profile.slices if _may_be_known(it, deciding)])
    # A storey that is wholly above or below the shot would only crowd it.
    slices = [it for it in profile.slices if it.top > floor or isinstance(it.obstacle, Ground)]
    shown = slices if seen is None else [it for it in slices if _is_seen(it, profile.length, seen)]
    scale = _scale_for(profile, question, floor, shown)
    unseen = _unseen(scale, profile.length, seen or ())

    parts: dict[Look, list[Shape]] = {look: [] for look in _ORDER}
    for piece in shown:
        if not _is_earth(piece):
            parts[_look_of(piece, deciding)].append(_shape_of(scale, piece))
    parts["ground"].append(_earth(scale, profile, floor, [it for it in shown if _is_earth(it)]))
    shapes: dict[Look, Shape] = {look: shapely.union_all(group).difference(unseen) for look, group in parts.items()}
    shapes["unseen"] = unseen
    branches = [_shape_of(scale, it) for it in shown if have_woods_decided and it.obstacle.kind in BRANCHES]
    stopping = [shapes["ground"], shapes["deciding"]]
    source = question.source
    if isinstance(source, Token):
        shapes["source"] = _figure(scale, 0, source.elevation, source.elevation + source.height)
    else:
        shapes["source"] = _dot(scale.at(0, profile.eye), 4)
    shapes["target"] = _figure(scale, profile.length, profile.target_feet, profile.target_head)
    return SidePicture(
        figures=[
            Figure(look, _rounded(next(rings_of(piece))))
            for look, shape in shapes.items()
            for piece in pieces_of(shape.intersection(_PICTURE).normalize().simplify(0.1))
        ],
        lines=list(_sight_lines(scale, profile, shapely.union_all(stopping), shapely.union_all(branches))),
        labels=_labels(scale, profile, question),
    )


def _may_be_known(piece: Slice, deciding: Collection[str]) -> bool:
    """A player is shown no creature that their card does not name, since it may have been out of their sight."""
    obstacle = piece.obstacle
    return not isinstance(obstacle, Token) or (obstacle.id in deciding and not obstacle.secret)


def _is_seen(piece: Slice, length: float, seen: Sequence[bool]) -> bool:
    """A wall lies on the very edge of what is seen, so it is enough to see the part next to it."""
    first, last = (min(len(seen) - 1, int(it / (length or 1) * len(seen))) for it in (piece.start, piece.end))
    return any(seen[max(0, first - 1) : max(0, last) + 2])


def _unseen(scale: _Scale, length: float, seen: Sequence[bool]) -> Shape:
    """Return the strips of the picture that a player cannot see, less their edges, where the walls stand."""
    if all(seen):
        return shapely.Polygon()
    cuts = [-WIDTH, *(scale.at(length * it / len(seen), 0)[0] for it in range(1, len(seen))), 2 * WIDTH]
    strips = [
        shapely.box(cuts[it], -HEIGHT, cuts[it + 1], 2 * HEIGHT) for it, is_seen in enumerate(seen) if not is_seen
    ]
    return shapely.union_all(strips).buffer(-2 * THINNEST, join_style="mitre")


def _is_earth(piece: Slice) -> bool:
    return isinstance(piece.obstacle, Ground) and not piece.obstacle.slab


def _scale_for(profile: Profile, question: CoverQuestion, floor: float, slices: list[Slice]) -> _Scale:
    source = question.source
    head = max(profile.target_head, source.elevation + source.height if isinstance(source, Token) else profile.eye)
    highest = max([head, *(it.top for it in slices if _is_earth(it) or it.top <= head + HEADROOM)])
    lowest = min(floor, source.elevation, profile.target_feet, *(it.top for it in slices if _is_earth(it)))
    fits_across = (WIDTH - 2 * SIDE) / max(profile.length, 1)
    fits_up = (HEIGHT - ABOVE - BELOW) / max(highest - lowest, 1)
    across = min(fits_across, MOST_STRETCH * fits_up)
    return _Scale((WIDTH - across * profile.length) / 2, across, lowest, min(fits_up, MOST_STRETCH * across))


def _look_of(piece: Slice, deciding: Collection[str]) -> Look:
    obstacle = piece.obstacle
    if isinstance(obstacle, Solid) and obstacle.kind in BRANCHES:
        return "woods"
    if obstacle.id in deciding:
        return "deciding"
    return "creature" if isinstance(obstacle, Token) else "thing"


def _shape_of(scale: _Scale, piece: Slice) -> Shape:
    if isinstance(piece.obstacle, Token):
        return _figure(scale, (piece.start + piece.end) / 2, piece.bottom, piece.top)
    return scale.box(piece.start, piece.end, piece.bottom, piece.top)


def _earth(scale: _Scale, profile: Profile, floor: float, patches: list[Slice]) -> Shape:
    """Return all that is under the surface. What reaches past either end goes on to the picture's edge."""
    earth, far = scale.box(-WIDTH / scale.across, 2 * WIDTH / scale.across, -inf, floor), WIDTH / scale.across
    first, last = min((it.start for it in patches), default=0), max((it.end for it in patches), default=0)
    for patch in sorted(patches, key=lambda it: (it.obstacle.floor, it.top) if isinstance(it.obstacle, Ground) else ()):
        start = -far if patch.start == first < -1 else patch.start
        end = far if patch.end == last > profile.length + 1 else patch.end
        earth = earth.difference(scale.box(start, end, -inf, inf)).union(scale.box(start, end, -inf, patch.top))
    return earth.buffer(0.1, join_style="mitre")


def _figure(scale: _Scale, along: float, feet: float, head: float) -> Shape:
    """Return a pawn as tall as a creature."""
    (x, low), (_, high) = scale.at(along, feet), scale.at(along, head)
    radius = min(8.0, max(1.5, (low - high) / 6))
    neck = high + 1.5 * radius
    body = (x - 1.4 * radius, low), (x + 1.4 * radius, low), (x + 0.6 * radius, neck), (x - 0.6 * radius, neck)
    return _dot((x, high + radius), radius).union(shapely.MultiPoint(body).convex_hull)


def _dot(centre: Point, radius: float) -> Shape:
    return shapely.Polygon(placed(oval(radius, radius, 12), *centre))


def _sight_lines(scale: _Scale, profile: Profile, stopping: Shape, branches: Shape) -> Iterator[LinePart]:
    """A line is blocked from where it meets something, and while it is in woods that decided."""
    eye, feet, height = scale.at(0, profile.eye), profile.target_feet, profile.target_head - profile.target_feet
    for aim in AIMS:
        line = shapely.LineString([eye, scale.at(profile.length, feet + aim * height)])
        # Ground that the eye or the feet only graze stops nothing.
        met = shapely.get_coordinates(line.intersection(stopping.buffer(-0.3))).tolist()
        stop = min(met, key=lambda it: line.project(shapely.Point(it)), default=line.coords[1])
        free, stopped = shapely.LineString([eye, stop]), shapely.LineString([stop, line.coords[1]])
        for shape, blocked in (
            (free.difference(branches), False),
            (free.intersection(branches), True),
            (stopped, True),
        ):
            for part in shapely.get_parts(shape):
                if part.length > 0:
                    start, *_, end = _rounded(part.coords)
                    yield LinePart((start, end), blocked)


def _labels(scale: _Scale, profile: Profile, question: CoverQuestion) -> list[Label]:
    """An elevation is written under the feet that it belongs to, and the distance at the bottom."""
    told = [((WIDTH / 2, HEIGHT - BELOW / 2), profile.length)]
    if abs(question.source.elevation - profile.target_feet) >= 1:
        for along, elevation in ((0.0, question.source.elevation), (profile.length, profile.target_feet)):
            x, y = scale.at(along, elevation)
            told.append(((x, y + BELOW / 2), elevation))
    return [Label(_rounded([at])[0], feet) for at, feet in told]


def _rounded(points: Collection[Sequence[float]]) -> list[Point]:
    return [(round(x, 1), round(y, 1)) for x, y in points]
