"""Answers a GM's tab that asks about a logged decision: how the shot looks from the side, and what the map can learn.

The bridge only proposes a lesson, and the tab applies it.
"""

import asyncio
from functools import partial

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.engine import lessons
from oslona_bridge.engine.asking import question_of
from oslona_bridge.engine.lessons import Attempt
from oslona_bridge.engine.protocol.changes import Lesson, LessonCall
from oslona_bridge.engine.protocol.finding import FindAt, Proposal
from oslona_bridge.engine.protocol.questions import DecisionCall, SecretTokens, SeenObstacle, SideView, SideViewCall
from oslona_bridge.engine.side_views import side_view_of
from oslona_bridge.engine.table import Game
from oslona_bridge.engine.tall_kinds import for_all_alike
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import net
from oslona_bridge.log import reading
from oslona_bridge.server.hub import Hub
from oslona_rules.scene.tokens import Token

LEAST_CONFIDENCE = 0.5
"""A click on bare floor gets an outline too, but a more doubtful one than this."""


async def side_view_for(hub: Hub, game: Game, call: SideViewCall) -> SideView | None:
    """There is none if the log did not keep the scene, and for a player none of a creature that was kept from them."""
    entry = await _entry(hub, game, call)

    def drawn() -> SideView | None:
        board, case, account = entry.board(), entry.record.case, entry.record.account
        if board is None or case is None or account is None:
            return None
        question = question_of(board, case.question)
        ends = (it for it in (question.source, question.target) if isinstance(it, Token))
        if call.seen is not None and any(it.secret or board.tokens[it.id].hidden for it in ends):
            return None
        return side_view_of(board, question, account, call.seen)

    return await asyncio.to_thread(drawn)


async def secret_tokens_for(hub: Hub, game: Game, call: DecisionCall) -> SecretTokens:
    """Every player can read a card's data, so it does not hold these names even for the GM."""
    entry = await _entry(hub, game, call)
    board, account = await asyncio.to_thread(entry.board), entry.record.account
    if board is None or account is None:
        return SecretTokens(obstacles=[])
    named = {it.token for it in account.obstacles}
    secret = (it for it in account.deciders if it.id in board.tokens and it.id not in named)
    return SecretTokens(obstacles=[SeenObstacle(kind=it.kind, name=it.name) for it in secret])


async def _entry(hub: Hub, game: Game, call: DecisionCall | LessonCall) -> reading.Entry:
    entry = await hub.log.read(partial(reading.entry, key=call.decision))
    if (entry.row["game"], entry.record.decision.scene.id) != (game.id, call.scene):
        raise NotFoundError("no_decision", id=call.decision)
    return entry


async def lesson_for(hub: Hub, game: Game, board: Board, call: LessonCall) -> Lesson:
    """Tries the smallest change first: a tag, then an outline of something that is painted there, then a line."""
    entry = await _entry(hub, game, call)
    then, case = await asyncio.to_thread(entry.board), entry.record.case
    if then is None or case is None:
        return Lesson(verdict="scene_not_kept", parts=[], changes=[])
    first = await asyncio.to_thread(lambda: Attempt.of(then, case, call.degree).on(board.with_old_regions_taken_over()))
    ruling = await asyncio.to_thread(lambda: first.ruling)
    if first.is_right:
        return Lesson(verdict="known", parts=[], changes=[])

    found: Attempt | None = first
    if ruling.degree >= first.wanted:
        found = await asyncio.to_thread(lessons.lowered if ruling.degree > first.wanted else lessons.confirmed, first)
    if found and not found.is_right:
        found = await _raised(hub, found, call)
    changes = [it.for_foundry() for it in net(found.changes)] if found else []
    if found and all(it.id in board.tokens for it in changes if it.collection == "tokens"):
        alike = await asyncio.to_thread(for_all_alike, first.board, found.changes)
        return Lesson(verdict="offer", parts=list(found.parts), changes=changes, alike=alike)
    if ruling.degree > first.wanted and (fixed := await asyncio.to_thread(lessons.what_is_fixed, first)):
        return Lesson(verdict=fixed, parts=[], changes=[])
    has_own_word = first.question.target.status > first.wanted or _is_ignored(first)
    return Lesson(verdict="creatures_own" if has_own_word else "no_way", parts=[], changes=[])


def _is_ignored(attempt: Attempt) -> bool:
    """Returns whether the attacker has a feature for this roll that would ignore the GM's degree."""
    action = attempt.case.action
    return attempt.chosen != "none" and any(
        action in it.trait.actions and it.trait.ignores >= attempt.wanted for it in attempt.question.all_features
    )


async def _raised(hub: Hub, first: Attempt, call: LessonCall) -> Attempt | None:
    if retagged := await asyncio.to_thread(lessons.raised, first):
        return retagged
    # A line is the coarsest cure, so where it fails the model need not be woken.
    line = await asyncio.to_thread(lessons.with_line, first)
    return line and (await _outlined(hub, first, call) or line)


async def _outlined(hub: Hub, first: Attempt, call: LessonCall) -> Attempt | None:
    """A tile's name says more than its looks, and needs no model."""
    storey = await asyncio.to_thread(lessons.storey_of, first)
    search = call.model_copy(update={"level": storey.level, "elevation": storey.elevation})
    named = await hub.searches.find_in_tile_names(first.board, search, _unheard)
    if found := await asyncio.to_thread(lessons.outlined, first, named.proposals):
        return found
    return await asyncio.to_thread(lessons.outlined, first, await _seen_between(hub, first, search))


async def _seen_between(hub: Hub, first: Attempt, search: LessonCall) -> list[Proposal]:
    """Returns what the model sees between the two, the likeliest first. Without it or a picture, that is nothing."""
    seen: list[Proposal] = []
    for point in lessons.points_between(first):
        try:
            found = await hub.searches.outlines_at(first.board, FindAt(**dict(search), point=point), _unheard)
        except UserError:
            break
        seen += (it for it in found.proposals if it.confidence >= LEAST_CONFIDENCE)
    return sorted(seen, key=lambda it: -it.confidence)


def _unheard(_share: float) -> None:
    """Nobody is told of a lesson's progress."""
