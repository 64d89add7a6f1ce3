"""Where a new token can stand on a storey, and whether one that has grown has room."""

from collections.abc import Sequence
from math import dist

from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import OVERLAP, NamedStorey, ground_of, stands_on, storey_of_token
from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.scene.tokens import Token

FARTHEST = 60
"""A free space is looked for within this many spaces of the one that was wanted."""
CLEARANCE = 0.4
"""No wall comes within this many spaces of a free space's centre."""
ELBOW_ROOM = 0.8
"""Nor does a token's body come within this many, so that the names of new tokens do not overlap."""


def free_space(board: Board, storeys: Sequence[NamedStorey], storey: NamedStorey, wanted: Point) -> Point:
    """Returns the centre of the nearest space with no token, wall or obstacle in it. Both points are in pixels.

    On any storey but the ground, the space is on the floor. If none is free, the answer is the point that was wanted.
    """
    dimensions, scene = board.dimensions, board.scene
    space, feet = scene.grid.space, storey.elevation * dimensions.feet_per_unit
    walls = [it for it in scene.all_walls() if stands_on(board, storeys, storey, [it])]
    solids = [it for it in scene.all_solids() if it.kind != "floor" and stands_on(board, storeys, storey, [it])]
    tokens = [it for it in scene.tokens.values() if storey_of_token(board, storeys, it) == storey]

    bounds, floors = dimensions.picture_bounds(), []
    if storey.elevation != ground_of(board):
        floors = [it for it in scene.floors if abs(it.top - feet) <= OVERLAP]
        # A floor tile whose picture is not known may cover the whole map. The storey's own walls then tell where it is.
        corners = [end for it in walls if it.level or abs(it.bottom - feet) <= OVERLAP for end in it.ends]
        if corners and not any(it.highest_degree is TOTAL for it in floors):
            xs, ys = zip(*corners, strict=True)
            bounds = Bounds(min(xs), min(ys), max(xs), max(ys))

    def is_free(x: float, y: float) -> bool:
        return (
            (bounds is None or bounds.holds(x, y))
            and (not floors or any(it.holds(x, y) for it in floors))
            and not any(dist((x, y), (it.x, it.y)) < max(it.footprint.radii) + ELBOW_ROOM * space for it in tokens)
            and not any(it.holds(x, y) for it in solids)
            and not any(it.distance_to(x, y) < CLEARANCE * space for it in walls)
        )

    x, y = dimensions.to_feet(*wanted)
    centres = sorted(scene.grid.centres(Bounds(x, y, x, y).grown(FARTHEST * space)), key=lambda it: dist(it, (x, y)))
    return next((dimensions.to_pixels(*centre) for centre in centres if is_free(*centre)), wanted)


def has_room(board: Board, storeys: Sequence[NamedStorey], body: Token) -> bool:
    """Returns whether no wall and no other token of its storey is in a token's body. It may brush against them."""
    storey, scene = storey_of_token(board, storeys, body), board.scene
    radius = max(body.footprint.radii) - (0.5 - CLEARANCE) * scene.grid.space
    walls = (it for it in scene.all_walls() if it.distance_to(body.x, body.y) < radius)
    others = (it for it in scene.tokens.values() if it.id != body.id and storey_of_token(board, storeys, it) == storey)
    return not stands_on(board, storeys, storey, walls) and not any(
        dist((it.x, it.y), (body.x, body.y)) < radius + max(it.footprint.radii) for it in others
    )
