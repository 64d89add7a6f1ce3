"""Calls that need the page's own key, and not the lesser one in an allowed browser's links."""

from collections.abc import Callable
from functools import partial
from typing import Any

from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.rpc import Handlers, Peer


def for_key_holder(hub: Hub, peer: Peer, handlers: Handlers) -> Handlers:
    """Returns the same handlers, each of which now refuses any other page."""

    def handle(handler: Callable[[Any], Any], call: Any) -> Any:
        if not hub.visitors[peer].has_page_key:
            raise RpcError(Code.WRONG_CODE, "needs_page_key")
        return handler(call)

    return {name: partial(handle, handler) for name, handler in handlers.items()}
