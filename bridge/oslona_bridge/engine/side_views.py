"""The side view of a ruled shot, in the scene's units, for the canvas, the review page and picture files."""

from collections.abc import Sequence
from math import inf

from oslona_bridge.engine.accounts import Account
from oslona_bridge.engine.answers import length_of
from oslona_bridge.engine.protocol.questions import SideFigure, SideLabel, SideLine, SideView
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.storeys import storey_of_token, storeys_of
from oslona_rules.scene.question import AreaOrigin, CoverQuestion
from oslona_rules.scene.tokens import Token
from oslona_rules.sight.profile import profile_of
from oslona_rules.sight.side_view import HEIGHT, WIDTH, side_picture


def side_view_of(
    board: Board, question: CoverQuestion, account: Account, seen: Sequence[bool] | None = None
) -> SideView:
    """Returns the GM's view, or a player's if `seen` says which parts of the way they see."""
    profile, deciding = profile_of(board.scene, question), {it.id for it in account.deciders}
    have_woods_decided = any(step.kind == "woods" for step in account.steps)
    picture = side_picture(
        profile, question, _floor_under(board, question), deciding, seen, have_woods_decided=have_woods_decided
    )
    return SideView(
        width=WIDTH,
        height=HEIGHT,
        figures=[SideFigure(**it._asdict()) for it in picture.figures],
        lines=[SideLine(**it._asdict()) for it in picture.lines],
        labels=[SideLabel(at=it.at, **length_of(board.dimensions, it.feet)) for it in picture.labels],
    )


def _floor_under(board: Board, question: CoverQuestion) -> float:
    """Returns the height of the ground wherever none is drawn: the floor of the lower of the two ends' storeys."""

    def floor_of(end: Token | AreaOrigin) -> float:
        if end.stance:
            return min(end.stance.floor, end.stance.typed)
        storey = storey_of_token(board, storeys_of(board), end) if isinstance(end, Token) else None
        return min(end.elevation, storey.elevation * board.dimensions.feet_per_unit if storey else inf)

    return min(floor_of(question.source), floor_of(question.target))
