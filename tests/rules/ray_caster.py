"""The body method by brute force, for square tokens: a ray to each of a grid of points on the target.

It shares no geometry with the rules. It knows nothing of slips between the ends of walls, of Levels, or of vantages at
gaps. Where a creature stands, and how wide an obstacle is, it also finds by trying points.
"""

from math import dist, hypot
from typing import NamedTuple

import numpy as np
import shapely

COLUMNS, ROWS = 50, 20
CUTS = 24
"""A ray's way through a solid is cut into this many pieces, to see which of them are near either end."""


class Hits(NamedTuple):
    """Where rays run through obstacles, as seen from above. Each field has one value for each hit."""

    column: np.ndarray
    enters: np.ndarray
    leaves: np.ndarray
    """These two are shares of the ray's way."""
    near_target: np.ndarray
    bottom: np.ndarray
    top: np.ndarray
    highest_degree: np.ndarray
    limited: np.ndarray


def cast(scene, attacker, target, also_from=None):
    """For each vantage, the shares hidden by obstacles that give at least half, three-quarters and total."""
    away = hypot(target.x - attacker.x, target.y - attacker.y)
    dx, dy = (target.x - attacker.x) / away, (target.y - attacker.y) / away
    xs, ys = (attacker.x, target.x), (attacker.y, target.y)
    margin = 1.5 * max(attacker.footprint.radii[0], target.footprint.radii[0])
    walls = [
        wall
        for wall in scene.all_walls()
        if wall.highest_degree and _overlap(xs, (wall.ax, wall.bx), margin) and _overlap(ys, (wall.ay, wall.by), margin)
    ]
    creatures = [
        token
        for token in scene.tokens.values()
        if token.highest_degree and not any(_inside(token, end) or _inside(end, token) for end in (attacker, target))
    ]
    solids = [
        solid
        for solid in scene.all_solids()
        if not (
            _shares_height(target, solid) and (_stands_on(target, solid) or _holds(solid.shape, target.x, target.y))
        )
        and not (_shares_height(attacker, solid) and _stands_on(attacker, solid))
    ]
    half = target.footprint.radii[0]
    across = [half * (2 * (column + 0.5) / COLUMNS - 1) for column in range(COLUMNS)]
    points = np.array([(target.x - u * dy, target.y + u * dx) for u in across])
    points = points[_reaches(target, points, walls)]
    lean = attacker.footprint.radii[0] - scene.grid.space / 20
    vantages = [(attacker.x + i * lean, attacker.y + j * lean) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    if also_from:
        assert max(abs(also_from[0] - attacker.x), abs(also_from[1] - attacker.y)) < lean + 1e-5
        assert _reaches(attacker, np.array([also_from]), walls).all()
        vantages.append(also_from)
    found = []
    for eye in np.array(vantages)[_reaches(attacker, np.array(vantages), walls)]:
        if (target.x - eye[0]) * dx + (target.y - eye[1]) * dy > 1e-6:
            each = [
                np.broadcast_arrays(*it) for it in _hits(scene, attacker, target, eye, points, walls, creatures, solids)
            ]
            hits = Hits(*map(np.concatenate, zip(*each, strict=True))) if each else None
            found.append(
                tuple(_share(attacker, target, hits, len(points), degree) if hits else 0 for degree in (1, 2, 3))
            )
    return found


def tucked_behind(shape, top, tagged_degree, attacker, target):
    """The least and the most that a thing on the ground may give a creature on the ground that tucks in behind it.

    The two differ where a measurement is too near its limit for sampling to settle. An untagged thing has no degree.
    """
    away = dist((attacker.x, attacker.y), (target.x, target.y))
    dx, dy = (target.x - attacker.x) / away, (target.y - attacker.y) / away
    xs, ys = shapely.get_coordinates(shape.boundary.segmentize(0.02)).T
    asides = (ys - attacker.y) * dx - (xs - attacker.x) * dy
    left, right, half = asides.min(), asides.max(), target.footprint.radii[0]
    width = right - left
    on_the_line = shapely.intersects_xy(shape, np.linspace((attacker.x, attacker.y), (target.x, target.y), 501)).any()
    gap = np.maximum(abs(xs - target.x), abs(ys - target.y)).min() - half
    to_target, to_attacker = (np.hypot(xs - it.x, ys - it.y).min() - it.footprint.radii[0] for it in (target, attacker))

    def degree(margin):
        squarely = on_the_line and min(-left, right) >= width / 8 + margin
        if not (squarely and gap < 5 - margin and to_target < to_attacker + 0.1 - margin and width <= 10 - margin):
            return 0
        by_width = sum(width >= 2 * half * share + margin for share in (1 / 4, 1 / 2 if tagged_degree else 3 / 5))
        by_height = sum(top >= 0.8 * target.height * share + margin for share in (0.5, 0.75))
        return min(by_width, by_height, tagged_degree or 2)

    return degree(0.05), degree(-0.05)


def _holds(shape, x, y):
    return bool(shapely.intersects_xy(shape, x, y))


def _shares_height(token, solid):
    return solid.kind != "floor" and solid.bottom < token.elevation + token.height and solid.top > token.elevation


def _stands_on(token, solid):
    half = token.footprint.radii[0]
    steps = half * ((np.arange(60) + 0.5) / 30 - 1)
    xs, ys = np.meshgrid(token.x + steps, token.y + steps)
    return (
        solid.kind in ("furniture", "boulder", "low_wall")
        and shapely.intersects_xy(solid.shape, xs, ys).mean() >= 2 / 3
    )


def _from_the_space(token, xs, ys):
    half = token.footprint.radii[0]
    return np.hypot(np.maximum(0, abs(xs - token.x) - half), np.maximum(0, abs(ys - token.y) - half))


def _hits(scene, attacker, target, eye, points, walls, creatures, solids):
    """Yields the hits of the rays from the eye to the points, for one obstacle after another."""
    rays, columns = points - eye, np.arange(len(points))
    lengths = np.hypot(*rays.T)

    def near(token, spots, margin=0):
        return _from_the_space(token, *spots.T) <= scene.grid.space / 2 + margin + 1e-6

    def own(obstacle, spots):
        return (obstacle.highest_degree < 3 and obstacle.kind != "floor") & near(attacker, spots) & ~near(target, spots)

    for wall in walls:
        t = _meets(eye, points, wall)
        if not (t > 0).any() or not all(side.beyond(*eye) < 0 for side in wall.blocks_from):
            continue
        spots = eye + rays * t[:, None]
        counts = (t > 0) & ~own(wall, spots)
        slips = [
            (counts & (abs(_meets(eye, points, upper) - t) < 1e-9), wall.top, upper.bottom)
            for upper in walls
            if 0 < upper.bottom - wall.top <= 1
        ]
        for hit, *heights in (counts, wall.bottom, wall.top), *slips:
            yield columns[hit], t[hit], t[hit], near(target, spots[hit]), *heights, wall.highest_degree, wall.limited
    for token in creatures:
        centre, radius = np.array([token.x, token.y]), token.footprint.radii[0]
        middle = rays @ (centre - eye) / lengths**2
        miss = np.hypot(*(eye + rays * middle[:, None] - centre).T)
        chord = np.sqrt(np.maximum(0, radius**2 - miss**2)) / lengths
        hit = (miss < radius) & (middle + chord > 0) & (middle - chord < 1)
        ends = np.maximum(0, middle - chord)[hit], np.minimum(1, middle + chord)[hit]
        heights = token.elevation, token.elevation + token.height
        yield columns[hit], *ends, near(target, centre, radius), *heights, token.highest_degree, False
    lowest = min(it.elevation for it in (attacker, target))
    highest = max(it.elevation + it.height for it in (attacker, target))
    for solid in (it for it in solids if it.top > lowest and it.bottom < highest):
        lines = shapely.linestrings(np.stack([np.broadcast_to(eye, points.shape), points], axis=1))
        parts, column = shapely.get_parts(shapely.intersection(lines, solid.shape), return_index=True)
        parts, column = parts[shapely.length(parts) > 0], column[shapely.length(parts) > 0]
        start = shapely.distance(shapely.Point(eye), parts) / lengths[column]
        step = shapely.length(parts) / lengths[column] / CUTS
        enters = (start[:, None] + step[:, None] * np.arange(CUTS)).ravel()
        column, step = column.repeat(CUTS), step.repeat(CUTS)
        spots = eye + rays[column] * (enters + step / 2)[:, None]
        hit, is_near = ~own(solid, spots), near(target, spots) & (solid.kind != "floor")
        ends = enters[hit], (enters + step)[hit]
        yield column[hit], *ends, is_near[hit], solid.bottom, solid.top, solid.highest_degree, False


def _share(attacker, target, hits, columns, degree):
    """Each array here has a line for each hit, and in it a value for each row of points on the target."""
    eye, height = attacker.elevation + 0.9 * attacker.height, target.height * (1 if degree == 3 else 0.8)
    z = target.elevation + height * (np.arange(ROWS) + 0.5) / ROWS
    hits = Hits(*(field[hits.highest_degree >= degree, None] for field in hits))
    low, high = np.sort([eye + (z - eye) * hits.enters, eye + (z - eye) * hits.leaves], axis=0)
    below_top = (degree < 3) & (attacker.elevation < hits.top) & (z <= hits.top)
    stops = (high >= hits.bottom) & ((low <= hits.top) | (below_top & hits.near_target))
    low_terrain = hits.limited & below_top & (high >= hits.bottom) & (hits.top < eye)

    def for_each_ray(chosen, pick):
        """How far along each ray the first or the last of the chosen hits lies, or NaN if it has none."""
        found = np.full((columns, ROWS), np.nan)
        hit, row = chosen.nonzero()
        pick.at(found, (hits.column[hit, 0], row), hits.enters[hit, 0].round(5))
        return found

    def meets(chosen):
        return ~np.isnan(for_each_ray(chosen, np.fmin))

    two_terrain_walls = for_each_ray(stops & hits.limited, np.fmin) < for_each_ray(stops & hits.limited, np.fmax)
    ducks_behind_terrain = meets(low_terrain & hits.near_target) & meets(low_terrain & ~hits.near_target)
    return (meets(stops & ~hits.limited) | two_terrain_walls | ducks_behind_terrain).mean()


def _overlap(one, other, margin):
    return min(one) - margin <= max(other) and min(other) <= max(one) + margin


def _inside(token, other):
    return max(abs(token.x - other.x), abs(token.y - other.y)) < other.footprint.radii[0] - 1e-6


def _reaches(token, points, walls):
    """For each point, whether no solid wall parts it from the token's centre."""
    eye, reaches = token.elevation + 0.9 * token.height, np.ones(len(points), bool)
    for wall in walls:
        if wall.highest_degree == 3 and wall.bottom <= eye <= wall.top:
            reaches &= np.isnan(_meets(np.array([token.x, token.y]), points, wall))
    return reaches


def _meets(start, ends, wall):
    """How far along the ray to each end it meets the wall, or NaN if it does not."""
    (rx, ry), sx, sy = (ends - start).T, wall.bx - wall.ax, wall.by - wall.ay
    cross = rx * sy - ry * sx
    cross[abs(cross) < 1e-12] = np.nan
    t = ((wall.ax - start[0]) * sy - (wall.ay - start[1]) * sx) / cross
    s = ((wall.ax - start[0]) * ry - (wall.ay - start[1]) * rx) / cross
    return np.where((t >= 0) & (t <= 1 + 1e-9) & (s >= -1e-9) & (s <= 1 + 1e-9), t, np.nan)
