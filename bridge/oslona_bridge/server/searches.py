"""The finder, with the pictures that it searches, in the terms of the protocol."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from math import inf

from oslona_bridge.basics.errors import UserError
from oslona_bridge.drafts.draft import Draft
from oslona_bridge.drafts.prepared import PreparedScene
from oslona_bridge.drafts.proposals import Additions, search_noted
from oslona_bridge.engine.protocol import finding as wire
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.finder import IDLE_SECONDS, Finder, Meanwhile
from oslona_bridge.finding.named_tiles import on_their_tiles
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.board import Board, PlacedPicture
from oslona_bridge.foundry.changes import Change
from oslona_bridge.foundry.outlines import Obstacle
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.jobs import Report
from oslona_rules.geometry.plane import Bounds

ObstaclesNow = Callable[[], Mapping[str, Obstacle]]


class DraftedSearch:
    """One search, whose results go into a draft as no step of undo."""

    def __init__(self, board: Board, call: wire.Search, draft: Draft, in_foundry: ObstaclesNow | None = None) -> None:
        """`in_foundry` gives the scene's obstacles if the GM edits those in Foundry, and not in the draft."""
        self._board, self._call, self._draft, self._in_foundry = board, call, draft, in_foundry
        self._additions = Additions(board, call)

    async def keep(self, found: wire.Proposals, *, is_whole: bool = False, is_interim: bool = False) -> wire.Proposals:
        """Returns the results with their ids.

        A search of all of the storey's picture says whether these are its whole results, or those so far.
        """
        ids: list[str] = []
        live = self._in_foundry() if self._in_foundry else None

        def plan(scene: PreparedScene) -> list[Change]:
            obstacles = scene.board.obstacles if live is None else live
            proposals = scene.things["proposals"]
            if is_whole:
                self._additions.take_over(proposals)
            changes, ids[:] = self._additions.of(found.proposals, proposals, obstacles, is_interim=is_interim)
            return changes + (search_noted(scene, self._board, self._call) if is_whole else [])

        # A change to a draft is never broken off half way.
        await asyncio.shield(self._draft.change(plan))
        return found.model_copy(update={"ids": ids})


class Searches:
    def __init__(self, finder: Finder, pictures: PictureStore) -> None:
        self._finder, self._pictures = finder, pictures
        self._decoded: dict[PlacedPicture, MapPicture] = {}
        """The picture that was searched last. It is kept a while, so that each click need not decode it again."""
        self._decoding = asyncio.Lock()
        self._forgetting: asyncio.TimerHandle | None = None
        self._searching: set[object] = set()
        """The tasks that have looked at a picture, and have not ended yet."""
        self._last_end = -inf

    @property
    def idle_seconds(self) -> float:
        """How long ago the last search ended. It is 0 while one is under way."""
        return 0 if self._searching else time.monotonic() - self._last_end

    def aside(self) -> "Searches":
        """Returns the same model for other work, which neither counts as a search here nor displaces its picture."""
        return Searches(self._finder, self._pictures)

    def forget_picture(self) -> None:
        self._decoded.clear()

    async def status(self) -> wire.ModelState:
        return wire.ModelState.model_validate(await self._finder.status(), from_attributes=True)

    async def set_up(self, progress: Report) -> wire.ModelState:
        await self._finder.set_up(progress)
        return await self.status()

    async def find(
        self, board: Board, call: wire.Find, progress: Report, meanwhile: Meanwhile | None = None
    ) -> wire.Proposals:
        storey = SearchedStorey(board, await self._picture(board, call), call.level, call.elevation, call.tile_files)
        return await _listed(storey, await self._finder.find(storey, progress, meanwhile))

    async def find_into_draft(
        self,
        board: Board,
        call: wire.Find,
        draft: Draft,
        progress: Report,
        *,
        between_crops: Callable[[], Awaitable[None]] | None = None,
        as_they_come: bool = False,
        in_foundry: ObstaclesNow | None = None,
    ) -> wire.Proposals:
        """Searches one storey, adds what it finds to a draft's proposals, and notes there that the storey is searched.

        The search pauses for as long as `between_crops` takes. One that is broken off leaves nothing in the draft,
        unless it was to show proposals `as_they_come`.
        """
        drafted = DraftedSearch(board, call, draft, in_foundry)
        storey = SearchedStorey(board, None, call.level, call.elevation, call.tile_files)

        async def meanwhile(so_far: list[Proposal]) -> None:
            if as_they_come:
                await drafted.keep(await _listed(storey, so_far), is_interim=True)
            if between_crops:
                await between_crops()

        return await drafted.keep(await self.find(board, call, progress, meanwhile), is_whole=True)

    async def find_in_tile_names(self, board: Board, call: wire.Find, _: Report) -> wire.Proposals:
        storey = SearchedStorey(board, None, call.level, call.elevation, call.tile_files)
        return await _listed(storey, await self._finder.find_in_tile_names(storey))

    async def prepare(self, board: Board, call: wire.Search, progress: Report) -> None:
        await self._finder.prepare(await self._storey(board, call), progress)

    async def outlines_at(self, board: Board, call: wire.FindAt, _: Report) -> wire.Proposals:
        storey = await self._storey(board, call)
        return await _listed(storey, await self._finder.outlines_at(storey, call.point))

    async def amended(self, board: Board, call: wire.Amend, _: Report) -> wire.Outlines:
        storey = await self._storey(board, call)
        return wire.Outlines(outlines=await self._finder.amended(storey, call.outline, call.point, adds=call.adds))

    async def outline_in(self, board: Board, call: wire.FindInBox, _: Report) -> wire.Proposals:
        storey = await self._storey(board, call)
        return await _listed(storey, [await self._finder.outline_in(storey, Bounds(*call.box))])

    async def others_like(self, board: Board, call: wire.FindLike, progress: Report) -> wire.Proposals:
        storey = await self._storey(board, call)
        return await _listed(storey, await self._finder.others_like(storey, call.example, progress))

    async def close(self) -> None:
        await self._finder.close()

    async def _storey(self, board: Board, call: wire.Search) -> SearchedStorey:
        return SearchedStorey(board, await self._picture(board, call), call.level, call.elevation)

    async def _picture(self, board: Board, call: wire.Search) -> MapPicture | None:
        placed = board.picture_of(call)
        if placed is None:
            return None
        if (task := asyncio.current_task()) and task not in self._searching:
            self._searching.add(task)
            task.add_done_callback(self._note_end)
        async with self._decoding:
            picture = self._decoded.get(placed) or await asyncio.to_thread(self._pictures.load, placed)
            if picture is None:
                raise UserError("picture_not_kept")
            self._decoded = {placed: picture}
            if self._forgetting:
                self._forgetting.cancel()
            self._forgetting = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._decoded.clear)
            return picture

    def _note_end(self, task: object) -> None:
        self._searching.discard(task)
        self._last_end = time.monotonic()


async def _listed(storey: SearchedStorey, proposals: Iterable[Proposal]) -> wire.Proposals:
    return wire.Proposals(proposals=await asyncio.to_thread(on_their_tiles, storey, proposals))
