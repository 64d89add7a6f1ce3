"""Standing a token on a map by hand."""

from math import dist

from oslona_bridge.foundry.board import Board, Edit
from oslona_bridge.foundry.documents import TokenDocument
from oslona_bridge.foundry.snapshots import edit_of
from oslona_bridge.foundry.tokens import space_for
from oslona_rules.geometry.plane import Bounds


def new_token(key: str, name: str, disposition: int = 0) -> TokenDocument:
    """Returns a Medium creature that has not been placed yet."""
    return TokenDocument.model_validate(
        {"_id": key, "name": name, "x": 0, "y": 0, "actorId": key, "disposition": disposition}
    )


def place(board: Board, token: TokenDocument, x: float, y: float, elevation: float | None = None) -> Edit:
    """Returns the edit that stands a token in the space that holds this pixel, or on it where there is no grid."""
    dimensions, grid = board.dimensions, board.scene.grid
    footprint, (dx, dy) = space_for(token, dimensions)
    x, y = point = dimensions.to_feet(x, y)
    if grid.kind != "gridless":
        # The nudge gives a point on a border to the space below it and to its right, as Foundry does.
        point = x + 1e-6, y + 1e-6
        around = x - grid.space, y - grid.space, x + grid.space, y + grid.space
        x, y = min(grid.centres(Bounds(*around)), key=lambda centre: dist(centre, point))
        x, y = x - footprint.first_cell[0], y - footprint.first_cell[1]
    fields: dict[str, object] = {
        "x": round((x - dx) / dimensions.feet_per_pixel, 6),
        "y": round((y - dy) / dimensions.feet_per_pixel, 6),
        # It is lifted and set down, so nothing is known of the way that it came.
        "trail": (),
    }
    if elevation is not None:
        fields |= {"elevation": elevation, "level": None}
    return edit_of("tokens", token, **fields)
