"""The review page's calls about setting Oslona up: the module, the browsers that may come in, starting, and help."""

import asyncio
import io
import logging
import platform
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import Phrase, UserError, phrase_of
from oslona_bridge.basics.fields import Id, Model, Text
from oslona_bridge.engine.protocol.session import Notice, PairingAnswer, SelfTestWanted
from oslona_bridge.install.autostart import AutostartState
from oslona_bridge.install.module import (
    InstalledModule,
    copy_module,
    installed_module,
    zip_module,
)
from oslona_bridge.server.calls import Caller, call
from oslona_bridge.server.first_run import STEPS, SetupStep
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.jobs import Job, on_thread
from oslona_bridge.server.transfers import Download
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
    steps: list[SetupStep]
    """The steps that are done. While nothing is paired, those from pairing on are not."""
    requests: list[WaitingRequest]
    allowed: list[AllowedBrowser]
    code: str
    """The pairing code that can be typed."""
    address: str
    is_connected: bool
    """Whether a GM's tab is there, which can run the self-test for the page."""
    is_module_refused: bool
    """Whether Foundry runs a module of another version."""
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


class AutostartChoice(Model):
    is_on: bool


class AutostartSwitched(Notice):
    name = "autostart"


class SetupCalls:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub

    @call("setup.state", by=Caller.OWN_PAGE)
    def state(self, _: Model) -> SetupState:
        hub = self._hub
        connected = {it.allowance for peer, it in hub.visitors.items() if peer.caller in Caller.TAB}
        is_paired = hub.allowances.all() or hub.progress.is_typed_code_used
        return SetupState(
            version=VERSION,
            is_first_run=hub.is_first_run,
            steps=[step for step in STEPS if step in hub.progress.steps and (is_paired or step == "seen")],
            requests=[WaitingRequest.model_validate(it, from_attributes=True) for it in hub.requests.all()],
            allowed=[AllowedBrowser(**dict(it), is_connected=it in connected) for it in hub.allowances.all()],
            code=hub.pairing.code,
            address=hub.socket_address,
            is_connected=bool(hub.module_tabs),
            is_module_refused=hub.is_module_refused,
            self_test=hub.self_test and hub.pairing.without_secrets(hub.self_test),
        )

    @call("setup.foundry", by=Caller.OWN_PAGE)
    def foundry(self, _: Model) -> Job[FoundryState]:
        return on_thread(self._foundry)

    @call("setup.choose_folder", by=Caller.OWN_PAGE)
    def choose_folder(self, named: NamedFolder) -> Job[FoundryState]:
        async def chosen(_: object) -> FoundryState:
            await self._hub.progress.choose_foundry_data(named.folder)
            return await asyncio.to_thread(self._foundry)

        return Job(chosen)

    @call("setup.install", by=Caller.OWN_PAGE)
    def install(self, _: Model) -> Job[FoundryState]:
        return on_thread(self._install)

    @call("setup.zip", by=Caller.OWN_PAGE)
    def zip(self, _: Model) -> Job[Download]:
        return on_thread(self._zip)

    @call("setup.allow", by=Caller.OWN_PAGE)
    async def allow(self, browser: NamedBrowser) -> None:
        """If the allowance cannot be saved it still holds until the bridge stops, and the GM is told so."""
        request = self._hub.requests.take(browser.id)
        token = self._hub.allowances.add(request.origin, request.game)
        logger.info(say("terminal.allowed", origin=request.origin))
        try:
            await self._hub.allowances.save()
        finally:
            request.answer(PairingAnswer(outcome="allowed", token=token))

    @call("setup.deny", by=Caller.OWN_PAGE)
    def deny(self, browser: NamedBrowser) -> None:
        self._hub.requests.take(browser.id).answer(PairingAnswer(outcome="denied"))

    @call("setup.revoke", by=Caller.OWN_PAGE)
    async def revoke(self, browser: NamedBrowser) -> None:
        hub = self._hub
        allowance = hub.allowances.remove(browser.id)
        for peer, visitor in hub.visitors.items():
            if visitor.allowance == allowance:
                peer.drop()
        # The revoked browser may be the one that once had the code. Any other says so again when it next connects.
        tabs = [visitor for peer, visitor in hub.visitors.items() if peer.caller in Caller.TAB]
        hub.progress.note_typed_code(is_used=any(it.allowance is None for it in tabs))
        logger.info(say("terminal.revoked", origin=allowance.origin))
        hub.announce_setup()
        await hub.allowances.save()

    @call("setup.autostart", by=Caller.OWN_PAGE)
    def autostart(self, _: Model) -> Job[AutostartState | None]:
        autostart = self._hub.autostart
        return on_thread(lambda: autostart.state() if autostart else None)

    @call("setup.set_autostart", by=Caller.OWN_PAGE)
    async def set_autostart(self, choice: AutostartChoice) -> None:
        """It is no job, so that of two quick clicks the later one holds."""
        if not self._hub.autostart:
            raise UserError("autostart_not_offered")
        await asyncio.to_thread(self._hub.autostart.switch, is_on=choice.is_on)
        self._hub.announce(AutostartSwitched(), Caller.OWN_PAGE)

    @call("setup.stop", by=Caller.OWN_PAGE)
    def stop(self, _: Model) -> None:
        """A bridge that started with the computer may have neither a terminal nor a tray."""
        self._hub.request_stop()

    @call("setup.self_test", by=Caller.OWN_PAGE)
    def start_self_test(self, _: Model) -> None:
        """Asks the tab that came last. Its report reaches the page as a change of the state."""
        if not self._hub.module_tabs:
            raise UserError("no_tab_to_test")
        self._hub.self_test = None
        self._hub.announce_setup()
        self._hub.module_tabs[-1].notify(SelfTestWanted())

    @call("setup.messages", by=Caller.OWN_PAGE)
    def messages(self, _: Model) -> Job[str]:
        return on_thread(self._messages)

    def _foundry(self) -> FoundryState:
        chosen = self._hub.progress.chosen_foundry_data
        name = _shown(chosen) if chosen else None
        try:
            data = self._hub.progress.find_foundry_data()
        except UserError as error:
            return FoundryState(chosen=name, problem=phrase_of(error))
        module = installed_module(data / "modules", self._hub.socket_address)
        return FoundryState(folder=_shown(data), chosen=name, module=module)

    def _install(self) -> FoundryState:
        path = copy_module(self._hub.progress.find_foundry_data() / "modules", self._hub.socket_address)
        logger.info(say("terminal.installed", path=path))
        return self._foundry()

    def _zip(self) -> Download:
        archive = io.BytesIO()
        zip_module(archive, self._hub.socket_address)
        return Download.of(archive.getvalue(), "application/zip")

    def _messages(self) -> str:
        """Returns the bridge's latest messages, fit to be pasted in public. They are in English, for a bug report."""
        heading = f"Oslona {VERSION}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
        lines = [heading, *(message.written_out() for message in self._hub.messages.recent())]
        return self._hub.pairing.without_secrets("\n".join(lines))


def _shown(path: Path) -> str:
    """Returns a path as text that JSON can carry, even if its name is not valid Unicode."""
    return str(path).encode(errors="replace").decode()
