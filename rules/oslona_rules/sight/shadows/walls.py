"""The shadows of walls.

Measured from the eye, let a wall run from (a1, b1) to (a2, b2), where `a` is ahead and `b` is aside. The sight line to
the point `u` aside of the eye on the panel is made of the points (depth, u) / scale. Such a point lies on the wall's
line when its cross product with the wall's run equals that of the wall's own end:

    (depth * (b2 - b1) - u * (a2 - a1)) / scale = a1 * b2 - a2 * b1

Solved for the scale, that is linear in `u`. The right-hand side is called `cross` below. Its sign says which way the
wall passes the eye, and it is zero for a wall that is seen edge on.
"""

from math import inf

from oslona_rules.geometry.plane import EPSILON, inside
from oslona_rules.sight.panel import Panel
from oslona_rules.sight.screens.walls import Piece
from oslona_rules.sight.shadows.shadow import SLIVER, Eye, Shadow, bands_of
from oslona_rules.sight.shadows.terrain import TerrainShadow
from oslona_rules.sight.shot import Shot


def wall_shadows(shot: Shot, panel: Panel, eye: Eye, pieces: list[Piece]) -> tuple[list[Shadow], list[TerrainShadow]]:
    """Return the shadows of plain walls, and those of terrain walls, which hide nothing until they are paired."""
    eye_ahead, eye_aside, depth, panel_left, panel_right = eye.ahead, eye.aside, eye.depth, panel.left, panel.right
    eye_x, eye_y = shot.to_map(eye_ahead, eye_aside)
    plain: list[Shadow] = []
    terrain: list[TerrainShadow] = []
    for piece in pieces:
        a1, b1 = piece.near_ahead - eye_ahead, piece.near_aside - eye_aside
        a2, b2 = piece.far_ahead - eye_ahead, piece.far_aside - eye_aside
        if a1 > EPSILON:
            # The whole wall is ahead of the eye.
            left = eye_aside + b1 * depth / a1
        elif a2 > EPSILON and abs(cross := a1 * b2 - a2 * b1) > EPSILON * (a2 - a1):
            # The wall begins behind the eye, so its shadow has no end on the side where it passes.
            left = inf if cross < 0 else -inf
        else:
            # The wall is wholly behind the eye, or runs through it.
            continue
        right = eye_aside + b2 * depth / a2
        if left > right:
            left, right = right, left
        if left < panel_left:
            left = panel_left
        if right > panel_right:
            right = panel_right
        if right - left < SLIVER:
            continue
        wall, heights = piece.wall, piece.heights
        if wall.blocks_from and not inside(eye_x, eye_y, wall.blocks_from):
            continue
        degree, distance = wall.highest_degree, piece.near_ahead
        if heights is None and not wall.limited:
            plain.append(Shadow(left, right, None, degree, wall, distance))
            continue

        cross = a1 * b2 - a2 * b1
        left_scale = (depth * (b2 - b1) - (left - eye_aside) * (a2 - a1)) / cross
        right_scale = (depth * (b2 - b1) - (right - eye_aside) * (a2 - a1)) / cross
        if heights is None:
            terrain.append(TerrainShadow(left, right, None, degree, wall, distance, left_scale, right_scale))
            continue
        scales = left_scale, right_scale
        bands = bands_of(heights, eye.height, panel, scales, scales)
        if not wall.limited:
            plain += [Shadow(left, right, band, degree, wall, distance) for band in bands]
            continue
        terrain += [TerrainShadow(left, right, band, degree, wall, distance, *scales) for band in bands]
    return plain, terrain
