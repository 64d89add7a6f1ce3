"""A board as it would be if the tokens that a user is dragging were dropped."""

from collections.abc import Sequence

from oslona_bridge.basics.limits import MAX_TRAIL
from oslona_bridge.engine.protocol.questions import Dragged
from oslona_bridge.engine.rulings.asking import token_on
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.snapshots import edit_of


def as_dropped(board: Board, dragged: Sequence[Dragged]) -> Board:
    """Returns the board with each token at its new place, having come straight from where it stands."""
    edits = []
    for place in dragged:
        token = board.tokens[token_on(board, place.token).id]
        trail = ((token.x, token.y), *token.trail)[:MAX_TRAIL]
        edits.append(edit_of("tokens", token, x=place.x, y=place.y, elevation=place.elevation, trail=trail))
    return board.changed(edits, []) if edits else board
