"""The review page's calls about setting Oslona up."""

from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer

CALLS: dict[str, Signature] = {}


class SetupCalls:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer

    def handlers(self) -> Handlers:
        return {}
