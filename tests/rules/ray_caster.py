"""The body method by brute force, for square tokens: a ray to each of a grid of points on the target.

It shares no geometry with the rules. It knows nothing of slips between the ends of walls, of Levels, or of vantages at
gaps. Where a creature stands, and how wide an obstacle is, it also finds by trying points.
"""

from itertools import groupby
from math import dist, hypot, sqrt

import shapely

COLUMNS, ROWS = 50, 20
CUTS = 24
"""A ray's way through a solid is cut into this many pieces, to see which of them are near either end."""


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
    points = [point for u in across if _reaches(target, point := (target.x - u * dy, target.y + u * dx), walls)]
    lean = attacker.footprint.radii[0] - scene.grid.space / 20
    vantages = [(attacker.x + i * lean, attacker.y + j * lean) for i in (-1, 0, 1) for j in (-1, 0, 1)]
    if also_from:
        assert max(abs(also_from[0] - attacker.x), abs(also_from[1] - attacker.y)) < lean + 1e-5
        assert _reaches(attacker, also_from, walls)
        vantages.append(also_from)
    found = []
    for eye in vantages:
        if _reaches(attacker, eye, walls) and (target.x - eye[0]) * dx + (target.y - eye[1]) * dy > 1e-6:
            columns = [list(_hits(scene, attacker, target, eye, point, walls, creatures, solids)) for point in points]
            found.append(tuple(_share(attacker, target, columns, degree) for degree in (1, 2, 3)))
    return found


def tucked_behind(shape, top, tagged_degree, attacker, target):
    """The least and the most that a thing on the ground may give a creature on the ground that tucks in behind it.

    The two differ where a measurement is too near its limit for sampling to settle. An untagged thing has no degree.
    """
    away = dist((attacker.x, attacker.y), (target.x, target.y))
    dx, dy = (target.x - attacker.x) / away, (target.y - attacker.y) / away
    border = shapely.get_coordinates(shape.boundary.segmentize(0.02)).tolist()
    asides = [(y - attacker.y) * dx - (x - attacker.x) * dy for x, y in border]
    width, half = max(asides) - min(asides), target.footprint.radii[0]
    on_the_line = any(
        _holds(shape, attacker.x + dx * away * n / 500, attacker.y + dy * away * n / 500) for n in range(501)
    )
    gap = min(hypot(max(0, abs(x - target.x) - half), max(0, abs(y - target.y) - half)) for x, y in border)
    to_target, to_attacker = (
        min(dist(point, (it.x, it.y)) for point in border) - it.footprint.radii[0] for it in (target, attacker)
    )

    def degree(margin):
        squarely = on_the_line and min(-min(asides), max(asides)) >= width / 8 + margin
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
    steps = [half * ((n + 0.5) / 30 - 1) for n in range(60)]
    xs, ys = zip(*((token.x + dx, token.y + dy) for dx in steps for dy in steps), strict=True)
    return (
        solid.kind in ("furniture", "boulder", "low_wall")
        and shapely.intersects_xy(solid.shape, xs, ys).mean() >= 2 / 3
    )


def _hits(scene, attacker, target, eye, point, walls, creatures, solids):
    """Each as: where the ray enters and leaves, bottom, top, highest_degree, limited, near the target."""

    def at(t):
        return eye[0] + (point[0] - eye[0]) * t, eye[1] + (point[1] - eye[1]) * t

    def near(token, spot, margin=0):
        gaps = (max(0, abs(a - b) - token.footprint.radii[0]) for a, b in zip(spot, (token.x, token.y), strict=True))
        return hypot(*gaps) <= scene.grid.space / 2 + margin + 1e-6

    def own(highest_degree, spot):
        return highest_degree < 3 and near(attacker, spot) and not near(target, spot)

    for wall in walls:
        t = _meets(eye, point, wall)
        facing = all(side.beyond(*eye) < 0 for side in wall.blocks_from)
        if t and facing and not own(wall.highest_degree, at(t)):
            yield t, t, wall.bottom, wall.top, wall.highest_degree, wall.limited, near(target, at(t))
            for upper in walls:
                if 0 < upper.bottom - wall.top <= 1 and abs((_meets(eye, point, upper) or 9) - t) < 1e-9:
                    yield t, t, wall.top, upper.bottom, wall.highest_degree, wall.limited, near(target, at(t))
    length = dist(eye, point)
    for token in creatures:
        radius = token.footprint.radii[0]
        middle = ((token.x - eye[0]) * (point[0] - eye[0]) + (token.y - eye[1]) * (point[1] - eye[1])) / length**2
        if (miss := dist(at(middle), (token.x, token.y))) < radius:
            chord = sqrt(radius**2 - miss**2) / length
            if middle + chord > 0 and middle - chord < 1:
                heights = token.elevation, token.elevation + token.height
                is_near = near(target, (token.x, token.y), radius)
                yield max(0, middle - chord), min(1, middle + chord), *heights, token.highest_degree, False, is_near
    lowest, highest = (
        min(it.elevation for it in (attacker, target)),
        max(it.elevation + it.height for it in (attacker, target)),
    )
    for solid in (it for it in solids if it.top > lowest and it.bottom < highest):
        for part in shapely.get_parts(shapely.LineString([eye, point]).intersection(solid.shape)):
            if not part.is_empty:
                start, end = sorted(dist(eye, part.coords[i]) / length for i in (0, -1))
                floor, step = solid.kind == "floor", (end - start) / CUTS
                spots = [at(start + step * (cut + 0.5)) for cut in range(CUTS)]
                zones = [(own(solid.highest_degree, spot), near(target, spot)) for spot in spots]
                for (is_own, is_near), run in groupby(range(CUTS), key=zones.__getitem__):
                    cuts = list(run)
                    if floor or not is_own:
                        t0, t1 = start + step * cuts[0], start + step * (cuts[-1] + 1)
                        yield t0, t1, solid.bottom, solid.top, solid.highest_degree, False, is_near and not floor


def _share(attacker, target, columns, degree):
    eye, height = attacker.elevation + 0.9 * attacker.height, target.height * (1 if degree == 3 else 0.8)
    hidden = 0
    for hits in columns:
        hits = [hit for hit in hits if hit[4] >= degree]
        for row in range(ROWS if hits else 0):
            z = target.elevation + height * (row + 0.5) / ROWS
            solid, limited, low_sides, ducked_behind = False, set(), set(), set()
            for t0, t1, bottom, top, _, is_limited, is_near in hits:
                low, high = sorted((eye + (z - eye) * t0, eye + (z - eye) * t1))
                below_top = degree < 3 and attacker.elevation < top and z <= top
                ducked = below_top and is_near
                if is_limited and below_top and high >= bottom and top < eye:
                    (ducked_behind if is_near else low_sides).add(round(t0, 5))
                if high >= bottom and (low <= top or ducked):
                    if is_limited:
                        limited.add(round(t0, 5))
                    else:
                        solid = True
            hidden += solid or len(limited) > 1 or bool(ducked_behind and low_sides - ducked_behind)
    return hidden / ROWS / len(columns)


def _overlap(one, other, margin):
    return min(one) - margin <= max(other) and min(other) <= max(one) + margin


def _inside(token, other):
    return max(abs(token.x - other.x), abs(token.y - other.y)) < other.footprint.radii[0] - 1e-6


def _reaches(token, point, walls):
    eye = token.elevation + 0.9 * token.height
    solid = (wall for wall in walls if wall.highest_degree == 3 and wall.bottom <= eye <= wall.top)
    return all(_meets((token.x, token.y), point, wall) is None for wall in solid)


def _meets(start, end, wall):
    rx, ry, sx, sy = end[0] - start[0], end[1] - start[1], wall.bx - wall.ax, wall.by - wall.ay
    if abs(cross := rx * sy - ry * sx) < 1e-12:
        return None
    t = ((wall.ax - start[0]) * sy - (wall.ay - start[1]) * sx) / cross
    s = ((wall.ax - start[0]) * ry - (wall.ay - start[1]) * rx) / cross
    return t if 0 <= t <= 1 + 1e-9 and -1e-9 <= s <= 1 + 1e-9 else None
