"""The finder, with the pictures that it searches, in the terms of the protocol."""

import asyncio
from collections.abc import Iterable

from oslona_bridge.basics.errors import UserError
from oslona_bridge.engine.protocol import finding as wire
from oslona_bridge.engine.protocol.finding import Proposal
from oslona_bridge.files.map_picture import MapPicture
from oslona_bridge.finding.finder import IDLE_SECONDS, Finder, Meanwhile
from oslona_bridge.finding.named_tiles import on_their_tiles
from oslona_bridge.finding.proposals import SearchedStorey
from oslona_bridge.foundry.board import Board, PlacedPicture
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.jobs import Report
from oslona_rules.geometry.plane import Bounds


class Searches:
    def __init__(self, finder: Finder, pictures: PictureStore) -> None:
        self._finder, self._pictures = finder, pictures
        self._decoded: dict[PlacedPicture, MapPicture] = {}
        """The picture that was searched last. It is kept a while, so that each click need not decode it again."""
        self._decoding = asyncio.Lock()
        self._forgetting: asyncio.TimerHandle | None = None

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

    async def find_in_tile_names(self, board: Board, call: wire.Find, _: Report) -> wire.Proposals:
        storey = SearchedStorey(board, None, call.level, call.elevation, call.tile_files)
        return await _listed(storey, await self._finder.find_in_tile_names(storey))

    async def prepare(self, board: Board, call: wire.Search, progress: Report) -> None:
        await self._finder.prepare(await self._storey(board, call), progress)

    async def outlines_at(self, board: Board, call: wire.FindAt, _: Report) -> wire.Proposals:
        storey = await self._storey(board, call)
        return await _listed(storey, await self._finder.outlines_at(storey, call.point))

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
        async with self._decoding:
            picture = self._decoded.get(placed) or await asyncio.to_thread(self._pictures.load, placed)
            if picture is None:
                raise UserError("picture_not_kept")
            self._decoded = {placed: picture}
            if self._forgetting:
                self._forgetting.cancel()
            self._forgetting = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._decoded.clear)
            return picture


async def _listed(storey: SearchedStorey, proposals: Iterable[Proposal]) -> wire.Proposals:
    return wire.Proposals(proposals=await asyncio.to_thread(on_their_tiles, storey, proposals))
