"""How a tab gets in: by the typed code, by its token, or by asking the GM for one."""

import logging

from oslona_bridge.engine.protocol.methods import Code
from oslona_bridge.engine.protocol.session import AskToPair, Hello, PairingAnswer, PairingRequest
from oslona_bridge.server.failures import RpcError
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.pairing import requests
from oslona_bridge.server.pairing.allowances import Allowance
from oslona_bridge.server.rpc import PAIRING_SECONDS, Peer
from oslona_bridge.text.catalogue import say

logger = logging.getLogger(__name__)


class PairingCalls:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer
        self._request: requests.Request | None = None

    async def check(self, call: Hello) -> Allowance | None:
        """Returns the allowance of the tab's token, or None if it has the typed code. Any other tab is refused."""
        if call.token and (allowance := self.hub.allowances.for_token(call.token, self.peer.origin)):
            return allowance
        if self.hub.pairing.is_code(call.code):
            return None
        await self.peer.punish_guess()
        if call.token:
            raise RpcError(Code.WRONG_CODE, "token_unknown")
        raise RpcError(Code.WRONG_CODE, "wrong_pairing_code")

    def ask(self, call: AskToPair) -> PairingRequest:
        """A connection has one request at a time, and stays open for as long as that may wait."""
        self.withdraw()
        request = self._request = self.hub.requests.add(self.peer.origin, call.game, self._answer)
        self.peer.wait_for_pairing(requests.REQUEST_SECONDS + PAIRING_SECONDS, is_expected=True)
        logger.info(say("terminal.asks_to_pair", origin=request.origin))
        self.hub.reach("seen")
        self.hub.announce_setup()
        return PairingRequest(code=request.code, seconds=requests.REQUEST_SECONDS)

    def withdraw(self) -> None:
        if self._request and self.hub.requests.withdraw(self._request.id):
            self.peer.wait_for_pairing(PAIRING_SECONDS)
            self.hub.announce_setup()

    def _answer(self, answer: PairingAnswer) -> None:
        self.peer.wait_for_pairing(PAIRING_SECONDS)
        self.peer.notify("pair.answer", answer)
        self.hub.announce_setup()
