"""A GM's tab's calls about pictures, and about the cover that is painted on them."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

from oslona_bridge.engine.protocol.finding import (
    PicturePart,
    PictureState,
    PlacePicture,
    Search,
    SetUpModel,
)
from oslona_bridge.engine.protocol.tactics import JobProgress
from oslona_bridge.engine.table import Table
from oslona_bridge.finding.proposals import Progress
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.rpc import Handlers, JobName, Peer
from oslona_bridge.server.workers.uploads import Upload

Work = Coroutine[Any, Any, Any]


class FindingCalls:
    """Whatever touches the disk, a picture or the model is a job, so the tab's later calls do not wait for it."""

    def __init__(self, hub: Hub, peer: Peer, table: Callable[[], Table]) -> None:
        self.hub, self.peer, self.table = hub, peer, table
        self._upload = Upload()

    def handlers(self) -> Handlers:
        return {
            "picture.place": self.place,
            "picture.put": self.put,
            "model.status": lambda _: self.peer.job(self.hub.searches.status()),
            "model.set_up": self.set_up,
            **{method: partial(self.search, method, run) for method, run in self.hub.searches.by_method().items()},
        }

    def place(self, call: PlacePicture) -> Awaitable[PictureState]:
        self.table().place_picture(call)

        def state() -> PictureState:
            return PictureState(missing=call.picture is not None and not self.hub.pictures.has(call.picture.hash))

        # It is not one of the few jobs that a connection may have, because a scene may have many storeys.
        return asyncio.create_task(asyncio.to_thread(state))

    def put(self, call: PicturePart) -> PictureState | Awaitable[PictureState]:
        whole = self._upload.add(call.hash, call.size, call.offset, call.data)

        def stored(data: bytes) -> PictureState:
            self.hub.pictures.add_file(call.hash, data)
            return PictureState(missing=False)

        return PictureState(missing=True) if whole is None else self.peer.job(asyncio.to_thread(stored, whole))

    def set_up(self, call: SetUpModel) -> Awaitable[Any]:
        return self._job("model.set_up", call.asker, self.hub.searches.set_up)

    def search(self, method: str, run: Callable[..., Work], call: Search) -> Awaitable[Any]:
        return self._job(method, call.asker, partial(run, self.table().scene(call.scene, call.seq).board, call))

    def _job(self, method: str, asker: str | None, start: Callable[[Progress], Work]) -> Awaitable[Any]:
        def report(done: float) -> None:
            if asker:
                self.peer.notify("progress", JobProgress(method=method, asker=asker, done=done))

        return self.peer.job(start(report), asker and JobName(method, asker))
