"""The review page's calls that take a prepared scene to Foundry."""

from collections.abc import Callable

from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.scene_copy import SceneCopy
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer

CALLS: dict[str, Signature] = {}


class SendingCalls:
    def __init__(self, hub: Hub, peer: Peer, copy: Callable[[], SceneCopy]) -> None:
        self.hub, self.peer, self.copy = hub, peer, copy

    def handlers(self) -> Handlers:
        return {}
