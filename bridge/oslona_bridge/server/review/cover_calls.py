"""The review page's calls about the open scene's picture, and about finding and editing its cover."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from oslona_bridge.engine.protocol.finding import Find, Search
from oslona_bridge.files.map_picture import MAX_PICTURE_BYTES, picture_file_too_large
from oslona_bridge.files.scene_pictures import tile_files
from oslona_bridge.finding.proposals import Progress
from oslona_bridge.foundry.backdrops import PlacedPicture
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.calls import FilePart
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.server.workers.uploads import Upload

Work = Coroutine[Any, Any, Any]


class CoverCalls:
    """A call that changes the scene holds up the page's later calls, so that they see the change. A search does not."""

    def __init__(self, hub: Hub, peer: Peer, copy: Callable[[], SceneCopy]) -> None:
        self.hub, self.peer, self.copy = hub, peer, copy
        self._upload = Upload()

    def handlers(self) -> Handlers:
        searches = self.hub.searches
        return {
            "bench.storey": lambda call: asyncio.to_thread(self.copy().show, call, self.hub.pictures),
            "bench.picture": self.take_picture,
            "bench.cover": lambda call: asyncio.to_thread(self.copy().set_cover, call),
            "bench.save": lambda _: asyncio.to_thread(self.copy().export, self.hub.pictures),
            "model.status": lambda _: self.peer.job(searches.status()),
            "model.set_up": lambda call: self._job(call.asker, searches.set_up),
            "find.cancel": lambda call: self.peer.cancel(call.id),
            **{method: partial(self.search, run) for method, run in searches.by_method().items()},
        }

    async def take_picture(self, call: FilePart) -> PlacedPicture | None:
        # Base64 makes a picture a third larger, and a scene file holds its walls too.
        if call.size > (MAX_PICTURE_BYTES * 3 // 2 if call.embedded else MAX_PICTURE_BYTES):
            raise picture_file_too_large()
        copy, whole = self.copy(), self._upload.add("picture", call.size, call.offset, call.data)
        if whole is None:
            return None
        return await asyncio.to_thread(copy.take_picture, whole, self.hub.pictures, embedded=call.embedded)

    def search(self, run: Callable[..., Work], call: Search) -> Awaitable[Any]:
        """Searches the storey that is shown, whichever one the call names."""
        copy = self.copy()
        known = {"level": copy.storey.level, "elevation": copy.storey.elevation}
        files = {"tile_files": tile_files(copy.source)} if isinstance(call, Find) else {}
        return self._job(call.asker, partial(run, copy.board, call.model_copy(update=known | files)))

    def _job(self, name: str | None, start: Callable[[Progress], Work]) -> Awaitable[Any]:
        return self.peer.job(start(lambda done: self.peer.notify("searched", {"asker": name, "done": done})), name)
