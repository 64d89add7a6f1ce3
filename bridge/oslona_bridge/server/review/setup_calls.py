"""The review page's calls about setting Oslona up. Only the holder of the page's own key may make them."""

import asyncio
import io
import logging
import platform
from base64 import b64encode
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.basics.fields import Id, Model, Text
from oslona_bridge.engine.protocol.session import PairingAnswer
from oslona_bridge.install.module import (
    InstalledModule,
    copy_module,
    explained_install,
    installed_module,
    zip_module,
)
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.review.key_holder import for_key_holder
from oslona_bridge.server.review.signatures import Signature
from oslona_bridge.server.rpc import Handlers, Peer
from oslona_bridge.server.setup.progress import STEPS, Step
from oslona_bridge.text.catalogue import say

logger = logging.getLogger(__name__)


class WaitingRequest(Model):
    id: str
    code: str
    origin: str
    game: str
    """This is only what the browser claims."""


class AllowedBrowser(Model):
    id: str
    origin: str
    game: str
    time: int
    is_connected: bool


class SetupState(Model):
    version: str
    is_first_run: bool
    steps: list[Step]
    """The steps that are done."""
    requests: list[WaitingRequest]
    allowed: list[AllowedBrowser]
    code: str
    """The pairing code that can be typed."""
    address: str
    can_self_test: bool
    """Whether a tab is connected that can run the self-test for the page."""
    self_test: str | None
    """The latest report."""


class FoundryState(Model):
    folder: str | None = None
    """Foundry's `Data` folder, if it is found."""
    chosen: str | None
    """The folder that the GM named."""
    problem: Phrase | None = None
    module: InstalledModule | None = None


class NamedFolder(Model):
    folder: Text


class NamedBrowser(Model):
    id: Id
    """The id of its request or of its allowance."""


CALLS = {
    "setup.state": Signature(Model, SetupState | None),
    "setup.foundry": Signature(Model, FoundryState),
    "setup.choose_folder": Signature(NamedFolder, FoundryState),
    "setup.install": Signature(Model, FoundryState),
    "setup.zip": Signature(Model, str),
    "setup.allow": Signature(NamedBrowser, None),
    "setup.deny": Signature(NamedBrowser, None),
    "setup.revoke": Signature(NamedBrowser, None),
    "setup.self_test": Signature(Model, None),
    "setup.messages": Signature(Model, str),
}


class SetupCalls:
    def __init__(self, hub: Hub, peer: Peer) -> None:
        self.hub, self.peer = hub, peer

    def handlers(self) -> Handlers:
        job = self.peer.job
        guarded: Handlers = {
            "setup.foundry": lambda _: job(asyncio.to_thread(self._foundry)),
            "setup.choose_folder": lambda call: job(self.choose_folder(call)),
            "setup.install": lambda _: job(asyncio.to_thread(self._install)),
            "setup.zip": lambda _: job(asyncio.to_thread(self._zip)),
            "setup.allow": self.allow,
            "setup.deny": lambda call: self.hub.requests.take(call.id).answer(PairingAnswer(outcome="denied")),
            "setup.revoke": self.revoke,
            "setup.self_test": self.start_self_test,
            "setup.messages": lambda _: job(asyncio.to_thread(self._messages)),
        }
        return {"setup.state": self.state, **for_key_holder(self.hub, self.peer, guarded)}

    def state(self, _: Model) -> SetupState | None:
        """A page that was opened by an allowed browser's link is told nothing."""
        if not self.hub.visitors[self.peer].has_page_key:
            return None
        hub = self.hub
        connected = {it.allowance for it in hub.visitors.values() if not it.is_page}
        return SetupState(
            version=VERSION,
            is_first_run=hub.is_first_run,
            steps=[step for step in STEPS if step in hub.progress.steps],
            requests=[WaitingRequest.model_validate(it, from_attributes=True) for it in hub.requests.all()],
            allowed=[AllowedBrowser(**dict(it), is_connected=it in connected) for it in hub.allowances.all()],
            code=hub.pairing.code,
            address=hub.socket_address,
            can_self_test=bool(self._testing_tabs()),
            self_test=hub.self_test and hub.pairing.without_secrets(hub.self_test),
        )

    async def choose_folder(self, call: NamedFolder) -> FoundryState:
        await self.hub.progress.choose_foundry_data(call.folder)
        return await asyncio.to_thread(self._foundry)

    async def allow(self, call: NamedBrowser) -> None:
        """If the allowance cannot be saved it still holds until the bridge stops, and the GM is told so."""
        request = self.hub.requests.take(call.id)
        token = self.hub.allowances.add(request.origin, request.game)
        logger.info(say("terminal.allowed", origin=request.origin))
        try:
            await self.hub.allowances.save()
        finally:
            request.answer(PairingAnswer(outcome="allowed", token=token))

    async def revoke(self, call: NamedBrowser) -> None:
        allowance = self.hub.allowances.remove(call.id)
        for peer, visitor in self.hub.visitors.items():
            if visitor.allowance == allowance:
                peer.drop()
        logger.info(say("terminal.revoked", origin=allowance.origin))
        self.hub.announce_setup()
        await self.hub.allowances.save()

    def start_self_test(self, _: Model) -> None:
        """Asks the tab that came last. Its report reaches the page as a change of the state."""
        if not (tabs := self._testing_tabs()):
            raise UserError("no_tab_to_test")
        self.hub.self_test = None
        self.hub.announce_setup()
        tabs[-1].notify("self_test.run", {})

    def _testing_tabs(self) -> list[Peer]:
        return [peer for peer, visitor in self.hub.visitors.items() if visitor.can_self_test]

    def _foundry(self) -> FoundryState:
        chosen = self.hub.progress.chosen_foundry_data
        name = _shown(chosen) if chosen else None
        try:
            data = self.hub.find_foundry_data()
        except UserError as error:
            return FoundryState(chosen=name, problem=phrase_of(error))
        module = installed_module(data / "modules", self.hub.socket_address)
        return FoundryState(folder=_shown(data), chosen=name, module=module)

    def _install(self) -> FoundryState:
        with explained_install():
            path = copy_module(self.hub.find_foundry_data() / "modules", self.hub.socket_address)
        logger.info(say("terminal.installed", path=path))
        return self._foundry()

    def _zip(self) -> str:
        """Returns the module's zip in base64."""
        archive = io.BytesIO()
        with explained_install():
            zip_module(archive, self.hub.socket_address)
        return b64encode(archive.getvalue()).decode()

    def _messages(self) -> str:
        """Returns the bridge's latest messages, fit to be pasted in public. They are in English, for a bug report."""
        heading = f"Oslona {VERSION}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
        lines = [heading, *(message.written_out() for message in self.hub.messages.recent())]
        return self.hub.pairing.without_secrets("\n".join(lines))


def _shown(path: Path) -> str:
    """Returns a path as text that JSON can carry, even if its name is not valid Unicode."""
    return str(path).encode(errors="replace").decode()
