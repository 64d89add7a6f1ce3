"""Standing a token on a map by hand: finding it room, moving it, and changing its size and its elevation."""

from collections.abc import Callable, Sequence
from math import dist
from typing import Literal

from oslona_bridge.basics.fields import Json
from oslona_bridge.foundry.board import Board, StoreyName
from oslona_bridge.foundry.changes import new_id
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.storeys import OVERLAP, NamedStorey, ground_of, stands_on, storey_of_token
from oslona_bridge.foundry.tokens import space_for, token_of
from oslona_rules.degree import TOTAL
from oslona_rules.geometry.plane import Bounds, Point
from oslona_rules.scene.obstacles import WOODS
from oslona_rules.scene.tokens import Token

Size = Literal["tiny", "sm", "med", "lg", "huge", "grg"]
"""dnd5e's key for a creature's size."""
SPACES: dict[Size, float] = {"tiny": 0.5, "med": 1, "sm": 1, "lg": 2, "huge": 3, "grg": 4}
"""How many spaces wide dnd5e makes the token of each size."""


def new_token(key: str, name: str, disposition: int = 0) -> TokenDocument:
    """Returns a Medium creature that has not been placed yet."""
    return TokenDocument.model_validate(
        {"_id": key, "name": name, "x": 0, "y": 0, "actorId": key, "disposition": disposition}
    )


def place(board: Board, token: TokenDocument, x: float, y: float, elevation: float | None = None) -> Json:
    """Returns a token's document once it stands in the space that holds this pixel, or on it where there is no grid."""
    heights = {} if elevation is None else {"elevation": elevation, "level": None}
    # It is lifted and set down, so nothing is known of the way that it came.
    return token.source_with(**_corner_at(board, token, x, y), **heights, trail=())


def added(board: Board, name: str, disposition: int, storey: StoreyName, at: Point) -> Json:
    """Returns the fields of a new Medium creature that stands on a storey's floor, at this pixel."""
    return {
        "name": name,
        **_corner_at(board, new_token(new_id(), name), *at),
        "elevation": storey.elevation,
        **({"level": storey.level} if storey.level else {}),
        "disposition": disposition,
        "actor": {"type": "character" if disposition > 0 else "npc", "size": "med"},
    }


def moved(board: Board, token: TokenDocument, x: float, y: float) -> Json:
    """Returns the fields that do what `place` does. A token that is put back where it stood is left as it was."""
    corner = _corner_at(board, token, x, y)
    is_moved = dist((corner["x"], corner["y"]), (token.x, token.y)) >= 1
    return corner | {"trail": None} if is_moved else {}


def resized(board: Board, token: TokenDocument, size: Size, has_room: Callable[[Token], bool]) -> Json:
    """Returns the fields that give a token this size. It keeps its first space, and grows to where there is room."""
    dimensions, grid, body, width = board.dimensions, board.scene.grid, board.scene.tokens[token.id], SPACES[size]
    dx, dy = (0, 0) if grid.kind == "gridless" else body.footprint.first_cell
    x, y = first = body.x + dx, body.y + dy
    sized = token.model_copy(update={"width": width, "height": width})
    around = sorted(grid.centres(Bounds(x, y, x, y).grown(width * grid.space)), key=lambda it: dist(it, first))
    corners = [_corner_at(board, sized, *dimensions.to_pixels(*at)) for at in (first, *around)]
    bodies = ((corner, token_of(sized.model_copy(update=corner), dimensions)) for corner in corners)
    fields = next((corner for corner, grown in bodies if grown.holds(x, y) and has_room(grown)), corners[0])
    if token.actor:
        # The facts of an exported token's actor are worked out from other fields, so they are all written down.
        fields["actor"] = token.actor.model_dump(mode="json", by_alias=True, exclude_defaults=True) | {"size": size}
    return fields | {"width": width, "height": width, "depth": None}


def raised(board: Board, token: TokenDocument, elevation: float, level: str | None = None) -> Json:
    """Returns the fields that give a token this elevation and the Level that holds it, by preference `level`."""
    dimensions = board.dimensions
    preferred = dimensions.levels.get(level or token.level or "")
    holding = dimensions.level_at(elevation * dimensions.feet_per_unit, preferred)
    return {"elevation": elevation, "level": holding.id if holding else None}


def size_of(token: TokenDocument) -> Size:
    """Returns the size of a token's actor, or else the one that is nearest to the token's width."""
    own = token.actor.size if token.actor else None
    return min(SPACES, key=lambda size: (size != own, abs(SPACES[size] - token.width)))


def _corner_at(board: Board, token: TokenDocument, x: float, y: float) -> Json:
    """Returns the `x` and `y` of a token whose first space holds this pixel."""
    dimensions, grid = board.dimensions, board.scene.grid
    footprint, (dx, dy) = space_for(token, dimensions)
    x, y = point = dimensions.to_feet(x, y)
    if grid.kind != "gridless":
        # The nudge gives a point on a border to the space below it and to its right, as Foundry does.
        point = x + 1e-6, y + 1e-6
        around = x - grid.space, y - grid.space, x + grid.space, y + grid.space
        x, y = min(grid.centres(Bounds(*around)), key=lambda centre: dist(centre, point))
        x, y = x - footprint.first_cell[0], y - footprint.first_cell[1]
    return {"x": round((x - dx) / dimensions.feet_per_pixel, 6), "y": round((y - dy) / dimensions.feet_per_pixel, 6)}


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
    solids = [it for it in scene.all_solids() if it.is_thing and stands_on(board, storeys, storey, [it])]
    solids = [it for it in solids if it.kind not in WOODS]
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
