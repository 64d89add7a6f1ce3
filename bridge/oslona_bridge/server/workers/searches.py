"""The protocol's calls that find cover, for the module and the review page alike."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from oslona_bridge.basics.errors import UserError
from oslona_bridge.engine.protocol import finding as wire
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.finder import IDLE_SECONDS, Finder
from oslona_bridge.finding.proposals import Progress, SearchedStorey
from oslona_bridge.foundry.backdrops import PlacedPicture
from oslona_bridge.foundry.board import Board
from oslona_bridge.pictures.store import PictureStore
from oslona_rules.geometry.plane import Bounds


class Searches:
    def __init__(self, finder: Finder, pictures: PictureStore) -> None:
        self._finder, self._pictures = finder, pictures
        self._decoded: dict[PlacedPicture, MapPicture] = {}
        """The picture that was searched last. It is kept a while, so that each click need not decode it again."""
        self._decoding = asyncio.Lock()
        self._forgetting: asyncio.TimerHandle | None = None

    def by_method(self) -> dict[str, Callable[[Board, Any, Progress], Coroutine[Any, Any, wire.Proposals | None]]]:
        """Returns each search of a storey, by its name in the protocol."""
        return {
            "find": self.find,
            "find.tiles": self.find_in_tile_names,
            "find.prepare": self.prepare,
            "find.at": self.outlines_at,
            "find.box": self.outline_in,
            "find.like": self.others_like,
        }

    async def status(self) -> wire.ModelState:
        return wire.ModelState.model_validate(await self._finder.status(), from_attributes=True)

    async def set_up(self, progress: Progress) -> wire.ModelState:
        await self._finder.set_up(progress)
        return await self.status()

    async def find(self, board: Board, call: wire.Find, progress: Progress) -> wire.Proposals:
        storey = SearchedStorey(board, await self._picture(board, call), call.level, call.elevation, call.tile_files)
        return _listed(await self._finder.find(storey, progress))

    async def find_in_tile_names(self, board: Board, call: wire.Find, _: Progress) -> wire.Proposals:
        storey = SearchedStorey(board, None, call.level, call.elevation, call.tile_files)
        return _listed(await self._finder.find_in_tile_names(storey))

    async def prepare(self, board: Board, call: wire.Search, progress: Progress) -> None:
        await self._finder.prepare(await self._storey(board, call), progress)

    async def outlines_at(self, board: Board, call: wire.FindAt, _: Progress) -> wire.Proposals:
        return _listed(await self._finder.outlines_at(await self._storey(board, call), call.point))

    async def outline_in(self, board: Board, call: wire.FindInBox, _: Progress) -> wire.Proposals:
        return _listed([await self._finder.outline_in(await self._storey(board, call), Bounds(*call.box))])

    async def others_like(self, board: Board, call: wire.FindLike, progress: Progress) -> wire.Proposals:
        example = Proposal(**dict(call.example))
        return _listed(await self._finder.others_like(await self._storey(board, call), example, progress))

    async def close(self) -> None:
        await self._finder.close()

    async def _storey(self, board: Board, call: wire.Search) -> SearchedStorey:
        return SearchedStorey(board, await self._picture(board, call), call.level, call.elevation)

    async def _picture(self, board: Board, call: wire.Search) -> MapPicture | None:
        placed = board.picture_of(call)
        if placed is None:
            return None
        async with self._decoding:
            picture = self._decoded.get(placed) or await asyncio.to_thread(self._pictures.load, placed)
            if picture is None:
                raise UserError("picture_not_kept")
            self._decoded = {placed: picture}
            if self._forgetting:
                self._forgetting.cancel()
            self._forgetting = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._decoded.clear)
            return picture


def _listed(proposals: Iterable[Proposal]) -> wire.Proposals:
    # What the bridge found needs none of the checks that a browser's proposals get.
    return wire.Proposals(proposals=[wire.Proposal.model_construct(**dict(it)) for it in proposals])
