"""The points that an attacker can lean to."""

from collections.abc import Iterator

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.footprint import LEAN_MARGIN, NEAR, Footprint
from oslona_rules.geometry.plane import EPSILON, Point, clip, crossing
from oslona_rules.sight.shot import Shot, Stretch


def leans(shot: Shot) -> Iterator[Point]:
    """In the shot's frame, the centre left out."""
    if shot.viewer is None:
        return
    footprint, dx, dy, last = shot.viewer.footprint, shot.dx, shot.dy, shot.length - EPSILON
    solid = [
        stretch
        for stretch in shot.walls
        if stretch[0] < footprint.near_reach
        and stretch[6].highest_degree is TOTAL
        and stretch[4] <= shot.eye <= stretch[5]
    ]
    points = [(x * dx + y * dy, y * dx - x * dy) for x, y in footprint.leans]
    if len(solid) > 1:
        points += _at_gaps(shot, footprint, solid)
    ends = [stretch[:4] for stretch in solid if stretch[0] < footprint.reach]
    for d, v in points:
        if d < last:
            for d1, v1, d2, v2 in ends:
                if crossing(0, 0, d, v, d1, v1, d2, v2) is not None:
                    break
            else:
                yield d, v


def _at_gaps(shot: Shot, footprint: Footprint, solid: list[Stretch]) -> Iterator[Point]:
    """One point in line with each gap that the target's centre sees between the walls in front of the attacker."""
    length, dx, dy = shot.length, shot.dx, shot.dy
    front = min(max(x * dx + y * dy for x, y in footprint.outline) + NEAR * footprint.space, length * 0.999)
    limit = max(abs(y * dx - x * dy) for x, y in footprint.outline)
    slab = (-1.0, 0.0, EPSILON), (1.0, 0.0, front + EPSILON), (0.0, 1.0, limit), (0.0, -1.0, limit)
    # Each wall as the target sees it: where its ends fall on the attacker's centre line, and how far ahead.
    seen = []
    for d1, v1, d2, v2, _, _, wall in solid:
        if part := clip(d1, v1, d2, v2, slab):
            ends = []
            for t in part:
                d = d1 + (d2 - d1) * t
                ends.append(((v1 + (v2 - v1) * t) * length / (length - d), d))
            seen.append((min(ends), max(ends), wall.limited))
    seen.sort()
    gaps = set(_gaps(seen))
    if any(limited for _, _, limited in seen):
        gaps.update(_gaps([wall for wall in seen if not wall[2]]))
    for across, ahead in sorted(gaps):
        # The line from the target's centre through the gap, from the gap backwards.
        d1, d2 = ahead - LEAN_MARGIN * footprint.space, -footprint.reach
        v1, v2 = across * (length - d1) / length, across * (length - d2) / length
        ax, ay, bx, by = d1 * dx - v1 * dy, d1 * dy + v1 * dx, d2 * dx - v2 * dy, d2 * dy + v2 * dx
        if part := clip(ax, ay, bx, by, footprint.lean_planes):
            yield d1 + (d2 - d1) * part[0], v1 + (v2 - v1) * part[0]


def _gaps(seen: list[tuple[Point, Point, bool]]) -> Iterator[Point]:
    if seen:
        edge = seen[0][1]
        for start, end, _ in seen[1:]:
            if start[0] > edge[0] + 1e-6:
                yield (edge[0] + start[0]) / 2, min(edge[1], start[1])
            edge = max(edge, end)
