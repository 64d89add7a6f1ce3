"""One run of the bridge, for the commands and the tray alike. It needs no console, and any thread may run it."""

import asyncio
import gc
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from oslona_bridge.api.listener import Address, listening
from oslona_bridge.api.page.scene_trials import TRIAL_GAME
from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.cli.event_loop import run_on_event_loop
from oslona_bridge.cli.stopping import Stop
from oslona_bridge.demo import demo_scene
from oslona_bridge.drafts.queue import SceneQueue
from oslona_bridge.finding.finder import Finder
from oslona_bridge.install.autostart import Autostart
from oslona_bridge.log import reading
from oslona_bridge.log.keeper import Keeper
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.first_run import SetupProgress
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.messages import Message, Messages
from oslona_bridge.server.pairing import Allowances, load_pairing, review_path
from oslona_bridge.server.searches import Searches
from oslona_bridge.storage.data_folder import Holder, forget_holder, held, note_holder, replacement_stamp
from oslona_bridge.text.catalogue import words_of

SWITCH_SECONDS = 0.0002
"""How long a busy thread may keep the event loop waiting for the interpreter. Python's default is 5 ms.

The loop waits again after each read and write, so a question pays this several times.
"""
MOST_THREADS = 128
"""Threads are made only as needed. With Python's few, jobs that wait for a slow disk would hold up a table's scenes."""


@dataclass(frozen=True)
class Options:
    data_dir: Path
    address: Address = field(default_factory=Address)
    weights: Path | None = None
    """A folder in which the user keeps the model's weights."""
    foundry_data: Path | None = None
    """Foundry's user data folder, if it is not to be looked for."""
    demo_dir: Path | None = None
    """With this the page opens on the bundled encounter, and all but the model is kept here and not in `data_dir`."""
    autostart: Autostart | None = None
    """Without it, the page does not offer to start with the computer."""


@dataclass(frozen=True)
class Started:
    """How to reach a bridge that has begun to listen."""

    page: str
    """The page's address, with its key."""
    socket: str
    """The address that the module connects to."""
    code: str
    """The pairing code that can be typed into the module."""
    is_first_run: bool


def run_bridge(
    options: Options,
    on_ready: Callable[[Started], None],
    stop: Stop,
    on_message: Callable[[Message], None] | None = None,
) -> None:
    """Serves until `stop` is requested, and returns once the log is closed. It raises a UserError if it cannot start.

    `on_ready` runs on a thread of its own, so it may take its time. `on_message` gets all that the bridge has to say,
    on any thread, and must not wait.
    """
    messages = Messages(on_message)
    with held(options.demo_dir or options.data_dir), messages.collecting():
        hub = hub_for(options, messages)
        hub.request_stop = stop.request
        words_of()  # The catalogue is read now, and not on the event loop at the first message.
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()
        run_on_event_loop(_serve(hub, options.address, on_ready, stop))


def hub_for(options: Options, messages: Messages) -> Hub:
    """It reads the disk. The caller must hold the data folder."""
    folder = options.demo_dir or options.data_dir
    queue = SceneQueue(folder)
    pictures = PictureStore(folder, needed=queue.needed_pictures)
    return Hub(
        data_dir=folder,
        progress=SetupProgress(folder, options.foundry_data, options.data_dir),
        pairing=load_pairing(folder),
        allowances=Allowances(folder),
        messages=messages,
        log=Keeper(folder),
        pictures=pictures,
        searches=Searches(Finder(options.data_dir, options.weights), pictures),
        queue=queue,
        replacement_stamp=replacement_stamp(folder),
        autostart=options.autostart,
        demo=demo_scene(pictures) if options.demo_dir else None,
    )


async def _serve(hub: Hub, address: Address, on_ready: Callable[[Started], None], stop: Stop) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MOST_THREADS, "work"))
    try:
        async with listening(hub, address) as port:
            await hub.log.open()
            await _recognise_earlier_use(hub)
            started = Started(
                page=address.url("http", port) + review_path(hub.pairing.review_key),
                socket=hub.socket_address,
                code=hub.pairing.code,
                is_first_run=hub.is_first_run,
            )
            await asyncio.to_thread(note_holder, hub.data_dir, Holder(version=VERSION, page=started.page))
            threading.Thread(target=on_ready, args=[started], name="ready", daemon=True).start()
            await stop.wait()
    finally:
        await asyncio.to_thread(forget_holder, hub.data_dir)
        await hub.log.close()
        await hub.progress.close()
        await hub.searches.close()


async def _recognise_earlier_use(hub: Hub) -> None:
    """A GM whose log holds a game has been through every step, though it was before the steps were noted."""
    if hub.is_first_run:
        with suppress(UserError):
            games = (await hub.log.read(reading.choices))["games"]
            if any(game["id"] != TRIAL_GAME.id for game in games):
                hub.reach("roll")
                hub.progress.note_typed_code(is_used=not hub.allowances.all())
