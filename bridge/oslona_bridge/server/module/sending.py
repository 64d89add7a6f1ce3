"""The module's calls about changes to a scene's cover."""

from collections.abc import Callable

from oslona_bridge.engine.table import Table
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.rpc import Handlers, Peer


class SendingCalls:
    def __init__(self, hub: Hub, peer: Peer, table: Callable[[], Table]) -> None:
        self.hub, self.peer, self.table = hub, peer, table

    def handlers(self) -> Handlers:
        return {}
