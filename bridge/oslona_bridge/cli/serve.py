"""`oslona serve` and `oslona demo`."""

import argparse
import asyncio
import gc
import logging
import os
import signal
import sys
import tempfile
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from oslona_bridge.basics.about import VERSION
from oslona_bridge.basics.errors import UserError
from oslona_bridge.basics.fields import Json
from oslona_bridge.basics.printable import printable
from oslona_bridge.cli.arguments import Commands, add_command, add_data_dir, bad_argument
from oslona_bridge.cli.console import tell
from oslona_bridge.finding.finder import Finder
from oslona_bridge.install.foundry_data import find_data_dir, modules_dir_in
from oslona_bridge.log.database import FILE_NAME
from oslona_bridge.log.keeper import Keeper
from oslona_bridge.pictures.store import PictureStore
from oslona_bridge.server.hub import Hub
from oslona_bridge.server.listener import DEFAULT_PORT, Address, listening
from oslona_bridge.server.pairing import load_pairing
from oslona_bridge.server.review.demo import demo_scene
from oslona_bridge.server.workers.searches import Searches
from oslona_bridge.text.catalogue import say

SWITCH_SECONDS = 0.0002
"""How long a busy thread may keep the event loop waiting for the interpreter. Python's default is 5 ms.

The loop waits again after each read and write, so a question pays this several times.
"""


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "serve", "run the bridge and the review page", serve)
    demo_parser = add_command(commands, "demo", "try Oslona on a bundled encounter, without Foundry", demo)
    for each in (parser, demo_parser):
        each.add_argument("--port", type=_port, default=DEFAULT_PORT, metavar="N", help=f"{DEFAULT_PORT} by default")
        each.add_argument(
            "--weights", type=Path, metavar="DIR", help="a folder that holds the model's model.safetensors"
        )
        each.add_argument(
            "--foundry-data", type=Path, metavar="DIR", help="Foundry's user data folder, if it is not found"
        )
    add_data_dir(parser, "where the log, the maps' pictures and the model are kept")
    add_data_dir(demo_parser, "where the model is kept")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="listen here; this computer only by default"
    )
    parser.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="a name that leads here")
    parser.add_argument("--certificate", type=Path, metavar="FILE", help="a PEM certificate, to serve wss and https")
    parser.add_argument("--key", type=Path, metavar="FILE", help="its private key, if that is in a file of its own")


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise bad_argument("not_a_port")
    return int(text)


def serve(arguments: argparse.Namespace) -> None:
    if arguments.key and not arguments.certificate:
        raise UserError("key_without_certificate")
    address = Address(arguments.host, arguments.port, tuple(arguments.allow_host), arguments.certificate, arguments.key)
    _run(address, arguments.data_dir, arguments, None)


def demo(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="oslona-demo-", ignore_cleanup_errors=True) as folder:
        encounter = demo_scene(PictureStore(Path(folder)))
        _run(Address(port=arguments.port), Path(folder), arguments, encounter)


class _PlainLines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def _foundry_data_finder(given: Path | None) -> Callable[[], Path]:
    """A folder that is named must be right at once. Otherwise it is looked for each time, as Foundry may come later."""
    if given is None:
        return partial(find_data_dir, sys.platform, os.environ, Path.home())
    data = modules_dir_in(given.resolve()).parent
    return lambda: data


def _run(address: Address, folder: Path, arguments: argparse.Namespace, encounter: Json | None) -> None:
    finder, find_data = Finder(arguments.data_dir, arguments.weights), _foundry_data_finder(arguments.foundry_data)
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainLines("%(asctime)s  %(message)s", "%H:%M"))
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(address, folder, finder, find_data, encounter))
    tell("stopped")


async def _serve(
    address: Address, folder: Path, finder: Finder, find_data: Callable[[], Path], encounter: Json | None
) -> None:
    stop = asyncio.Event()
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    pictures = PictureStore(folder)
    hub = Hub(load_pairing(folder), Keeper(folder), pictures, Searches(finder, pictures), find_data, encounter)
    try:
        async with listening(hub, address) as port:
            await hub.log.open()
            secure = "s" if address.certificate else ""
            host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address.host, address.host)
            host = next(iter(address.allowed_hosts), f"[{host}]" if ":" in host else host)
            page = f"http{secure}://{host}:{port}{hub.pairing.review_path}"
            tell("running", version=VERSION)
            tell("address", address=f"ws{secure}://{host}:{port}")
            tell("pairing_code", code=hub.pairing.code)
            tell("review_page", address=page)
            tell("log_file", path=say("terminal.demo_log") if encounter else folder / FILE_NAME)
            sys.stdout.flush()
            if encounter and sys.stdout.isatty():
                await asyncio.to_thread(webbrowser.open, page)
            await stop.wait()
    finally:
        await hub.log.close()
        await hub.searches.close()
