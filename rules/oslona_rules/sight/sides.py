"""Which side of a solid wall a token is on, when the wall runs right through its centre.

That happens to a Large token that squeezes along a corridor, since its centre lies on a grid line.
"""

from dataclasses import replace
from math import cos, dist, sin, tau

from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import EPSILON, Point, bearing
from oslona_rules.scene.levels import span
from oslona_rules.scene.scene import Scene
from oslona_rules.scene.tokens import EYE, Token

SHIFT = 0.01
"""A token is put this many feet to one side of the wall."""
SAME_DIRECTION = 1e-4


def placements(scene: Scene, token: Token) -> list[Token]:
    """Return the token once for each side that it may be on. That is once, if it is in no wall or its side is known."""
    centre = token.x, token.y
    rays = _rays(scene, token)
    if not rays:
        return [token]
    # The walls cut the full turn round the centre into sectors, each from one ray to the next.
    sectors = [(start, end - start) for start, end in zip(rays, [*rays[1:], rays[0] + tau], strict=True)]
    sectors = [(start, angle) for start, angle in sectors if angle > SAME_DIRECTION]
    for place in token.trail:
        came_from = bearing(centre, place)
        holding = [
            (start, angle)
            for start, angle in sectors
            if SAME_DIRECTION < (came_from - start) % tau < angle - SAME_DIRECTION
        ]
        if holding and dist(centre, place) > SHIFT:
            sectors = holding
            break
    return [
        _shifted(token, (SHIFT * cos(start + angle / 2), SHIFT * sin(start + angle / 2))) for start, angle in sectors
    ]


def _rays(scene: Scene, token: Token) -> list[float]:
    """Return the directions in which solid walls leave the token's centre, in rising order."""
    centre, eye = (token.x, token.y), token.elevation + EYE * token.height
    return sorted(
        bearing(centre, end)
        for wall in scene.wall_index.along(*centre, *centre, EPSILON)
        if wall.highest_degree is TOTAL and not wall.limited and wall.distance_to(*centre) < EPSILON
        if (heights := span(wall.bottom, wall.top, wall.level, token.level)) and heights.bottom <= eye <= heights.top
        for end in wall.ends
        if dist(centre, end) > 10 * EPSILON
    )


def _shifted(token: Token, shift: Point) -> Token:
    dx, dy = shift
    return replace(token, x=token.x + dx, y=token.y + dy, shift=shift)
