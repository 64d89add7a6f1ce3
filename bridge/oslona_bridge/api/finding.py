"""The calls that find painted cover. A GM's tab and the review page make the same ones, each about its own scene."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, TypeVar

from oslona_bridge.basics.fields import Model
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.engine.protocol.finding import (
    Amend,
    Find,
    FindAt,
    FindInBox,
    FindLike,
    ModelState,
    Outlines,
    Proposals,
    Search,
    SetUpModel,
)
from oslona_bridge.foundry.board import Board
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.jobs import Job, Report
from oslona_bridge.server.searches import DraftedSearch, ObstaclesNow, Searches

S = TypeVar("S", bound=Search)


class Searchable(Protocol):
    def to_search(self, search: S) -> tuple[Board, S]:
        """Returns the board that a search is about, and the search with whatever the caller need not say."""

    def draft_for(self, search: Search) -> Callable[[], Awaitable[Draft]]:
        """Returns what gives the draft of the scene that a search is about, even once the caller has gone on."""

    def obstacles_in_foundry(self, search: Search) -> ObstaclesNow | None:
        """Returns what gives the scene's obstacles as the search goes on, unless the caller edits the draft's."""


class FindingCalls:
    def __init__(self, searches: Searches, scenes: Searchable) -> None:
        self._searches, self._scenes = searches, scenes

    @call("model.status", by=Caller.PAIRED)
    def model_status(self, _: Model) -> Job[ModelState]:
        return Job(lambda _: self._searches.status())

    @call("model.set_up", by=Caller.PAIRED)
    def set_up_model(self, _: SetUpModel) -> Job[ModelState]:
        return Job(self._searches.set_up)

    @call("find", by=Caller.PAIRED)
    def find(self, asked: Find) -> Job[Proposals]:
        """With `into_draft`, the draft is also given what has been found so far, as the search goes on."""
        if not asked.into_draft:
            return self._job(self._searches.find, asked)
        board, search = self._scenes.to_search(asked)
        draft_of_scene, in_foundry = self._scenes.draft_for(search), self._scenes.obstacles_in_foundry(search)

        async def find(report: Report) -> Proposals:
            draft = await draft_of_scene()
            return await self._searches.find_into_draft(
                board, search, draft, report, as_they_come=True, in_foundry=in_foundry
            )

        return Job(find)

    @call("find.tiles", by=Caller.PAIRED)
    def find_in_tile_names(self, search: Find) -> Job[Proposals]:
        return self._job(self._searches.find_in_tile_names, search)

    @call("find.prepare", by=Caller.PAIRED)
    def prepare(self, search: Search) -> Job[None]:
        return Job(partial(self._searches.prepare, *self._scenes.to_search(search)))

    @call("find.at", by=Caller.PAIRED)
    def outlines_at(self, search: FindAt) -> Job[Proposals]:
        return self._job(self._searches.outlines_at, search)

    @call("find.amend", by=Caller.PAIRED)
    def amended(self, search: Amend) -> Job[Outlines]:
        return Job(partial(self._searches.amended, *self._scenes.to_search(search)))

    @call("find.box", by=Caller.PAIRED)
    def outline_in(self, search: FindInBox) -> Job[Proposals]:
        return self._job(self._searches.outline_in, search)

    @call("find.like", by=Caller.PAIRED)
    def others_like(self, search: FindLike) -> Job[Proposals]:
        return self._job(self._searches.others_like, search)

    def _job(self, run: Callable[[Board, S, Report], Awaitable[Proposals]], asked: S) -> Job[Proposals]:
        board, search = self._scenes.to_search(asked)
        if not search.into_draft:
            return Job(partial(run, board, search))
        draft_of_scene, in_foundry = self._scenes.draft_for(search), self._scenes.obstacles_in_foundry(search)

        async def find(report: Report) -> Proposals:
            found = await run(board, search, report)
            return await DraftedSearch(board, search, await draft_of_scene(), in_foundry).keep(found)

        return Job(find)
