"""`oslona find --all`, which works through the data folder's queue itself, or follows the bridge that does."""

import argparse
import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import parse_qs, urlsplit

import orjson
import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from oslona_bridge.api.adventure.adventure import AddedScenes, Adventure
from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import Phrase, UserError, phrase, system_cause
from oslona_bridge.cli.bridge import Options, hub_for
from oslona_bridge.cli.console import confirm, progress_bar, show, show_json, warn
from oslona_bridge.cli.event_loop import run_on_event_loop
from oslona_bridge.cli.scene_file import warn_of
from oslona_bridge.engine.protocol import adventure as wire
from oslona_bridge.engine.protocol.finding import ModelState
from oslona_bridge.finding.downloads import check_own_folder
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.messages import Messages
from oslona_bridge.storage.data_folder import FolderHeldError, Holder, held, holder_of
from oslona_bridge.text.catalogue import in_words, say

LOOK_SECONDS = 0.5
_FOR_ONE_SCENE = {
    "scene": "--scene",
    "picture": "--picture",
    "level": "--level",
    "elevation": "--elevation",
    "at": "--at",
    "output": "-o",
}


class _Queue(Protocol):
    def add_all_at(self, path: Path) -> Awaitable[AddedScenes]: ...

    async def go_on(self, *, agreed: bool) -> None: ...

    async def state(self) -> wire.Adventure: ...


def find_all(arguments: argparse.Namespace) -> None:
    for name, option in _FOR_ONE_SCENE.items():
        if getattr(arguments, name) is not None:
            raise UserError("option_not_with_all", option=option)
    path = arguments.file.resolve()
    if not str(path).isprintable():
        raise UserError("path_not_text", path=ascii(str(path)))
    with ExitStack() as holding:
        try:
            holding.enter_context(held(arguments.data_dir))
        except FolderHeldError:
            if (holder := holder_of(arguments.data_dir)) is None:
                raise
            run_on_event_loop(_hand_to(holder, path, arguments))
        else:
            hub = hub_for(Options(arguments.data_dir, weights=arguments.weights), Messages())
            run_on_event_loop(_work_through(hub, path, arguments))


async def _work_through(hub: Hub, path: Path, arguments: argparse.Namespace) -> None:
    if hub.queue.problem:
        warn(hub.queue.problem)
    adventure = Adventure(hub)
    try:
        await asyncio.to_thread(check_own_folder, arguments.weights)
        await _queue_and_follow(adventure, path, _agrees(await hub.searches.status(), arguments), arguments)
    finally:
        await adventure.close()
        await hub.searches.close()


async def _hand_to(holder: Holder, path: Path, arguments: argparse.Namespace) -> None:
    async with _connected(holder) as bridge:
        model = ModelState.model_validate(await bridge.call("model.status"))
        if arguments.weights and not model.ready:
            raise UserError("weights_not_for_running_bridge")
        await _queue_and_follow(bridge, path, _agrees(model, arguments), arguments)


def _agrees(model: ModelState, arguments: argparse.Namespace) -> bool:
    """Returns whether the model is to be downloaded. Without it there is nothing to do, so a no is an error."""
    if model.ready:
        return False
    megabytes = round(model.download_bytes / 10**6)
    if arguments.download or confirm(say("terminal.download_model", megabytes=megabytes, page=model.source)):
        return True
    raise UserError("download_not_agreed", megabytes=megabytes, page=model.source)


async def _queue_and_follow(queue: _Queue, path: Path, agreed: bool, arguments: argparse.Namespace) -> None:
    added = await queue.add_all_at(path)
    await queue.go_on(agreed=agreed)
    warn_of(added.warnings)
    if isinstance(queue, _RunningBridge):
        warn(phrase("handed_to_bridge"))
    for scene in (it for it in added.scenes if it.draft is None):
        _print(arguments, scene.name, "no_picture")
    unprinted = {it.draft for it in added.scenes if it.draft}
    state = await queue.state()
    while unprinted := _print_ended(arguments, state, unprinted):
        activity = state.activity
        if activity == "stopped":
            problem = state.problem or phrase("queue_stopped")
            raise UserError(problem.code, **problem.values)
        if activity == "yielding_to_game":
            warn(phrase("queue_yields_to_game"))
        # The download has a bar of its own, and a pause does not spoil the bar's estimate of the time.
        with progress_bar() as progress:
            start = state.done
            while state.activity == activity and (unprinted := _print_ended(arguments, state, unprinted)):
                progress((state.done - start) / (1 - start or 1))
                await asyncio.sleep(LOOK_SECONDS)
                state = await queue.state()


def _print_ended(arguments: argparse.Namespace, state: wire.Adventure, drafts: set[str]) -> set[str]:
    """Prints a line for each of these scenes whose search has ended, and returns those that are still to come."""
    own = [it for it in state.scenes if it.draft in drafts]
    to_come = {it.draft for it in own if it.state in ("waiting", "searching")}
    for it in (it for it in own if it.draft not in to_come):
        _print(arguments, it.name, it.state, it.questions, it.problems)
    return to_come


def _print(
    arguments: argparse.Namespace, name: str, state: str, questions: int = 0, problems: Sequence[Phrase] = ()
) -> None:
    causes = [in_words(it) for it in problems]
    if arguments.json:
        show_json({"scene": name, "state": state, "questions": questions, "problems": causes})
    else:
        words = say(f"Adventure.state.{'asking' if questions else state}", count=questions)
        show("; ".join([f"{name}: {words}", *causes]))


class _RunningBridge:
    """The queue of the bridge that holds the data folder, reached as its own page reaches it."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    async def add_all_at(self, path: Path) -> AddedScenes:
        return AddedScenes.model_validate(await self.call("adventure.add_path", path=str(path)))

    async def go_on(self, *, agreed: bool) -> None:
        await self.call("adventure.go_on", agreed=agreed)

    async def state(self) -> wire.Adventure:
        return wire.Adventure.model_validate(await self.call("adventure"))

    async def call(self, method: str, **params: object) -> Any:
        """One call is under way at a time, so any message that is no notice is its reply."""
        await self._socket.send(orjson.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).decode())
        while "method" in (reply := orjson.loads(await self._socket.recv())):
            pass
        if "error" in reply:
            problem = Phrase.model_validate(reply["error"]["data"])
            raise UserError(problem.code, **problem.values)
        return reply["result"]


@asynccontextmanager
async def _connected(holder: Holder) -> AsyncIterator[_RunningBridge]:
    if holder.version != VERSION:
        raise UserError("other_oslona_unusable")
    page = urlsplit(holder.page)
    tls = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if page.scheme == "https" else None
    address = f"{'wss' if tls else 'ws'}://{page.netloc}{page.path}"
    try:
        socket = await connect(address, ssl=tls, proxy=None, max_size=None, ping_interval=None)
    except (OSError, WebSocketException) as error:
        raise UserError("bridge_unreachable", cause=system_cause(error)) from None
    try:
        async with socket:
            bridge = _RunningBridge(socket)
            await bridge.call("hello", key=parse_qs(page.fragment)["key"][0])
            yield bridge
    except WebSocketException:
        raise UserError("bridge_left_queue") from None
