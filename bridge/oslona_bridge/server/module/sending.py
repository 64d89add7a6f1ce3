"""The module's calls about changes to a scene's cover."""

from collections.abc import Awaitable, Callable
from functools import partial

from oslona_bridge.basics.fields import Model
from oslona_bridge.engine.protocol.lessons import Lesson, LessonCall
from oslona_bridge.engine.table import Table
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.module.lessons import lesson_for
from oslona_bridge.server.rpc import Handlers, JobName, Peer


class SendingCalls:
    def __init__(self, hub: Hub, peer: Peer, table: Callable[[], Table]) -> None:
        self.hub, self.peer, self.table = hub, peer, table

    def handlers(self) -> Handlers:
        return {
            "lesson": self.lesson,
            "sending.listen": self.listen,
            "sending.answer": lambda call: self.hub.courier.answer(call.id, call.model_dump()),
        }

    def lesson(self, call: LessonCall) -> Awaitable[Lesson]:
        table = self.table()
        work = lesson_for(self.hub, table.game, table.scene(call.scene, call.seq).board, call)
        return self.peer.job(work, call.asker and JobName("lesson", call.asker))

    def listen(self, _: Model) -> None:
        """The tab listens for as long as a job that waits for its socket to close."""
        listener = partial(self.peer.notify, "sending")
        listening = self.peer.job(self.peer.socket.wait_closed(), "sending.listen")
        self.hub.courier.add(listener)
        listening.add_done_callback(lambda _: self.hub.courier.remove(listener))
