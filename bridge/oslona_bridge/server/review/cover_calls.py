"""The review page's calls about the open scene's picture, and about finding and editing its cover."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.finding import Find, Search
from oslona_bridge.files.map_picture import MAX_PICTURE_BYTES, decode_picture, picture_file_too_large
from oslona_bridge.files.scene_pictures import embedded_picture, tile_files
from oslona_bridge.finding.proposals import Progress
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.calls import EditCover, FilePart
from oslona_bridge.server.review.cover_edits import StoreyCover
from oslona_bridge.server.review.replies import Changed, StoreyPicture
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
            "bench.storey_picture": self.find_picture,
            "bench.picture": self.take_picture,
            "bench.cover": self.edit_cover,
            "bench.save": lambda _: asyncio.to_thread(self.copy().as_file),
            "model.status": lambda _: self.peer.job(searches.status()),
            "model.set_up": lambda call: self._job(call.asker, searches.set_up),
            "find.cancel": lambda call: self.peer.cancel(call.id),
            **{method: partial(self.search, run) for method, run in searches.by_method().items()},
        }

    def find_picture(self, _: Model) -> Awaitable[StoreyPicture]:
        copy = self.copy()
        return self.peer.job(asyncio.to_thread(copy.pictures.find, copy.storey))

    async def take_picture(self, call: FilePart) -> Changed | None:
        """Returns None until the last part has come, and for a scene file that turns out to carry no picture."""
        # Base64 makes a picture a third larger, and a scene file holds its walls too.
        if call.size > (MAX_PICTURE_BYTES * 3 // 2 if call.embedded else MAX_PICTURE_BYTES):
            raise picture_file_too_large()
        copy, whole = self.copy(), self._upload.add("picture", call.size, call.offset, call.data)
        if whole is None:
            return None
        image = await asyncio.to_thread(embedded_picture if call.embedded else decode_picture, whole)
        return await copy.give_picture(image) if image else None

    async def edit_cover(self, call: EditCover) -> Changed:
        copy = self.copy()
        cover = StoreyCover(copy.scene, copy.storey)
        return await copy.change(await asyncio.to_thread(cover.change, call.removed, call.added, call.language))

    def search(self, run: Callable[..., Work], call: Search) -> Awaitable[Any]:
        """Searches the storey that is shown, whichever one the call names."""
        copy = self.copy()
        known = {"level": copy.storey.level, "elevation": copy.storey.elevation}
        files = {"tile_files": tile_files(copy.scene.source)} if isinstance(call, Find) else {}
        return self._job(call.asker, partial(run, copy.board, call.model_copy(update=known | files)))

    def _job(self, name: str | None, start: Callable[[Progress], Work]) -> Awaitable[Any]:
        return self.peer.job(start(lambda done: self.peer.notify("searched", {"asker": name, "done": done})), name)
