"""The review page's calls about the scene check."""

from collections.abc import Callable

from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer

CALLS: dict[str, Signature] = {}


class CheckCalls:
    def __init__(self, hub: Hub, peer: Peer, copy: Callable[[], SceneCopy]) -> None:
        self.hub, self.peer, self.copy = hub, peer, copy

    def handlers(self) -> Handlers:
        return {}
