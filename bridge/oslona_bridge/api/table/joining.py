"""How a tab gets in: by the typed code, by its token, or by asking the GM for one."""

import logging

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.fields import NAMES
from oslona_bridge.engine.protocol.session import (
    PROTOCOL,
    AskToPair,
    Code,
    Hello,
    PairingAnswer,
    PairingRequest,
    PresetInfo,
    Welcome,
)
from oslona_bridge.engine.table import Game
from oslona_bridge.server import pairing
from oslona_bridge.server.calls import Caller, RpcError, call
from oslona_bridge.server.connection import PAIRING_SECONDS, Peer
from oslona_bridge.server.hub import Hub, Room, Visitor
from oslona_bridge.server.messages import warn_of
from oslona_bridge.server.pairing import Allowance, WaitingBrowser, link_key_of, review_path
from oslona_bridge.text.catalogue import say
from oslona_rules.scene.features import KNOWN
from oslona_rules.scene.obstacles import PRESETS

logger = logging.getLogger(__name__)


class JoiningCalls:
    room: Room
    """It is set by `hello`, and no call that needs it is let through before that."""

    def __init__(self, hub: Hub, peer: Peer) -> None:
        self._hub, self._peer = hub, peer
        self._request: WaitingBrowser | None = None

    @call("hello", by=Caller.STRANGER)
    async def hello(self, hello: Hello) -> Welcome:
        allowance = await self._check_secret(hello)
        self._check_version(hello)
        self._withdraw_request()
        game = Game(id=f"{hello.table.world}/{hello.table.key}", title=hello.table.title or hello.table.world)
        self.room = self._hub.admit_tab(self._peer, Visitor(allowance, is_module=bool(hello.version)), game)
        logger.info(say("terminal.connected", game=game.title))
        return Welcome(
            protocol=PROTOCOL,
            version=VERSION,
            lease=self._peer.caller is Caller.SERVING_TAB,
            identifiers=list(KNOWN),
            presets=[
                PresetInfo(id=key, degree=NAMES[it.highest_degree], feet=it.height) for key, it in PRESETS.items()
            ],
            review=review_path(link_key_of(hello.token) if allowance else self._hub.pairing.link_key),
        )

    @call("pair.ask", by=Caller.STRANGER)
    def ask_to_pair(self, asked: AskToPair) -> PairingRequest:
        """A connection has one request at a time, and stays open for as long as that may wait."""
        self._withdraw_request()
        request = self._request = self._hub.requests.add(self._peer.origin, asked.game, self._answer)
        self._peer.wait_for_pairing(pairing.REQUEST_SECONDS + PAIRING_SECONDS, is_expected=True)
        logger.info(say("terminal.asks_to_pair", origin=request.origin))
        self._hub.reach("seen")
        self._hub.announce_setup()
        return PairingRequest(code=request.code, seconds=pairing.REQUEST_SECONDS)

    def leave(self) -> None:
        """The socket has closed."""
        self._withdraw_request()
        if self._peer.is_paired:
            self.room.leave(self._peer)
            logger.info(say("terminal.left", game=self.room.table.game.title))

    async def _check_secret(self, hello: Hello) -> Allowance | None:
        """Returns the allowance of the tab's token, or None if it has the typed code. Any other tab is refused."""
        if hello.token and (allowance := self._hub.allowances.for_token(hello.token, self._peer.origin)):
            return allowance
        if self._hub.pairing.is_code(hello.code):
            return None
        await self._peer.punish_guess()
        if hello.token:
            raise RpcError(Code.WRONG_CODE, "token_unknown")
        raise RpcError(Code.WRONG_CODE, "wrong_pairing_code")

    def _check_version(self, hello: Hello) -> None:
        """The module and the bridge ship together. Only a browser sends an Origin, so other programs are not asked."""
        if not 1 <= hello.protocol <= PROTOCOL:
            raise RpcError(Code.VERSION, "protocol_unknown", module=hello.protocol, bridge=PROTOCOL)
        if self._peer.origin is None:
            return
        was_refused, self._hub.is_module_refused = self._hub.is_module_refused, hello.version != VERSION
        if self._hub.is_module_refused:
            refusal = RpcError(Code.VERSION, "module_of_other_version", version=VERSION)
            # The module tries again every few seconds.
            if not was_refused:
                warn_of(refusal)
                self._hub.announce_setup()
            raise refusal

    def _withdraw_request(self) -> None:
        if self._request and self._hub.requests.withdraw(self._request.id):
            self._peer.wait_for_pairing(PAIRING_SECONDS)
            self._hub.announce_setup()

    def _answer(self, answer: PairingAnswer) -> None:
        self._peer.wait_for_pairing(PAIRING_SECONDS)
        self._peer.notify(answer)
        self._hub.announce_setup()
