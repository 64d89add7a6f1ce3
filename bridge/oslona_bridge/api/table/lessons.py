"""Answers a GM's tab that asks how to make an overruling stick. The bridge only proposes, and the tab applies."""

import asyncio
from functools import partial

from oslona_bridge.basics.errors import NotFoundError, UserError
from oslona_bridge.engine import lessons
from oslona_bridge.engine.lessons import Attempt
from oslona_bridge.engine.protocol.changes import Lesson, LessonCall
from oslona_bridge.engine.protocol.finding import FindAt, Proposal
from oslona_bridge.engine.table import Game
from oslona_bridge.foundry.board import Board
from oslona_bridge.foundry.changes import net
from oslona_bridge.log import reading
from oslona_bridge.server.hub import Hub

LEAST_CONFIDENCE = 0.5
"""A click on bare floor gets an outline too, but a more doubtful one than this."""


async def lesson_for(hub: Hub, game: Game, board: Board, call: LessonCall) -> Lesson:
    """Tries the smallest change first: a tag, then an outline of something that is painted there, then a line."""
    entry = await hub.log.read(partial(reading.entry, key=call.decision))
    if (entry.row["game"], entry.record.decision.scene.id) != (game.id, call.scene):
        raise NotFoundError("no_decision", id=call.decision)
    then, case = await asyncio.to_thread(entry.board), entry.record.case
    if then is None or case is None:
        return Lesson(verdict="scene_not_kept", parts=[], changes=[])
    first = await asyncio.to_thread(lambda: Attempt.of(then, case, call.degree).on(board.with_old_regions_taken_over()))
    ruling = await asyncio.to_thread(lambda: first.ruling)
    if first.is_right:
        return Lesson(verdict="known", parts=[], changes=[])

    found = await asyncio.to_thread(lessons.lowered, first) if ruling.degree > first.wanted else first
    if found and not found.is_right:
        found = await _raised(hub, found, call)
    changes = [it.for_foundry() for it in net(found.changes)] if found else []
    if found and all(it.id in board.tokens for it in changes if it.collection == "tokens"):
        return Lesson(verdict="offer", parts=list(found.parts), changes=changes)
    if any(it.kind == "floor" for it in ruling.obstacles) and ruling.degree > first.wanted:
        return Lesson(verdict="floor", parts=[], changes=[])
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
